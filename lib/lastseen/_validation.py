"""Validation of numeric arguments. Each ``InputError`` names the parameter and its value."""

from collections.abc import Iterable
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from lastseen._typing import Floats
from lastseen.errors import InputError

_REAL_TYPES = (float, Real)  # The first is far quicker to test than the abstract class.


def as_finite_array(values: ArrayLike, name: str) -> Floats:
    """Return ``values`` as a float array, or raise if the parameter ``name`` is not finite."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be numeric: {error}") from None
    if np.count_nonzero(np.isfinite(array)) < array.size:  # faster than all() on a short array
        actual = "NaN" if np.isnan(array).any() else "infinity"
        raise InputError(f"{name} must be finite, got {actual}")
    return array


def as_nonnegative_array(values: ArrayLike, name: str) -> Floats:
    """Return ``values`` as a finite float array, or raise if an element is negative."""
    array = as_finite_array(values, name)
    if (array < 0).any():
        raise InputError(f"{name} must be non-negative, got {array.min():g}")
    return array


def as_list(values: object) -> list[object]:
    """Return ``values``, an option that takes one value or several, as a list."""
    return [values] if isinstance(values, str) or not isinstance(values, Iterable) else list(values)


def validate_nonnegative(value: ArrayLike, name: str) -> float:
    """Return ``value`` as a finite, non-negative scalar."""
    array = as_nonnegative_array(value, name)
    if array.ndim:
        raise InputError(f"{name} must be a single number, got shape {array.shape}")
    return float(array)


def validate_count(value: ArrayLike, name: str) -> int:
    """Return ``value`` as a non-negative integer."""
    number = validate_nonnegative(value, name)
    if not number.is_integer():
        raise InputError(f"{name} must be an integer, got {number:g}")
    return int(number)


def validate_probability(value: float, name: str) -> None:
    """Raise unless ``value`` is a number in [0, 1]."""
    if not (isinstance(value, _REAL_TYPES) and 0 <= value <= 1):
        raise InputError(f"{name} must be a probability in [0, 1], got {_format_value(value)}")


def validate_prior(prior: float) -> None:
    """Raise unless ``prior`` is a number in [0, 1]."""
    validate_probability(prior, "prior")


def validate_alpha(alpha: float) -> None:
    """Raise unless ``alpha`` is a number in (0, 1)."""
    if not (isinstance(alpha, _REAL_TYPES) and 0 < alpha < 1):
        raise InputError(f"alpha must be strictly between 0 and 1, got {_format_value(alpha)}")


def create_generator(seed: int | np.random.Generator | None) -> np.random.Generator:
    """Return the random number generator for ``seed``."""
    try:
        return np.random.default_rng(seed)
    except TypeError, ValueError:
        raise InputError(f"seed must be a non-negative integer, got {seed!r}") from None


def _format_value(value: object) -> str:
    return repr(value) if isinstance(value, str) else str(value)
