"""The table that ``assess`` returns, and its input validation."""

import subprocess
import sys
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

import lastseen
from lastseen import Assessment, InputError, Records, assess, datasets
from lastseen.assessment import runner
from lastseen.assessment.columns import NUMERIC_COLUMNS
from lastseen.assessment.methods import METHODS
from lastseen.io import ReadReport, Sightings, Surveys, read_sightings
from reference import certain as reference
from reference import uncertain as uncertain_reference
from reference.solow_beet import solow_beet_bayes_factor
from reference.state_space import state_space as state_space_reference

SEAL = [1915, 1922, 1932, 1948, 1952]
CURRENT_YEAR = date.today().year


def create_table(**years_by_species):
    rows = [(name, year) for name, years in years_by_species.items() for year in years]
    return pd.DataFrame(rows, columns=["species", "year"])


def list_filled_columns(table):
    return {
        row["method"]: tuple(name for name in NUMERIC_COLUMNS if not np.isnan(row[name]))
        for _, row in table.iterrows()
    }


def create_constant_effort(value=1):
    return dict.fromkeys(range(1800, CURRENT_YEAR + 1), value)


def test_default_gives_one_state_space_row_for_each_species():
    table = assess(create_table(seal=SEAL), end=1992)
    assert ", ".join(table.columns) == (
        "species, method, sightings, last_seen, end, p_value, p_extinct, estimate, upper, note, "
        "years_unseen, reading"
    )
    (row,) = table.drop(columns=[*NUMERIC_COLUMNS]).to_numpy().tolist()
    assert row == ["seal", "state-space", 5, 1952, 1992, "", 40, "no clear evidence"]
    assert table["p_extinct"][0] == pytest.approx(0.529616, abs=1e-6)


def test_table_is_an_ordinary_independent_frame():
    table = assess(create_table(seal=SEAL), end=1992)
    table.loc[0, ["species", "p_value", "end", "reading"]] = "edited", 0.5, 2000, "edited"
    table.columns.name = "edited"
    assert table.assign(extra=1).query("p_value == 0.5")["end"].tolist() == [2000]
    assert "edited" not in str(assess(create_table(seal=SEAL), end=1992).T)


@pytest.mark.parametrize(
    ("field", "values", "message"),
    [
        ("years", [1915, np.nan], "sighting times must be finite"),
        ("species_index", [0, -1], "record must be a non-negative index"),
        ("scores", [1, 1.5], r"scores must be in \[0, 1\]"),
    ],
)
def test_edited_sightings_are_validated(field, values, message):
    sightings = read_sightings(create_table(seal=[1915, 1952]))
    with pytest.raises(InputError, match=message):
        assess(replace(sightings, **{field: np.array(values)}), end=1992)


def test_reshaping_a_table_leaves_later_tables_unchanged():
    expected = assess(create_table(seal=SEAL), end=1992).copy()
    table = assess(create_table(seal=SEAL), end=1992)
    table.insert(0, "extra", 1)
    del table["method"], table["p_value"], table["sightings"]
    table["estimate"] = "edited"
    pd.testing.assert_frame_equal(assess(create_table(seal=SEAL), end=1992), expected)


@pytest.mark.parametrize(
    ("last_year", "expected"), [(1952, CURRENT_YEAR - 1), (CURRENT_YEAR, CURRENT_YEAR)]
)
def test_default_end_is_the_last_complete_year_or_the_latest_sighting(last_year, expected):
    table = create_table(other=[last_year], seal=SEAL)
    assert set(assess(table)["end"]) == set(assess(table, species="seal")["end"]) == {expected}


def test_species_seen_every_year_has_no_silence_by_default():
    (row,) = assess(create_table(annual=range(1990, CURRENT_YEAR))).itertuples()
    assert (row.p_extinct, row.years_unseen, row.reading) == (0, 0, "seen in the end year")


def test_each_method_fills_its_declared_outputs():
    table = assess(
        create_table(seal=SEAL), end=1992, methods="all", effort=create_constant_effort()
    )
    assert list_filled_columns(table) == {name: entry.outputs for name, entry in METHODS.items()}


def test_each_method_matches_its_reference_with_the_given_options():
    certain, uncertain = [1900, 1904, 1911, 1913, 1919, 1920, 1924], [1890, 1911, 1931]
    sightings = pd.DataFrame({"year": certain + uncertain, "certain": [True] * 7 + [False] * 3})
    odds = solow_beet_bayes_factor(certain, uncertain, 1940) * 0.3 / 0.7
    expected = {
        "solow": reference.solow(certain, 1940, alpha=0.2, prior=0.3),
        "solow-declining": reference.solow_declining(certain, 1940, alpha=0.2),
        "robson-whitlock": reference.robson_whitlock(certain, 1940, alpha=0.2),
        "ole": reference.ole(certain, 1940, alpha=0.2),
        "mcinerny": reference.mcinerny(certain, 1940),
        "burgman": reference.burgman(certain, 1940),
        "solow-beet": {"p_extinct": odds / (1 + odds)},
    }
    versions = {"lee": uncertain_reference.lee, "lee-2014": uncertain_reference.lee_2014}
    for name, function in versions.items():
        values = function(certain, uncertain, 1940, 0.2, 0.3)
        expected[name] = dict(zip(NUMERIC_COLUMNS[1:], values, strict=True))
    table = assess(sightings, end=1940, methods=expected, alpha=0.2, prior=0.3).set_index("method")
    for name, cells in expected.items():
        assert table.loc[name, list(cells)].to_dict() == pytest.approx(cells, rel=1e-7), name
    assert table["sightings"].tolist() == [7] * 6 + [10] * 3
    assert set(table["last_seen"]) == {1924}


@pytest.mark.parametrize("score", [0.01, 0.85])
def test_score_of_an_uncertain_sighting_reaches_the_default_method(score):
    sightings = pd.DataFrame({"year": [*SEAL, 1980], "score": [1] * 5 + [score]})
    expected = state_space_reference(SEAL, 1992, reports=[(1980, score)])["p_extinct"]
    assert assess(sightings, end=1992)["p_extinct"][0] == pytest.approx(expected)


def test_sightings_supply_the_end_year_the_surveys_and_notes():
    sightings = Sightings(
        pd.Index(["seal"]),
        np.zeros(5, np.int32),
        np.array(SEAL),
        np.ones(5, bool),
        np.ones(5, int),
        np.full(5, np.nan),
        ReadReport((), 5),
        Surveys(np.zeros(3, np.int32), np.array([1991, 1992, 1999]), np.array([np.nan, 0.5, 0.9])),
        notes={"seal": "a remark"},
        assessment_year=1992,
    )
    table = assess(sightings)
    assert (table["end"][0], table["note"][0]) == (1992, "a remark")
    # A survey in the end year halves the likelihood of survival, and of nothing else.
    p, p_silent = table["p_extinct"][0], assess(create_table(seal=SEAL), end=1992)["p_extinct"][0]
    assert p / (1 - p) == pytest.approx(2 * p_silent / (1 - p_silent))
    assert table.attrs["report"] == (
        "Gave 1 failed survey to state-space, the only method that uses them.",
        "Left out 1 failed survey after 1992.",
    )


def test_every_kind_of_source_gives_the_same_table():
    path = datasets.path("grebe")
    sources = path, str(path), pd.read_csv(path), lastseen.read_records(path)
    expected, *others = (assess(source, end=2011, methods="all") for source in sources)
    records = Assessment(path, end=2011).records
    others.append(assess(records, methods="all").assign(species="Alaotra grebe"))
    for actual in others:
        pd.testing.assert_frame_equal(actual, expected)


def test_records_keep_their_own_ends_unless_end_is_given():
    records = Records.many([SEAL, [*SEAL, 1952, 1995]], end=[1992, 2000])
    table = assess(records, methods="solow")
    assert table[["species", "end", "sightings"]].to_numpy().tolist() == [
        ["Record 0", 1992, 5],
        ["Record 1", 2000, 6],
    ]
    assert table["reading"].tolist() == ["no clear evidence"] * 2
    (row,) = assess(records, end=1992, species="Record 1", methods="solow").itertuples()
    assert row.p_value == table["p_value"][0]
    assert row.note.startswith("seen for certain after 1992")


@pytest.mark.parametrize(
    ("records", "options", "cause"),
    [
        (Records.one([1.5, 3], end=9), {}, "whole years"),
        (Records.many([], end=9), {}, "at least one record"),
        (Records.one(SEAL, end=1992), {"certain_from": 0.5}, "certain_from applies to a file"),
    ],
)
def test_records_validation(records, options, cause):
    with pytest.raises(InputError, match=cause):
        assess(records, **options)


@pytest.mark.parametrize("count_repeats", [False, True])
@pytest.mark.parametrize("year_count", range(1, 5))
def test_sparse_record_gets_a_note_and_other_species_still_run(year_count, count_repeats):
    sightings = create_table(seal=SEAL, sparse=SEAL[:year_count] + SEAL[:1] * 4)
    effort = create_constant_effort()
    table = assess(sightings, end=1992, methods="all", count_repeats=count_repeats, effort=effort)
    seal, sparse = (table[table["species"] == name] for name in ("seal", "sparse"))
    minimums = {"state-space": 1, "caley-barry": 1, "solow-declining": 3, "ole": 4}
    is_too_few = sparse["method"].map(minimums).fillna(2) > year_count
    assert sparse[list(NUMERIC_COLUMNS)].isna().all(axis=1).equals(is_too_few)
    assert sparse["note"].str.startswith("too few sightings").tolist() == is_too_few.tolist()
    assert all(list_filled_columns(seal).values())


@pytest.mark.parametrize(
    ("years", "method"),
    [([*SEAL, 1952], "robson-whitlock"), ([*SEAL, 1952], "ole"), (range(1950, 1960), "mcinerny")],
)
def test_undefined_result_is_empty_with_a_note(years, method):
    table = assess(create_table(a=years), end=1992, methods=method, count_repeats=True)
    assert table[list(NUMERIC_COLUMNS)].isna().all(axis=None)
    assert table["note"][0].startswith("undefined")


def test_sighting_in_the_end_year_rules_out_extinction():
    methods = ["state-space", "solow-beet", "lee", "lee-2014", "caley-barry"]
    table = assess(create_table(seal=SEAL), end=1952, methods=methods)
    assert (table["p_extinct"] == 0).all()
    assert table["note"].str.contains("seen for certain in the end year").all()


def test_missing_bound_is_infinite_with_a_note():
    (row,) = assess(create_table(seal=SEAL), end=1992, methods="solow-declining").itertuples()
    assert (row.upper, row.note) == (np.inf, "no finite upper bound")


def test_year_counts_once_unless_count_repeats_is_set():
    sightings = pd.DataFrame({"year": [*SEAL, 1922], "count": [1, 2, 3, 1, 1, 1]})
    merged = assess(sightings, end=1992, methods="all")
    expected = assess(pd.DataFrame({"year": SEAL}), end=1992, methods="all")
    pd.testing.assert_frame_equal(merged, expected)
    assert "4 repeats" in merged.attrs["report"][-1]
    repeated = assess(sightings, end=1992, methods="all", count_repeats=True).set_index("method")
    assert repeated.loc["solow", "p_value"] == pytest.approx((37 / 77) ** 8)
    yearly_methods = ["state-space", "mcinerny", "lee", "lee-2014", "caley-barry"]
    assert repeated.index[repeated["sightings"] == 5].tolist() == yearly_methods


def test_large_counts_are_rejected_only_with_count_repeats():
    one_species = pd.DataFrame({"year": SEAL, "count": 100_000_000})
    assert assess(one_species, end=1992)["sightings"].eq(5).all()
    with pytest.raises(InputError, match=r"500,000,000 sightings.*1,000,000 a species"):
        assess(one_species, count_repeats=True)
    many_species = pd.DataFrame({"species": range(100), "year": 1900, "count": 900_000})
    with pytest.raises(InputError, match=r"90,000,000 sightings.*add at most 10,000,000"):
        assess(many_species, count_repeats=True)


def test_sightings_after_the_end_are_reported_and_not_used():
    sightings = create_table(a=[*SEAL, 2001], b=[2005, 2006], c=SEAL, d=[*SEAL, 1993])
    sightings["certain"] = sightings["year"] != 1993
    assessment = Assessment(sightings, end=1992, methods="solow")
    rediscovered, undiscovered, unaffected, reported = assessment.table.itertuples()
    assert rediscovered.p_value == reported.p_value == unaffected.p_value
    assert rediscovered.note.startswith("seen for certain after 1992")
    assert reported.note.startswith("uncertain sightings after 1992")
    assert unaffected.note == ""
    assert (undiscovered.sightings, undiscovered.last_seen) == (0, pd.NA)
    assert undiscovered.years_unseen is pd.NA
    assert undiscovered.note.startswith("too few sightings: needs 2 certain years; seen for")
    assert "Left out 4 rows after the end year, 1992, from 3 species." in assessment.report
    assert assessment.readings["seen_later"].tolist() == [True, True, False, False]


def test_species_with_every_row_excluded_stays_in_the_table():
    sightings = create_table(absent=[1950], seal=SEAL).assign(count=[0, 1, 1, 1, 1, 1])
    assert assess(sightings)["sightings"].tolist() == [0, 5]
    assert assess(sightings[:1], methods="all")["sightings"].tolist() == [0] * len(METHODS)


@pytest.mark.parametrize(
    ("years", "is_noted"),
    [
        ([1800, *SEAL], True),
        ([1800, 1800, *SEAL], True),
        ([1900, *range(1950, 1990)], True),
        ([1901, *range(1950, 1990)], False),
        ([1700, 1990], True),
        ([1920, 1990], False),
        ([1750, 1830, 1900, 1980], False),
        ([1800], False),
        (SEAL, False),
    ],
)
def test_first_year_outlier_is_noted_and_kept(years, is_noted):
    table = assess(create_table(a=SEAL, b=years), end=1992, methods="solow", count_repeats=True)
    assert (f"the first year, {years[0]}, is far" in table["note"][1]) == is_noted
    assert any("placeholder" in sentence for sentence in table.attrs["report"]) == is_noted
    assert (table["note"][0], table["sightings"][1]) == ("", len(years))


@pytest.mark.parametrize("methods", ["state-space", "solow"])
@pytest.mark.parametrize("late_years", [[2018], [2018, 2018], [2020]])
def test_late_record_is_noted_with_the_result_without_it(late_years, methods):
    early_years = list(range(1900, 1946, 3))
    table = assess(create_table(a=SEAL, b=early_years + late_years), end=2020, methods=methods)
    expected = state_space_reference(early_years, 2020)["p_extinct"]
    assert table["note"][1].endswith(
        f"one late record, in {late_years[0]}: without it, state-space gives P(extinct) "
        f"{expected:.3f}"
    )
    assert (table["note"][0], table["last_seen"][1]) == ("", late_years[0])
    assert "1 species rests on one late record" in table.attrs["report"][-1]


@pytest.mark.parametrize(
    "years",
    [[*range(1900, 1946, 3), 2010, 2018], [1900, 1940, 1980, 2018], [*range(1500, 1546), 1570]],
    ids=["two late years", "ordinary gap", "same result without it"],
)
def test_late_record_is_not_noted_unless_isolated_and_decisive(years):
    assert assess(create_table(a=years), end=2020)["note"][0] == ""


@pytest.mark.parametrize("years", [[15, 22, 52], [85, 92, 2003]])
@pytest.mark.parametrize("end", [None, 2010])
def test_two_digit_years_are_rejected_with_a_four_digit_end(years, end):
    with pytest.raises(InputError, match=rf"year {years[0]} of 'a' has two digits.*in full"):
        assess(create_table(a=years), end=end)


@pytest.mark.parametrize(
    ("years", "end"), [([15, 22, 52], 92), ([-400, 50, 80], 2000), ([77, 600, 1627], 2000)]
)
def test_small_years_are_accepted_on_a_consistent_scale(years, end):
    assert assess(create_table(a=years), end=end)["years_unseen"][0] == end - years[-1]


def test_effort_changes_only_the_methods_that_take_it():
    options = {"end": 1992, "methods": ["state-space", "mccarthy", "solow"]}
    effort = {year: 4 if year <= 1952 else 1 for year in range(1915, 1993)}
    baseline = assess(create_table(seal=SEAL), **options)
    table = assess(create_table(seal=SEAL), effort=effort, **options)
    assert table["p_extinct"][0] < baseline["p_extinct"][0] - 0.1
    assert table["p_value"].tolist()[1:] == pytest.approx([(148 / 188) ** 4, (37 / 77) ** 4])
    assert table.attrs["report"][-1] == "Effort is not used by solow."
    assert np.isnan(baseline["p_value"][1]) and "--effort" in baseline["note"][1]


def test_constant_effort_in_any_form_and_unit_changes_nothing(tmp_path):
    mapping = create_constant_effort(365)
    frame = pd.DataFrame(mapping.items(), columns=["year", "effort"])
    frame.to_csv(tmp_path / "effort.csv", index=False)
    expected = assess(create_table(seal=SEAL), end=1992)
    for effort in (mapping, pd.Series(mapping), frame, tmp_path / "effort.csv"):
        actual = assess(create_table(seal=SEAL), end=1992, effort=effort)
        pd.testing.assert_frame_equal(actual, expected)


@pytest.mark.parametrize("method", ["state-space", "mccarthy"])
@pytest.mark.parametrize("year", [1916, 1960, 1992])
def test_year_without_effort_is_rejected(year, method):
    effort = pd.Series(create_constant_effort()).drop(year)
    with pytest.raises(InputError, match=f"effort is missing for the year {year}"):
        assess(create_table(seal=SEAL), end=1992, methods=method, effort=effort)


def test_selected_species_keep_the_given_order():
    sightings = create_table(a=SEAL, b=SEAL[1:], c=SEAL[2:])
    table = assess(sightings, methods="solow", species=["c", "a"])
    assert table[["species", "sightings"]].to_numpy().tolist() == [["c", 3], ["a", 5]]
    assert table.attrs["report"][-1] == "Left out 4 rows of species that were not asked for."


def test_species_may_be_a_number():
    numbered = pd.DataFrame({"species": [7] * 5 + [8], "year": [*SEAL, 1900]})
    assert assess(numbered, methods="solow", species=7)["sightings"].tolist() == [5]


def test_unknown_species_error_suggests_a_partial_match():
    flora = pd.DataFrame({"species": [*"ABCD", "Silene tomentosa"], "year": 1900})
    with pytest.raises(InputError, match=r"hold 'Silene tomentosa'$"):
        assess(flora, species="tomentosa")


def test_certain_from_applies_to_records_that_were_read_earlier():
    scored = pd.DataFrame({"year": SEAL, "score": [1, 1, 1, 1, 0.7]})
    for source in (scored, lastseen.read_records(scored)):
        assert assess(source, certain_from=0.6)["last_seen"][0] == 1952


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"alpha": 0.95}, "give 0.05."),
        ({"methods": "caley-barry", "prior": 0.2}, "The prior is not used by caley-barry."),
    ],
)
def test_implausible_or_ignored_setting_is_reported(options, expected):
    *report, warning = assess(create_table(seal=SEAL), **options).attrs["report"]
    assert warning.endswith(expected)
    assert assess(create_table(seal=SEAL), methods="all", alpha=0.5).attrs["report"] == (*report,)


@pytest.mark.parametrize(
    ("limit", "size"),
    [("_SIGHTINGS_PER_CHUNK", 7), ("_RECORDS_PER_CHUNK", 2)],
    ids=["serial", "threads"],
)
def test_chunk_size_changes_no_result(monkeypatch, limit, size):
    sightings = create_table(a=SEAL, b=[1800, *SEAL], c=[2000], d=SEAL[1:], e=[*SEAL, 1995])
    expected = Assessment(sightings, end=1992, methods="all")
    table, readings, curves = expected.table, expected.readings, expected.curves("b", points=9)
    monkeypatch.setattr(runner, limit, size)
    calls = []
    actual = Assessment(sightings, end=1992, methods="all", progress=lambda *c: calls.append(c))
    pd.testing.assert_frame_equal(actual.table, table)
    done_counts = [call[1] for call in calls]
    assert done_counts == sorted(set(done_counts)) and len(calls) > 2 and calls[-1][1:] == (5, 5)
    pd.testing.assert_frame_equal(actual.readings, readings)
    pd.testing.assert_frame_equal(actual.curves("b", points=9), curves)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"alpha": value}, "alpha must be strictly") for value in (0, 1, -0.1, np.nan, None)),
        *(({"prior": value}, "prior must be a prob") for value in (-0.1, 1.1, np.nan, "0.5")),
        *(({"certain_from": value}, "certain_from must be") for value in (90, np.nan, [0.5])),
        *(({"end": value}, "whole year") for value in (1992.5, np.nan, np.inf, "1992", True)),
        ({"end": CURRENT_YEAR + 1}, "in the future"),
        ({"end": 10**400}, "in the future"),
        ({"end": 92}, "before the earliest sighting, in 1915"),
        ({"end": -(10**30)}, "years ago"),
        ({"columns": "year"}, "columns"),
        ({"count_repeats": "no"}, "True or False, got 'no'"),
        ({"effort": {1950: -1}}, "effort must be non-negative, got -1"),
        ({"methods": "sollow"}, "unknown method 'sollow'"),
        ({"methods": None}, "unknown method None"),
        ({"methods": []}, "at least one method"),
        ({"species": 3}, "unknown species '3'"),
        ({"species": "dodo"}, "unknown species 'dodo'; the records hold 'seal'"),
        ({"species": []}, "at least one species"),
    ],
)
def test_input_validation(options, cause):
    with pytest.raises(InputError, match=cause):
        assess(create_table(seal=SEAL), **options)


@pytest.mark.parametrize("end", [1992.0, np.int32(1992), np.float64(1992)])
def test_end_may_be_any_whole_number_type(end):
    assert assess(create_table(seal=SEAL), end=end)["end"].eq(1992).all()


@pytest.mark.parametrize("alpha", [1e-320, 1 - 1e-15])
def test_extreme_alpha_raises_no_warning(alpha):
    table = assess(create_table(seal=SEAL), end=1992, methods="all", alpha=alpha)
    assert (table["upper"].dropna() >= 1952).all()


def test_model_imports_without_pandas():
    script = (
        "import sys, lastseen, lastseen.models.solow; lastseen.Records, lastseen.leopards.track;"
        "print('pandas' in sys.modules, callable(lastseen.assess), 'pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False True True\n"


def test_public_names_resolve():
    assert all(getattr(lastseen, name) for name in lastseen.__all__)
    assert set(lastseen.__all__) <= set(dir(lastseen))
    assert not hasattr(lastseen, "asses")
