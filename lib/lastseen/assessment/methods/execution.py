"""Execution of one method on a batch, some of whose records it may not be able to use."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lastseen._defaults import DEFAULT_ALPHA, DEFAULT_PRIOR
from lastseen._formatting import format_count
from lastseen._typing import Bools, Floats, Ints
from lastseen._validation import validate_alpha, validate_prior
from lastseen.assessment.columns import NUMERIC_COLUMNS
from lastseen.assessment.methods.definition import Method
from lastseen.assessment.methods.registry import get_method
from lastseen.assessment.notes import Notes, create_empty_notes
from lastseen.models.effort import Effort
from lastseen.records import Records, validate_records

_NO_EFFORT_NOTE = "not computed: needs each year's search effort (--effort)"


@dataclass(frozen=True)
class MethodResult:
    """One method's results. Each has shape (record_count,), and an empty cell is NaN."""

    sightings: Ints
    """The number of sightings that the method was given, the first included."""
    p_value: Floats
    """The probability of so long a silence if the species is extant."""
    p_extinct: Floats
    """The posterior probability of extinction."""
    estimate: Floats
    """The estimated time of extinction."""
    upper: Floats
    """Its one-sided 1 − alpha bound, infinite if there is none."""
    note: Notes
    """Why a cell is empty or infinite, or else an empty string."""


def run_method(
    name: str,
    records: Records,
    *,
    alpha: float = DEFAULT_ALPHA,
    prior: float = DEFAULT_PRIOR,
    effort: Effort | None = None,
) -> MethodResult:
    """Run a method on every record that it can use, and note the cause on the others.

    Parameters
    ----------
    name : str
        A key of ``METHODS``.
    records : Records
        Every sighting counts, if the method allows. Pass ``distinct()`` to count a year once.
    alpha : float, optional
        ``upper`` is the one-sided 1 − alpha bound.
    prior : float, optional
        The prior probability of extinction.
    effort : Effort, optional
        Each year's search effort, where 1 is an ordinary year.

    Returns
    -------
    MethodResult

    Examples
    --------
    >>> records = Records.many([[1915, 1922, 1932, 1948, 1952], [1950]], end=1992)
    >>> result = run_method("solow", records)
    >>> result.p_value.round(4), result.note[1]
    (array([0.0533,    nan]), 'too few sightings: needs 2 certain years')
    """
    validate_records(records)
    validate_alpha(alpha)
    validate_prior(prior)
    method = get_method(name)
    used, is_usable = _select_input(method, records)
    lacks_effort = method.requires_effort and effort is None
    numbers = np.full((len(NUMERIC_COLUMNS), len(records)), np.nan)
    if is_usable.any() and not lacks_effort:
        arguments = method.select_arguments(alpha=alpha, prior=prior, effort=effort)
        with np.errstate(over="ignore"):  # a bound too large for a float is rightly infinite
            estimates = method.estimator(used.select(is_usable), **arguments)
        for column in method.outputs:
            numbers[NUMERIC_COLUMNS.index(column)][is_usable] = getattr(estimates, column)
    result = _create_result(method, used, is_usable, numbers)
    if lacks_effort:
        result.note[:] = _NO_EFFORT_NOTE
    return result


def annotate_outputs(name: str, records: Records, outputs: Mapping[str, Floats]) -> MethodResult:
    """Return what ``run_method`` would, given the ``outputs`` of method ``name`` on ``records``."""
    method = get_method(name)
    missing = np.full(len(records), np.nan)
    numbers = np.array([outputs.get(column, missing) for column in NUMERIC_COLUMNS])
    return _create_result(method, *_select_input(method, records), numbers)


def is_significant(p_value: Floats, alpha: float) -> Bools:
    """Return ``p_value <= alpha``, allowing for rounding, since whole years can give a tie."""
    return p_value <= alpha * (1 + 1e-10)


def _select_input(method: Method, records: Records) -> tuple[Records, Bools]:
    """Return the sightings of ``records`` that ``method`` counts, and which records it can use."""
    used = records if method.uses_uncertain else records.only_certain
    used = used if method.counts_repeats else used.distinct()
    if method.min_certain_years == 0:
        return used, used.last > used.first
    certain = used.only_certain
    if method.counts_repeats:
        certain = certain.distinct()
    return used, certain.counts >= method.min_certain_years


def _create_result(
    method: Method, used: Records, is_usable: Bools, numbers: Floats
) -> MethodResult:
    """Add notes to the ``numbers`` of ``method`` on ``used``: a row for each numeric column."""
    p_value, p_extinct, estimate, upper = numbers
    note = create_empty_notes(len(used))
    output_count = len(method.outputs)
    if np.count_nonzero(np.isfinite(numbers)) < output_count * len(used) or not is_usable.all():
        note[np.isinf(upper)] = "no finite upper bound"
        note[np.isinf(estimate)] = "no finite estimate or upper bound"
        note[(~np.isnan(numbers)).sum(axis=0) < output_count] = method.undefined_note
        minimum = method.min_certain_years
        needed = format_count(minimum, "certain year") if minimum else "2 years with a sighting"
        note[~is_usable] = f"too few sightings: needs {needed}"
    return MethodResult(used.counts, p_value, p_extinct, estimate, upper, note)
