"""The constants of the state-space model, and the Markov chains that they define."""

from dataclasses import dataclass

import numpy as np

from lastseen._typing import Floats

LOG_RATES = np.linspace(np.log(0.0002), np.log(5), 16)
"""Grid of the natural log of the sighting rate."""
RATES = np.exp(LOG_RATES)
"""Grid of the sighting rate, in sightings a year at an effort of 1."""
PAUSE_PROBABILITY = 0.04
"""Yearly probability that recording pauses."""
RESUME_PROBABILITY = 0.15
"""Yearly probability that paused recording resumes."""
RECORDING_TRANSITION = np.array(
    [[1 - PAUSE_PROBABILITY, PAUSE_PROBABILITY], [RESUME_PROBABILITY, 1 - RESUME_PROBABILITY]]
)
"""Transition matrix of the states recording and paused, in that order."""
NEUTRAL_SCORE = 0.1
"""Score at which a report is evidence neither for nor against a true sighting."""


@dataclass(frozen=True)
class Regime:
    """A Markov chain on ``LOG_RATES``. Each species follows one regime throughout."""

    weight: float
    """Prior probability of the regime."""
    mean: float
    """Mean of the normal density that gives the stationary distribution of the log rate."""
    standard_deviation: float
    """Standard deviation of that density."""
    step: float
    """Standard deviation of the yearly Metropolis proposal."""
    jump: float
    """Yearly probability that the log rate is redrawn from the stationary distribution."""

    @property
    def stationary(self) -> Floats:
        """Stationary distribution of the rate, shape (16,)."""
        density = np.exp(-(((LOG_RATES - self.mean) / self.standard_deviation) ** 2) / 2)
        return density / density.sum()

    @property
    def transition(self) -> Floats:
        """Probability of moving from each rate (row) to each rate (column), shape (16, 16)."""
        stationary, size = self.stationary, len(LOG_RATES)
        proposal = self.step**2 / (2 * (LOG_RATES[1] - LOG_RATES[0]) ** 2)
        is_neighbour = np.eye(size, k=1) + np.eye(size, k=-1)
        moves = proposal * is_neighbour * np.minimum(1, stationary / stationary[:, None])
        metropolis = moves + np.diag(1 - moves.sum(axis=1))
        return (1 - self.jump) * metropolis + self.jump * stationary


REGIMES = {
    "steady": Regime(weight=0.3, mean=-3.0, standard_deviation=2.0, step=0.0, jump=0.0025),
    "drifting": Regime(weight=0.7, mean=-4.2, standard_deviation=1.4, step=0.5, jump=0.005),
}
"""The two regimes, by name."""
