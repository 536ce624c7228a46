"""Operations on arrays of strings.

An Arrow call costs about 25 µs however short its input, so each operation handles a short array
in Python, where it may stay a list. A pattern must therefore mean the same to RE2 and to ``re``
with the ASCII flag.
"""

import re
import unicodedata
from collections.abc import Collection, Sized
from functools import cache
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lastseen._typing import Bools

type Strings = pa.Array | list[str]
type Cells = Strings | pa.ChunkedArray | list[int]

STRING_TYPE = pa.large_string()
MAX_SHORT_LENGTH = 32

_PANDAS_DTYPE = pd.StringDtype("pyarrow", na_value=np.nan)
_TYPES_THAT_PYTHON_FORMATS = (STRING_TYPE, pa.int64(), pa.string())
_INVISIBLE_CHARACTERS = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f\u2060\xad"))
_MAY_NEED_CLEANING = r'[^ -~]|  |^[" ]| $'


def is_short(cells: Sized) -> bool:
    """Return whether ``cells`` are few enough to be handled in Python."""
    return len(cells) <= MAX_SHORT_LENGTH


def to_numpy(array: pa.Array) -> NDArray[Any]:
    """Return ``array`` as a NumPy array, which may be read-only."""
    return array.to_numpy(zero_copy_only=False)


def to_arrow(strings: Strings) -> pa.Array:
    """Return ``strings`` as an Arrow array."""
    return pa.array(strings, STRING_TYPE) if isinstance(strings, list) else strings


def to_list(strings: Strings) -> list[str]:
    """Return ``strings`` as a list, which must not be modified."""
    return strings if isinstance(strings, list) else strings.to_pylist()


def to_pandas(strings: Strings) -> pd.arrays.ArrowStringArray:
    """Return ``strings`` with pandas' ``str`` dtype."""
    return pd.arrays.ArrowStringArray(to_arrow(strings), dtype=_PANDAS_DTYPE)


def bound_total_length(strings: Strings) -> int:
    """Return an upper bound on the number of characters in ``strings``."""
    return sum(map(len, strings)) if isinstance(strings, list) else strings.get_total_buffer_size()


def match_pattern(strings: Strings, pattern: str) -> Bools:
    """Return which ``strings`` contain a match of the regular expression ``pattern``."""
    if not is_short(strings):
        return to_numpy(pc.match_substring_regex(strings, pattern))
    search = _compile_pattern(pattern).search
    return np.array([search(text) is not None for text in to_list(strings)], dtype=bool)


def match_any(strings: Strings, candidates: Collection[str]) -> Bools:
    """Return which ``strings`` equal one of ``candidates``."""
    if not is_short(strings):
        return to_numpy(pc.is_in(strings, pa.array(list(candidates), STRING_TYPE)))
    return np.array([text in candidates for text in to_list(strings)], dtype=bool)


def to_integers(strings: Strings) -> NDArray[np.int32]:
    """Return ``strings``, which each spell an integer, as a writable array."""
    if not is_short(strings):
        return to_numpy(to_arrow(strings).cast(pa.int32())).copy()
    return np.array(list(map(int, to_list(strings))), np.int32)


def to_lowercase(strings: Strings) -> Strings:
    """Return ``strings`` in lower case, with full-width letters and digits made plain."""
    if is_short(strings) and "".join(texts := to_list(strings)).isascii():
        return list(map(str.lower, texts))
    strings = to_arrow(strings)
    if pc.all(pc.string_is_ascii(strings)).as_py():
        return pc.ascii_lower(strings)
    return pc.utf8_lower(pc.utf8_normalize(strings, "NFKC"))


def filter_strings(strings: Strings, mask: Bools) -> Strings:
    """Return the ``strings`` where ``mask`` is true."""
    if isinstance(strings, list):
        return list(compress(strings, mask.tolist()))
    return strings.filter(mask)


def remove_character(strings: Strings, character: str) -> Strings:
    """Return ``strings`` without any ``character``."""
    if not is_short(strings):
        return pc.replace_substring(strings, character, "")
    return [text.replace(character, "") for text in to_list(strings)]


def factorize(cells: Cells) -> tuple[NDArray[np.int32], Strings]:
    """Return the code of each of ``cells``, and the distinct cells as text, with "" for null."""
    if is_short(cells):
        if not isinstance(cells, list) and cells.type not in _TYPES_THAT_PYTHON_FORMATS:
            cells = cells.cast(STRING_TYPE)
        distinct: dict[object, int] = {}
        codes = [distinct.setdefault(cell, len(distinct)) for cell in to_list(cells)]
        texts = ["" if cell is None else str(cell) for cell in distinct]
        return np.array(codes, np.int32), texts
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.indices.to_numpy(), encoded.dictionary.cast(STRING_TYPE).fill_null("")


def sort_strings(strings: Strings) -> tuple[NDArray[np.intp], Strings]:
    """Return the indices that sort ``strings`` by code point, and the sorted strings."""
    if not is_short(strings):
        order = pc.sort_indices(strings)
        return order.to_numpy().astype(np.intp), to_arrow(strings).take(order)
    texts = to_list(strings)
    indices = sorted(range(len(texts)), key=texts.__getitem__)
    return np.array(indices, np.intp), sorted(texts)


def clean_text(text: str) -> str:
    """Return ``text`` without invisible characters, surplus spaces and enclosing quote marks.

    >>> clean_text(' "Raphus\\xa0 cucullatus"\\n')
    'Raphus cucullatus'
    """
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE_CHARACTERS).split())
    if text.count('"') == 2 and text[0] == text[-1] == '"':
        return text[1:-1].strip()
    return text


def clean_strings(strings: Strings) -> Strings:
    """Apply ``clean_text`` to ``strings``, calling it only for those that it might change."""
    if isinstance(strings, list):
        search = _compile_pattern(_MAY_NEED_CLEANING).search
        return [clean_text(text) if search(text) else text for text in strings]
    if not match_pattern(strings, _MAY_NEED_CLEANING).any():
        return strings
    array = pc.ascii_trim_whitespace(strings)
    mask = match_pattern(array, _MAY_NEED_CLEANING)
    return replace_strings(array, mask, list(map(clean_text, array.filter(mask).to_pylist())))


def replace_strings(strings: Strings, mask: Bools, replacements: list[str]) -> Strings:
    """Return ``strings`` with ``replacements``, in order, where ``mask`` is true."""
    if isinstance(strings, list):
        by_index = dict(zip(mask.nonzero()[0].tolist(), replacements, strict=True))
        return [by_index.get(index, text) for index, text in enumerate(strings)]
    return pc.replace_with_mask(strings, pa.array(mask), pa.array(replacements, strings.type))


@cache
def _compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)
