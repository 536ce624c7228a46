"""The reading, and the order of gravity."""

import numpy as np
import pandas as pd
import pytest

from lastseen import Assessment, InputError, Records, datasets
from lastseen.assessment.plain_reading import (
    READINGS,
    Reading,
    classify_probabilities,
    plain_reading,
)
from reference.state_space import state_space as state_space_reference

STEADY = list(range(1900, 1951, 2))
SIGHTINGS = pd.concat(map(datasets.table, ["dodo", "grebe", "lion", "orchid", "stick_nest_rat"]))


@pytest.mark.parametrize(
    ("certain", "uncertain", "expected"),
    [
        ([], [], Reading.TOO_FEW),
        ([], [1900, 1910, 1920, 2020], Reading.TOO_FEW),
        ([2020], [], Reading.SEEN_AT_END),
        ([*STEADY, 2020], [], Reading.SEEN_AT_END),
        ([2000], [], Reading.UNREMARKABLE),
        ([1900, 1950, 1990], [2015], Reading.UNREMARKABLE),
        (range(1990, 2018), [], Reading.UNREMARKABLE),
        (STEADY, range(1960, 2021, 4), Reading.DISPUTED),
        ([1900], [], Reading.LOST_OR_OVERLOOKED),
        (STEADY, [], Reading.PROBABLY_EXTINCT),
        (STEADY, [1800, 1925, 1950], Reading.PROBABLY_EXTINCT),
    ],
)
def test_reading_of_each_kind_of_record(certain, uncertain, expected):
    assert plain_reading(Records.one(certain, uncertain=uncertain, end=2020)) == [expected]


def test_thresholds_are_inclusive():
    probabilities = np.array([0.7499, 0.75, 0.8999, 0.9])
    indices = classify_probabilities(probabilities, Records.many([STEADY] * 4, end=2020), 0.5, None)
    assert [READINGS[index].label for index in indices] == [
        "no clear evidence",
        "lost or overlooked",
        "lost or overlooked",
        "probably extinct",
    ]


def test_grave_readings_follow_the_reference_probability_alone():
    rng = np.random.default_rng(15)
    certain = [rng.integers(1850, rng.integers(1860, 2000), rng.integers(1, 30)) for _ in range(25)]
    uncertain = [rng.integers(1850, 2020, rng.integers(4)) for _ in certain]
    readings = plain_reading(Records.many(certain, uncertain=uncertain, end=2020))
    assert len(set(readings)) >= 3
    for reading, years, reports in zip(readings, certain, uncertain, strict=True):
        scored_reports = [(year, 0.5) for year in reports.tolist()]
        p_extinct = state_space_reference(years.tolist(), 2020, reports=scored_reports)["p_extinct"]
        assert (reading is Reading.PROBABLY_EXTINCT) == (p_extinct >= 0.9)
        assert (reading is Reading.LOST_OR_OVERLOOKED) == (0.75 <= p_extinct < 0.9)


@pytest.mark.parametrize("prior", [0, 0.01])
def test_low_prior_is_named_only_where_it_decides(prior):
    readings = plain_reading(Records.many([STEADY, [2000]], end=2020), prior=prior)
    assert readings == [Reading.OUTWEIGHED, Reading.UNREMARKABLE]


@pytest.mark.parametrize("options", [{"alpha": 0}, {"prior": 2}])
def test_input_validation_with_an_empty_record(options):
    with pytest.raises(InputError, match=f"{next(iter(options))} must"):
        plain_reading(Records.one([], end=2020), **options)


def test_only_one_reading_says_probably_extinct():
    texts = {reading: f"{reading.label} {reading.sentence}".lower() for reading in Reading}
    matches = [reading for reading, text in texts.items() if "probably extinct" in text]
    assert matches == [Reading.PROBABLY_EXTINCT]


def test_reading_is_independent_of_methods_repeats_and_alpha():
    expected = Assessment(SIGHTINGS, end=2020)
    options = {"methods": "mcinerny", "count_repeats": True, "alpha": 1e-6}
    actual = Assessment(SIGHTINGS.assign(count=9), end=2020, **options)
    pd.testing.assert_frame_equal(actual.readings, expected.readings)
    assert actual.table["reading"].equals(expected.readings["reading"])
    assert expected.readings.set_index("species").loc["Dodo", "reading"] == "probably extinct"


def test_reading_uses_each_records_own_end_whatever_the_method():
    certain, ends = [STEADY, STEADY, [], [1900, 1910]], [1955, 2020, 1990, 1910]
    readings = Assessment(Records.many(certain, end=ends), methods="solow").readings
    expected = [
        state_space_reference(years, end)["p_extinct"] if years else np.nan
        for years, end in zip(certain, ends, strict=True)
    ]
    np.testing.assert_allclose(readings["p_extinct"], expected, rtol=1e-9)
    assert readings["reading"].tolist() == [
        "no clear evidence",
        "probably extinct",
        "too few sightings",
        "seen in the end year",
    ]


def test_gravest_orders_by_reading_and_then_by_probability():
    certain = [[2020], [], [2010], [1990], STEADY, STEADY, [1900]]
    uncertain = [[], [1950], [], [], range(1960, 2021, 4), [], []]
    assessment = Assessment(Records.many(certain, uncertain=uncertain, end=2020))
    assert assessment.gravest(7).tolist() == [5, 6, 4, 3, 2, 1, 0]
