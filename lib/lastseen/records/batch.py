"""A ragged batch of sighting records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lastseen._numerics import (
    compute_group_indices,
    compute_group_ranks,
    compute_offsets,
    mark_run_starts,
    reduce_runs,
)
from lastseen._typing import Bools, Floats, Ints
from lastseen._validation import as_finite_array
from lastseen.errors import InputError
from lastseen.records.columns import (
    as_scores,
    as_vector,
    broadcast_values,
    sort_rows,
    take_optional,
    validate_indices,
)
from lastseen.records.surveys import Surveys

UNSCORED_RELIABILITY = 0.5
"""Probability that an uncertain sighting without a score is valid."""


@dataclass(frozen=True, eq=False)
class Records:
    """A batch of sighting records: the input of every estimator.

    Build one with ``Records.one``, ``Records.many`` or ``Records.from_rows``, which validate and
    sort their input. The sightings of all records are concatenated, so no record is padded.

    Examples
    --------
    >>> seal = Records.one([1952, 1915, 1922, 1948, 1932], end=1992)
    >>> seal.times
    array([1915., 1922., 1932., 1948., 1952.])
    >>> seal.n, seal.origin
    (array([4]), array([1915.]))
    """

    times: Floats
    """Time of each sighting, sorted within each record, shape (sighting_count,)."""
    certain: Bools
    """Whether each sighting is certain. At equal times, the uncertain ones come first."""
    counts: Ints
    """Number of sightings in each record, shape (record_count,)."""
    end: Floats
    """End of each record's observation period."""
    start: Floats | None = None
    """Start of each observation period. With ``None``, it starts at the first sighting."""
    scores: Floats | None = None
    """Probability that each sighting is valid, or NaN if it is unscored. ``None`` if all are."""
    surveys: Surveys | None = None
    """Failed surveys up to ``end``. The constructors drop later ones."""
    combined_scores: Floats | None = None
    """Set by ``distinct``: the probability that any of the merged sightings is valid."""

    @classmethod
    def one(
        cls,
        times: ArrayLike,
        *,
        end: float,
        start: float | None = None,
        uncertain: ArrayLike = (),
        scores: ArrayLike | None = None,
        surveys: Surveys | None = None,
    ) -> Records:
        """Build a batch of one record.

        Parameters
        ----------
        times : array_like, shape (certain_count,)
            Times of the certain sightings, in any order. The unit is usually the year.
        end : float
            End of the observation period.
        start : float, optional
            Start of the observation period. By default, the first sighting.
        uncertain : array_like, shape (uncertain_count,), optional
            Times of the uncertain sightings.
        scores : array_like, shape (uncertain_count,), optional
            Probability that each uncertain sighting is valid, or NaN if it is unscored.
        surveys : Surveys, optional
            Failed surveys, with record index 0.

        Returns
        -------
        Records
        """
        if scores is not None or not (isinstance(uncertain, (tuple, list)) and not uncertain):
            return cls.many(
                [times],
                end=end,
                start=start,
                uncertain=[uncertain],
                scores=None if scores is None else [scores],
                surveys=surveys,
            )
        # One kind of sighting needs only a plain sort, which makes a small call much faster.
        sorted_times = as_vector(times, "sighting times").copy()
        sorted_times.sort()
        certain = np.isfinite(sorted_times)  # All true, at a third of the cost of np.ones.
        counts = np.array(sorted_times.shape)
        return cls._build(sorted_times, certain, counts, end, start, None, surveys)

    @classmethod
    def many(
        cls,
        times: Sequence[ArrayLike],
        *,
        end: ArrayLike,
        start: ArrayLike | None = None,
        uncertain: Sequence[ArrayLike] | None = None,
        scores: Sequence[ArrayLike] | None = None,
        surveys: Surveys | None = None,
    ) -> Records:
        """Build a batch from one list of times for each record.

        Parameters
        ----------
        times : sequence of array_like, length record_count
            Times of each record's certain sightings. The lengths may differ.
        end : array_like, scalar or shape (record_count,)
            End of the observation period.
        start : array_like, scalar or shape (record_count,), optional
            Start of the observation period. By default, each record's first sighting.
        uncertain : sequence of array_like, length record_count, optional
            Times of each record's uncertain sightings.
        scores : sequence of array_like, shaped like ``uncertain``, optional
            Probability that each uncertain sighting is valid, or NaN if it is unscored.
        surveys : Surveys, optional
            Failed surveys.

        Returns
        -------
        Records
        """
        size = len(times)
        if uncertain is not None and len(uncertain) != size:
            raise InputError(
                f"uncertain must hold {size} lists, as times does, got {len(uncertain)}"
            )
        lists = [*times, *(() if uncertain is None else uncertain)]
        parts = [as_vector(part, "sighting times") for part in lists]
        lengths = [len(part) for part in parts]
        part_indices = compute_group_indices(np.array(lengths, dtype=np.int64))
        row_scores = None
        if scores is not None:
            score_parts = [as_scores(part) for part in scores]
            if [part.shape for part in score_parts] != [part.shape for part in parts[size:]]:
                raise InputError("scores must hold one score for each time in uncertain")
            row_scores = np.concatenate([np.full(sum(lengths[:size]), np.nan), *score_parts])
        return cls.from_rows(
            part_indices % max(size, 1),
            np.concatenate([*parts, []]),
            certain=part_indices < size,
            end=end,
            start=start,
            size=size,
            scores=row_scores,
            surveys=surveys,
        )

    @classmethod
    def from_rows(
        cls,
        record: ArrayLike,
        times: ArrayLike,
        *,
        end: ArrayLike,
        certain: ArrayLike = True,
        start: ArrayLike | None = None,
        size: int = 0,
        scores: ArrayLike | None = None,
        surveys: Surveys | None = None,
    ) -> Records:
        """Build a batch from one row for each sighting, in any order.

        Parameters
        ----------
        record : array_like of int, shape (sighting_count,)
            Zero-based record index of each sighting.
        times : array_like, shape (sighting_count,)
            Time of each sighting.
        end : array_like, scalar or shape (record_count,)
            End of the observation period.
        certain : array_like of bool, scalar or shape (sighting_count,), optional
            Whether each sighting is certain.
        start : array_like, scalar or shape (record_count,), optional
            Start of the observation period. By default, each record's first sighting.
        size : int, optional
            Number of records, needed only if the last ones have no sightings.
        scores : array_like, shape (sighting_count,), optional
            Probability that each sighting is valid, or NaN if it is unscored.
        surveys : Surveys, optional
            Failed surveys.

        Returns
        -------
        Records
        """
        row_times = as_vector(times, "sighting times")
        owner = np.asarray(record, dtype=np.int64)
        row_scores = None if scores is None else as_scores(scores)
        for name, values in (("record", owner), ("scores", row_scores)):
            if values is not None and values.shape != row_times.shape:
                raise InputError(
                    f"{name} must have the shape of times, {row_times.shape}, got {values.shape}"
                )
        validate_indices(owner)
        is_certain = np.full(row_times.shape, certain, dtype=bool)
        row_times, is_certain, row_scores = sort_rows(owner, row_times, is_certain, row_scores)
        counts = np.bincount(owner, minlength=size)
        return cls._build(row_times, is_certain, counts, end, start, row_scores, surveys)

    @classmethod
    def _build(
        cls,
        times: Floats,
        certain: Bools,
        counts: Ints,
        end: ArrayLike,
        start: ArrayLike | None,
        scores: Floats | None,
        surveys: Surveys | None,
    ) -> Records:
        """Build a batch from sorted rows, validating ``end``, ``start`` and ``surveys``."""
        size = len(counts)
        ends = broadcast_values(end, "end", size)
        starts = None if start is None else broadcast_values(start, "start", size)
        if surveys and surveys.record[-1] >= size:
            raise InputError(f"surveys must have record below {size}, got {surveys.record[-1]}")
        surveys = surveys and surveys.truncate(ends)
        records = cls(times, certain, counts, ends, starts, scores, surveys)
        records.refuse(records.last > ends, "the end comes before the last sighting")
        if starts is not None:
            records.refuse(records.first < starts, "a sighting comes before the start")
            records.refuse(ends < starts, "the end comes before the start")
        return records

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def offsets(self) -> Ints:
        """Row offsets: record ``i`` holds ``times[offsets[i]:offsets[i + 1]]``."""
        return compute_offsets(self.counts)

    @cached_property
    def owner(self) -> Ints:
        """Record index of each sighting, shape (sighting_count,)."""
        return compute_group_indices(self.counts)

    @cached_property
    def first(self) -> Floats:
        """Time of each record's first sighting, or NaN if it has none."""
        return self.times[:1] if self._is_one_record else self._get_times(self.offsets[:-1])

    @cached_property
    def last(self) -> Floats:
        """Time of each record's last sighting, or NaN if it has none."""
        return self.times[-1:] if self._is_one_record else self._get_times(self.offsets[1:] - 1)

    @property
    def _is_one_record(self) -> bool:
        """Whether this is one non-empty record, whose ends need no offsets."""
        return len(self.counts) == 1 and len(self.times) > 0

    @property
    def origin(self) -> Floats:
        """Each record's time zero: ``start`` if it is given, or else the first sighting."""
        return self.first if self.start is None else self.start

    @property
    def n(self) -> Ints:
        """Each record's sample size, which excludes a sighting that defines the origin."""
        return np.maximum(self.counts - 1, 0) if self.start is None else self.counts

    @property
    def reliabilities(self) -> Floats:
        """Each sighting's score. If unscored, 1 for a certain sighting and 0.5 otherwise."""
        defaults = np.maximum(self.certain, UNSCORED_RELIABILITY)
        if self.scores is None:
            return defaults
        return np.where(np.isnan(self.scores), defaults, self.scores)

    @property
    def only_certain(self) -> Records:
        """The same records without their uncertain sightings."""
        return self if self._certain_records is None else self._certain_records

    @cached_property
    def _certain_records(self) -> Records | None:
        """Cache for ``only_certain``, with None for ``self``, which would be a reference cycle."""
        records = self.filter_sightings(self.certain)
        return None if records is self else records

    def total(self, values: ArrayLike) -> Floats:
        """Sum ``values``, of shape (sighting_count,), over each record."""
        sums = np.zeros(len(self))
        nonempty = self.counts > 0
        sums[nonempty] = np.add.reduceat(np.asarray(values, float), self.offsets[:-1][nonempty])
        return sums

    def select(self, which: ArrayLike) -> Records:
        """Return the records that ``which`` selects: a mask over records, or their indices."""
        all_indices = np.arange(len(self.counts))
        indices = all_indices[np.array(which, ndmin=1, copy=None)]
        if len(indices) == len(all_indices) and indices.tobytes() == all_indices.tobytes():
            return self
        return self._take_prefixes(indices, self.counts[indices], self.end[indices])

    def filter_sightings(self, sightings: Bools) -> Records:
        """Keep the rows in the mask ``sightings``. Every record stays, even if it becomes empty."""
        if np.count_nonzero(sightings) == len(sightings):
            return self
        (rows,) = sightings.nonzero()
        offsets = rows.searchsorted(self.offsets)
        return self._take_rows(rows, offsets[1:] - offsets[:-1], self.end, self.start, self.surveys)

    def distinct(self) -> Records:
        """Merge the sightings of a record that share a time and a kind, certain or uncertain.

        Returns
        -------
        Records
            ``scores`` holds the greatest of the merged ``reliabilities``, or NaN if none was
            scored. ``combined_scores`` holds 1 − Π(1 − q) over them.

        Examples
        --------
        >>> merged = Records.one([], uncertain=[1950, 1950], scores=[0.2, 0.5], end=2000).distinct()
        >>> merged.scores, merged.combined_scores
        (array([0.5]), array([0.6]))
        """
        is_new = mark_run_starts(self.times)
        if has_uncertain := np.count_nonzero(self.certain) < len(self.times):
            is_new |= mark_run_starts(self.certain)
        if len(self) > 1:
            is_new[self.offsets[:-1][self.counts > 0]] = True
        merged = self.filter_sightings(is_new)
        if self.combined_scores is not None or (self.scores is None and not has_uncertain):
            return merged
        reliabilities, best_scores = self.reliabilities, None
        if self.scores is not None:
            best_scores = reduce_runs(np.maximum, reliabilities, is_new)
            best_scores[reduce_runs(np.logical_and, np.isnan(self.scores), is_new)] = np.nan
        combined_scores = 1 - reduce_runs(np.multiply, 1 - reliabilities, is_new)
        return replace(merged, scores=best_scores, combined_scores=combined_scores)

    def truncate(self, ends: ArrayLike) -> Records:
        """Return the records as they stood at ``ends``, a scalar or of shape (record_count,)."""
        end = broadcast_values(ends, "ends", len(self))
        if self.start is not None:
            self.refuse(end < self.start, "the new end comes before the start")
        records = self.filter_sightings(self.times <= end.repeat(self.counts))
        return replace(records, end=end, surveys=self.surveys and self.surveys.truncate(end))

    def as_of(self, ends: ArrayLike) -> Records:
        """Return a single record truncated at each of ``ends``, as a batch of that length."""
        if len(self) != 1:
            raise InputError(f"as_of needs a single record, got {len(self)}")
        end = np.atleast_1d(as_finite_array(ends, "ends"))
        if self.start is not None and (end < self.start).any():
            raise InputError(f"the end comes before the start: {end.min():g} < {self.start[0]:g}")
        counts = self.times.searchsorted(end, side="right")
        return self._take_prefixes(np.zeros(len(end), dtype=np.int64), counts, end)

    def refuse(self, faulty: Bools, cause: str) -> None:
        """Raise ``InputError`` with ``cause`` for the first record in the mask ``faulty``."""
        if not np.count_nonzero(faulty):
            return
        index = int(faulty.argmax())
        prefix = f"record {index}: " if len(self) > 1 else ""
        last = f", last {self.last[index]:g}" if self.counts[index] else ""
        details = f"sightings {self.counts[index]}{last}, end {self.end[index]:g}"
        raise InputError(f"{prefix}{cause} ({details})")

    def _get_times(self, rows: Ints) -> Floats:
        """Return the time at each record's entry of ``rows``, or NaN for an empty record."""
        if np.count_nonzero(self.counts) == len(self):
            return self.times[rows]
        nonempty = self.counts > 0
        times = np.full(len(self), np.nan)
        times[nonempty] = self.times[rows[nonempty]]
        return times

    def _take_prefixes(self, indices: Ints, counts: Ints, end: Floats) -> Records:
        """Return the first ``counts`` sightings of the records at ``indices``, up to ``end``."""
        return self._take_rows(
            self.offsets[indices].repeat(counts) + compute_group_ranks(counts),
            counts=counts,
            end=end,
            start=take_optional(self.start, indices),
            surveys=self.surveys and self.surveys.select_records(indices).truncate(end),
        )

    def _take_rows(
        self, rows: Ints, counts: Ints, end: Floats, start: Floats | None, surveys: Surveys | None
    ) -> Records:
        """Return the sightings at ``rows``, as records with the other arguments as their fields."""
        return type(self)(
            times=self.times[rows],
            certain=self.certain[rows],
            counts=counts,
            end=end,
            start=start,
            scores=take_optional(self.scores, rows),
            surveys=surveys,
            combined_scores=take_optional(self.combined_scores, rows),
        )


def validate_records(records: object) -> None:
    """Raise unless ``records`` is a ``Records``, with a message that says how to convert it."""
    if not isinstance(records, Records):
        raise InputError(
            f"records must be a Records, got {type(records).__name__}. For a table, call "
            "lastseen.assess(frame) or convert it with lastseen.Assessment(frame).records; "
            "for a list of years, use Records.one(years, end=...)"
        )
