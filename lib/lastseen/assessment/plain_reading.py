"""The reading: each record's state-space probability of extinction, in plain words."""

from collections.abc import Callable
from enum import Enum

import numpy as np

from lastseen._defaults import DEFAULT_ALPHA, DEFAULT_PRIOR, DEFAULT_THRESHOLD
from lastseen._typing import Bools, Floats, Ints
from lastseen.assessment.methods import run_method
from lastseen.models.effort import Effort
from lastseen.models.state_space.estimator import evaluate_p_extinct
from lastseen.records import Records

type ProbabilityFunction = Callable[[Records, float, Effort | None], Floats]

READING_METHOD = "state-space"
"""The method whose probability of extinction decides the reading."""
PROBABLY_EXTINCT_FROM = DEFAULT_THRESHOLD
"""The probability from which the reading is "probably extinct"."""
LOST_OR_OVERLOOKED_FROM = 0.75
"""The probability from which the reading is "lost or overlooked"."""


class Reading(Enum):
    """What a record supports, in order of gravity.

    Attributes
    ----------
    label : str
        The reading in a few words.
    sentence : str
        What it means.
    """

    SEEN_AT_END = (
        "seen in the end year",
        "It was seen for certain in the last year of observation, so there is no silence to test.",
    )
    TOO_FEW = (
        "too few sightings",
        "Without a certain sighting, nothing shows that the species was ever present.",
    )
    UNREMARKABLE = (
        "no clear evidence",
        "A living species could well go unseen for this long, though that does not show that it "
        "is alive.",
    )
    OUTWEIGHED = (
        "outweighed by the prior",
        "The silence is unusually long, but too little evidence to overcome the prior that was "
        "given.",
    )
    DISPUTED = (
        "rests on uncertain sightings",
        "The certain sightings alone point to extinction, and the uncertain ones leave it in "
        "doubt, so check those first.",
    )
    LOST_OR_OVERLOOKED = (
        "lost or overlooked",
        "Extinction is the likeliest cause of the silence, but the species may have become rare, "
        "or recording may have paused.",
    )
    PROBABLY_EXTINCT = (
        "probably extinct",
        "The silence is too long to put down to rarity or to a pause in recording, provided that "
        "people have kept looking.",
    )

    def __init__(self, label: str, sentence: str) -> None:
        self.label = label
        self.sentence = sentence


READINGS = tuple(Reading)
"""The readings from the least grave to the gravest."""
# NumPy sorts NaN last, so the final interval holds only a missing probability.
_THRESHOLDS = np.array([LOST_OR_OVERLOOKED_FROM, PROBABLY_EXTINCT_FROM, np.inf])
_INTERVAL_READINGS = (
    Reading.UNREMARKABLE,
    Reading.LOST_OR_OVERLOOKED,
    Reading.PROBABLY_EXTINCT,
    Reading.TOO_FEW,
)
_INTERVAL_INDICES = np.array(list(map(READINGS.index, _INTERVAL_READINGS)))


def plain_reading(
    records: Records,
    *,
    alpha: float = DEFAULT_ALPHA,
    prior: float = DEFAULT_PRIOR,
    effort: Effort | None = None,
) -> list[Reading]:
    """Put each record's state-space probability of extinction into words.

    It reads "probably extinct" from 0.9 and "lost or overlooked" from 0.75. Below that, the label
    names the cause if the probability would reach 0.75 without the uncertain sightings, or from
    even odds.

    Parameters
    ----------
    records : Records
        Whole years.
    alpha : float, optional
        The significance level, which is validated but has no effect on a reading.
    prior : float, optional
        The prior probability of extinction.
    effort : Effort, optional
        Each year's search effort, where 1 is an ordinary year.

    Returns
    -------
    list of Reading, length record_count

    Examples
    --------
    >>> dodo = [1598, 1601, 1602, 1607, 1611, 1628, 1631, 1638, 1662]
    >>> [reading.label for reading in plain_reading(Records.many([dodo] * 2, end=[1670, 2002]))]
    ['no clear evidence', 'probably extinct']
    """
    result = run_method(READING_METHOD, records, alpha=alpha, prior=prior, effort=effort)
    indices = classify_probabilities(result.p_extinct, records, prior, effort)
    return [READINGS[index] for index in indices.tolist()]


def compute_reading_probability(records: Records, prior: float, effort: Effort | None) -> Floats:
    """Return the probability behind the reading of ``records``, which must be in whole years."""
    return evaluate_p_extinct(records, records.end[:, None], prior, effort)[:, 0]


def compute_prefix_probability(prefixes: Records, prior: float, effort: Effort | None) -> Floats:
    """Return ``compute_reading_probability`` in one pass, for growing ``prefixes`` of a record."""
    return evaluate_p_extinct(prefixes.select(-1), prefixes.end[None], prior, effort)[0]


def classify_probabilities(
    p_extinct: Floats,
    records: Records,
    prior: float,
    effort: Effort | None,
    compute_probability: ProbabilityFunction = compute_reading_probability,
) -> Ints:
    """Return the index in ``READINGS`` for each ``p_extinct``, given the arguments that gave it."""
    indices = _INTERVAL_INDICES[_THRESHOLDS.searchsorted(p_extinct, side="right")]
    last_certain = records.only_certain.last

    def explain(reading: Reading, mask: Bools, variant: Records, variant_prior: float) -> None:
        """Assign ``reading`` where ``mask`` holds and the variant has a graver reading."""
        candidates = (mask & (p_extinct < LOST_OR_OVERLOOKED_FROM)).nonzero()[0]
        if len(candidates):
            p_variant = compute_probability(variant.select(candidates), variant_prior, effort)
            indices[candidates[p_variant >= LOST_OR_OVERLOOKED_FROM]] = READINGS.index(reading)

    if prior < DEFAULT_PRIOR:
        explain(Reading.OUTWEIGHED, last_certain < records.end, records, DEFAULT_PRIOR)
    if records.only_certain is not records:
        explain(Reading.DISPUTED, last_certain < records.last, records.only_certain, prior)
    indices[last_certain == records.end] = READINGS.index(Reading.SEEN_AT_END)
    return indices
