"""The state-space model for one record, a year at a time, with dense matrices.

It shares no code or constant with the library. The tests compare the library with it, and the
benchmark times the library against it.
"""

import math

import numpy as np
from scipy.linalg import block_diag

LOG_RATES = np.linspace(math.log(0.0002), math.log(5), 16)
REGIMES = [(0.3, -3.0, 2.0, 0.0, 0.0025), (0.7, -4.2, 1.4, 0.5, 0.005)]
P_PAUSE = 0.04
# The 64 states are ordered by regime, then recording or paused, then rate.
STATE_RATES = np.tile(np.exp(LOG_RATES), 4)
IS_RECORDING = np.tile(np.repeat([1, 0], 16), 2)


def build_rate_chain(mean, deviation, step, jump):
    """Return the stationary distribution and the transition matrix of one regime."""
    w = np.exp(-((LOG_RATES - mean) ** 2) / (2 * deviation**2))
    w /= w.sum()
    proposal = step**2 / (2 * (LOG_RATES[1] - LOG_RATES[0]) ** 2)
    matrix = np.zeros((16, 16))
    for i in range(16):
        for j in (i - 1, i + 1):
            if 0 <= j < 16:
                matrix[i, j] = proposal * min(1, w[j] / w[i])
        matrix[i, i] = 1 - matrix[i].sum()
    return w, (1 - jump) * matrix + jump * w


def build_transition(chains, p_pause):
    recording = [[1 - p_pause, p_pause], [0.15, 0.85]]
    return block_diag(*(np.kron(recording, matrix) for _, matrix in chains))


CHAINS = [build_rate_chain(*regime[1:]) for regime in REGIMES]
TRANSITION = build_transition(CHAINS, P_PAUSE)


def compute_p_sighting(effort=1.0):
    return -np.expm1(-effort * STATE_RATES) * IS_RECORDING


def compute_initial_state(effort=1.0):
    state = np.concatenate([np.tile(w, 2) for w, _ in CHAINS]) * compute_p_sighting(effort)
    for part, (weight, *_) in zip(np.split(state, 2), REGIMES, strict=True):
        part *= weight / part.sum()
    return state


def state_space(certain, end, *, reports=(), surveys=(), effort=None, alpha=0.05, prior=0.5):
    """``reports`` holds (year, score), ``surveys`` (year, detection), and ``effort`` is a dict."""
    first, last = int(min(certain)), int(max(certain))
    scores, misses = dict.fromkeys(certain, 1.0), {}
    for year, score in reports:
        scores[year] = max(scores.get(year, 0.0), score)
    for year, detection in surveys:
        misses[year] = misses.get(year, 1.0) * (1 - detection)

    p = compute_p_sighting()
    state = compute_initial_state(effort[first] if effort else 1.0)
    total, p_paused, ratios = 0.0, 1.0, []
    for year in range(first + 1, int(end) + 1):
        if effort:
            p = compute_p_sighting(effort[year])
        q = scores.get(year, 0.0)
        u, v = (1 - q) / 0.9, q / 0.1
        state = (state @ TRANSITION) * (u + (v - u) * p)
        z = state.sum()
        state /= z
        if year > last:
            p_paused *= (P_PAUSE if year == last + 1 else 0.85) * u / z
            ratios.append(u / (z * misses.get(year, 1.0)))
            total = (total + 1) * ratios[-1]

    result = dict.fromkeys(["p_extinct", "p_low_rate", "p_paused"], 0.0)
    result |= {"estimate": math.nan, "upper": math.nan, "rate": state @ STATE_RATES}
    if ratios:
        bayes_factor = total / (end - first)
        p_extant = (1 - prior) / (prior * bayes_factor + 1 - prior)
        cumulative = np.cumprod(ratios[::-1])[::-1].cumsum() / total
        median, upper = last + np.searchsorted(cumulative + 1e-11, [0.5, 1 - alpha])
        result |= {
            "p_extinct": prior * bayes_factor / (prior * bayes_factor + 1 - prior),
            "bayes_factor_extinct": bayes_factor,
            "p_paused": p_extant * p_paused,
            "p_low_rate": p_extant * (1 - p_paused),
            "estimate": median,
            "upper": upper,
        }
    return result
