"""The year of each row, from its columns of years and dates."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from lastseen._formatting import format_column_option, format_count, quote_text
from lastseen._typing import Bools
from lastseen.io.sightings.context import Context
from lastseen.io.sightings.dates import (
    DateKind,
    Dates,
    parse_dates,
    parse_month_days,
    parse_short_years,
)
from lastseen.io.sightings.options import WILDCARD, format_value_option
from lastseen.io.sightings.vocabularies import Meaning
from lastseen.io.tables.cells import Column
from lastseen.io.tables.header import normalize_heading
from lastseen.io.tables.limits import MAX_SPAN

MAX_RANGE_YEARS = 5
"""How many years after its start a range of dates may end, and still count in its first year."""

_PLACEHOLDERS = (0, -999, -9999)
_CAUSES = {
    DateKind.MONTH_OR_SEASON: "could be a month or two years; write the year alone",
    DateKind.SHORT_YEAR: "has no four-digit year; write the year in full",
    DateKind.UNREADABLE: "is not a year or a date; write one year, as 1952, or leave the cell "
    "blank",
    DateKind.SEVERAL_YEARS: "spans more than one year; write the one year, or leave the cell blank",
    DateKind.SMALL_NUMBER: "could be a short year, an age or a spreadsheet's number for a date; "
    "write the date in full or, only if the column holds calendar years, say so with {option}",
    DateKind.YEAR_SHOWN_AS_DATE: "may be a year that a spreadsheet turned into a date; write the "
    "year as a number",
    DateKind.FUTURE: "is in the future; correct it, or leave the cell blank",
    DateKind.TOO_EARLY: f"is more than {MAX_SPAN:,} years ago, which is the limit",
}
_CAUSES_BY_PATTERN = {
    r"^00:00:00$": "may be a date before 1900, which Excel lacks; write it as text",
    r"^([3-9]|\d\d)\d{3}$": "is in the future; if it is a spreadsheet's number for a date, "
    "format the column as dates",
    r"\d ?(cal\.? |14c |yrs? )*(b\.?p\b|ka\b|±|\+/?-|years ago)": "is a radiocarbon age or an age "
    "before present; convert it to a calendar year",
}


class RowYears(NamedTuple):
    """When each row was recorded. Each array has shape (row_count,)."""

    years: NDArray[np.int32]
    last_years: NDArray[np.int32]
    """The end of a range, or else the year."""
    meanings: NDArray[np.uint8]
    """``UNDATED``, ``LONG_RANGE`` or ``NEUTRAL``."""


def read_years(context: Context, is_required: Bools) -> RowYears:
    """Return each row's year. A fault raises ``InputError`` only in a row that ``is_required``."""
    columns = [*context.get_columns("year"), *context.get_columns("date")]
    dates = _read_column(context, columns[0])
    column_index = np.zeros(len(is_required), np.int8)
    for index, column in enumerate(columns[1:], 1):
        other = _read_column(context, column)
        # A download's further dates are its portal's interpretations, and only fill gaps.
        if not context.is_download or (index == 1 and context.get_columns("year")):
            _compare_dates(context, columns[0], dates, column, other, is_required)
        column_index[_fill_gaps(context, dates, column, other, is_required)] = index
    for column in context.get_columns("end"):
        _extend_ranges(dates, _read_column(context, column))
    meanings = np.zeros(len(is_required), np.uint8)
    if int(dates.kinds.max()) > DateKind.DATE:
        if (is_faulty := (dates.kinds > DateKind.MISSING) & is_required).any():
            row = int(is_faulty.argmax())
            _raise_fault(context, row, columns[column_index[row]], DateKind(dates.kinds[row]))
        is_range = dates.kinds == DateKind.RANGE
        is_long = _detect_long_ranges(dates, [*columns, *context.get_columns("end")])
        meanings[dates.kinds >= DateKind.MISSING] = Meaning.UNDATED
        meanings[is_long] = Meaning.LONG_RANGE
        rule = "Counted a short range of dates in its first year, in {}."
        _report_rows(context, rule, is_range & ~is_long & is_required)
    if dates.years.min() < 100:
        is_small = (dates.years > 0) & (dates.years < 100) & (meanings == 0) & is_required
        _report_rows(
            context, "Took a year under 100 as written, not as 19xx or 20xx, in {}.", is_small
        )
    return RowYears(dates.years, dates.last_years, meanings)


def _read_column(context: Context, column: Column) -> Dates:
    """Return the dates of each row of ``column``, with the faults that its role reveals."""
    years, last_years, kinds = dates = parse_dates(column)
    today = date.today().year
    if column not in context.get_columns("year"):
        kinds[kinds == DateKind.MONTH_OR_SEASON] = DateKind.DATE
    elif kinds.any():
        _mark_year_faults(context, column, dates)
    if years.min() < 1000:
        _mark_small_years(context, column, dates)
        kinds[(kinds < DateKind.MISSING) & (years < today - MAX_SPAN)] = DateKind.TOO_EARLY
    if years.max() > today:
        kinds[(kinds < DateKind.MISSING) & (years > today)] = DateKind.FUTURE
    if context.is_download and (is_unreadable := kinds == DateKind.UNREADABLE).any():
        # Text with no four digits, such as "spring" or "19--", has no year to lose.
        kinds[is_unreadable & ~column.match_pattern(r"\d{4}|^00:00:00$")] = DateKind.MISSING
    if context.value_maps.get(column, {}).get(WILDCARD) is Meaning.OMITTED:
        kinds[kinds > DateKind.MISSING] = DateKind.MISSING
    return Dates(column.expand(years), column.expand(last_years), column.expand(kinds))


def _mark_year_faults(context: Context, column: Column, dates: Dates) -> None:
    """Mark, in ``dates``, the values of ``column`` that a column of years should not hold."""
    if not context.is_download:
        dates.kinds[dates.kinds == DateKind.RANGE] = DateKind.SEVERAL_YEARS
    # A spreadsheet takes 1952, typed in a date cell, for its day 1952, which fell in 1905.
    is_date = dates.kinds == DateKind.DATE
    if is_date.any() and np.isin(dates.years[is_date], (1904, 1905)).all():
        is_suspect = is_date & column.match_pattern(r"^(1905-0[1-7]|1904-\d\d)-\d\d($|[t ]00:00)")
        dates.kinds[is_suspect] = DateKind.YEAR_SHOWN_AS_DATE


def _mark_small_years(context: Context, column: Column, dates: Dates) -> None:
    """Mark, in ``dates``, the numbers under 1000 in ``column`` that are not years."""
    years, _, kinds = dates
    is_small = (kinds == DateKind.YEAR) & (years < 1000)
    if not is_small.any():
        return
    is_placeholder = is_small & (
        (years <= 0) if context.is_download else np.isin(years, _PLACEHOLDERS)
    )
    other_years = years[(kinds < DateKind.MISSING) & ~is_placeholder]
    # Among small or negative years, 0 is a year.
    if context.is_download or (len(other_years) and other_years.min() >= 1000):
        kinds[is_placeholder] = DateKind.MISSING
        is_small &= ~is_placeholder
    if column not in context.get_columns("year"):
        kinds[is_small] = DateKind.SMALL_NUMBER
    elif context.is_download or "month" in map(normalize_heading, context.table.header):
        kinds[is_small & (years > 0) & (years < 100)] = DateKind.SHORT_YEAR


def _compare_dates(
    context: Context, first: Column, dates: Dates, column: Column, other: Dates, rows: Bools
) -> None:
    """Raise ``InputError`` if ``dates``, of ``first``, contradict ``other``, of ``column``."""
    is_known = rows & (dates.kinds < DateKind.MISSING) & (other.kinds < DateKind.MISSING)
    differs = is_known & ((dates.last_years < other.years) | (dates.years > other.last_years))
    if (is_short := other.kinds == DateKind.SHORT_YEAR).any() and not context.is_download:
        # 14/05/52 has no century, but still contradicts 1900.
        leading, trailing = map(column.expand, parse_short_years(column))
        is_short &= rows & (dates.kinds == DateKind.YEAR) & (trailing >= 0)
        differs |= is_short & (dates.years % 100 != leading) & (dates.years % 100 != trailing)
    if not differs.any():
        return
    # A time in UTC and its local year differ for some hours round the new year.
    for pattern, offset in ((r"-12-31[t ]\d", 1), (r"-01-01[t ]\d", -1)):
        differs &= ~(
            column.expand(column.match_pattern(pattern)) & (dates.years == other.years + offset)
        )
    if (
        differs.any()
        and first in context.get_columns("year")
        and column in context.get_columns("date")
    ):
        row = int(differs.argmax())
        fixes = [f"only the years with {format_column_option('year', first.name)}"]
        if not (other.kinds[rows] > DateKind.MISSING).any():
            fixes.insert(0, f"only the dates with {format_column_option('date', column.name)}")
        context.table.raise_cell_error(
            row,
            first,
            f"disagrees with {quote_text(column[row])} in column {quote_text(column.name)}; "
            f"correct it, or use {' or '.join(fixes)}",
        )
    context.require_agreement(
        "year" if context.get_columns("year") else "date", first, column, differs
    )


def _fill_gaps(context: Context, dates: Dates, column: Column, other: Dates, rows: Bools) -> Bools:
    """Copy ``other``, of ``column``, into ``dates`` where it says more, and return those rows."""
    is_known = other.kinds < DateKind.MISSING
    is_gap = dates.kinds == DateKind.MISSING
    if context.is_download:
        is_gap |= (dates.kinds > DateKind.MISSING) & is_known
    sentence = f"Took the year of {{}} from column {quote_text(column.name)}."
    _report_rows(context, sentence, is_gap & is_known & rows)
    # A portal fills the year with the start of a range, however long that is.
    is_copied = is_gap | (_detect_long_ranges(other, [column]) & (dates.kinds < DateKind.RANGE))
    np.copyto(dates.years, other.years, where=is_copied)
    np.copyto(dates.last_years, other.last_years, where=is_copied)
    np.copyto(dates.kinds, other.kinds, where=is_copied)
    return is_copied


def _detect_long_ranges(dates: Dates, columns: Sequence[Column]) -> Bools:
    """Return which ``dates``, read from ``columns``, are ranges of over ``MAX_RANGE_YEARS``."""
    is_range = dates.kinds == DateKind.RANGE
    if not is_range.any():
        return is_range
    spans = dates.last_years - dates.years
    is_long = is_range & (spans > MAX_RANGE_YEARS)
    if (is_at_limit := is_range & (spans == MAX_RANGE_YEARS)).any():
        # The days decide: 2000-06-01/2005-05-31 is five years, and 2000-01-01/2005-12-31 is six.
        start = end = np.zeros(np.count_nonzero(is_at_limit), np.int32)
        for column in columns:
            selected = column.select_rows(is_at_limit)
            first, last = map(selected.expand, parse_month_days(selected))
            start, end = np.where(start > 0, start, first), np.where(last > 0, last, end)
        is_long[is_at_limit] = (start > 0) & (end > start)
    return is_long


def _extend_ranges(dates: Dates, ends: Dates) -> None:
    """Make a range, in ``dates``, of each row whose date in ``ends`` is in a later year."""
    has_end = ends.kinds < DateKind.MISSING
    # An end with no start means any time before it.
    is_open = has_end & (dates.kinds == DateKind.MISSING)
    dates.years[is_open] = -MAX_SPAN
    is_later = has_end & (dates.kinds < DateKind.MISSING) & (ends.last_years > dates.last_years)
    dates.kinds[is_open | is_later] = DateKind.RANGE
    np.copyto(dates.last_years, ends.last_years, where=is_open | is_later)


def _raise_fault(context: Context, row: int, column: Column, kind: DateKind) -> NoReturn:
    """Raise ``InputError`` for the fault ``kind`` in ``row`` of ``column``."""
    text = column[row].lower()
    for pattern, cause in _CAUSES_BY_PATTERN.items():
        if re.search(pattern, text):
            context.table.raise_cell_error(row, column, cause)
    cause = _CAUSES[kind].format(option=format_column_option("year", column.name))
    if context.is_download:
        option = format_value_option(column.name, WILDCARD, "omit")
        cause += f"; or leave out every such row with {option}"
    context.table.raise_cell_error(row, column, cause)


def _report_rows(context: Context, template: str, rows: Bools) -> None:
    """Add ``template`` to the report, with the number of ``rows`` for "{}", unless that is 0."""
    if count := int(np.count_nonzero(rows)):
        context.sentences.append(template.replace("{}", format_count(count, "row"), 1))
