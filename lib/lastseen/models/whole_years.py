"""Validation for the models whose time step is one year."""

import numpy as np

from lastseen._typing import Bools, Floats
from lastseen.records import Records

MAX_YEARS = 100_000
"""Longest observation period that a model with a yearly time step accepts."""


def validate_whole_years(records: Records, model_name: str) -> None:
    """Raise, naming ``model_name``, unless ``records`` has whole years within ``MAX_YEARS``."""
    invalid = is_fractional(records.end)
    if records.start is not None:
        invalid |= is_fractional(records.start)
    if np.count_nonzero(fractional := is_fractional(records.times)):
        invalid[records.owner[fractional]] = True
    records.refuse(invalid, f"{model_name} needs whole years: round the times down")
    is_too_long = records.end - records.origin > MAX_YEARS
    records.refuse(is_too_long, f"{model_name} spans at most {MAX_YEARS:,} years")


def is_fractional(times: Floats) -> Bools:
    """Return whether each of ``times`` has a fractional part. NaN has none."""
    return times > np.floor(times)
