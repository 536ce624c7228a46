import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastseen.errors import InputError
from lastseen.records import Records, Surveys

TIMES = st.integers(-3000, 2000) | st.floats(-3000, 2000)
ROWS = st.lists(st.tuples(st.integers(0, 4), TIMES, st.booleans()), max_size=30)
WHOLE_ROWS = st.lists(st.tuples(st.integers(0, 4), st.integers(-5, 5), st.booleans()), max_size=30)


def build_records(rows):
    record, times, certain = zip(*rows, strict=True) if rows else ([], [], [])
    return Records.from_rows(record, times, certain=certain, end=2000, size=5)


def get_rows(records):
    return list(zip(records.owner, records.times, records.certain, strict=True))


@given(ROWS | WHOLE_ROWS)
def test_rows_are_sorted_by_record_time_and_certainty(rows):
    assert get_rows(build_records(rows)) == sorted(rows)


@pytest.mark.parametrize("has_scores", [False, True])
@pytest.mark.parametrize("time_step", [1, 0.25, 2.0**45])
def test_many_rows_are_sorted_with_their_scores(time_step, has_scores):
    rng = np.random.default_rng(0)
    record, times = rng.integers(5, size=1000), time_step * rng.integers(-99, 1, size=1000)
    certain, scores = rng.random(1000) < 0.5, rng.random(1000)
    records = Records.from_rows(
        record, times, certain=certain, scores=scores if has_scores else None, end=0
    )
    expected = sorted(zip(record, times, certain, scores, strict=True), key=lambda row: row[:3])
    assert get_rows(records) == [row[:3] for row in expected]
    if has_scores:
        assert records.scores.tolist() == [row[3] for row in expected]


@given(WHOLE_ROWS)
def test_distinct_keeps_each_time_once_for_each_kind(rows):
    assert get_rows(build_records(rows).distinct()) == sorted(set(rows))


@given(WHOLE_ROWS)
def test_totals_and_ends_match_a_loop(rows):
    records = build_records(rows)
    for index in range(5):
        times = [time for record, time, _ in rows if record == index]
        assert records.total(records.times)[index] == sum(times)
        np.testing.assert_equal(records.first[index], min(times, default=np.nan))
        np.testing.assert_equal(records.last[index], max(times, default=np.nan))


@given(WHOLE_ROWS)
def test_only_certain_and_select_match_a_filter(rows):
    assert get_rows(build_records(rows).only_certain) == sorted(row for row in rows if row[2])
    expected = [(time, certain) for record, time, certain in sorted(rows) if record == 3]
    assert [row[1:] for row in get_rows(build_records(rows).select([3]))] == expected


def test_as_of_drops_later_sightings():
    history = Records.one([1900, 1910, 1920], end=1950).as_of([1899, 1910, 1960])
    assert history.counts.tolist() == [0, 2, 3]
    assert history.end.tolist() == [1899, 1910, 1960]


def test_input_array_is_not_modified():
    times = np.array([3.5, 1.5, 2.5])
    Records.one(times, end=4)
    assert times.tolist() == [3.5, 1.5, 2.5]


@pytest.mark.parametrize(
    ("times", "options", "cause"),
    [
        ([1900, np.nan], {"end": 2000}, "sighting times must be finite, got NaN"),
        ([1900, 1950], {"end": np.inf}, "end must be finite"),
        (["c. 1950"], {"end": 2000}, "must be numeric"),
        ([1900, 1950], {"end": 1940}, "the end comes before the last sighting"),
        ([1900, 1950], {"end": 2000, "start": 1901}, "before the start"),
        ([[1900, 1950]], {"end": 2000}, "one flat list"),
        ([1900, 1950], {"end": [2000, 2001]}, "one number"),
        ([1900], {"end": 2000, "scores": [0.5]}, "one score for each time in uncertain"),
        (
            [],
            {"end": 2000, "uncertain": [1], "scores": [1.5]},
            r"scores must be in \[0, 1\], got 1.5",
        ),
        ([], {"end": 2000, "uncertain": [1], "scores": ["high"]}, "scores must be numeric"),
        ([1900], {"end": 2000, "surveys": Surveys.from_rows(1, [1950], 0.5)}, "record below 1"),
    ],
)
def test_input_validation(times, options, cause):
    with pytest.raises(InputError, match=cause):
        Records.one(times, **options)


def test_error_in_batch_names_record_index():
    with pytest.raises(InputError, match=r"record 1: .*last 30, end 20"):
        Records.many([[1, 2], [3, 30]], end=20)


SCORES = st.sampled_from([np.nan, 0.0, 0.25, 0.75, 1.0])
SCORED_ROWS = st.lists(
    st.tuples(st.integers(0, 4), st.integers(-3, 3), st.booleans(), SCORES), min_size=1, max_size=30
)
SURVEY_ROWS = st.lists(
    st.tuples(st.integers(0, 4), st.integers(-3, 5), st.floats(0, 1)), min_size=1
)


def build_scored_records(rows, survey_rows=None):
    record, times, certain, scores = zip(*rows, strict=True)
    surveys = survey_rows and Surveys.from_rows(*zip(*survey_rows, strict=True))
    options = {"certain": certain, "scores": scores, "surveys": surveys}
    return Records.from_rows(record, times, end=4, size=5, **options)


def sort_scored_rows(rows):
    return sorted((*row[:3], -1 if math.isnan(row[3]) else row[3]) for row in rows)


def get_scored_rows(records):
    columns = records.owner, records.times, records.certain, records.scores
    return sort_scored_rows(zip(*columns, strict=True))


def get_survey_rows(records):
    surveys = records.surveys
    return sorted(zip(surveys.record, surveys.years, surveys.detection, strict=True))


@given(SCORED_ROWS, SURVEY_ROWS, st.lists(st.integers(0, 4), min_size=1, max_size=4))
def test_scores_and_surveys_follow_their_records(rows, survey_rows, indices):
    def select_rows(source, ends):
        return [
            (new_index, *row[1:])
            for new_index, (index, end) in enumerate(ends)
            for row in source
            if row[0] == index and row[1] <= end
        ]

    records = build_scored_records(rows, survey_rows)
    for actual, ends in [
        (records, [(index, 4) for index in range(5)]),
        (records.select(indices), [(index, 4) for index in indices]),
        (records.truncate(range(-2, 3)), [(index, index - 2) for index in range(5)]),
        (records.select([2]).as_of([1, -1, 4]), [(2, 1), (2, -1), (2, 4)]),
    ]:
        assert get_scored_rows(actual) == sort_scored_rows(select_rows(rows, ends))
        assert get_survey_rows(actual) == sorted(select_rows(survey_rows, ends))
        assert actual.end.tolist() == [end for _, end in ends]
    assert get_scored_rows(records.only_certain) == sort_scored_rows(row for row in rows if row[2])
    assert get_survey_rows(records.only_certain.distinct()) == get_survey_rows(records)


@given(SCORED_ROWS)
def test_distinct_keeps_best_and_combined_scores(rows):
    merged = build_scored_records(rows).distinct().distinct()
    for index, key in enumerate(get_rows(merged)):
        scores = [row[3] for row in rows if row[:3] == key]
        reliabilities = np.nan_to_num(scores, nan=1 if key[2] else 0.5)
        assert merged.reliabilities[index] == reliabilities.max()
        assert np.isnan(merged.scores[index]) == np.isnan(scores).all()
        assert merged.combined_scores[index] == pytest.approx(1 - np.prod(1 - reliabilities))


@given(st.lists(TIMES, max_size=8), st.none() | st.just(-3000))
def test_one_equals_many(times, start):
    actual = Records.one(times, end=2000, start=start)
    expected = Records.many([times, []], end=2000, start=start)
    assert get_rows(actual) == get_rows(expected)
    for name in ("counts", "first", "last", "origin", "end", "n"):
        np.testing.assert_array_equal(
            getattr(actual, name), getattr(expected, name)[:1], strict=True
        )


def test_scores_of_one_record_belong_to_its_uncertain_sightings():
    record = Records.one([3], uncertain=[5, 1.5, 4], scores=[0.2, 0.7, np.nan], end=9)
    assert record.reliabilities.tolist() == [0.7, 1, 0.5, 0.2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, [1950], 1.2), r"detection must be in \[0, 1\], got 1.2"),
        ((0, [1950], np.nan), "detection must be finite"),
        ((-1, [1950], 0.5), "record must be a non-negative index, got -1"),
        ((0, [1950], [0.5, 0.5]), "detection must be one number"),
    ],
)
def test_survey_validation(arguments, message):
    with pytest.raises(InputError, match=message):
        Surveys.from_rows(*arguments)
