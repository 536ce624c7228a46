"""The table of an assessment, built from the methods' arrays."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

from lastseen.assessment.columns import COLUMNS, NUMERIC_COLUMNS
from lastseen.assessment.notes import Notes, join_notes
from lastseen.assessment.plain_reading import READINGS
from lastseen.io.tables.strings import to_pandas

_COLUMN_INDEX = pd.Index(COLUMNS)
# pandas stores the NumPy columns of one dtype together, as a block.
_BLOCK_NAMES = [
    *[(name,) for name in ("species", "method", "note", "reading", "last_seen", "years_unseen")],
    ("sightings", "end"),
    NUMERIC_COLUMNS,
]
_BLOCK_PLACEMENTS = [_COLUMN_INDEX.get_indexer(list(names)) for names in _BLOCK_NAMES]
_MAX_CACHED_LENGTH = 32
_READING_LABELS = np.array([reading.label for reading in READINGS], dtype=object)


def create_table(
    arrays: Mapping[str, np.ndarray],
    species: pd.Index,
    methods: tuple[str, ...],
    remarks: Notes | None,
) -> pd.DataFrame:
    """Return a row for each of ``species`` and ``methods``, with ``remarks`` after the notes."""
    method_count, notes = len(methods), arrays["note"].ravel()
    if remarks is not None:
        notes = join_notes(notes, remarks.repeat(method_count))
    last_seen, end = arrays["last_seen"].repeat(method_count), arrays["end"].repeat(method_count)
    is_unseen = np.isnan(last_seen)
    last_seen[is_unseen] = 0
    integers = np.array([arrays["sightings"].ravel(), end, last_seen, end - last_seen], np.int64)
    blocks = [
        species.array.repeat(method_count) if method_count > 1 else species.array.copy(),
        _as_strings(methods * len(species)),
        _as_strings(tuple(notes.tolist())),
        _as_strings(tuple(_READING_LABELS[arrays["reading"].repeat(method_count)].tolist())),
        pd.arrays.IntegerArray(integers[2], is_unseen),
        pd.arrays.IntegerArray(integers[3], is_unseen.copy()),
        integers[:2],
        np.array([arrays[name].ravel() for name in NUMERIC_COLUMNS]),
    ]
    # The DataFrame constructor would take a sixth of the time of a small assessment.
    return create_dataframe_from_blocks(
        zip(blocks, _BLOCK_PLACEMENTS, strict=True),
        pd.RangeIndex.from_range(range(len(end))),
        _COLUMN_INDEX.view(),
    )


def _as_strings(texts: tuple[str, ...]) -> pd.arrays.ArrowStringArray:
    """Return ``texts`` with pandas' ``str`` dtype."""
    # One species' methods, notes and readings mostly repeat those of an earlier call.
    if len(texts) <= _MAX_CACHED_LENGTH:
        return _convert_cached(texts).copy()
    return _convert_strings(texts)


def _convert_strings(texts: tuple[str, ...]) -> pd.arrays.ArrowStringArray:
    return to_pandas(list(texts))


_convert_cached = lru_cache(_convert_strings)
