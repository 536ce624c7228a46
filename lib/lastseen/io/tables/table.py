"""Any file or DataFrame as a table of text that knows the line of every row."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NoReturn

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from lastseen._formatting import format_count, format_list, quote_text
from lastseen._typing import Bools
from lastseen.errors import InputError
from lastseen.io.tables.cells import Column
from lastseen.io.tables.frames import open_frame
from lastseen.io.tables.header import Header, HeaderFinder, find_header, normalize_heading
from lastseen.io.tables.limits import MAX_CELL_LENGTH
from lastseen.io.tables.non_data_rows import detect_non_data_rows
from lastseen.io.tables.report import ReadReport, format_lines
from lastseen.io.tables.source import Body, ReadOptions, TableSource
from lastseen.io.tables.strings import bound_total_length, to_numpy
lazy from lastseen.io.tables.files import open_file
lazy from lastseen.io.tables.text import validate_encoding

type Source = str | os.PathLike[str] | pd.DataFrame

_YEAR_AFTER_TEXT = re.compile(r"\D\d{4}\b")


@dataclass(frozen=True, eq=False)
class Table:
    """The data rows of a table, as text."""

    source: str
    """The file, and the sheet or member within it, as messages name them."""
    unit: str
    """What messages call a row: "line", "row" or "position"."""
    header: tuple[str, ...]
    columns: Mapping[str, Column]
    lines: NDArray[np.integer]
    report: ReadReport
    part_offsets: Mapping[str, int] = field(default_factory=dict)
    """If there are several parts, the number that ``lines`` adds to each one's own."""

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def get_location(self, row: int) -> str:
        """Return where ``row`` is, as in "birds.csv, line 12"."""
        part, lines = self._locate_lines(self.lines[row : row + 1])
        return f"{self.source}{f' [{part}]' if part else ''}, {self.unit} {lines[0]}"

    def raise_cell_error(self, row: int, column: Column, cause: str) -> NoReturn:
        """Raise ``InputError`` with the location and text of a cell, followed by ``cause``."""
        text = quote_text(column[row]) if column[row] else "the blank"
        location = self.get_location(row)
        raise InputError(f"{location}: {text} in column {quote_text(column.name)} {cause}")

    def reject_values(
        self, column: Column, is_invalid: Bools, cause: str, rows: Bools | bool = True
    ) -> None:
        """Raise at the first of ``rows`` whose value in ``column`` is marked in ``is_invalid``."""
        if is_invalid.any() and (mask := column.expand(is_invalid) & rows).any():
            self.raise_cell_error(int(mask.argmax()), column, cause)

    def report_exclusion(self, report: ReadReport, rows: Bools, reason: str) -> ReadReport:
        """Return ``report`` with the marked ``rows``, if any, as left out for ``reason``."""
        if not len(lines := self.lines[rows]):
            return report
        # A reshaped table has several rows for each line.
        part, part_lines = self._locate_lines(lines[np.diff(lines, prepend=-1) != 0])
        location = format_lines(part_lines, self.unit) + (f" of {quote_text(part)}" if part else "")
        return report.add_exclusion(reason, len(lines), part_lines, location)

    def drop_rows(self, rows: Bools, reason: str) -> Table:
        """Return the table without the marked ``rows``, which its report lists with ``reason``."""
        if not rows.any():
            return self
        kept = ~rows
        return replace(
            self,
            columns={name: column.select_rows(kept) for name, column in self.columns.items()},
            lines=self.lines[kept],
            report=self.report_exclusion(self.report, rows, reason),
        )

    def _locate_lines(self, lines: NDArray[np.integer]) -> tuple[str, NDArray[np.integer]]:
        """Return the part that holds ``lines[0]``, and its own numbers for the ``lines`` in it."""
        for part, offset in reversed(list(self.part_offsets.items())):
            if lines[0] >= offset:
                return part, lines - offset
            lines = lines[lines < offset]
        return "", lines


def select_all_columns(header: Sequence[str]) -> dict[str, int]:
    """Return the index of each named column of ``header``, under its normalised heading."""
    indices: dict[str, int] = {}
    for index, name in enumerate(header):
        if (key := normalize_heading(name)) and indices.setdefault(key, index) != index:
            raise InputError(f"two columns are called {quote_text(name)}; rename or remove one")
    return indices


def read_table(
    source: Source,
    *,
    key: Collection[str],
    select_columns: Callable[[Sequence[str]], Mapping[str, int]] = select_all_columns,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a text file, workbook, Parquet file, archive or DataFrame as a table of text.

    Parameters
    ----------
    source : path or DataFrame
    key : collection of str
        The headings, the usual one first, of a column of numbers or dates that the table must
        have. The header is the row that names it.
    select_columns : callable, optional
        Takes the headings, and returns the index of each column to read under a name of its choice.
    sheet : str, optional
        The sheet of a workbook, or the file in an archive.
    encoding : str, optional
        The encoding of text. By default, UTF-8, UTF-16 and Windows-1252 are recognised.

    Returns
    -------
    Table

    Examples
    --------
    >>> table = read_table(pd.DataFrame({"Year ": [1662], "Score": ["0,5"]}), key=["year"])
    >>> table["score"].expand(table["score"].numbers)
    array([0.5])
    """

    def select_keyed_columns(header: Header) -> Mapping[str, int]:
        if not header.has_key:
            raise InputError(format_missing_column(next(iter(key)), header))
        return select_columns(header.names)

    finder = partial(find_header, keys=set(map(normalize_heading, key)))
    return load_table(source, finder, select_keyed_columns, sheet, encoding)


def format_missing_column(name: str, header: Header) -> str:
    """Return the message for a ``header`` that lacks the column ``name``."""
    return f"the table has no {name} column, only {format_list(list(filter(None, header.names)))}"


def load_table(
    source: Source,
    finder: HeaderFinder,
    select_columns: Callable[[Header], Mapping[str, int]],
    sheet: str | None,
    encoding: str | None,
) -> Table:
    """Return the columns that ``select_columns`` chooses under the header that ``finder`` finds."""
    name, opened = _open_source(source, finder, sheet, encoding)
    with opened as (table_source, other_parts):
        part, header = table_source.part, table_source.header
        name += f" [{quote_text(part)[1:-1]}]" if part else ""
        if not header.names:
            raise InputError(f"{name} is empty")
        try:
            selected = select_columns(header)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        indices = sorted(set(selected.values()))
        body = table_source.read_columns(indices)
    by_index = dict(zip(indices, body.columns, strict=True))
    columns = {key: by_index[index] for key, index in selected.items()}
    report = _create_report(body, [part] if part else list(body.part_offsets), other_parts)
    unit, offsets = table_source.unit, body.part_offsets
    table = Table(name, unit, header.names, columns, body.lines, report, offsets)
    _validate_cell_lengths(table)
    if (is_non_data := detect_non_data_rows(body)).any():
        example = quote_text(_get_first_text(body.columns, int(is_non_data.argmax())))
        table = table.drop_rows(is_non_data, f"of totals, notes or headings, such as {example}")
    if not len(table):
        raise InputError(f"{name} has a header but no rows")
    if body.ragged_rows:
        _validate_ragged_rows(table, body.ragged_rows)
    return table


def _open_source(
    source: Source, finder: HeaderFinder, sheet: str | None, encoding: str | None
) -> tuple[str, AbstractContextManager[tuple[TableSource, list[str]]]]:
    """Return the name of ``source`` in messages, and a context that opens its table."""
    if isinstance(source, pd.DataFrame):
        options = ReadOptions("the DataFrame", finder)
        return options.source, nullcontext((open_frame(source, options), []))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"give the path of a file or a DataFrame, not a {type(source).__name__}")
    if encoding is not None:
        validate_encoding(encoding)
    name = str(source) if str(source).isprintable() else quote_text(str(source))
    options = ReadOptions(name, finder, None if sheet is None else str(sheet), encoding)
    return name, open_file(Path(source), options)


def _create_report(body: Body, parts: list[str], other_parts: list[str]) -> ReadReport:
    """Return the report on ``body``, which was read from ``parts`` and not ``other_parts``."""
    origin = f" of {format_list(parts, 3)}" if parts else ""
    sentences = [f"Read {format_count(len(body.lines), 'row')}{origin}.", *body.sentences]
    # A joined table is named by the sentence on the join.
    mentioned = " ".join(body.sentences)
    if unread := [p for p in other_parts if p not in parts and quote_text(p) not in mentioned]:
        sentences.append(f"Did not read {format_list(unread)}.")
    return ReadReport(tuple(sentences), len(body.lines))


def _validate_cell_lengths(table: Table) -> None:
    """Raise ``InputError`` at the first cell of ``table`` that exceeds ``MAX_CELL_LENGTH``."""
    for column in table.columns.values():
        if bound_total_length(column.texts) > MAX_CELL_LENGTH:
            is_too_long = to_numpy(pc.utf8_length(column.values)) > MAX_CELL_LENGTH
            cause = f"has more than {MAX_CELL_LENGTH:,} characters, the limit; shorten it"
            table.reject_values(column, is_too_long, cause)


def _validate_ragged_rows(table: Table, cell_counts: Mapping[int, int]) -> None:
    """Raise ``InputError`` at a row whose count in ``cell_counts`` shows a wrong delimiter."""
    width = len(table.header)
    for row in np.flatnonzero(np.isin(table.lines, list(cell_counts))).tolist():
        cell_count = cell_counts[table.lines[row]]
        if cell_count > width:
            raise InputError(
                f"{table.get_location(row)}: the row has {cell_count} cells but the header has "
                f"{width}; put quote marks round any cell that holds the delimiter, or add the "
                "missing heading"
            )
        text = _get_first_text(table.columns.values(), row) if cell_count == 1 else ""
        if _YEAR_AFTER_TEXT.search(text):
            raise InputError(
                f"{table.get_location(row)}: {quote_text(text)} is one cell but the header has "
                f"{width}; separate the cells as the header does"
            )


def _get_first_text(columns: Iterable[Column], row: int) -> str:
    """Return the first non-empty cell of ``row`` in ``columns``."""
    return next(filter(None, (column[row] for column in columns)), "")
