"""Checks of the columns whose role is unknown or ambiguous, and that may say what a row means."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lastseen._formatting import format_column_option
from lastseen._typing import Bools
from lastseen.io.sightings import roles, vocabularies
from lastseen.io.sightings.context import Context
from lastseen.io.sightings.meanings import (
    Interpretation,
    Meanings,
    detect_stated_presence,
    format_value_advice,
)
from lastseen.io.sightings.names import LATIN_BINOMIAL
from lastseen.io.sightings.options import WILDCARD, format_value_option
from lastseen.io.sightings.vocabularies import Meaning, Vocabulary
from lastseen.io.tables.cells import Column
from lastseen.io.tables.header import normalize_heading
from lastseen.io.tables.strings import to_list

_DOUBT = (
    r"un(certain|confirmed|verified|reliable|substantiated)|not (confirmed|verified|accepted)|"
    r"doubt|dubious|controvers|disputed|questionable|hearsay|rumou?r|anecdot|"
    r"^(possible|probable)\b"
)
_RESULT_WORDS = Vocabulary(
    "",
    vocabularies.ESTABLISHMENT_WORDS
    | vocabularies.VERIFICATION_WORDS
    | vocabularies.PRESENCE_WORDS,
)
# One of these in a column shows that its other values are results or verdicts too.
_RESULT_MARKERS = ("present", "présent", "presente", "detected", "found", "wild", "extant")
# A column of only these two codes is one of results, and the second code is an absence.
_RESULT_CODES = (("p", "a"), ("+", "-"))
_VERDICT_MARKERS = ("confirmed", "verified", "certain")
# Outside a column of results, these say only that the column's own value is missing.
_BLANK_SYNONYMS = ("none", "nil", "nothing", "not recorded", "not collected", "no record")
_NEGATIVE_NOTE = (
    r"^((searched[,;:]? (but )?)?(not|none|nothing) (re)?(found|located|seen|detected|observed)|"
    r"absent|misidentified|rejected)\.?$"
)
_COUNT = r"^([<>~c. ]*\d+([.,]0+)?( ?- ?\d+|\+)?( \(?[a-z]+\)?)?|x|several|few|many|nil)$"
_ZERO_COUNT = r"^(0 \(?[a-z]+\)?|none|nil)$"
_MAX_RESULT_VALUES = 1000
_MIN_ROW_NUMBERS = 5


def reject_row_numbers(context: Context) -> None:
    """Raise ``InputError`` if a column such as "number" may only number the rows from 0."""
    for role in ("individuals", "count"):
        for column in context.get_columns(role):
            is_ambiguous = normalize_heading(column.name) in ("number", "n")
            if is_ambiguous and role not in context.choices and _may_number_rows(column):
                context.table.reject_values(
                    column,
                    column.numbers == 0,
                    f"may number the row; if so, add {format_column_option(role, 'none')}, and "
                    f"if it means that none was seen, {format_column_option(role, column.name)}",
                )


def inspect_columns(
    context: Context,
    interpretations: Sequence[Interpretation],
    rows: Bools,
    years: NDArray[np.int32],
) -> None:
    """Raise ``InputError`` if an unrecognised column casts doubt on ``rows``, of ``years``."""
    if not context.get_columns("inspected"):
        return
    decided_roles = {*context.roles, *context.choices}
    unstated = rows & ~np.asarray(detect_stated_presence(interpretations))
    unstated &= (
        decided_roles.isdisjoint({"count", "individuals"}) and "status" not in context.choices
    )
    subtotals = []
    for column in context.get_columns("inspected"):
        key = normalize_heading(column.name)
        if roles.NOTES_HEADING.search(key):
            _reject_results(context, column, column.match_pattern(_NEGATIVE_NOTE), rows)
        elif roles.SUBTOTAL_HEADING.match(key):
            subtotals.append(column)
        else:
            if "species" not in decided_roles:
                _inspect_names(context, column)
            is_rated = not decided_roles.isdisjoint({"certain", "score", "low"})
            _reject_results(context, column, _detect_results(column, is_rated), rows)
            if not roles.may_be_rating(key) and unstated.any():
                _inspect_counts(context, column, unstated, years)
    # No juveniles or no males is still a sighting, unless every subtotal is 0.
    if len(subtotals) == 1 and normalize_heading(subtotals[0].name).startswith("adult"):
        _inspect_counts(context, subtotals[0], unstated, years)
    elif len(subtotals) > 1:
        is_empty = np.all([column.expand(~(column.numbers > 0)) for column in subtotals], axis=0)
        cause = "may mean no sighting; add a column 'individuals' with each row's total"
        for column in subtotals:
            context.table.reject_values(column, column.numbers == 0, cause, unstated & is_empty)


def _may_number_rows(column: Column) -> bool:
    """Return whether ``column`` rises from row to row, or holds each number from 0 once."""
    row_count = len(column.codes)
    if len(column.texts) < row_count or row_count < 3:
        return False
    numbers = column.expand(column.numbers)
    is_permutation = np.array_equal(np.sort(numbers), np.arange(row_count))
    return (is_permutation and row_count >= _MIN_ROW_NUMBERS) or bool((np.diff(numbers) > 0).all())


def _inspect_names(context: Context, column: Column) -> None:
    """Raise ``InputError`` if ``column`` holds the names of several species."""
    is_binomial = column.match_pattern(LATIN_BINOMIAL)
    if len(is_binomial) > 1 and is_binomial.mean() > 0.5:
        context.table.reject_values(
            column,
            is_binomial,
            f"may be a species; if so, add {format_column_option('species', column.name)}, and if "
            f"all rows are one species, {format_column_option('species', 'none')}",
        )


def _detect_results(column: Column, is_rated: bool) -> Bools:
    """Return which values of ``column`` may exclude a row or, unless it ``is_rated``, doubt it."""
    key, meanings = normalize_heading(column.name), _get_meanings(column, _RESULT_WORDS)
    is_result = (meanings > Meaning.UNKNOWN) & ~column.match_any(_BLANK_SYNONYMS)
    if roles.RESULT_HEADING.search(key):
        is_result |= _get_meanings(column, vocabularies.PRESENCE) != Meaning.PRESENT
    elif column.match_any(_RESULT_MARKERS).any():
        is_result |= _get_meanings(column, vocabularies.STATUS) >= Meaning.UNKNOWN
    for codes in _RESULT_CODES:
        if column.match_any(codes[:1]).any() and column.match_any((*codes, "")).all():
            is_result |= column.match_any(codes[1:])
    if is_rated:
        return is_result
    is_result |= meanings == Meaning.UNCERTAIN
    if column.match_any(_VERDICT_MARKERS).any():
        is_result |= meanings == Meaning.UNKNOWN
    if roles.may_be_rating(key):
        numbers = column.numbers
        is_result |= column.match_pattern(_DOUBT) | ((numbers > 0) & (numbers < 1))
        if re.search("verif|confirm|valid|accept|approv", key):
            is_result |= _get_meanings(column, vocabularies.CERTAINTY) == Meaning.UNCERTAIN
        if roles.RATING_HEADING.search(key):
            # An uncertainty in the hundreds is a distance.
            return ~column.missing & ~(numbers > 100).any()
    return is_result


def _reject_results(context: Context, column: Column, is_result: Bools, rows: Bools) -> None:
    """Raise ``InputError`` at the first of ``rows`` whose value in ``column`` ``is_result``."""
    if not (is_result.any() and (mask := column.expand(is_result) & rows).any()):
        return
    row, key, numbers = int(mask.argmax()), normalize_heading(column.name), column.numbers
    is_presence, is_note = roles.RESULT_HEADING.search(key), roles.NOTES_HEADING.search(key)
    readable_roles = {
        "score": ((numbers >= 0) & (numbers <= 1)).all() and (numbers % 1).any(),
        "certain": not is_presence and _is_readable(column, vocabularies.CERTAINTY),
        "status": _is_readable(
            column, vocabularies.PRESENCE if is_presence else vocabularies.STATUS
        ),
    }
    if role := next((role for role in readable_roles if readable_roles[role]), None):
        advice = f"use it with {format_column_option(role, column.name)}"
    elif is_note:
        advice = format_value_advice(column, is_result, row)
    else:
        advice = format_value_advice(column, np.ones(len(numbers), bool), row)
    condition = "for the other notes," if is_note else "or, if it is about something else,"
    ignore = f"{condition} add {format_value_option(column.name, WILDCARD, 'ignore')}"
    cause = f"seems to rate the sighting or give its result; {advice}; {ignore}"
    context.table.raise_cell_error(row, column, cause)


def _inspect_counts(
    context: Context, column: Column, rows: Bools, years: NDArray[np.int32]
) -> None:
    """Raise ``InputError`` if ``column`` seems to say that nothing was seen in one of ``rows``."""
    is_count = column.match_pattern(_COUNT)
    if roles.COUNT_HEADING.search(normalize_heading(column.name)):
        is_count |= ~column.missing
    if (is_count | column.missing).all():
        row_numbers = np.arange(max(len(rows), _MIN_ROW_NUMBERS))
        if np.array_equal(column.expand(column.numbers), row_numbers):
            return
        is_negative = (column.numbers == 0) | (column.match_pattern(_ZERO_COUNT) & is_count.any())
        # With a row for each year and a column for each species, a blank is no sighting.
        if not context.get_columns("species") and len(context.get_columns("inspected")) > 1:
            is_negative |= column.missing & (len(np.unique(years)) == len(years))
        role = "count" if (column.numbers % 1 == 0).all() else "individuals"
    else:
        meanings = _get_meanings(column, vocabularies.CERTAINTY)
        is_negative = (meanings == Meaning.UNCERTAIN) & (meanings < Meaning.UNKNOWN).all()
        is_negative &= _get_meanings(column, _RESULT_WORDS) != Meaning.UNCERTAIN
        role = "status"
    ignore_option = format_value_option(column.name, WILDCARD, "ignore")
    fix = "write 0 for none, and " if (is_negative & column.missing).any() else ""
    cause = (
        f"may mean no sighting; if so, {fix}add {format_column_option(role, column.name)}, and if "
        f"not, {ignore_option}"
    )
    context.table.reject_values(column, is_negative, cause, rows)


def _get_meanings(column: Column, vocabulary: Vocabulary) -> Meanings:
    """Return the meanings in ``vocabulary`` of ``column``'s values, unless they are free text."""
    if len(column.texts) > _MAX_RESULT_VALUES:
        return np.full(len(column.texts), Meaning.UNKNOWN, np.uint8)
    texts = to_list(column.lowercase_texts)
    return np.array([vocabulary.get_meaning(text) or Meaning.NEUTRAL for text in texts], np.uint8)


def _is_readable(column: Column, vocabulary: Vocabulary) -> bool:
    """Return whether every value of ``column`` is a word of ``vocabulary``."""
    return not ((_get_meanings(column, vocabulary) == Meaning.UNKNOWN) | column.missing).any()
