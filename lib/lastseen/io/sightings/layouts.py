"""Tables with a column for each year, or with each species' years after its name.

Both are reshaped to a row for each sighting, under the header that ``get_long_header`` gives.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lastseen.io.sightings.roles import HEADINGS, TIME_HEADINGS, is_unrelated
from lastseen.io.tables.cells import MISSING_VALUES, Column
from lastseen.io.tables.header import (
    LIST_SEPARATOR,
    Header,
    Rows,
    find_header,
    list_filled_rows,
    normalize_heading,
)
from lastseen.io.tables.strings import clean_text, match_any, to_numpy
from lastseen.io.tables.table import Table

CELL_HEADING = "cell"
"""The heading of the column into which a table's year columns are stacked."""

_YEAR = r"(?:1\d|20)\d\d(?:\.0)?"
_YEAR_HEADING = re.compile(rf"(?:[xy]|yr|year)?[ _.]?({_YEAR})", re.IGNORECASE)
_YEAR_LIST = re.compile(rf"{_YEAR}(?:[,;| ]+{_YEAR})*[,;| ]*")
_LIST_HEADING = re.compile(r"(?:year|sighting|record|unnamed)\d{1,3}|years?|")
_SUMMARY_HEADINGS = {*TIME_HEADINGS, *HEADINGS["count"], *HEADINGS["individuals"]}


def find_sightings_header(rows: Rows, keys: Collection[str]) -> Header:
    """Return the header among ``rows`` that names one of ``keys``, or that of another layout."""
    if keys is not TIME_HEADINGS:
        return find_header(rows, keys)
    if len(rows) == 1:
        return _classify_column_names(tuple(rows[0]))
    header = find_header(rows, keys)
    if header.has_rows:
        below = rows[header.row_index + 1 :]
        return _match_list_header(header.names, header.row_index, below) or header
    indices, filled = zip(*list_filled_rows(rows), strict=True) if header.names else ((), ())
    for order, row in enumerate(filled):
        if _is_wide_header(names := tuple(map(clean_text, row)), filled[order + 1 :]):
            return Header(names, indices[order], True, True, True)
    start = next((order for order, row in enumerate(filled) if _count_years(row)), None)
    if start:
        names = tuple(map(clean_text, filled[start - 1]))
        return _match_list_header(names, indices[start - 1], filled[start:]) or header
    if start == 0 and max(map(_count_years, filled)) > 1:
        return Header(("species", "years"), indices[0] - 1, True, True, True, ends_in_list=True)
    return header


def get_long_header(header: Header) -> tuple[str, ...] | None:
    """Return the headings that the table has once it is reshaped, or None if it need not be."""
    if header.ends_in_list:
        names, added = [header.names[0], ""], ["year"]
    elif years := _get_heading_years(header.names):
        names = [
            "" if index in years or normalize_heading(name) in _SUMMARY_HEADINGS else name
            for index, name in enumerate(header.names)
        ]
        added = ["year", CELL_HEADING]
    else:
        return None
    keys = list(map(normalize_heading, header.names))
    is_first_free = names[0] == header.names[0] and (not names[0] or not is_unrelated(keys[0]))
    is_first_name = header.ends_in_list or is_first_free or keys[0] == "unnamed0"
    if is_first_name and set(keys).isdisjoint(HEADINGS["species"]):
        names[0] = "species"
    return (*names, *added)


def list_reshaped_indices(header: Header) -> list[int]:
    """Return the columns under ``header`` that ``reshape_table`` turns into rows."""
    return [1] if header.ends_in_list else list(_get_heading_years(header.names))


def reshape_table(table: Table, header: Header) -> Table:
    """Return ``table``, with columns keyed by their index in ``header``, in the long layout."""
    if header.ends_in_list:
        rows, added = _split_year_lists(table["1"])
        layout = "each species' years from after its name"
    else:
        rows, added = _stack_year_columns(table, _get_heading_years(header.names))
        layout = "the year of each cell from its column's heading, and a blank or 0 as no sighting"
    reshaped = set(map(str, list_reshaped_indices(header)))
    names = get_long_header(header) or ()
    columns = {
        key: replace(column.select_rows(rows), name=column.name or names[int(key)])
        for key, column in table.columns.items()
        if key not in reshaped
    }
    columns |= {str(index): column for index, column in enumerate(added, len(header.names))}
    report = table.report.add_sentences(f"Took {layout}.")
    return replace(table, header=names, columns=columns, lines=table.lines[rows], report=report)


@lru_cache(maxsize=64)
def _classify_column_names(names: tuple[str, ...]) -> Header:
    """Return the header of a table, such as a DataFrame, of which only the ``names`` are known."""
    header = find_header([names], TIME_HEADINGS)
    if _get_heading_years(header.names):
        return header._replace(has_key=True)
    return _match_list_header(header.names, header.row_index, []) or header


@lru_cache(maxsize=64)
def _get_heading_years(names: tuple[str, ...]) -> dict[int, str]:
    """Return the year of each of ``names`` that is one, if they are enough to be the layout."""
    matches = enumerate(map(_YEAR_HEADING.fullmatch, names))
    years = {index: match[1] for index, match in matches if match}
    has_time_column = not TIME_HEADINGS.isdisjoint(map(normalize_heading, names))
    return years if len(years) >= (3 if has_time_column else 2) else {}


def _count_years(row: Sequence[str]) -> int:
    """Return the number of years in ``row``, if it is a name followed by nothing but years."""
    cells = [cell.strip() for cell in row[1:] if cell.strip().lower() not in MISSING_VALUES]
    if not row or _YEAR_LIST.fullmatch(row[0].strip()) or not all(map(_YEAR_LIST.fullmatch, cells)):
        return 0
    return sum(len(re.findall(_YEAR, cell)) for cell in cells)


def _is_wide_header(names: tuple[str, ...], below: Rows) -> bool:
    """Return whether ``names`` are years that head counts or ticks in the rows ``below``."""
    if not (years := _get_heading_years(names)):
        return False
    if normalize_heading(names[0]) in ("", *HEADINGS["species"]):
        return True
    cells = [row[i] for row in below[:20] for i in years if i < len(row)]
    cells = [cell for cell in cells if cell.strip().lower() not in MISSING_VALUES]
    return sum(sum(map(str.isdigit, cell)) < 4 for cell in cells) > len(cells) / 2


def _match_list_header(names: tuple[str, ...], index: int, below: Rows) -> Header | None:
    """Return ``names``, in row ``index``, as a header if they are above names and their years."""
    first, *keys = map(normalize_heading, names or ("",))
    if first in TIME_HEADINGS or not all(map(_LIST_HEADING.fullmatch, keys)):
        return None
    if not below:
        is_list = len(keys) > 1 and keys[0] in ("years", "year1")
    else:
        # Under "year" alone, a second number may be anything that lacks its heading.
        min_count = 1 if not any(keys) else 3 if set(keys) <= {"year", ""} else 2
        is_list = any(_count_years(row) >= min_count for row in below)
    return Header((names[0], "years"), index, True, True, True, True) if is_list else None


def _split_year_lists(lists: Column) -> tuple[np.ndarray, list[Column]]:
    """Return the row of each year in ``lists``, and the years. An empty list gives one blank."""
    text = pc.replace_substring_regex(lists.values, r"(\d{4})[,| ]+(\d{4})[,| ]*", r"\1;\2;")
    parts = pc.split_pattern(text, LIST_SEPARATOR).take(lists.codes)
    years = Column.from_cells("year", parts.flatten())
    rows = to_numpy(pc.list_parent_indices(parts))
    is_filled = ~years.expand(years.missing)
    has_year = np.bincount(rows[is_filled], minlength=len(lists.codes)) > 0
    kept = is_filled | (~has_year[rows] & (np.diff(rows, prepend=-1) > 0))
    return rows[kept], [years.select_rows(kept)]


def _stack_year_columns(table: Table, years: dict[int, str]) -> tuple[np.ndarray, list[Column]]:
    """Return the row, year and text of each cell under ``years`` that is not blank or 0."""
    columns = [table[str(index)] for index in years]
    masks = [
        ~c.expand((c.missing & ~match_any(c.values, ("?",))) | (c.numbers == 0)) for c in columns
    ]
    cells = [column.select_rows(mask) for column, mask in zip(columns, masks, strict=True)]
    # A row with no sighting keeps a count of 0, so that its species stays listed.
    masks.append(~np.any(masks, axis=0))
    cells.append(Column.from_cells("", pa.array(["0"] * int(masks[-1].sum()), pa.string())))
    headings = Column.from_cells("year", pa.array([*years.values(), ""]))
    year_index, rows = np.nonzero(masks)
    order = np.argsort(rows, kind="stable")
    stacked = Column.concatenate(CELL_HEADING, cells)
    return rows[order], [headings.select_rows(year_index[order]), stacked.select_rows(order)]
