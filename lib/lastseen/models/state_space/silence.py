"""The likelihood of each last year alive, over the silence since the last certain sighting.

Let W(t) be the likelihood of the data if t is the last year alive, up to a constant. The Bayes
factor for extinction at T is the sum of W(t) over t < T, divided by W(T) and by the number of
years. Between two events W is a sum of geometric sequences, so neither it nor its sum needs a step
for each year.
"""

import numpy as np

from lastseen._numerics import accumulate_groups, bisect_integers
from lastseen._typing import Floats, Ints
from lastseen.models.state_space.events import Events
from lastseen.models.state_space.forward import run_forward
from lastseen.models.state_space.parameters import PAUSE_PROBABILITY, RESUME_PROBABILITY
from lastseen.models.state_space.spectrum import compute_lag_tables, compute_spectrum

_QUANTILE_TOLERANCE = 1e-10  # Rounding must not move a quantile that lies exactly on a year.


class Silences:
    """The silences of the records ``owner`` at the ends ``years``, each of shape (query_count,).

    Years are counted from each record's first certain sighting. A segment is the years from one
    event of a silence, the sighting included, until the next event.
    """

    def __init__(self, events: Events, owner: Ints, years: Ints) -> None:
        latest = events.find_latest(owner, years)
        self._years, self._lags = years, (lags := years - events.years[latest])
        max_lag = max((events.years[1:] - events.years[:-1]).max(initial=1), lags.max())
        self._tables = tables = compute_lag_tables(int(max_lag).bit_length())

        # One element for each segment.
        indices, ranks = _find_segments(events, latest)
        self._start_years = events.years[indices]
        self._coefficients, log_scales = run_forward(events, indices, tables)
        first_segments = np.arange(len(ranks)) - ranks
        # Each silence has its own constant, which keeps the logs small and so precise.
        self._log_scales = log_scales - log_scales[:, :1].take(first_segments, axis=0)
        self._log_miss = events.log_miss[indices]
        self._log_sums_before = np.full(len(ranks), -np.inf)
        if len(later := ranks.nonzero()[0]):
            if self._log_miss.any():
                self._log_miss = accumulate_groups(np.add, self._log_miss, ranks)
            lengths = self._start_years[later] - self._start_years[later - 1]
            coefficients = self._coefficients.take(later - 1, axis=0)
            self._log_sums_before[later] = self._compute_log_sums(coefficients, later - 1, lengths)
            self._log_sums_before = accumulate_groups(np.logaddexp, self._log_sums_before, ranks)

        # One element for each query.
        self._segments = segments = indices.searchsorted(latest)
        self._first_segments = first_segments[segments]
        coefficients = self._coefficients.take(segments, axis=0)
        log_last_sums = self._compute_log_sums(coefficients, segments, lags)
        self._log_sums = np.logaddexp(self._log_sums_before[segments], log_last_sums)
        self._end_coefficients = coefficients
        self._end_powers = tables.powers.take(lags, axis=0)
        self._end_totals = np.vecdot(coefficients, self._end_powers)
        self._log_regime_weights = np.log(self._end_totals) + self._log_scales.take(segments, 0)
        self._log_regime_weights += lags[:, None] * compute_spectrum().log_decay
        self._log_end_weights = _add_regimes(self._log_regime_weights)

    @property
    def lengths(self) -> Ints:
        """Years since the last certain sighting."""
        return self._years - self._start_years[self._first_segments]

    @property
    def log_bayes_factor_extinct(self) -> Floats:
        """Natural log of the Bayes factor for extinction."""
        log_extant = self._log_end_weights + self._log_miss[self._segments]
        return self._log_sums - log_extant - np.log(np.maximum(self._years, 1))

    @property
    def rate(self) -> Floats:
        """Mean sighting rate, given that the species is extant."""
        state = self._end_coefficients * self._end_powers
        rates = np.vecdot(state, compute_spectrum().mean_rates) / self._end_totals
        return np.vecdot(rates, np.exp(self._log_regime_weights - self._log_end_weights[:, None]))

    @property
    def p_paused_if_extant(self) -> Floats:
        """Probability that one pause covers the whole silence, given that the species is extant."""
        totals = np.einsum("nrs->nr", self._coefficients.take(self._first_segments, axis=0))
        log_start = _add_regimes(np.log(totals) + self._log_scales[self._first_segments])
        log_prior = np.log(PAUSE_PROBABILITY) + (self.lengths - 1) * np.log1p(-RESUME_PROBABILITY)
        return np.exp(np.minimum(log_prior + log_start - self._log_end_weights, 0))

    def compute_quantiles(self, levels: list[float]) -> Floats:
        """Return quantiles of the last year alive, shape (len(levels), query_count), or NaN."""
        quantiles = np.full((len(levels), len(self._years)), np.nan)
        queries = self.lengths.nonzero()[0]
        log_targets = self._log_sums[queries] + (np.log(levels)[:, None] - _QUANTILE_TOLERANCE)
        end_segments = self._segments[queries]
        segments = bisect_integers(
            lambda index: self._log_sums_before.take(index + 1, mode="clip") >= log_targets,
            self._first_segments[None, queries].repeat(len(levels), axis=0),
            (end_segments - (self._lags[queries] == 0))[None].repeat(len(levels), axis=0),
        )

        start_years = self._start_years[segments]
        next_years = self._start_years.take(segments + 1, mode="clip")
        lengths = np.where(segments < end_segments, next_years, self._years[queries]) - start_years
        targets = -np.expm1(self._log_sums_before[segments] - log_targets)
        log_scales = (
            self._log_scales[segments] + (self._log_miss[segments] - log_targets)[..., None]
        )
        terms = self._coefficients.take(segments, axis=0)
        terms *= np.exp(log_scales)[..., None]
        sums = self._tables.geometric_sums.reshape(len(self._tables.powers), -1)
        terms = terms.reshape(*segments.shape, sums.shape[1])
        year_counts = bisect_integers(
            lambda lags: np.vecdot(terms, sums.take(lags, axis=0)) >= targets,
            np.ones_like(lengths),
            lengths,
        )
        quantiles[:, queries] = start_years + year_counts - 1
        return quantiles

    def _compute_log_sums(self, coefficients: Floats, segments: Ints, lengths: Ints) -> Floats:
        """Return log Σ W(t) over the first ``lengths`` years of ``segments``."""
        sums = np.vecdot(coefficients, self._tables.geometric_sums.take(lengths, axis=0))
        with np.errstate(divide="ignore"):
            log_sums = np.log(sums) + self._log_scales.take(segments, axis=0)
        return _add_regimes(log_sums) + self._log_miss[segments]


def _find_segments(events: Events, latest: Ints) -> tuple[Ints, Ints]:
    """Return the events of the silences that hold ``latest``, and each one's rank in its own."""
    last_certain = np.maximum.accumulate(np.arange(len(events.years)) * events.is_certain)
    is_queried = np.zeros(len(last_certain), dtype=bool)
    is_queried[last_certain[latest]] = True
    indices = is_queried[last_certain].nonzero()[0]
    return indices, indices - last_certain[indices]


def _add_regimes(log_weights: Floats) -> Floats:
    """Return the log of the total of the two regimes' weights in each row of ``log_weights``."""
    return np.logaddexp(log_weights[:, 0], log_weights[:, 1])
