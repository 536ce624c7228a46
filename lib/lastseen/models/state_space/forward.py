"""The forward algorithm, stepping all records together from each event to the next.

An event's likelihood differs from a blank year's only in the 16 recording states. So a step takes
every year up to the event as blank, which is diagonal in the eigenbasis, and adds a correction from
those states. A certain sighting rules out every other state, and leaves the correction alone.
"""

from functools import cache

import numpy as np

from lastseen._typing import Floats, Ints
from lastseen.models.state_space.events import Events
from lastseen.models.state_space.parameters import NEUTRAL_SCORE, RATES, REGIMES
from lastseen.models.state_space.spectrum import LagTables, compute_spectrum

# One event scales the weights by between 1e-8 and 1e17, so they stay in range for this many.
_RESCALE_INTERVAL = 8
# A sighting in a year of zero effort is treated as the limit of a small effort.
_MIN_EFFORT = 1e-100
_P_SIGHTING = -np.expm1(-RATES)
_STATIONARY = np.array([[regime.stationary] for regime in REGIMES.values()])
_REGIME_WEIGHTS = np.array([[[regime.weight]] for regime in REGIMES.values()])


def run_forward(events: Events, indices: Ints, tables: LagTables) -> tuple[Floats, Floats]:
    """Filter all ``events``, and return the state weights just after those at ``indices``.

    Returns
    -------
    coefficients : ndarray, shape (len(indices), 2, 32)
        Each regime's state weights in the eigenbasis, up to a scale factor.
    log_scales : ndarray, shape (len(indices), 2)
        Log of that factor. A year with a certain sighting contributes an arbitrary factor common
        to both regimes, and any other year its likelihood relative to an extinct species.
    """
    spectrum = compute_spectrum()
    counts = np.bincount(events.owner)
    stops = counts.cumsum()
    starts = stops - counts
    # Row k holds each record's k-th event, or its last. A step skips the trailing records that have
    # ended, so it is quickest with the longest first.
    max_counts = np.maximum.accumulate(counts[::-1])
    steps = np.arange(max_counts[-1])
    table = np.minimum(steps[:, None] + starts, stops - 1)
    active_counts = (len(counts) - max_counts.searchsorted(steps, side="right")).tolist()
    years = events.years[table]
    lags = np.maximum(years[1:] - years[:-1], 1)
    corrections, correction_indices = _compute_corrections(events)
    correction_indices = correction_indices[table]
    is_certain = events.is_certain[table]
    are_all_certain = is_certain.all(axis=1).tolist()

    output_owner = events.owner[indices]
    output_steps = indices - starts[output_owner]
    output_order = output_steps.argsort(kind="stable")
    output_offsets = [0, *output_steps[output_order].searchsorted(steps, side="right").tolist()]
    output = np.empty((len(indices), *spectrum.eigenvalues.shape))
    # Row k holds the log of the factors that the first k rescalings took out.
    log_totals = np.zeros((len(steps) // _RESCALE_INTERVAL + 1, len(counts), len(REGIMES)))

    if events.effort is None:
        state = _compute_default_first_state().repeat(len(counts), axis=0)
    else:
        state = _compute_first_states(corrections.take(correction_indices[0], axis=0))
    for step, count in enumerate(active_counts):
        state = state[:count]
        if step:
            blank = tables.powers.take(lags[step - 1, :count], axis=0)
            blank *= state
            recording = blank.swapaxes(0, 1) @ spectrum.to_recording
            recording *= corrections.take(correction_indices[step, :count], axis=0)
            np.matmul(recording, spectrum.from_recording, out=state.swapaxes(0, 1))
            if not are_all_certain[step]:
                blank[is_certain[step, :count]] = 0
                state += blank
        if (step + 1) % _RESCALE_INTERVAL == 0:
            totals = np.einsum("nrs->nr", state)
            state *= (1 / totals)[..., None]
            row = step // _RESCALE_INTERVAL
            log_totals[row + 1, :count] = log_totals[row, :count] + np.log(totals)
        if output_offsets[step] < output_offsets[step + 1]:
            rows = output_order[output_offsets[step] : output_offsets[step + 1]]
            output[rows] = state.take(output_owner[rows], axis=0)
    log_scales = events.years[indices][:, None] * spectrum.log_decay
    if len(log_totals) > 1:
        log_scales += log_totals[(output_steps + 1) // _RESCALE_INTERVAL, output_owner]
    return output, log_scales


def _compute_first_states(corrections: Floats) -> Floats:
    """Return the coefficients after a first sighting with each row of ``corrections``."""
    recording = _STATIONARY * corrections
    recording *= _REGIME_WEIGHTS / recording.sum(axis=2, keepdims=True)
    return (recording @ compute_spectrum().from_recording).swapaxes(0, 1).copy()


@cache
def _compute_default_first_state() -> Floats:
    """Return ``_compute_first_states`` for one record at an effort of 1, shape (1, 2, 32)."""
    return _compute_first_states(_DEFAULT_TABLE[:1])


def _compute_corrections(events: Events) -> tuple[Floats, Ints]:
    """Return a table of corrections, shape (row_count, 16), and the row of each of ``events``.

    With p the probability of a sighting, a certain one has a likelihood proportional to p. Any
    other year has 1 − p + p v/u, where v/u is the odds of its score over those of
    ``NEUTRAL_SCORE``; its correction is the excess of that over a blank year's likelihood.
    """
    is_unconfirmed = ~events.is_certain
    if events.effort is None:
        table, row_indices = _DEFAULT_TABLE, is_unconfirmed.astype(np.int64)
    else:
        effort_values, effort_indices = events.effort
        table, row_indices = _tabulate_efforts(effort_values), 3 * effort_indices + is_unconfirmed
    if len(reported := (events.scores * is_unconfirmed).nonzero()[0]):
        scores, rows = events.scores[reported, None], row_indices[reported]
        odds_ratios = scores / (1 - scores) * ((1 - NEUTRAL_SCORE) / NEUTRAL_SCORE)
        row_indices[reported] = len(table) + np.arange(len(reported))
        blank_excess, p = table.take(rows, axis=0), table.take(rows + 1, axis=0)
        table = np.concatenate([table, blank_excess + odds_ratios * p])
    return table, row_indices


def _tabulate_efforts(values: Floats) -> Floats:
    """Return three rows for each effort in ``values``: the corrections at scores 1 and 0, and p."""
    p = -np.expm1(np.maximum(values, _MIN_EFFORT)[:, None] * -RATES)
    return np.hstack([p / p[:, -1:], _P_SIGHTING - p, p]).reshape(-1, len(RATES))


_DEFAULT_TABLE = _tabulate_efforts(np.ones(1))
