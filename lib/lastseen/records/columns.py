"""Validation and sorting of the columns from which records are built."""

import math

import numpy as np
from numpy.typing import ArrayLike

from lastseen._typing import Bools, Floats, Ints
from lastseen._validation import as_finite_array
from lastseen.errors import InputError

_MIN_PACKED_ROWS = 200  # Packing a few rows costs more than sorting them by three keys.


def take_optional(values: Floats | None, indices: Ints) -> Floats | None:
    """Return ``values`` at ``indices``, or ``None`` if there are no values."""
    return None if values is None else values[indices]


def as_vector(values: ArrayLike, name: str) -> Floats:
    """Return ``values``, the parameter ``name``, as a finite one-dimensional array."""
    array = as_finite_array(values, name)
    if array.ndim != 1:
        raise InputError(f"{name} must be one flat list, got shape {array.shape}")
    return array


def as_scores(scores: ArrayLike) -> Floats:
    """Return ``scores`` as an array of probabilities and NaN."""
    try:
        array = np.asarray(scores, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"scores must be numeric: {error}") from None
    validate_unit_interval(array, "scores")
    return array


def broadcast_values(values: ArrayLike, name: str, size: int) -> Floats:
    """Return ``values``, the parameter ``name``, as a new finite array of length ``size``."""
    if isinstance(values, (int, float)) and math.isfinite(values):
        array = np.empty(size)  # A fifth of the cost of the general case.
        array.fill(values)
        return array
    array = as_finite_array(values, name)
    if array.shape not in {(), (1,), (size,)}:
        raise InputError(f"{name} must be one number or have shape ({size},), got {array.shape}")
    return array.repeat(size if array.size == 1 else 1)


def validate_indices(record: Ints) -> None:
    """Raise if an element of ``record`` is negative."""
    if record.min(initial=0) < 0:
        raise InputError(f"record must be a non-negative index, got {record.min()}")


def validate_unit_interval(values: Floats, name: str) -> None:
    """Raise if an element of ``values``, the parameter ``name``, is outside [0, 1]."""
    invalid = values[(values < 0) | (values > 1)]
    if len(invalid):
        raise InputError(f"{name} must be in [0, 1], got {invalid[0]:g}")


def sort_rows(
    owner: Ints, times: Floats, certain: Bools, scores: Floats | None
) -> tuple[Floats, Bools, Floats | None]:
    """Return ``times``, ``certain`` and ``scores``, sorted by ``owner``, time and certainty."""
    if len(times) < _MIN_PACKED_ROWS or not _fits_integer_key(owner, times):
        order = np.lexsort((certain, times, owner))
    else:
        # Whole years pack into one integer key, which sorts ten times faster than three keys.
        earliest = times.min()
        time_bits = int(times.max() - earliest).bit_length()
        keys = (times - earliest).astype(np.int64)
        keys |= owner << time_bits
        keys <<= 1
        keys |= certain
        if scores is None:
            keys.sort()
            certain = (keys & 1).astype(bool)
            keys >>= 1
            keys &= (1 << time_bits) - 1
            return keys + earliest, certain, None
        order = keys.argsort(kind="stable")
    return times[order], certain[order], take_optional(scores, order)


def _fits_integer_key(owner: Ints, times: Floats) -> bool:
    """Return whether ``times`` are whole, and span few enough bits to share with ``owner``."""
    key_count = (times.max() - times.min() + 1) * (owner.max() + 1)
    return bool(key_count < 2**52 and (times == np.floor(times)).all())
