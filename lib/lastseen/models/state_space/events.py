"""The years in which the filter must stop: those with a report, a failed survey or an effort."""

from dataclasses import dataclass

import numpy as np

from lastseen._numerics import (
    compute_group_indices,
    compute_group_ranks,
    mark_run_starts,
    reduce_runs,
)
from lastseen._typing import Bools, Floats, Ints
from lastseen.models.effort import Effort
from lastseen.models.whole_years import MAX_YEARS
from lastseen.records import Records

_YEAR_BITS = MAX_YEARS.bit_length()


@dataclass(frozen=True, eq=False)
class Events:
    """One row for each such year, sorted by record and year, shape (event_count,).

    Every record begins with its first certain sighting. A year between events is blank, with an
    effort of 1.
    """

    keys: Ints
    """Integers that sort as the events do."""
    owner: Ints
    """Record index."""
    years: Ints
    """Years since the record's first certain sighting."""
    scores: Floats
    """1 with a certain sighting, 0 with no report, and otherwise the best reliability."""
    is_certain: Bools
    """Whether the score is 1."""
    log_miss: Floats
    """Log probability that all of the year's surveys miss an extant species."""
    effort: tuple[Floats, Ints] | None = None
    """If it is given, the effort in each year that the records span, and each event's index."""

    def find_latest(self, owner: Ints, years: Ints) -> Ints:
        """Return the index of the latest event of each record ``owner`` up to ``years``."""
        return self.keys.searchsorted(_pack_keys(owner, years), side="right") - 1


def collect_events(records: Records, first: Floats, spans: Floats, effort: Effort | None) -> Events:
    """Return the events of ``records`` in the ``spans`` years after each ``first`` year."""

    def compute_keys(owner: Ints, times: Floats, values: Floats) -> tuple[Ints, Floats]:
        """Return the keys and the ``values`` of the ``times`` within their ``owner``'s span."""
        years = times - first[owner]
        rows = ((years >= 0) & (years <= spans[owner])).nonzero()[0]
        return _pack_keys(owner[rows], years[rows].astype(np.int64)), values[rows]

    reliabilities = np.maximum(records.reliabilities, records.certain)
    keys, scores = compute_keys(records.owner, records.times, reliabilities)
    is_new = mark_run_starts(keys)
    keys, scores = keys[is_new], reduce_runs(np.maximum, scores, is_new)

    report_keys, report_scores = keys, scores
    if surveys := records.surveys:
        survey_keys, detection = compute_keys(
            surveys.record, np.floor(surveys.years), surveys.detection
        )
        keys = np.union1d(keys, survey_keys)
    if effort is not None:
        sizes = spans.astype(np.int64) + 1
        keys = _pack_keys(compute_group_indices(sizes), compute_group_ranks(sizes))
    if len(keys) > len(report_keys):
        scores = np.zeros(len(keys))
        scores[keys.searchsorted(report_keys)] = report_scores

    is_certain, log_miss = scores == 1, np.zeros(len(keys))
    if surveys:
        with np.errstate(divide="ignore"):
            np.add.at(log_miss, keys.searchsorted(survey_keys), np.log1p(-detection))
        log_miss[is_certain] = 0  # A sighting overrules a survey of the same year.

    owner, years = keys >> _YEAR_BITS, keys & ((1 << _YEAR_BITS) - 1)
    if effort is None:
        return Events(keys, owner, years, scores, is_certain, log_miss)
    effort_indices = (first - first.min()).astype(np.int64)[owner] + years
    effort_values = effort.get_values(first.min(), (first + spans).max())
    return Events(keys, owner, years, scores, is_certain, log_miss, (effort_values, effort_indices))


def _pack_keys(owner: Ints, years: Ints) -> Ints:
    """Return integers that sort by ``owner``, then by ``years``."""
    return (owner << _YEAR_BITS) + years
