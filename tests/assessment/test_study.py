"""The simulation study: its measures, its use of the registry, and the exact tests' levels."""

from dataclasses import replace

import numpy as np
import pytest

from lastseen.assessment.methods import METHODS
from lastseen.assessment.plain_reading import Reading, plain_reading
from lastseen.assessment.study import (
    JUDGES,
    READING,
    Verdicts,
    compute_calibration_table,
    judge,
    run_study,
)
from lastseen.assessment.study.measures import compute_measures
from lastseen.errors import InputError
from lastseen.models.simulation import SCENARIOS, simulate
from lastseen.presentation.figures import methods as figures
from lastseen.records import Records

NAN = np.nan
TWO_SCENARIOS = {name: SCENARIOS[name] for name in ("declining", "constant")}


def create_verdicts(answered, extinct, *, p_extinct=NAN, estimate=NAN, upper=NAN):
    outputs = np.broadcast_arrays(NAN, p_extinct, estimate, upper, answered)[:4]
    return Verdicts(np.array(answered, dtype=bool), np.array(extinct, dtype=bool), *outputs)


def list_methods_with_output(output):
    return [name for name in JUDGES if name != READING and output in METHODS[name].outputs]


@pytest.fixture(scope="module")
def small_study():
    return run_study(TWO_SCENARIOS, sightings=[20, 3], size=100, seed=1)


def test_measures_on_records_with_and_without_results():
    extant = create_verdicts([1, 1, 0, 0], [1, 0, 0, 0], p_extinct=[1, 0.2, NAN, NAN])
    extinct = create_verdicts(
        [1, 1, 1, 0],
        [1, 1, 1, 0],
        p_extinct=[1, 0.9, 1, NAN],
        estimate=[9, 14, 30, NAN],
        upper=[9, 10, np.inf, NAN],
    )
    actual = compute_measures(extant, extinct, np.full(4, 10.0), METHODS["solow"].outputs)
    assert {name: value for name, (value, _) in actual.items()} == pytest.approx(
        {
            "refused": 37.5,
            "false extinctions": 50,
            "power": 100,
            "coverage": 200 / 3,
            "unbounded": 100 / 3,
            "error": 4,
            "brier": (1 + 0.2**2 + 0.1**2 + 3 * 0.5**2) / 8,
        }
    )
    assert actual["false extinctions"][1] == pytest.approx(100 * np.sqrt(0.25 / 2))


def test_median_standard_error_matches_asymptotic_formula():
    errors = np.random.default_rng(1).exponential(size=250_000)
    result = create_verdicts(np.ones_like(errors), np.ones_like(errors), estimate=errors)
    measures = compute_measures(result, result, np.zeros_like(errors), ["estimate"])
    median, standard_error = measures["error"]
    assert standard_error == pytest.approx(1 / np.sqrt(len(errors)), rel=0.2)
    assert median == pytest.approx(np.log(2), abs=4 * standard_error)


def test_brier_standard_error_matches_spread_of_replicates():
    rng, mask = np.random.default_rng(2), np.ones(100)

    def simulate_brier():
        extant, extinct = (
            create_verdicts(mask, mask, p_extinct=rng.beta(a, b, 100)) for a, b in [(1, 9), (1, 1)]
        )
        return compute_measures(extant, extinct, mask, ["p_extinct"])["brier"]

    values, standard_errors = np.transpose([simulate_brier() for _ in range(500)])
    assert standard_errors.mean() == pytest.approx(values.std(), rel=0.15)


def test_calibration_table_omits_missing_probabilities():
    bins = compute_calibration_table(
        np.array([0.0, 0.1, 0.97, NAN]), np.array([0.05, 0.98, 0.99, 0.98])
    )
    expected = np.array([[5, 100 / 3, 3], [98, 75, 4]])
    assert bins[["stated", "were extinct", "species"]].to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize("name", JUDGES)
def test_classifier_output_for_empty_extant_and_extinct_records(name):
    years_with_gaps = [year for year in range(1600, 1650) if year % 7]
    result = judge(name, Records.many([[], range(1900, 2021, 5), years_with_gaps], end=2020))
    assert result.answered.tolist() == [False, True, True]
    assert result.extinct.tolist() == [False, False, True]


def test_reading_classifier_matches_plain_reading():
    records = simulate(SCENARIOS["constant"], sightings=30, size=200, extinct=True, seed=4).records
    expected = [reading is Reading.PROBABLY_EXTINCT for reading in plain_reading(records)]
    assert 0 < sum(expected) < len(expected)
    assert judge(READING, records).extinct.tolist() == expected


def test_p_value_equal_to_alpha_rejects():
    assert judge("solow", Records.one([0, 1], end=20)).extinct
    assert judge("solow-declining", Records.one([0, 19, 21], end=50)).extinct


@pytest.mark.parametrize(
    ("scenario", "names"),
    [
        ("constant", ["solow", "solow-declining", "robson-whitlock"]),
        ("declining", ["solow-declining"]),
        ("rising effort", ["solow-declining"]),
    ],
)
def test_exact_methods_reach_nominal_level(scenario, names):
    options = {"sightings": [3, 12, 100], "size": 10_000, "seed": 2, "whole_years": False}
    study = run_study({scenario: SCENARIOS[scenario]}, judges=names, **options)
    tolerance = 4 * 100 * np.sqrt(0.05 * 0.95 / 10_000)
    assert study.table("false extinctions").to_numpy() == pytest.approx(5, abs=tolerance)
    assert study.table("coverage").to_numpy() == pytest.approx(95, abs=tolerance)


def test_count_repeats_raises_false_positive_rate_on_clustered_records():
    options = {"sightings": [100], "size": 500, "seed": 3, "judges": ["solow"]}
    distinct_rate, repeated_rate = (
        run_study({"clustered": SCENARIOS["clustered"]}, count_repeats=count_repeats, **options)
        .table("false extinctions")
        .iloc[0, 0]
        for count_repeats in (False, True)
    )
    assert repeated_rate > distinct_rate + 15


def test_tables_keep_input_order_and_omit_methods_without_the_output(small_study):
    assert list(small_study.table("power")) == list(JUDGES)
    assert list(small_study.table("power").index[:2]) == [("declining", 20), ("declining", 3)]
    assert list(small_study.table("coverage")) == list_methods_with_output("upper")
    assert list(small_study.table("brier")) == list_methods_with_output("p_extinct")
    assert small_study.format_table("power").loc[("constant", 3), "ole"] == "refused"


def test_row_lookup_and_input_validation(small_study):
    assert small_study.row("power", "constant", 3).equals(small_study.table("power").iloc[3])
    with pytest.raises(InputError, match="scenario='declining' and sightings=30"):
        small_study.row("power", "declining", 30)
    with pytest.raises(InputError, match=r"measure must be one of .*power.*, got 'size'"):
        small_study.table("size")


def test_method_without_any_result_keeps_its_column():
    study = run_study(TWO_SCENARIOS, sightings=[2], size=20, seed=1, judges=["ole", "mcinerny"])
    assert study.format_table("coverage").to_dict("list") == {"ole": ["refused"] * 2}


@pytest.mark.parametrize("measure", ["power", "brier"])
def test_heatmap_text_matches_table(small_study, measure):
    (axes,) = figures.scores(small_study, measure, sightings=[20]).figure.axes
    expected = small_study.format_table(measure).xs(20, level="sightings").to_numpy().ravel()
    actual = "".join(text.get_text() for text in axes.texts)
    assert actual == "".join(expected).replace(" ", "")


def test_every_registered_method_has_its_own_calibration_curve(monkeypatch):
    for index in range(8):
        monkeypatch.setitem(METHODS, f"copy-{index}", replace(METHODS["solow"]))
    study = run_study({"constant": SCENARIOS["constant"]}, sightings=[10], size=30, seed=1)
    (axes,) = figures.calibration(study.calibration).figure.axes
    expected = [name for name, method in METHODS.items() if "p_extinct" in method.outputs]
    assert [curve.get_label() for curve in axes.containers] == expected
    styles = {(curve[0].get_marker(), curve[0].get_color()) for curve in axes.containers}
    assert len(styles) == len(expected)
