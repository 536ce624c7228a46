"""A dictionary-encoded column of text, in which each distinct cell is parsed once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lastseen._typing import Bools, Floats
from lastseen.io.tables.strings import (
    STRING_TYPE,
    Cells,
    Strings,
    clean_strings,
    factorize,
    match_any,
    match_pattern,
    to_arrow,
    to_lowercase,
    to_numpy,
)

_MISSING = "|na|n/a|#n/a|<na>|nan|nat|null|none|\\n|-|--|–|—|.|?|unknown|undated|nd|n.d.|s.d."
MISSING_VALUES = frozenset(_MISSING.split("|"))
"""The spellings of "no value", in lower case."""

_NUMBER = r"^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)? ?%?$"
_SAMPLE_SIZE = 20_000


@dataclass(frozen=True, eq=False)
class Column:
    """The cells of a column: row ``i`` holds the value ``texts[codes[i]]``.

    Properties and ``match_*`` methods return an element for each value, and ``expand`` converts
    that to an element for each row.
    """

    name: str
    codes: NDArray[np.int32]
    texts: Strings
    """Cleaned text. Each is held by some row, and two may be equal."""

    @classmethod
    def from_cells(cls, name: str, cells: Cells) -> Column:
        """Return the column ``name`` of ``cells``, of any type that Arrow can cast to text."""
        if _has_high_cardinality(cells):
            codes = np.arange(len(cells), dtype=np.int32)
            values = pa.chunked_array(cells).cast(STRING_TYPE).combine_chunks().fill_null("")
        else:
            codes, values = factorize(cells)
        return cls(name, codes, clean_strings(values))

    @classmethod
    def concatenate(cls, name: str, columns: Sequence[Column]) -> Column:
        """Return the column ``name`` that has the rows of each of ``columns`` in turn."""
        values = pa.concat_arrays([column.values for column in columns]).dictionary_encode()
        boundaries = np.cumsum([len(column.texts) for column in columns])
        new_codes = np.split(values.indices.to_numpy(), boundaries[:-1])
        codes = [new[column.codes] for new, column in zip(new_codes, columns, strict=True)]
        return cls(name, np.concatenate(codes), values.dictionary)

    def __getitem__(self, row: int) -> str:
        return str(self.texts[self.codes.item(row)])

    def expand(self, per_value: NDArray[Any]) -> NDArray[Any]:
        """Return the element of ``per_value``, of shape (value_count,), for each row."""
        if len(self.codes) > _SAMPLE_SIZE and (per_value == per_value[0]).all():
            return np.full(len(self.codes), per_value[0])
        return per_value[self.codes]

    def select_rows(self, rows: Bools | NDArray[np.integer]) -> Column:
        """Return the column of ``rows``, a mask or indices."""
        codes = self.codes[rows]
        is_used = np.zeros(len(self.texts), dtype=bool)
        is_used[codes] = True
        if is_used.all():
            return Column(self.name, codes, self.texts)
        new_codes = np.cumsum(is_used, dtype=np.int32) - np.int32(1)
        return Column(self.name, new_codes[codes], self.values.filter(is_used))

    def fill_empty(self, fallback: Column) -> Column:
        """Return the column with each empty cell taken from the same row of ``fallback``."""
        if not self.empty.any():
            return self
        rows = np.arange(len(self.codes))
        both = Column.concatenate(self.name, [self, fallback])
        return both.select_rows(rows + len(rows) * self.expand(self.empty))

    @cached_property
    def lowercase_texts(self) -> Strings:
        """The values in lower case, with full-width letters and digits made plain."""
        return to_lowercase(self.texts)

    @cached_property
    def values(self) -> pa.Array:
        """``texts`` as an Arrow array."""
        return to_arrow(self.texts)

    @cached_property
    def lowercase(self) -> pa.Array:
        """``lowercase_texts`` as an Arrow array."""
        return to_arrow(self.lowercase_texts)

    @cached_property
    def missing(self) -> Bools:
        """Which values are empty, or say that there is no value."""
        return self.match_any(MISSING_VALUES)

    @cached_property
    def empty(self) -> Bools:
        """Which values hold nothing at all."""
        return match_any(self.texts, ("",))

    @cached_property
    def numbers(self) -> Floats:
        """Each value as a number, with a decimal point or comma, or NaN. 5% is 0.05."""
        try:
            numbers = to_numpy(self.values.cast(pa.float64()))
            return np.where(np.isfinite(numbers), numbers, np.nan)
        except pa.ArrowInvalid:
            is_numeric = self.match_pattern(_NUMBER)
        numbers = np.full(len(is_numeric), np.nan)
        if is_numeric.any():
            text = pc.replace_substring(self.lowercase.filter(is_numeric), ",", ".")
            scale = np.where(match_pattern(text, "%$"), 100, 1)
            numbers[is_numeric] = to_numpy(pc.ascii_rtrim(text, " %").cast(pa.float64())) / scale
        return numbers

    def match_any(self, candidates: Collection[str]) -> Bools:
        """Return which values, in lower case, equal one of ``candidates``."""
        return match_any(self.lowercase_texts, candidates)

    def match_pattern(self, pattern: str) -> Bools:
        """Return which values, in lower case, contain a match of ``pattern``."""
        return match_pattern(self.lowercase_texts, pattern)


def _has_high_cardinality(cells: Cells) -> bool:
    """Return whether ``cells`` are numbers or times that repeat too rarely to be worth encoding."""
    if len(cells) < 10 * _SAMPLE_SIZE:
        return False
    sample = pc.unique(cells[:_SAMPLE_SIZE]).cast(STRING_TYPE).drop_null()
    return bool(match_pattern(sample, r"^\d").sum() > 0.98 * _SAMPLE_SIZE)
