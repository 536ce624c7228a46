"""Detection of a first or last year that lies far from the rest of its record."""

import numpy as np

from lastseen._numerics import mark_run_starts
from lastseen._typing import Bools
from lastseen.records import Records

_MIN_FIRST_GAP_YEARS = 50
_MIN_FIRST_GAP_RATIO = 5
_MIN_ONLY_GAP_YEARS = 100
_MIN_LAST_GAP_YEARS = 20
_MIN_LAST_GAP_RATIO = 3


def detect_first_year_outliers(records: Records) -> Bools:
    """Mark the ``records`` whose first gap is at least 50 years and over five times the later mean.

    A record of two years has no later gap, and is marked if they are over a century apart.

    >>> detect_first_year_outliers(Records.many([[1800, 1950, 1960], [1930, 1995]], end=2000))
    array([ True, False])
    """
    if not _may_have_gap(records, _MIN_FIRST_GAP_YEARS):
        return np.zeros(len(records), dtype=bool)
    years = _select_distinct_years(records)
    has_gap = years.counts > 1
    second = np.full(len(years), np.nan)
    second[has_gap] = years.times[years.offsets[:-1][has_gap] + 1]
    later_mean = (years.last - second) / np.maximum(years.counts - 2, 1)
    limit = np.where(years.counts > 2, _MIN_FIRST_GAP_RATIO * later_mean, _MIN_ONLY_GAP_YEARS)
    gap = second - years.first
    return (gap >= _MIN_FIRST_GAP_YEARS) & (gap > limit)


def detect_last_year_outliers(records: Records) -> Bools:
    """Mark the ``records`` whose last gap is at least 20 years and over thrice the earlier mean.

    Only certain sightings count, and a record needs three years of them.

    >>> detect_last_year_outliers(Records.many([[1920, 1930, 2018], [1930, 1995]], end=2020))
    array([ True, False])
    """
    certain = records.only_certain
    if not _may_have_gap(certain, _MIN_LAST_GAP_YEARS):
        return np.zeros(len(records), dtype=bool)
    years = _select_distinct_years(certain)
    has_gaps = years.counts > 2
    previous = np.full(len(years), np.nan)
    previous[has_gaps] = years.times[years.offsets[1:][has_gaps] - 2]
    earlier_mean = (previous - years.first) / np.maximum(years.counts - 2, 1)
    gap = years.last - previous
    return (gap >= _MIN_LAST_GAP_YEARS) & (gap > _MIN_LAST_GAP_RATIO * earlier_mean)


def _may_have_gap(records: Records, year_count: int) -> bool:
    """Return whether any adjacent rows of ``records`` are ``year_count`` apart: a cheap screen."""
    return bool((records.times[1:] - records.times[:-1] >= year_count).any())


def _select_distinct_years(records: Records) -> Records:
    """Return ``records`` with one sighting, of either kind, in each year."""
    is_new = mark_run_starts(records.times)
    is_new[records.offsets[:-1][records.counts > 0]] = True
    return records.filter_sightings(is_new)
