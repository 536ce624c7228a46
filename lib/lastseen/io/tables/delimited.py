"""Text with commas, semicolons, tabs or bars between its cells.

Arrow splits a block in which every line is one full row. Any other block goes through the ``csv``
module, which keeps track of the line numbers.
"""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from lastseen.errors import InputError
from lastseen.io.tables.cells import Column
from lastseen.io.tables.header import LIST_SEPARATOR, Header, HeaderFinder
from lastseen.io.tables.limits import MAX_CELL_LENGTH, MAX_HEAD_ROWS, MAX_ROWS, validate_row_count
from lastseen.io.tables.source import Body, ReadOptions, TableSource
from lastseen.io.tables.strings import to_numpy
from lastseen.io.tables.text import BLOCK_SIZE, TextReader

DELIMITERS = ",\t;|"
_MAX_HEAD_LENGTH = 1 << 24
_BYTES_PER_TASK = BLOCK_SIZE // 4
_MIN_LINES_TO_RELEASE = 100_000

type _Chunks = tuple[list[list[pa.Array]], NDArray[np.int32]]


@dataclass(frozen=True)
class Dialect:
    """How a line is split into cells."""

    delimiter: str
    quote: str = '"'
    """The character that encloses a cell, or "" if quote marks in a full row are text."""


def open_text(
    file: IO[bytes], size: int, options: ReadOptions, part: str = "", dialect: Dialect | None = None
) -> TableSource:
    """Open ``file``, of up to ``size`` bytes, with ``dialect`` or the one that finds a header."""
    source = f"{options.source} [{part}]" if part else options.source
    reader, text = TextReader(file, source, options.encoding), ""
    while len(lines := text.split("\n", MAX_HEAD_ROWS)) <= MAX_HEAD_ROWS:
        if len(text) > _MAX_HEAD_LENGTH or not (block := reader.read_block()):
            break
        text += block
    head = [line + "\n" for line in lines[:-1]]
    if size * len(head) > MAX_ROWS * sum(map(len, head)) / 2:
        validate_row_count(_count_lines(file) - 1, source)
    header, line_count, dialect = _detect_dialect(head, options.find_header, dialect)
    first_block = text[sum(map(len, head[:line_count])) :]

    def read_columns(indices: Sequence[int]) -> Body:
        splitter = _Splitter(reader, dialect, header, indices, first_line=line_count + 1)
        return splitter.read_body(first_block)

    return TableSource(part, "line", header, read_columns)


def _detect_dialect(
    head: list[str], find_header: HeaderFinder, dialect: Dialect | None
) -> tuple[Header, int, Dialect]:
    """Return the header in the lines ``head``, the line on which it ends, and the dialect."""
    delimiters = sorted(DELIMITERS, key="".join(head).count, reverse=True)
    candidates = []
    for candidate in [dialect] if dialect else map(Dialect, delimiters):
        reader = csv.reader(
            head,
            delimiter=candidate.delimiter,
            quotechar=candidate.quote or None,
            skipinitialspace=True,
        )
        rows, end_lines = [], [0]
        with suppress(csv.Error):
            for row in reader:
                rows.append(row)
                end_lines.append(reader.line_num)
        header = find_header(rows)
        # GBIF and its publishers quote nothing.
        if candidate.delimiter == "\t" and {"gbifID", "basisOfRecord"}.intersection(header.names):
            candidate = Dialect("\t", "")
        candidates.append((header, end_lines[min(header.row_index + 1, len(rows))], candidate))
        if header.precedes_data and len(header.names) > 1:
            break
    return max(candidates, key=lambda choice: choice[0].priority)


def _count_lines(file: IO[bytes]) -> int:
    """Return the line count of ``file``, up to the limit, much faster than it can be split."""
    offset, line_count = file.tell(), 0
    file.seek(0)
    while line_count <= MAX_ROWS + 1 and (block := file.read(BLOCK_SIZE)):
        line_count += _count_newlines(block)
    file.seek(offset)
    return line_count


def _count_newlines(data: bytes | pa.Buffer) -> int:
    """Return the number of newlines in ``data``, several times faster than ``bytes.count``."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


class _Splitter:
    """Splits the text under ``header`` into the columns at ``indices``."""

    def __init__(
        self,
        reader: TextReader,
        dialect: Dialect,
        header: Header,
        indices: Sequence[int],
        *,
        first_line: int,
    ) -> None:
        self.reader, self.header, self.indices = reader, header, indices
        self.delimiter, self.quote = dialect.delimiter, dialect.quote or '"'
        self.is_unquoted = not dialect.quote
        self.name_count = len(header.names)
        self.line = first_line
        self.row_width = 0
        """The header's cell count, or more if the first row has trailing delimiters."""
        self.ragged_rows: dict[int, int] = {}

    def read_body(self, first_block: str) -> Body:
        """Return the rows of ``first_block`` and of the rest of the file."""
        chunks: list[list[pa.Array]] = [[] for _ in self.indices]
        lines = [np.zeros(0, dtype=np.int32)]
        block = first_block or self.reader.read_block()
        while block:
            cells, line_numbers = self._split_regular(block) or self._split_irregular(block)
            for column, chunk in zip(chunks, cells, strict=True):
                column += chunk
            lines.append(line_numbers)
            validate_row_count(self.line - 2, self.reader.source)
            block = self.reader.read_block()
        columns = [
            Column.from_cells(self.header.names[i], pa.chunked_array(chunks.pop(0), pa.string()))
            for i in self.indices
        ]
        if self.line > _MIN_LINES_TO_RELEASE:
            # NumPy cannot reuse the memory that Arrow keeps from the unencoded cells.
            pa.default_memory_pool().release_unused()
        return Body(columns, np.concatenate(lines), self.ragged_rows, self.reader.sentences)

    def _split_regular(self, block: str) -> _Chunks | None:
        """Return the cells and line numbers of ``block``, if each line is one full row."""
        # Arrow's threads must not hold a Python object, which they could release during exit.
        stream = pa.BufferOutputStream()
        # A quote that is still open takes in the added line, so the row count comes out short.
        stream.writelines([block.encode(), b"\n"])
        data = stream.getvalue()
        has_quote = not self.is_unquoted and self.quote in block
        # Arrow divides a block at any newline, which is safe only outside quotes.
        use_threads = not has_quote and len(data) > _BYTES_PER_TASK
        selected = list(map(str, self.indices))
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    use_threads=use_threads,
                    block_size=_BYTES_PER_TASK if use_threads else len(data) + 1,
                    column_names=list(map(str, range(self.name_count))),
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter,
                    quote_char=False if self.is_unquoted else self.quote,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False,
                    include_columns=selected,
                    column_types=dict.fromkeys(selected, pa.string()),
                ),
            )
        except pa.ArrowInvalid:
            return None
        if has_quote and len(table) != _count_newlines(data):
            return None
        table = table[:-1]
        line_numbers = np.arange(self.line, self.line + len(table), dtype=np.int32)
        self.line += len(table)
        self.row_width = self.row_width or self.name_count
        if blank_rows := self._find_blank_rows(table, block):
            is_filled = np.ones(len(table), dtype=bool)
            is_filled[blank_rows] = False
            table, line_numbers = table.filter(is_filled), line_numbers[is_filled]
        return [column.chunks for column in table.columns], line_numbers

    def _find_blank_rows(self, table: pa.Table, block: str) -> list[int]:
        """Return the rows of ``table`` whose line in ``block`` has no text in any cell."""
        may_be_blank = np.ones(len(table), dtype=bool)
        for column in table.columns:
            may_be_blank &= to_numpy(pc.binary_length(column)) == 0
            if not may_be_blank.any():
                return []
        lines, filler = block.split("\n"), f" {self.quote}{self.delimiter}"
        rows = np.flatnonzero(may_be_blank).tolist()
        return [row for row in rows if not lines[row].strip(filler)]

    def _split_irregular(self, block: str) -> _Chunks:
        """Return the cells and line numbers of ``block``, and record its ragged rows."""
        lines = deque(block[:-1].split("\n"))
        required_count = max(self.indices) + 1
        last = self.name_count - 1
        columns: list[list[str]] = [[] for _ in self.indices]
        line_numbers = []
        while lines:
            line, number = lines.popleft(), self.line
            self.line += 1
            has_quote = self.quote in line
            cells = self._split_quoted(line, lines) if has_quote else line.split(self.delimiter)
            if not (cells[0].strip() or "".join(cells).strip()):
                continue
            if self.header.ends_in_list:
                cells[last:] = [LIST_SEPARATOR.join(cells[last:])]
            self.row_width = self.row_width or max(len(cells), self.name_count)
            if len(cells) < required_count or (len(cells) > last + 1 and self._is_shifted(cells)):
                self.ragged_rows[number] = len(cells)
                cells += [""] * (required_count - len(cells))
            for column, index in zip(columns, self.indices, strict=True):
                column.append(cells[index])
            line_numbers.append(number)
        chunks = [[pa.array(column, pa.string())] for column in columns]
        return chunks, np.array(line_numbers, np.int32)

    def _is_shifted(self, cells: list[str]) -> bool:
        """Return whether surplus ``cells`` come from a delimiter in a cell, not a trailing one."""
        if "".join(cells[self.name_count :]).strip():
            return True
        # A shift shows as a bad value in the last column, or as the space in "Lyon, France".
        has_mixed_spacing = len({cell[0] == " " for cell in cells[1:] if cell.strip()}) > 1
        is_last_column_read = self.name_count - 1 in self.indices
        return len(cells) > self.row_width and (has_mixed_spacing or not is_last_column_read)

    def _split_quoted(self, line: str, pending: deque[str]) -> list[str]:
        """Return the cells of ``line``, taking lines from ``pending`` if a quoted cell runs on."""
        plain_cells = line.split(self.delimiter)
        location, consumed = f"{self.reader.source}, line {self.line - 1}", [line]
        if self._has_literal_quotes(plain_cells, pending):
            return plain_cells

        def iterate_lines() -> Iterator[str]:
            yield line + "\n"
            while self._has_next_line(pending) and not self._is_new_row(pending[0], plain_cells):
                consumed.append(pending.popleft())
                yield consumed[-1] + "\n"
            raise csv.Error

        reader = csv.reader(
            iterate_lines(), delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True
        )
        try:
            cells = next(reader)
        except csv.Error:
            cells = []
        if not cells and len(line) > MAX_CELL_LENGTH:
            raise InputError(
                f"{location}: a cell has more than {MAX_CELL_LENGTH:,} characters; shorten it or "
                "remove its column"
            )
        if not cells or (len(consumed) > 1 and "".join(consumed).count(self.quote) % 2):
            raise InputError(
                f"{location}: a quote mark ({self.quote}) opens a cell and is not closed on that "
                "row; close it or remove it"
            )
        self.line += len(consumed) - 1
        return cells

    def _has_literal_quotes(self, cells: list[str], pending: deque[str]) -> bool:
        """Return whether the quote marks in ``cells`` are text, as tab-separated files allow."""
        if len(cells) != self.name_count or not (self.is_unquoted or self.delimiter == "\t"):
            return False
        if self.is_unquoted:
            return True
        is_open = any(cell.startswith(self.quote) and cell.count(self.quote) % 2 for cell in cells)
        return not (is_open and self._has_next_line(pending)) or self._is_new_row(pending[0], cells)

    def _has_next_line(self, pending: deque[str]) -> bool:
        """Return whether another line follows, refilling ``pending`` from the next block."""
        if not pending and (block := self.reader.read_block()):
            pending.extend(block[:-1].split("\n"))
        return bool(pending)

    def _is_new_row(self, line: str, previous_cells: list[str]) -> bool:
        """Return whether ``line``, though in a quoted cell, has a row's cells and numbers."""
        cells = line.split(self.delimiter)
        return len(cells) == len(previous_cells) == self.name_count and any(
            _starts_with_number(cells[index]) and _starts_with_number(previous_cells[index])
            for index in self.indices
        )


def _starts_with_number(cell: str) -> bool:
    return cell.strip(' "-')[:1].isdigit()
