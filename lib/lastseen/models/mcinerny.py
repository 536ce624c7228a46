"""The sighting-rate test of McInerny and others (2006)."""

from dataclasses import dataclass

import numpy as np

from lastseen._numerics import mark_run_starts
from lastseen._typing import Floats
from lastseen.records import Records, validate_records


@dataclass(frozen=True)
class McInernyResult:
    """Result of McInerny's test, of shape (record_count,)."""

    p_value: Floats
    """Probability of the final run of blank years, if the past sighting rate is the true one.

    It is NaN for a silence after sightings in every year, since an estimated rate of 1 would give
    p = 0 after a single blank year.
    """


def mcinerny(records: Records) -> McInernyResult:
    r"""Test for extinction, taking the past fraction of years with a sighting as its probability.

    With :math:`n` distinct years of certain sightings after the first, the last :math:`t_n`
    years after it, and observation until :math:`T`,

    .. math:: p = (1 - n/t_n)^{T - t_n}.

    Parameters
    ----------
    records : Records
        Times in years. Each record needs certain sightings in two different years. The first
        sighting is always the origin.

    Returns
    -------
    McInernyResult

    References
    ----------
    McInerny, Roberts, Davy & Cribb (2006), Conservation Biology 20:562–567.

    Examples
    --------
    >>> mcinerny(Records.one([1915, 1922, 1932, 1948, 1952], end=1992)).p_value.round(4)
    array([0.0103])
    """
    validate_records(records)
    records = records.only_certain
    records.refuse(
        ~(records.last > records.first),
        "too few sightings: McInerny's test needs certain ones in two different years",
    )
    is_new_year = mark_run_starts(records.times)
    is_new_year[records.offsets[:-1]] = False
    n = np.add.reduceat(is_new_year, records.offsets[:-1], dtype=np.int32)
    span = records.last - records.first
    blank_fraction = np.where(span > n, (span - n) / span, np.nan)
    return McInernyResult(p_value=blank_fraction ** (records.end - records.last))
