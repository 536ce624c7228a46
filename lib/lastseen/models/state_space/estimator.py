"""The state-space model's results, at the end of each record or at several end years."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lastseen._defaults import DEFAULT_ALPHA, DEFAULT_PRIOR
from lastseen._numerics import group_rows_by_width
from lastseen._typing import Floats, Ints
from lastseen._validation import as_finite_array, validate_alpha, validate_prior
from lastseen.errors import InputError
from lastseen.models.bayes import compute_p_extinct
from lastseen.models.effort import Effort
from lastseen.models.state_space.events import collect_events
from lastseen.models.state_space.silence import Silences
from lastseen.models.whole_years import MAX_YEARS, is_fractional, validate_whole_years
from lastseen.records import Records, validate_records

_MODEL_NAME = "the state-space model"
_SPAN_CAUSE = f"{_MODEL_NAME} spans at most {MAX_YEARS:,} years"
# A step handles one event of each record, so a chunk needs many to amortise the step's overhead.
_EVENT_WIDTH = 1 / 16
_QUERY_WIDTH = 1 / 4
# From 1,024 records OpenBLAS spreads a step over threads, which is far slower on a busy machine.
_MAX_CHUNK_RECORDS = 1000


@dataclass(frozen=True)
class StateSpaceResult:
    """Results of the state-space model, of shape (record_count,) or (record_count, end_count).

    ``p_extinct``, ``p_low_rate`` and ``p_paused`` are the three explanations of the silence since
    the last certain sighting. They sum to 1, or are all 0 if that sighting is in the end year.
    """

    p_extinct: Floats
    """Posterior probability of extinction."""
    log_bayes_factor_extinct: Floats
    """Natural log of the Bayes factor for extinction against survival."""
    estimate: Floats
    """Median of the last year alive, given extinction. NaN if extinction is ruled out."""
    upper: Floats
    """Its 1 − alpha quantile."""
    rate: Floats
    """Filtered mean of the sighting rate, given survival, in sightings a year at an effort of 1."""
    p_low_rate: Floats
    """Probability that the species is extant and went unconfirmed although recording was on."""
    p_paused: Floats
    """Probability that it is extant and recording was paused throughout the silence."""

    @property
    def bayes_factor_extinct(self) -> Floats:
        """Bayes factor for extinction against survival."""
        with np.errstate(over="ignore"):
            return np.exp(self.log_bayes_factor_extinct)


def state_space(
    records: Records,
    *,
    alpha: float = DEFAULT_ALPHA,
    prior: float = DEFAULT_PRIOR,
    effort: Effort | None = None,
) -> StateSpaceResult:
    r"""Weigh extinction against a low sighting rate and a pause in recording.

    The log rate :math:`x` is a hidden Markov chain. While recording is on, a year holds a true
    sighting with probability :math:`p = 1 - \exp(-\text{effort} \cdot e^x)`. A year with score
    :math:`q` has the likelihood :math:`u(1 - p) + vp` if the species is extant and :math:`u` if
    not, where :math:`u = (1 - q)/0.9` and :math:`v = q/0.1`. A failed survey with detection
    probability :math:`d` multiplies the former by :math:`1 - d`. Given extinction, the last year
    alive is uniform a priori. The model is this project's own.

    Parameters
    ----------
    records : Records
        Whole years, spanning at most ``MAX_YEARS``. Each record needs a certain sighting: the
        first one is the origin, and ``records.start`` and earlier reports are ignored. A year
        counts once, with its best score.
    alpha : float, optional
        ``upper`` is the 1 − alpha quantile.
    prior : float, optional
        Prior probability of extinction.
    effort : Effort, optional
        Effort in every year from the first certain sighting to the end, where 1 is an ordinary
        year. ``Effort.normalize`` converts from any other unit.

    Returns
    -------
    StateSpaceResult
        Arrays of shape (record_count,).

    References
    ----------
    Rabiner (1989), Proceedings of the IEEE 77:257–286, for the forward algorithm.

    Examples
    --------
    >>> seal = state_space(Records.one([1915, 1922, 1932, 1948, 1952], end=1992))
    >>> seal.p_extinct.round(4), seal.estimate, seal.upper
    (array([0.5296]), array([1963.]), array([1987.]))
    """
    _validate_input(records)
    is_unseen = np.isnan(records.only_certain.first)
    records.refuse(is_unseen, f"too few sightings: {_MODEL_NAME} needs a certain one")
    columns = _compute_columns(records, records.end[:, None], alpha, prior, effort)
    return StateSpaceResult(*columns[..., 0])


def state_space_curves(
    records: Records,
    ends: ArrayLike,
    *,
    alpha: float = DEFAULT_ALPHA,
    prior: float = DEFAULT_PRIOR,
    effort: Effort | None = None,
) -> StateSpaceResult:
    """Return the results of ``state_space`` at several end years, from one forward pass.

    Parameters
    ----------
    records : Records
        As for ``state_space``, but a record may lack a certain sighting.
    ends : array_like, shape (end_count,)
        Whole end years. No result depends on a report, survey or effort after its end year.
    alpha, prior, effort
        As for ``state_space``.

    Returns
    -------
    StateSpaceResult
        Arrays of shape (record_count, end_count), with NaN before the first certain sighting.

    Examples
    --------
    >>> seal = Records.one([1915, 1922, 1932, 1948, 1952], end=1992)
    >>> state_space_curves(seal, [1900, 1952, 1992]).p_extinct.round(4)
    array([[   nan, 0.    , 0.5296]])
    """
    _validate_input(records)
    return StateSpaceResult(*_compute_columns(records, _as_ends(ends), alpha, prior, effort))


def state_space_p_extinct(
    records: Records, ends: ArrayLike, *, prior: float = DEFAULT_PRIOR, effort: Effort | None = None
) -> Floats:
    """Return only the ``p_extinct`` of ``state_space_curves``, at a fraction of its cost.

    Parameters
    ----------
    records, ends, prior, effort
        As for ``state_space_curves``.

    Returns
    -------
    ndarray, shape (record_count, end_count)
        Posterior probability of extinction, with NaN before the first certain sighting.
    """
    validate_prior(prior)
    _validate_input(records)
    return evaluate_p_extinct(records, _as_ends(ends), prior, effort)


def evaluate_p_extinct(
    records: Records, ends: Floats, prior: float, effort: Effort | None
) -> Floats:
    """Return ``state_space_p_extinct`` of validated input, where ``ends`` may differ by record.

    ``ends`` has shape (1, end_count) or (record_count, end_count).
    """
    p_extinct = np.full((len(records), ends.shape[1]), np.nan)
    for rows, columns, silences in _filter_chunks(records, ends, effort):
        p_extinct[rows, columns] = compute_p_extinct(silences.log_bayes_factor_extinct, prior)
    return p_extinct


def _as_ends(ends: ArrayLike) -> Floats:
    """Return ``ends`` as a row of whole years, shape (1, end_count)."""
    years = as_finite_array(ends, "ends").reshape(1, -1)
    if len(fractional := years[is_fractional(years)]):
        raise InputError(f"ends must be whole years, got {fractional[0]:g}")
    return years


def _validate_input(records: Records) -> None:
    """Raise unless ``records`` is a batch in whole years."""
    validate_records(records)
    validate_whole_years(records, _MODEL_NAME)


def _compute_columns(
    records: Records, ends: Floats, alpha: float, prior: float, effort: Effort | None
) -> Floats:
    """Return the fields of ``StateSpaceResult`` at ``ends``, shape (7, record_count, end_count)."""
    validate_alpha(alpha)
    validate_prior(prior)
    result = np.full((7, len(records), ends.shape[1]), np.nan)
    first = records.only_certain.first
    for rows, columns, silences in _filter_chunks(records, ends, effort):
        log_bayes_factor = silences.log_bayes_factor_extinct
        p_extinct = compute_p_extinct(log_bayes_factor, prior)
        p_extant = (1 - p_extinct) * (silences.lengths > 0)
        p_paused = p_extant * silences.p_paused_if_extant
        result[:, rows, columns] = (
            p_extinct,
            log_bayes_factor,
            *(first[rows] + silences.compute_quantiles([0.5, 1 - alpha])),
            silences.rate,
            p_extant - p_paused,
            p_paused,
        )
    return result


def _filter_chunks(
    records: Records, ends: Floats, effort: Effort | None
) -> Iterator[tuple[Ints, Ints, Silences]]:
    """Yield record indices, end indices and their silences, from the first certain year on."""
    first = records.only_certain.first
    years = ends - first[:, None]
    spans = years.max(axis=1, initial=-1)
    records.refuse(spans > MAX_YEARS, _SPAN_CAUSE)
    started = (spans >= 0).nonzero()[0]
    if len(started) == 0:
        return
    if effort is not None:
        # Fail before any work.
        effort.get_values(first[started].min(), (first + spans)[started].max())
    chunks: Iterable[Ints] = [started]
    if len(started) > 1:
        event_counts = spans if effort is not None else np.minimum(_count_rows(records), spans)
        chunks = _split_rows(started, _EVENT_WIDTH * event_counts + _QUERY_WIDTH * ends.shape[1])
    for rows in chunks:
        events = collect_events(records.select(rows), first[rows], spans[rows], effort)
        chunk_years = years.take(rows, axis=0)
        owner, columns = (is_started := chunk_years >= 0).nonzero()
        yield rows[owner], columns, Silences(events, owner, chunk_years[is_started].astype(int))


def _count_rows(records: Records) -> Ints:
    """Return each record's number of sightings and surveys."""
    if not records.surveys:
        return records.counts
    return records.counts + np.bincount(records.surveys.record, minlength=len(records))


def _split_rows(rows: Ints, widths: Floats) -> Iterator[Ints]:
    """Yield chunks of ``rows`` with similar ``widths``, of at most ``_MAX_CHUNK_RECORDS`` each."""
    for group in group_rows_by_width(rows, widths):
        for start in range(0, len(group), _MAX_CHUNK_RECORDS):
            yield group[start : start + _MAX_CHUNK_RECORDS]
