"""The state-space model's error rates, on its own records and on the simulated scenarios."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from lastseen.datasets import load
from lastseen.models.lee import lee
from lastseen.models.simulation import ALL_SCENARIOS, SCENARIOS, simulate
from lastseen.models.state_space import state_space, state_space_p_extinct
from lastseen.records import Records
from reference import state_space as reference

SIGHTING_COUNTS = (3, 10, 30, 100)


def simulate_model(size, year_count, rng):
    """Return records drawn from the model itself, their last years alive and final rates."""
    is_extinct = rng.random(size) < 0.5
    last_alive = np.where(is_extinct, rng.integers(year_count, size=size), year_count)
    states = rng.choice(64, size, p=reference.compute_initial_state())
    # Offsetting each row by its index lets one search sample every record's next state.
    cumulative = (reference.TRANSITION.cumsum(axis=1) + np.arange(64)[:, None]).ravel()
    is_seen = np.ones((size, year_count + 1), dtype=bool)
    for year in range(1, year_count + 1):
        states = cumulative.searchsorted(states + rng.random(size)) % 64
        is_seen[:, year] = rng.random(size) < reference.compute_p_sighting()[states]
        is_seen[:, year] &= year <= last_alive
    records = Records.from_rows(*is_seen.nonzero(), end=year_count)
    return records, last_alive, reference.STATE_RATES[states]


def assert_zero_mean(errors):
    assert abs(errors.mean()) < 4 * errors.std() / np.sqrt(len(errors))


def test_calibration_on_records_from_the_model():
    records, last_alive, rates = simulate_model(20_000, 100, np.random.default_rng(1))
    result, is_extinct = state_space(records), last_alive < 100
    for low, high in [(0, 0.25), (0.25, 0.5), (0.5, 0.75), (0.75, 0.9), (0.9, 1)]:
        in_bin = (result.p_extinct > low) & (result.p_extinct <= high)
        assert in_bin.sum() > 300
        assert_zero_mean((is_extinct - result.p_extinct)[in_bin])
    assert_zero_mean((rates - result.rate)[~is_extinct])
    for quantile, level in [(result.estimate, 0.5), (result.upper, 0.95)]:
        differences = (last_alive - quantile)[is_extinct]
        assert (differences < 0).mean() < level < (differences <= 0).mean()


@cache
def compute_p_extinct(name, sightings, extinct):
    """Return both models' P(extinct), on those simulated records that ``lee`` accepts."""
    options = {"sightings": sightings, "extinct": extinct, "seed": sightings + extinct}
    records = simulate(ALL_SCENARIOS[name], size=500, **options).records
    is_accepted = records.only_certain.last > records.first
    p_extinct = state_space_p_extinct(records, 150)[:, 0]
    return p_extinct, np.array([p_extinct[is_accepted], lee(records.select(is_accepted)).p_extinct])


@pytest.mark.parametrize(("name", "sightings"), list(product(ALL_SCENARIOS, SIGHTING_COUNTS)))
def test_false_positive_rate_is_at_most_five_percent(name, sightings):
    assert (compute_p_extinct(name, sightings, False)[0] >= 0.9).mean() <= 0.05


@pytest.mark.parametrize("name", ["sudden fall", "rise and fall"])
@pytest.mark.parametrize("sightings", [20, 30, 40, 50, 70])
def test_false_positive_rate_is_at_most_five_percent_around_its_peak(name, sightings):
    # 4,000 records give a standard error of at most 0.003.
    simulation = simulate(
        ALL_SCENARIOS[name], sightings=sightings, size=4000, extinct=False, seed=1
    )
    assert (state_space_p_extinct(simulation.records, 150) >= 0.9).mean() <= 0.05


@pytest.mark.parametrize("names", [SCENARIOS, ALL_SCENARIOS], ids=["five", "all"])
def test_brier_score_is_at_most_four_fifths_of_lee(names):
    scores = [
        ((compute_p_extinct(name, sightings, extinct)[1] - extinct) ** 2).mean(axis=1)
        for name, sightings, extinct in product(names, SIGHTING_COUNTS, [False, True])
    ]
    score, lee_score = np.mean(scores, axis=0)
    assert score <= 0.8 * lee_score


def test_power_at_a_constant_rate_with_thirty_sightings():
    assert (compute_p_extinct("constant", 30, True)[0] >= 0.9).mean() >= 0.4


def test_dodo_is_extinct():
    assert state_space(load("dodo")).p_extinct >= 0.95


def test_three_year_reporting_lag_is_not_extinction():
    records = Records.many([range(first, 2021) for first in range(1800, 2021)], end=2023)
    assert (state_space(records).p_extinct < 0.75).all()
