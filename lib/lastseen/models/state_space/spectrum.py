"""Eigendecomposition of a blank year, which advances the filter by any number of them at once.

Each regime has 32 states: 16 rates while recording, then 16 while paused. A blank year multiplies
the row vector of state weights by M = A diag(b), with A the transition matrix and b the probability
of no sighting. A is reversible, so M is similar to a symmetric matrix, whose eigenvectors are
orthogonal and therefore numerically stable. Each is scaled to a total weight of 1, so a state's
total weight is the sum of its coefficients.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from lastseen._typing import Floats
from lastseen.models.state_space.parameters import (
    PAUSE_PROBABILITY,
    RATES,
    RECORDING_TRANSITION,
    REGIMES,
    RESUME_PROBABILITY,
)

_NEGLIGIBLE_POWER = 1e-60  # Smaller powers would become subnormal numbers, which are slow.


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The eigenbasis of a blank year. The first axis of each array is the regime."""

    eigenvalues: Floats
    """Eigenvalues in ascending order, shape (2, 32)."""
    log_decay: Floats
    """Log of the largest eigenvalue, shape (2,)."""
    to_recording: Floats
    """Maps coefficients to recording weights before the year's likelihood, shape (2, 32, 16)."""
    from_recording: Floats
    """Maps weights on the recording states to coefficients, shape (2, 16, 32)."""
    mean_rates: Floats
    """Each eigenvector's state weights times their rates, summed, shape (2, 32)."""


@dataclass(frozen=True, eq=False)
class LagTables:
    """Functions of the eigenvalues λ for each lag g, shape (lag_count, 2, 32)."""

    powers: Floats
    """(λ / max λ)^g, scaled so that the dominant term cannot underflow."""
    geometric_sums: Floats
    """1 + λ + … + λ^(g − 1)."""


@cache
def compute_spectrum() -> Spectrum:
    """Return the eigendecomposition of a blank year at an effort of 1."""
    regimes, rate_count = REGIMES.values(), len(RATES)
    transition = np.array([np.kron(RECORDING_TRANSITION, each.transition) for each in regimes])
    recording_weights = [RESUME_PROBABILITY, PAUSE_PROBABILITY]
    stationary = np.array([np.kron(recording_weights, each.stationary) for each in regimes])
    p_blank = np.append(np.exp(-RATES), np.ones(rate_count))
    scale = np.sqrt(stationary * p_blank)[:, :, None]
    eigenvalues, vectors = np.linalg.eigh(scale * transition * p_blank / scale.mT)
    totals = (vectors * scale).sum(axis=1, keepdims=True)
    to_states = (vectors * scale / totals).mT
    return Spectrum(
        eigenvalues=eigenvalues,
        log_decay=np.log(eigenvalues[:, -1]),
        to_recording=to_states @ transition[..., :rate_count] / eigenvalues[..., None],
        from_recording=(vectors * totals / scale)[:, :rate_count].copy(),
        mean_rates=to_states @ np.tile(RATES, 2),
    )


@lru_cache(maxsize=8)
def compute_lag_tables(bit_length: int) -> LagTables:
    """Return the tables for all lags of at most ``bit_length`` bits."""
    spectrum, lags = compute_spectrum(), np.arange(1 << bit_length)[:, None]
    eigenvalues = spectrum.eigenvalues
    powers = (eigenvalues / eigenvalues[:, -1:]) ** lags[..., None]
    powers[np.abs(powers) < _NEGLIGIBLE_POWER] = 0
    unscaled_powers = powers * np.exp(spectrum.log_decay * lags)[..., None]
    return LagTables(powers, (1 - unscaled_powers) / (1 - eigenvalues))
