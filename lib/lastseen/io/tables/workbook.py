"""The sheets of a workbook: xlsx, xls, xlsb or ods."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from lastseen._formatting import format_count, format_list, quote_text
from lastseen.errors import InputError
from lastseen.io.tables import sheet_scan
from lastseen.io.tables.cells import Column
from lastseen.io.tables.formats import is_workbook_file
from lastseen.io.tables.header import LIST_SEPARATOR, Header
from lastseen.io.tables.limits import MAX_HEAD_ROWS
from lastseen.io.tables.report import format_lines
from lastseen.io.tables.source import Body, ReadOptions, TableSource
from lastseen.io.tables.strings import clean_text

_DAMAGE_ERRORS = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ParseError, RuntimeError)


class _Sheet(NamedTuple):
    cells: CalamineSheet
    merged_ranges: list[tuple[tuple[int, int], tuple[int, int]]]
    hidden_rows: list[int]


class _Workbook:
    """The workbook in ``file``, named ``source``, which checks each sheet's size first."""

    def __init__(self, file: IO[bytes], source: str) -> None:
        self.source, self.xlsx_members, self.extents = source, {}, {}
        if zipfile.is_zipfile(file):
            self.archive = zipfile.ZipFile(file)
            sheet_scan.validate_workbook_size(self.archive, source)
            self.xlsx_members = sheet_scan.list_xlsx_sheets(self.archive)
            self.extents = sheet_scan.scan_ods_sheets(self.archive, source)
        # calamine loads every ods sheet as it opens the file.
        for name, extent in self.extents.items():
            extent.validate(source, name)
        file.seek(0)
        self.book = CalamineWorkbook.from_filelike(file)

    def load_sheet(self, name: str) -> _Sheet:
        """Return the sheet ``name``."""
        extent = self.extents.get(name, sheet_scan.SheetExtent())
        if member := self.xlsx_members.get(name):
            extent = sheet_scan.scan_xlsx_sheet(self.archive, member, self.source)
            extent.validate(self.source, name)
        try:
            cells = self.book.get_sheet_by_name(name, load_merged_cells=True)
        except MergedCellsNotSupported:
            cells = self.book.get_sheet_by_name(name, load_merged_cells=False)
            return _Sheet(cells, [], extent.hidden_rows)
        return _Sheet(cells, cells.merged_cell_ranges, extent.hidden_rows)


@contextmanager
def _translate_errors(source: str) -> Iterator[None]:
    """Raise ``InputError`` if the workbook named ``source`` turns out to be damaged."""
    try:
        yield
    except _DAMAGE_ERRORS as error:
        raise InputError(
            f"{source} cannot be opened as a workbook ({quote_text(str(error))}); "
            "save it again as xlsx or CSV, without a password"
        ) from None


def open_sheets(file: IO[bytes], options: ReadOptions) -> tuple[list[TableSource], list[str]]:
    """Open ``options.sheet``, or else each visible sheet. Also return the others' names."""
    with _translate_errors(options.source):
        workbook = _Workbook(file, options.source)
        is_visible = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in workbook.book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }
        if options.sheet is None:
            names = [name for name in is_visible if is_visible[name]]
        elif not (names := [name for name in is_visible if name.lower() == options.sheet.lower()]):
            raise InputError(
                f"{options.source} has no sheet {quote_text(options.sheet)}; its sheets are "
                f"{format_list(list(is_visible))}"
            )
        sources = []
        for name in names:
            sheet = workbook.load_sheet(name)
            head = sheet.cells.to_python(skip_empty_area=False, nrows=MAX_HEAD_ROWS)
            header = options.find_header([_format_row(row) for row in head])
            part = name if len(is_visible) > 1 else ""
            sources.append(TableSource(part, "row", header, partial(_read_columns, sheet, header)))
    return sources, [name for name in is_visible if name not in names]


def list_sheet_names(path: Path) -> list[str]:
    """Return the sheet names of the workbook at ``path``, or none if it is not a workbook."""
    if not is_workbook_file(path):
        return []
    with path.expanduser().open("rb") as file, _translate_errors(str(path)):
        members = zipfile.is_zipfile(file) and sheet_scan.list_xlsx_sheets(zipfile.ZipFile(file))
        return list(members or _Workbook(file, str(path)).book.sheet_names)


def read_sheet_rows(path: Path, name: str) -> dict[int, list[str]]:
    """Return the non-blank rows of sheet ``name`` at ``path``, by number and without padding."""
    with path.expanduser().open("rb") as file, _translate_errors(str(path)):
        cells = _Workbook(file, str(path)).load_sheet(name).cells
    rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
    texts = (list(map(clean_text, _format_row(row))) for row in rows)
    return {number: row for number, row in enumerate(texts, 1) if any(row)}


def _read_columns(sheet: _Sheet, header: Header, indices: Sequence[int]) -> Body:
    """Return the columns at ``indices`` of the rows of ``sheet`` under ``header``."""
    rows: list[list[Any]] = sheet.cells.to_python(skip_empty_area=False, preserve_errors=True)
    filled = [i for i in range(header.row_index + 1, len(rows)) if rows[i].count("") < len(rows[i])]
    for (top, left), (bottom, _) in sheet.merged_ranges:
        if header.row_index < top < len(rows) and left in indices:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    if header.ends_in_list:
        last = len(header.names) - 1
        rows = [[*row[:last], LIST_SEPARATOR.join(_format_row(row[last:]))] for row in rows]
    columns = [
        Column.from_cells(
            header.names[index],
            pa.array([_format_cell(rows[row][index]) for row in filled], pa.string()),
        )
        for index in indices
    ]
    lines = np.array(filled, dtype=np.int32) + 1
    if not len(hidden := lines[np.isin(lines, sheet.hidden_rows)]):
        return Body(columns, lines)
    sentence = (
        f"Read {format_count(len(hidden), 'hidden row')} too ({format_lines(hidden, 'row')})."
    )
    return Body(columns, lines, sentences=(sentence,))


def _format_row(row: Sequence[object]) -> list[str]:
    """Return the cells of ``row`` as text, up to the last filled one."""
    end = len(row) if row.count("") < len(row) else 0
    while end and row[end - 1] == "":
        end -= 1
    return list(map(_format_cell, row[:end]))


def _format_cell(cell: object) -> str:
    """Return ``cell`` as text."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits, so 0.3 * 3 is 0.9 to its user.
        return f"{cell:.15g}"
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    return cell.value if isinstance(cell, CellError) else str(cell)
