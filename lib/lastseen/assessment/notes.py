"""Arrays of notes, in which an empty string means no note."""

import numpy as np
from numpy.typing import NDArray

type Notes = NDArray[np.object_]

_EMPTY_NOTE = np.array([""], dtype=object)


def create_empty_notes(count: int) -> Notes:
    """Return ``count`` empty notes, at a third of the cost of ``np.full`` for a few."""
    return _EMPTY_NOTE.repeat(count)


def join_notes(first: Notes, second: Notes) -> Notes:
    """Join each element of ``first`` to that of ``second``, either of which may be empty."""
    joined = first.copy()
    if len(indices := second.nonzero()[0]):
        separators = np.where(first[indices].astype(bool), "; ", "").astype(object)
        joined[indices] += separators + second[indices]
    return joined
