"""The row that names a table's columns."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from lastseen.io.tables.cells import MISSING_VALUES
from lastseen.io.tables.strings import clean_text

type Rows = Sequence[Sequence[str]]
type HeaderFinder = Callable[[Rows], Header]

LIST_SEPARATOR = ";"

# A remark such as "(BP)" changes what the column means, so it stays in the key.
_REMARK = re.compile(
    r"[(\[](?!.*\b(?:b\.?p|bce?|ago|before|14c|c-?14)\b).*[)\]]|^(?:dwc[:._]|https?:.*/)"
)
_NUMBER_OR_DATE = re.compile(r"\s*\d[\d\s.,:/+TZ-]*")
_DIGIT = re.compile(r"\d")


class Header(NamedTuple):
    """The row that names a table's columns, or the best candidate for it."""

    names: tuple[str, ...] = ()
    row_index: int = 0
    """The number of rows above it, or -1 if the data start in the first row."""
    has_key: bool = False
    """Whether it names a column that the table must have."""
    precedes_data: bool = False
    """Whether the first value below it in that column is a number or a date."""
    has_rows: bool = False
    """Whether any value is."""
    ends_in_list: bool = False
    """Whether the last column takes all the remaining cells, joined by ``LIST_SEPARATOR``."""

    @property
    def priority(self) -> tuple[bool, bool, bool, int]:
        """A sort key that is greatest for the likeliest header."""
        return self.precedes_data, self.has_rows, self.has_key, sum(map(bool, self.names))


@lru_cache(maxsize=4096)
def normalize_heading(heading: str) -> str:
    """Return the key of ``heading``: its lower-case letters and digits, less any remark.

    >>> normalize_heading(" Year_Seen (AD) "), normalize_heading("Año")
    ('yearseen', 'ano')
    >>> normalize_heading("Year (BP)"), normalize_heading("dwc:eventDate")
    ('yearbp', 'eventdate')
    """
    plain = _REMARK.sub("", unicodedata.normalize("NFKD", heading).casefold())
    return "".join(filter(str.isalnum, plain))


def list_filled_rows(rows: Rows) -> list[tuple[int, Sequence[str]]]:
    """Return the non-blank ``rows``, each with its index."""
    return [(index, row) for index, row in enumerate(rows) if "".join(row).strip(" \t\n,;|")]


def find_header(rows: Rows, keys: Collection[str]) -> Header:
    """Return the first of ``rows`` that names one of ``keys`` above data, below any titles."""
    filled = list_filled_rows(rows)
    best = Header()
    for order, (index, row) in enumerate(filled):
        indices = [i for i, name in enumerate(row) if normalize_heading(name) in keys]
        # "Date, 2024-01-31" is metadata of the export.
        is_metadata = indices == [0] and any(map(_NUMBER_OR_DATE.fullmatch, row[1:2]))
        below = [cells for _, cells in filled[order + 1 :]] if indices and not is_metadata else []
        names = tuple(map(clean_text, row))
        if _has_row_names(below, len(names), indices):
            names, indices = ("", *names), [i + 1 for i in indices]
        texts = ("".join(cells[i] for i in indices if i < len(cells)) for cells in below)
        has_digit = [
            bool(_DIGIT.search(text))
            for text in texts
            if clean_text(text).lower() not in MISSING_VALUES
        ]
        header = Header(names, index, bool(indices), any(has_digit[:1]), any(has_digit))
        if header.precedes_data:
            return best if best.has_rows and best.names == header.names else header
        best = max(best, header, key=lambda candidate: candidate.priority)
    return best


def create_header(names: Sequence[str], row_count: int, finder: HeaderFinder) -> Header:
    """Return the header of a table of ``row_count`` rows whose column ``names`` are known."""
    header = finder([names])
    return header._replace(has_rows=header.has_key and row_count > 0)


def _has_row_names(rows: Rows, name_count: int, key_indices: list[int]) -> bool:
    """Return whether ``rows`` start with row numbers that have no heading, as R writes them."""
    if not rows or any(len(row) != name_count + 1 or not row[0].isdecimal() for row in rows):
        return False

    def count_years(index: int) -> int:
        return sum(bool(re.search(r"\d{4}", row[index])) for row in rows)

    is_unique = len({row[0] for row in rows} - {"0"}) == len(rows)
    return is_unique and count_years(key_indices[0] + 1) > count_years(key_indices[0])
