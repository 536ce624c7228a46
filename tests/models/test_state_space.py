"""The state-space model against enumeration, the dense forward algorithm and pinned values."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from lastseen.datasets import load
from lastseen.errors import InputError
from lastseen.models.effort import Effort
from lastseen.models.state_space import (
    MAX_YEARS,
    state_space,
    state_space_curves,
    state_space_p_extinct,
)
from lastseen.records import Records, Surveys
from reference import state_space as reference

SEAL = [1915, 1922, 1932, 1948, 1952]
EFFORT_BY_YEAR = dict(enumerate(np.random.default_rng(0).choice([0.01, 0.5, 1, 40], 400).tolist()))
EFFORT = Effort.from_years(list(EFFORT_BY_YEAR), list(EFFORT_BY_YEAR.values()))


def build_records(cases):
    """Return a batch from ``cases`` of (certain years, end, reports, surveys)."""
    survey_rows = [(index, *survey) for index, case in enumerate(cases) for survey in case[3]]
    return Records.many(
        [case[0] for case in cases],
        end=[case[1] for case in cases],
        uncertain=[[year for year, _ in case[2]] for case in cases],
        scores=[[score for _, score in case[2]] for case in cases],
        surveys=Surveys.from_rows(*zip(*survey_rows, strict=True)) if survey_rows else None,
    )


@st.composite
def draw_case(draw):
    certain = draw(st.lists(st.integers(5, 60), min_size=1, max_size=25))
    end = max(certain) + draw(st.sampled_from([0, 1, 2, 10, 40, 300]))
    pairs = st.lists(st.tuples(st.integers(0, end), st.floats(0, 0.99)), max_size=12)
    return certain, end, draw(pairs), draw(pairs)[:3]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (load("dodo"), 0.977970),
        (load("monk_seal"), 0.556515),
        (load("lion"), 0.827502),
        (load("night_parrot"), 0.111046),
        (Records.one(range(1977, 2002), end=2026), 0.943369),
        (Records.one(range(1990, 2021), end=2023), 0.658573),
    ],
)
def test_library_matches_reference_that_matches_independent_prototype(
    record, expected, monkeypatch
):
    def compute_reference():
        reports = [(year, 0.5) for year in record.times[~record.certain]]
        certain = record.only_certain.times
        return reference.state_space(certain, record.end[0], reports=reports)["p_extinct"]

    assert_allclose(state_space(record).p_extinct, compute_reference(), rtol=1e-10)
    # The expected values are for these constants.
    chains = [
        reference.build_rate_chain(mean=-3.0, deviation=2.0, step=0.0, jump=0.002),
        reference.build_rate_chain(mean=-4.2, deviation=1.6, step=0.5, jump=0.005),
    ]
    monkeypatch.setattr(reference, "CHAINS", chains)
    monkeypatch.setattr(reference, "TRANSITION", reference.build_transition(chains, p_pause=0.02))
    assert compute_reference() == pytest.approx(expected, abs=5e-7)


@pytest.mark.parametrize("scores", list(product([0, 0.7, 1], [0, 0.05], [0, 0.4])))
def test_results_equal_enumeration_of_all_hidden_paths(scores):
    effort, miss = [0.5, 2, 0.1, 3], [1, 1, 0.6]
    u = [(1 - q) / 0.9 for q in scores]
    likelihoods, rate_sum, paused_sum = np.zeros(4), 0.0, 0.0
    for regime in (slice(0, 32), slice(32, 64)):
        # One axis for each year's state, so every path's probability is held separately.
        paths = reference.compute_initial_state(effort[0])[regime]
        likelihoods[0] += paths.sum() * math.prod(u)
        for year, q in enumerate(scores, 1):
            p = reference.compute_p_sighting(effort[year])[regime]
            emission = (u[year - 1] * (1 - p) + q / 0.1 * p) * miss[year - 1]
            paths = paths[..., None] * (reference.TRANSITION[regime, regime] * emission)
            likelihoods[year] += paths.sum() * math.prod(u[year:])
        rate_sum += (paths @ reference.STATE_RATES[regime]).sum()
        paused_sum += paths[:, 0 if scores[0] == 1 else 16 :, 16:, 16:].sum()
    posterior = likelihoods * [0.1, 0.1, 0.1, 0.7]
    posterior /= posterior.sum()
    cumulative = posterior[:3].cumsum() / posterior[:3].sum()

    certain = [0, 1] if scores[0] == 1 else [0]
    reports = [(year, q) for year, q in enumerate(scores, 1) if 0 < q < 1]
    record = build_records([(certain, 3, reports, [(3, 0.4)])])
    result = state_space(record, alpha=0.2, prior=0.3, effort=Effort.from_years(range(4), effort))
    assert_allclose(result.p_extinct, 1 - posterior[3], rtol=1e-11)
    assert_allclose(result.p_paused, posterior[3] * paused_sum / likelihoods[3], rtol=1e-11)
    assert_allclose(result.rate, rate_sum / likelihoods[3], rtol=1e-11)
    assert [*result.estimate, *result.upper] == cumulative.searchsorted([0.5, 0.8]).tolist()


@pytest.mark.parametrize("has_effort", [False, True])
@given(st.lists(draw_case(), min_size=1, max_size=4), st.sampled_from([1e-4, 0.05, 0.7]))
def test_batch_equals_dense_forward_algorithm(has_effort, cases, alpha):
    options = {"alpha": alpha, "prior": 0.3}
    result = state_space(build_records(cases), effort=EFFORT if has_effort else None, **options)
    options["effort"] = EFFORT_BY_YEAR if has_effort else None
    for index, (certain, end, reports, surveys) in enumerate(cases):
        expected = reference.state_space(certain, end, reports=reports, surveys=surveys, **options)
        for name, value in expected.items():
            assert_allclose(getattr(result, name)[index], value, 1e-9, 1e-13, err_msg=name)


@pytest.mark.parametrize("effort", [None, EFFORT])
@given(
    st.lists(draw_case(), min_size=1, max_size=3),
    st.lists(st.integers(0, 99), min_size=1, max_size=4),
)
def test_curves_equal_assessments_of_truncated_records(effort, cases, ends):
    records = build_records(cases)
    curves = state_space_curves(records, ends, effort=effort)
    assert_array_equal(state_space_p_extinct(records, ends, effort=effort), curves.p_extinct)
    for column, end in enumerate(ends):
        truncated = records.truncate(end)
        is_started = truncated.only_certain.counts > 0
        for name, expected in vars(
            state_space(truncated.select(is_started), effort=effort)
        ).items():
            actual = getattr(curves, name)[:, column]
            assert_allclose(actual[is_started], expected, 1e-9, 1e-12, err_msg=name)
            assert np.isnan(actual[~is_started]).all()


def test_silence_that_spans_rescalings_equals_dense_forward_algorithm():
    # The last certain sighting and the last report each fall on either side of a rescaling.
    cases = [
        (list(range(certain_count)), 60, [(30 + index, 0.3) for index in range(report_count)], [])
        for certain_count, report_count in product([1, 7, 8, 9, 16], [0, 1, 8, 17])
    ]
    expected = [reference.state_space(case[0], 60, reports=case[2])["p_extinct"] for case in cases]
    assert_allclose(state_space(build_records(cases)).p_extinct, expected, 1e-9)
    assert_allclose(
        [state_space(build_records([case])).p_extinct[0] for case in cases], expected, 1e-9
    )


def test_batch_of_many_chunks_equals_its_subset():
    rng = np.random.default_rng(1)
    owner = np.arange(3000).repeat(rng.geometric(1 / 15, 3000))
    is_certain = (np.diff(owner, prepend=-1) > 0) | (rng.random(len(owner)) < 0.7)
    records = Records.from_rows(
        owner, rng.integers(0, 150, len(owner)), certain=is_certain, end=160
    )
    indices, result = np.arange(0, 3000, 97), state_space(records)
    for name, expected in vars(state_space(records.select(indices))).items():
        assert_allclose(getattr(result, name)[indices], expected, 1e-10, 1e-14, err_msg=name)


def test_regime_recovers_from_a_weight_below_the_smallest_float():
    # Sightings in every year favour the steady regime, and separate bursts the drifting one.
    years = {*range(4000), *(year for year in range(4000, 50_000) if year % 100 in (0, 2, 4, 6))}
    p = reference.compute_p_sighting()
    steps = [reference.TRANSITION * (1 - p), reference.TRANSITION * p]
    state, log_odds_steady = reference.compute_initial_state(), [0.0]
    for year in range(1, 50_001):
        state = state @ steps[year in years]
        if year % 50 == 0:
            totals = state.reshape(2, 32).sum(axis=1)
            log_odds_steady.append(log_odds_steady[-1] + math.log(totals[0] / totals[1]))
            state /= totals.repeat(32)
    assert max(log_odds_steady) > 750 and log_odds_steady[-1] < -50
    expected = state[32:] @ reference.STATE_RATES[32:]
    assert_allclose(state_space(Records.one(list(years), end=50_000)).rate, expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("uncertain", "score"), [([], 0.5), (range(1, 3000), 0.999999), (range(1, 3000), 0)]
)
def test_results_are_finite_over_the_longest_span(uncertain, score):
    record = Records.one([0], uncertain=uncertain, scores=[score] * len(uncertain), end=MAX_YEARS)
    result = state_space(record)
    assert all(np.isfinite(values).all() for values in vars(result).values())
    assert result.p_extinct == 1
    assert (result.estimate >= 2999) == (score > 0.9)


def test_p_extinct_falls_as_the_score_of_a_late_report_rises():
    scores = [0, 0.01, 0.5, 0.85, 1]
    result = state_space(build_records([(SEAL, 1992, [(1980, q)], []) for q in scores]))
    assert (np.diff(result.p_extinct) < 0).all()
    limits = state_space(Records.many([SEAL, [*SEAL, 1980]], end=1992)).p_extinct
    assert_allclose(result.p_extinct[[0, -1]], limits)


def test_repeats_start_and_earlier_reports_are_ignored():
    record = Records.one(SEAL * 2, uncertain=[1900, 1922], start=1850, end=1992)
    assert_allclose(state_space(record).p_extinct, state_space(load("monk_seal")).p_extinct)


@pytest.mark.parametrize("times", [[1992], [1950, 1992]])
def test_certain_sighting_in_end_year_gives_zero_probabilities(times):
    result = state_space(Records.one(times, end=1992), prior=1)
    assert_array_equal([result.p_extinct, result.p_low_rate, result.p_paused], 0)
    assert_array_equal([result.estimate, result.upper], np.nan)


def test_survey_with_perfect_detection_proves_extinction_unless_a_sighting_follows():
    cases = [(SEAL, 1992, [(1970, 0.5)], [(year, 1.0)]) for year in (1955, 1952, 1940)]
    result = state_space(build_records([*cases, (SEAL, 1992, [(1970, 0.5)], [])]))
    assert (result.p_extinct[0], result.estimate[0], result.upper[0]) == (1, 1953, 1954)
    assert_allclose(result.p_extinct[1:3], result.p_extinct[3])


def test_silence_without_effort_is_no_evidence():
    effort = Effort.from_years(range(1915, 1993), np.arange(1915, 1993) <= 1952)
    result = state_space(Records.one(SEAL, end=1992), effort=effort)
    # The factor is the prior probability that the extinction falls after the last sighting.
    assert_allclose(result.bayes_factor_extinct, 40 / 77)
    assert result.estimate == 1971


def test_sighting_without_effort_is_the_limit_of_small_effort():
    def compute_p_extinct(value):
        effort = Effort.from_years(
            range(1915, 1993), np.where(np.isin(range(1915, 1993), SEAL), value, 1)
        )
        return state_space(Records.one(SEAL, end=1992), effort=effort).p_extinct

    assert_allclose(compute_p_extinct(0), compute_p_extinct(1e-9), rtol=1e-7)


def test_empty_batch_and_no_ends_give_empty_results():
    assert state_space(Records.many([], end=2000)).upper.shape == (0,)
    assert state_space_curves(Records.many([SEAL, []], end=2000), []).upper.shape == (2, 0)


@pytest.mark.parametrize(
    ("record", "options", "message"),
    [
        (Records.one([], uncertain=[1950], end=2000), {}, "needs a certain one"),
        (Records.one([1950.5], end=2000), {}, "needs whole years"),
        (Records.one([1950], end=2000.5), {}, "needs whole years"),
        (Records.one([0], end=MAX_YEARS + 1), {}, "at most 100,000 years"),
        (Records.one([390], end=410), {"effort": EFFORT}, "missing for the year 400"),
        (Records.one([1950], end=2000), {"alpha": 0}, "alpha"),
        (Records.one([1950], end=2000), {"prior": 2}, "prior"),
    ],
)
def test_input_validation(record, options, message):
    with pytest.raises(InputError, match=message):
        state_space(record, **options)


@pytest.mark.parametrize(("end", "message"), [(1.5, "whole years, got 1.5"), (1e300, "at most")])
def test_ends_validation(end, message):
    with pytest.raises(InputError, match=message):
        state_space_curves(Records.one([0], end=5), [end])
