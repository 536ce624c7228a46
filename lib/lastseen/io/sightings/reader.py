"""From a table to typed sightings.

Each step gives every row a ``Meaning``, and the greatest decides whether the row is kept. A fault
stops the run only in a row that would be kept.
"""

import numpy as np
from numpy.typing import NDArray

from lastseen._formatting import format_count
from lastseen._typing import Bools
from lastseen.io.sightings import inspection
from lastseen.io.sightings.certainty import Certainty, read_certainty
from lastseen.io.sightings.context import Context
from lastseen.io.sightings.counts import interpret_counts, read_counts
from lastseen.io.sightings.meanings import (
    Meanings,
    combine_meanings,
    interpret_columns,
    raise_unknown_value,
)
from lastseen.io.sightings.model import NO_SURVEYS, Sightings, Surveys
from lastseen.io.sightings.other_tables import reject_ages
from lastseen.io.sightings.species import (
    Species,
    group_species,
    interpret_verbatim_names,
    read_names,
)
from lastseen.io.sightings.vocabularies import EXCLUSION_REASONS, Meaning
from lastseen.io.sightings.years import RowYears, read_years
from lastseen.io.tables.limits import MAX_SPAN
from lastseen.io.tables.report import ReadReport

type _Rows = NDArray[np.intp] | Bools | slice

# Views of one element, longer than any table.
_DEFAULT_COUNTS, _DEFAULT_SCORES = np.broadcast_to(1, 1 << 40), np.broadcast_to(np.nan, 1 << 40)


def read_context(context: Context, certain_from: float, *, is_verbatim: bool = False) -> Sightings:
    """Return the sightings in ``context``. ``is_verbatim`` takes the names as already resolved."""
    reject_ages(context)
    inspection.reject_row_numbers(context)
    names = read_names(context, is_verbatim=is_verbatim)
    interpretations = interpret_columns(context) + interpret_counts(context)
    if names is not None:
        interpretations += [names.interpretation, *interpret_verbatim_names(context)]
    meanings = combine_meanings(context, interpretations)
    dates = read_years(context, is_required=meanings <= Meaning.UNKNOWN)
    np.maximum(meanings, dates.meanings, out=meanings)
    if (is_unknown := meanings == Meaning.UNKNOWN).any():
        raise_unknown_value(context, interpretations, is_unknown)
    kept = meanings < Meaning.UNKNOWN
    inspection.inspect_columns(context, interpretations, kept, dates.years)
    species = group_species(context, names, meanings)
    certainty = read_certainty(context, interpretations, meanings, kept, certain_from)
    counts = read_counts(context, kept)

    rows, species_index = _select_rows(species, kept)
    row_count = len(species_index)
    is_complete = row_count == len(kept) and isinstance(rows, slice)
    return Sightings(
        species.names,
        species_index,
        dates.years[rows].astype(np.int64),
        certainty.certain[rows],
        _DEFAULT_COUNTS[:row_count] if counts is None else counts[rows],
        _DEFAULT_SCORES[:row_count] if certainty.scores is None else certainty.scores[rows],
        _create_report(context, meanings, kept, certainty, row_count),
        NO_SURVEYS if is_complete else _create_surveys(species, dates, meanings),
        {} if is_complete else _create_notes(species, dates, meanings, kept & certainty.certain),
        has_fixed_certainty=certainty.is_fixed,
    )


def _select_rows(species: Species, mask: Bools) -> tuple[_Rows, NDArray[np.int32]]:
    """Return the rows in ``mask`` and their species, with a subspecies' again for its species."""
    if species.parent_index is None:
        selection = slice(None) if mask.all() else mask
        return selection, species.row_index[selection]
    rows = np.flatnonzero(mask)
    index = species.row_index[rows]
    parents = species.parent_index[index]
    has_parent = parents >= 0
    return np.concatenate([rows, rows[has_parent]]), np.concatenate([index, parents[has_parent]])


def _create_surveys(species: Species, dates: RowYears, meanings: Meanings) -> Surveys:
    """Return the dated rows whose ``meanings`` are absences of one of ``species``."""
    mask = (meanings == Meaning.ABSENT) & (dates.meanings == 0) & (species.row_index >= 0)
    years = dates.years[mask].astype(np.int64)
    return Surveys(species.row_index[mask], years, np.full(len(years), np.nan))


def _create_notes(
    species: Species, dates: RowYears, meanings: Meanings, is_certain: Bools
) -> dict[str, str]:
    """Return a note on each species whose latest record may be a range that was left out."""
    is_long = (meanings == Meaning.LONG_RANGE) & (species.row_index >= 0)
    if not is_long.any():
        return {}
    last_seen = np.full(len(species.names), np.iinfo(np.int32).min, np.int32)
    rows, index = _select_rows(species, is_certain)
    np.maximum.at(last_seen, index, dates.years[rows])
    rows, index = _select_rows(species, is_long)
    firsts, lasts = dates.years[rows], dates.last_years[rows]
    order = np.lexsort((firsts, lasts))
    order = order[lasts[order] > last_seen[index[order]]]
    latest = dict(
        zip(species.names[index[order]], zip(firsts[order], lasts[order], strict=True), strict=True)
    )
    return {
        name: f"a record dated {f'{first} to' if first > -MAX_SPAN else 'up to'} {last} is left "
        "out, and could be the latest"
        for name, (first, last) in latest.items()
    }


def _create_report(
    context: Context, meanings: Meanings, kept: Bools, certainty: Certainty, row_count: int
) -> ReadReport:
    """Return the report on rows with ``meanings``. The ``kept`` gave ``row_count`` sightings."""
    table = context.table
    report = table.report.add_sentences(*context.sentences)
    if (kept_count := int(np.count_nonzero(kept))) < len(kept):
        for value in np.unique(meanings[~kept])[::-1]:
            reason = EXCLUSION_REASONS[Meaning(int(value))]
            report = table.report_exclusion(report, meanings == value, reason)
    certain_count = int(np.count_nonzero(certainty.certain & kept))
    report = report.add_sentences(
        f"Kept {format_count(kept_count, 'row')}: {certain_count:,} certain and "
        f"{kept_count - certain_count:,} uncertain, {certainty.basis}."
    )
    if row_count == kept_count:
        return report
    rows = format_count(row_count - kept_count, "row")
    return report.add_sentences(f"Counted {rows} of subspecies for their species too.")
