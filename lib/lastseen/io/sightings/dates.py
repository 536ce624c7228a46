"""The year in a cell, however its date is spelled.

A million dates have only a few shapes, such as ``99/99/9999``. Each shape is matched once, which
says where its digits lie, and the digits are then read for all its cells together.
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lastseen._numerics import CHUNK_SIZE
from lastseen.io.tables.cells import MISSING_VALUES, Column
from lastseen.io.tables.strings import STRING_TYPE, to_integers, to_numpy


class DateKind(IntEnum):
    """What a cell holds. The kinds after ``MISSING`` are faults."""

    YEAR = 0
    DATE = 1
    RANGE = 2
    """A range that ends in a later year."""
    MISSING = 3
    MONTH_OR_SEASON = 4
    """As 1910-11."""
    SHORT_YEAR = 5
    UNREADABLE = 6
    # Only the column's role or other values reveal the rest.
    SEVERAL_YEARS = 7
    SMALL_NUMBER = 8
    YEAR_SHOWN_AS_DATE = 9
    FUTURE = 10
    TOO_EARLY = 11


class Dates(NamedTuple):
    """The first year, the last year and the ``DateKind`` of some cells."""

    years: NDArray[np.int32]
    last_years: NDArray[np.int32]
    kinds: NDArray[np.int8]


_MONTH = (
    r"(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|abr|ago|dic|f[eé]v|avr|mai|jui|"
    r"ao[uû]|d[eé]c|m[aä]r|mrz|okt|dez|mrt|mei|gen|mag|giu|lug|set|ott)[a-zéû]{0,7}|out(?:ubro)?|"
    r"i{1,3}|i?v|vi{1,3}|i?x|xi{1,2})"
)
_GAP = r"(?: ?[-/.,] ?| (?:de |of )?)"
_DAY = r"(?P<day>99?)(?:st|nd|rd|th|er)?(?:[-–]99?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_CLOCK = r"99?(?::99){1,2}(?:[.,]9+)?(?: ?[ap]\.?m\.?)?(?: ?[a-z]{1,4})?(?: ?[-+]99(?::?99)?)?"
_TIME = rf"(?:(?:t|,? (?:at )?){_CLOCK}|t9{{2,6}}z?| 99? ?[ap]m)?"
_YEAR = r"(?P<year>9999)"
_TO = r"(?: ?/ ?| (?:[-–]|to) )"
_ISO_END = rf"(?:(?:(?P<end>9999)(?:-99){{0,2}}|99-99|99){_TIME}|{_CLOCK})"

_DATE_PART = rf"(?:99?|{_MONTH}\.?)"
_ANY_DATE = rf"(?:{_DATE_PART}{_GAP}){{0,2}}{_YEAR}(?:{_GAP}{_DATE_PART}){{0,2}}"

_YEAR_SHAPES = (
    r"(?:ad )?(?P<minus>[-−–])?\+?(?P<year>9{1,7})(?: ?(?:ad|ce|a\.d\.))?",
    r"(?P<minus>[-−–])?(?P<year>99?)[, '’](?P<units>999)",
)
_DATE_SHAPES = (
    rf"{_YEAR}{_GAP}(?P<month>99?){_GAP}(?P<day>99?)\.?{_TIME}(?:{_TO}{_ISO_END})?",
    rf"{_YEAR}(?:-(?P<month>99))?{_TO}(?P<end>9999)(?:-99){{0,2}}{_TIME}",
    rf"{_YEAR}-(?P<month>99)/99",
    rf"{_YEAR}[-/](?P<month>99?)",
    rf"{_YEAR}(?P<month>99)(?P<day>99){_TIME}",
    rf"{_YEAR}{_GAP}{_MONTH}\.?(?:{_GAP}{_DAY})?{_TIME}",
    rf"{_YEAR}[年년](?: ?(?P<month>99?)[月월](?: ?(?P<day>99?)[日일])?)?",
    rf"{_YEAR}(?:-99)?(?:-(?:xx|\?\?)){{1,2}}",
    rf"{_WEEKDAY}{_DAY}{_GAP}(?P<day_or_month>99?){_GAP}{_YEAR}\.?{_TIME}",
    rf"{_WEEKDAY}(?:{_DAY}{_GAP}?)?{_MONTH}\.?{_GAP}?{_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_MONTH}\.?{_GAP}?{_DAY}(?: {_CLOCK})?{_GAP}{_YEAR}{_TIME}",
    rf"(?P<month>99?)[-/.]{_YEAR}",
    rf"(?:spring|summer|autumn|fall),? {_YEAR}",
    rf"{_ANY_DATE} ?(?:--?|[–/]|to) ?{_ANY_DATE.replace('<year>', '<end>')}",
)
_DAY_AND_MONTH = rf"(?:99?{_GAP}99?{_GAP}|(?:{_DAY}{_GAP}?)?{_MONTH}\.?{_GAP}?(?:99?{_GAP})?)"
_SHORT_SHAPE = rf"{_WEEKDAY}{_DAY_AND_MONTH}'?99{_TIME}"
_YEARLESS_SHAPE = r"(?:-|xxxx|\?\?\?\?)(?:-(?:99|xx|\?\?)){0,2}"
_ISO_DAY = r"\d{4}-(?P<month_day>\d\d-\d\d)"
_DIGITS_TO_NINE = bytes.maketrans(b"012345678", b"9" * 9)
_PLACEHOLDER_YEAR = 9999


class _Shape(NamedTuple):
    kind: DateKind
    sign: int = 1
    fields: tuple[tuple[str, int, int], ...] = ()
    """The name, first byte and end of each run of digits."""


def parse_dates(column: Column) -> Dates:
    """Return the dates in the values of ``column``."""
    if column.match_pattern(r"^-?\d{1,7}$").all():
        years = to_integers(column.lowercase_texts)
        dates = Dates(years, years.copy(), np.zeros(len(years), np.int8))  # DateKind.YEAR
    else:
        texts = column.lowercase
        chunks = [_parse_chunk(texts[i : i + CHUNK_SIZE]) for i in range(0, len(texts), CHUNK_SIZE)]
        dates = Dates(*map(np.concatenate, zip(*chunks, strict=True)))
    dates.kinds[dates.years == _PLACEHOLDER_YEAR] = DateKind.MISSING
    return dates


def parse_month_days(column: Column) -> NDArray[np.int32]:
    """Return 100 * month + day of the first and last ISO date in each value of ``column``.

    The shape is (2, value_count), and a value with no such date gives -1.
    """
    return np.array([_extract_digits(column, start + _ISO_DAY) for start in ("^", "^.*")])


def parse_short_years(column: Column) -> NDArray[np.int32]:
    """Return the two numbers that could be the year in each value of ``column`` such as 14/05/52.

    The shape is (2, value_count), and a value of another form gives -1.
    """
    patterns = (
        r"^(?P<digits>\d\d?)[-/. ]\w+[-/. ]\d\d$",
        r"^\d\d?[-/. ]\w+[-/. ](?P<digits>\d\d)$",
    )
    return np.array([_extract_digits(column, pattern) for pattern in patterns])


def _extract_digits(column: Column, pattern: str) -> NDArray[np.int32]:
    """Return the digits of ``pattern``'s group in each value of ``column`` as a number, or -1."""
    groups = pc.struct_field(pc.extract_regex(column.lowercase, pattern), 0)
    return to_numpy(pc.replace_substring(groups, "-", "").cast(pa.int32()).fill_null(-1))


def _parse_chunk(texts: pa.Array) -> Dates:
    """Return the dates in the lower-case ``texts``."""
    if any(pc.ends_with(texts, zeros).true_count for zeros in (".0", ".00", ",0", ",00")):
        # A shape cannot tell 1952.0 from 1952.5.
        texts = pc.replace_substring_regex(texts, r"^([-−]?[\d,]*\d)[.,]00?$", r"\1")
    encoded = _mask_digits(texts).dictionary_encode()
    shapes = list(map(_match_shape, encoded.dictionary.to_pylist()))
    shape_index = encoded.indices.to_numpy()
    years, last_years = np.zeros((2, len(texts)), np.int32)
    kinds = np.array([shape.kind for shape in shapes], np.int8)[shape_index]
    encoded_texts = texts.cast(pa.large_binary())
    for shape in {shape for shape in shapes if shape.fields}:
        mask = np.array([other == shape for other in shapes])[shape_index]
        selected = encoded_texts if mask.all() else encoded_texts.filter(mask)
        years[mask], last_years[mask], kinds[mask] = _read_fields(shape, selected)
    return Dates(years, last_years, kinds)


def _mask_digits(texts: pa.Array) -> pa.Array:
    """Return ``texts`` with each digit as 9. A regular expression is over ten times slower."""
    lists = pa.LargeListArray.from_arrays([0, len(texts)], texts)
    joined = pc.binary_join(lists, pa.scalar("\n", STRING_TYPE))[0].as_buffer().to_pybytes()
    masked = pa.array([joined.translate(_DIGITS_TO_NINE)], STRING_TYPE)
    return pc.split_pattern(masked, "\n").values


@lru_cache(maxsize=1024)
def _match_shape(shape: str) -> _Shape:
    """Return the kind and the fields of ``shape``, a cell whose digits are all 9."""
    if shape in MISSING_VALUES or re.fullmatch(_YEARLESS_SHAPE, shape):
        return _Shape(DateKind.MISSING)
    for kind, patterns in ((DateKind.YEAR, _YEAR_SHAPES), (DateKind.DATE, _DATE_SHAPES)):
        for pattern in patterns:
            if match := re.fullmatch(pattern, shape):
                names = [name for name, text in match.groupdict().items() if text]
                fields = tuple(
                    (
                        name,
                        len(shape[: match.start(name)].encode()),
                        len(shape[: match.end(name)].encode()),
                    )
                    for name in names
                    if name != "minus"
                )
                return _Shape(kind, -1 if "minus" in names else 1, fields)
    return _Shape(DateKind.SHORT_YEAR if re.fullmatch(_SHORT_SHAPE, shape) else DateKind.UNREADABLE)


def _read_fields(shape: _Shape, texts: pa.Array) -> Dates:
    """Return the dates in ``texts``, binary strings that all have ``shape``."""
    fields = {
        name: to_numpy(pc.binary_slice(texts, start, stop).cast(pa.int32()))
        for name, start, stop in shape.fields
    }
    year = fields["year"] * 1000 + fields["units"] if "units" in fields else fields["year"]
    last_year = fields.get("end", year)
    month, day = fields.get("month", 0), fields.get("day", 0)
    if (other := fields.get("day_or_month")) is not None:
        # Whether the day or the month comes first makes no difference to the year.
        month, day = np.minimum(day, other), np.maximum(day, other)
    kinds = np.full(len(texts), shape.kind, np.int8)
    kinds[(month > 12) | (day > 31) | (last_year < year)] = DateKind.UNREADABLE
    if fields.keys() == {"year", "month"} and shape.fields[0][0] == "year":
        is_next_year = month == (year + 1) % 100
        kinds[is_next_year & (month <= 12)] = DateKind.MONTH_OR_SEASON
        last_year = np.where((month > 12) & (month > year % 100), year // 100 * 100 + month, year)
    kinds[last_year > year] = DateKind.RANGE
    if shape.kind == DateKind.DATE:
        kinds[year < 100] = DateKind.SHORT_YEAR
        # 0001-01-01 is the default date of several databases.
        kinds[(year == 0) | ((year == 1) & (month == 1) & (day == 1))] = DateKind.MISSING
    return Dates(shape.sign * year, shape.sign * last_year, kinds)
