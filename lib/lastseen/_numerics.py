"""Array routines that the models share: ragged indexing, chunking and log-sum-exp."""

from collections.abc import Callable, Iterator

import numpy as np

from lastseen._typing import Bools, Floats, Ints

CHUNK_SIZE = 1 << 14
"""Number of array elements to process at once, so that the operands stay in the CPU cache."""

_MIN_FLOAT = np.finfo(float).min


def compute_offsets(sizes: Ints) -> Ints:
    """Return the start index of each consecutive group of ``sizes``, then the total.

    >>> compute_offsets(np.array([2, 0, 3]))
    array([0, 2, 2, 5])
    """
    offsets = np.zeros(len(sizes) + 1, dtype=np.int64)
    sizes.cumsum(out=offsets[1:])
    return offsets


def compute_group_indices(sizes: Ints) -> Ints:
    """Return the group index of each element of consecutive groups of ``sizes``.

    >>> compute_group_indices(np.array([2, 0, 3]))
    array([0, 0, 2, 2, 2])
    """
    return np.arange(len(sizes)).repeat(sizes)


def compute_group_ranks(sizes: Ints) -> Ints:
    """Return the index of each element within its group, for consecutive groups of ``sizes``.

    >>> compute_group_ranks(np.array([2, 0, 3]))
    array([0, 1, 0, 1, 2])
    """
    offsets = compute_offsets(sizes)
    return np.arange(offsets[-1]) - offsets[:-1].repeat(sizes)


def mark_run_starts(values: Floats | Ints | Bools) -> Bools:
    """Return whether each of ``values`` is the first of a run of equal ones."""
    is_start = np.empty(len(values), dtype=bool)
    is_start[:1] = True
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return is_start


def find_run_starts(values: Floats | Ints) -> Ints:
    """Return the index of the first element of each run of equal ``values``.

    >>> find_run_starts(np.array([4, 4, 7, 4]))
    array([0, 2, 3])
    """
    return mark_run_starts(values).nonzero()[0]


def reduce_runs[T: np.ndarray](operation: np.ufunc, values: T, is_start: Bools) -> T:
    """Reduce each run of ``values`` with ``operation``, faster than ``reduceat`` on short runs.

    >>> reduce_runs(np.add, np.array([1, 2, 3, 4]), np.array([True, False, True, True]))
    array([3, 3, 4])
    """
    result = values[is_start]
    if len(result) < len(values):
        (repeats,) = (~is_start).nonzero()
        operation.at(result, repeats - np.arange(1, len(repeats) + 1), values[repeats])
    return result


def accumulate_groups(operation: np.ufunc, values: Floats, ranks: Ints) -> Floats:
    """Accumulate ``values`` with an associative ``operation``, restarting where ``ranks`` is 0.

    ``ranks`` is each element's index within its group. This is the Hillis–Steele scan, so no
    group's rounding depends on another's values.

    >>> accumulate_groups(np.add, np.array([1.0, 2, 3, 4]), np.array([0, 1, 2, 0]))
    array([1., 3., 6., 4.])
    """
    result, stride = values.copy(), 1
    while len(indices := (ranks >= stride).nonzero()[0]):
        result[indices] = operation(result[indices - stride], result[indices])
        stride *= 2
    return result


def bisect_integers(is_reached: Callable[[Ints], Bools], low: Ints, high: Ints) -> Ints:
    """Return the least integers in [``low``, ``high``] where the monotone ``is_reached`` holds.

    It is taken to hold at ``high``, whatever it returns there.

    >>> bisect_integers(lambda x: x**2 >= 50, np.array([0, 0]), np.array([20, 5]))
    array([8, 5])
    """
    for bit in reversed(range(int((high - low).max(initial=0)).bit_length())):
        probe = np.minimum(low + ((1 << bit) - 1), high)
        low = np.where((probe == high) | is_reached(probe), low, probe + 1)
    return low


def group_rows_by_width(rows: Ints, widths: Ints | Floats) -> Iterator[Ints]:
    """Split ``rows`` into chunks of about ``CHUNK_SIZE`` elements, by descending ``widths``.

    >>> list(group_rows_by_width(np.arange(3), np.array([3, 50_000, 7])))
    [array([1]), array([2, 0])]
    """
    rows = rows[(-widths[rows]).argsort(kind="stable")]
    while len(rows):
        row_count = CHUNK_SIZE // (int(widths[rows[0]]) + 1) + 1
        yield rows[:row_count]
        rows = rows[row_count:]


def normalize_log_weights(log_weights: Floats, axis: int = -1) -> tuple[Floats, Floats]:
    """Return the log-sum-exp of ``log_weights`` along ``axis``, and the normalised weights.

    Where every weight is zero, the log-sum-exp is minus infinity and the weights are NaN.
    SciPy's ``logsumexp`` and ``softmax`` would each exponentiate the array.

    >>> log_total, weights = normalize_log_weights(np.log([1.0, 3.0]))
    >>> float(np.exp(log_total).round(9)), weights
    (4.0, array([0.25, 0.75]))
    """
    maximum = log_weights.max(axis=axis, initial=_MIN_FLOAT, keepdims=True)
    weights = np.exp(log_weights - maximum)
    total = weights.sum(axis=axis, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        weights /= total
        return (np.log(total) + maximum).squeeze(axis), weights
