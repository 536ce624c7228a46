"""From a source of sightings to a batch of named records, truncated at the end year."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lastseen._defaults import DEFAULT_CERTAIN_FROM
from lastseen._formatting import decode_surrogates, format_count, quote_text
from lastseen._typing import Bools, Ints
from lastseen._validation import as_list
from lastseen.assessment.batch import Batch, find_species_index
from lastseen.assessment.end_year import choose_end_year, reject_two_digit_years, validate_year
from lastseen.assessment.notes import create_empty_notes
from lastseen.assessment.options import Options
from lastseen.assessment.outliers import detect_first_year_outliers
from lastseen.errors import InputError
from lastseen.io import UNNAMED, Sightings, read_sightings
from lastseen.models.whole_years import validate_whole_years
from lastseen.records import Records, Surveys

type RecordSource = str | os.PathLike[str] | pd.DataFrame | Sightings | Records
type SpeciesFilter = str | Iterable[str] | None

# Counting repeats allocates every sighting, so a count column must be bounded.
MAX_REPEATS = 10_000_000
MAX_REPEATS_PER_SPECIES = 1_000_000


def load_batch(
    source: RecordSource,
    end: int | None,
    species: SpeciesFilter,
    options: Options,
    read_options: Mapping[str, Any],
) -> Batch:
    """Read ``source`` with ``read_options``, and return its ``species`` up to ``end``."""
    end = None if end is None else validate_year(end, "end")
    repeat_count = 0
    if isinstance(source, Records):
        batch = _convert_records(source, species, read_options)
    else:
        sightings = read_sightings(source, **read_options)
        # The default comes from the whole file, so that selecting a species changes no result.
        end = choose_end_year(sightings) if end is None else end
        if species is not None:
            sightings = sightings.select_species(_resolve_species(species, sightings.species))
        reject_two_digit_years(sightings, end)
        batch = _convert_sightings(sightings, end, options.count_repeats)
        if not options.count_repeats and sightings.counts.sum() > len(sightings):
            repeat_count = int((sightings.counts[sightings.years <= end] - 1).sum())
    if isinstance(source, str | os.PathLike):
        batch = replace(batch, file_stem=decode_surrogates(Path(source).stem))
    if end is not None and (batch.records.end != end).any():
        batch = _truncate_batch(batch, end)
    if not options.count_repeats:
        batch = _merge_repeats(batch, repeat_count)
    batch = _note_first_year_outliers(batch)
    warnings = options.list_warnings()
    return replace(batch, report=(*batch.report, *warnings)) if warnings else batch


def _resolve_species(species: str | Iterable[str], available: pd.Index) -> list[str]:
    """Return the distinct names in ``species``, each of which must be in ``available``."""
    names = list(dict.fromkeys(map(str, as_list(species))))
    if not names:
        raise InputError("species must name at least one species, got none")
    for name in names:
        find_species_index(name, available)
    return names


def _create_batch(species: pd.Index, records: Records, end: int, report: tuple[str, ...]) -> Batch:
    """Return a batch of ``species`` and their ``records``, with no notes."""
    notes = create_empty_notes(len(species))
    return Batch(species, records, end, np.zeros(len(species), dtype=bool), notes, report)


def _convert_records(
    records: Records, species: SpeciesFilter, read_options: Mapping[str, Any]
) -> Batch:
    """Return the selected ``species`` of ``records``, named by index. No ``read_options`` apply."""
    for name, value in read_options.items():
        if value not in (None, DEFAULT_CERTAIN_FROM):
            raise InputError(f"{name} applies to a file or DataFrame, got it with a Records")
    if len(records) == 0:
        raise InputError("records must hold at least one record, got none")
    validate_whole_years(records, "assess")
    indices = range(len(records))
    names = pd.Index([f"Record {index}" for index in indices] if len(indices) > 1 else [UNNAMED])
    if species is not None:
        selected = names.get_indexer(_resolve_species(species, names))
        names, records = names[selected], records.select(selected)
    report = (f"Took {format_count(len(records), 'record')}.",)
    return _create_batch(names, records, int(records.end.max()), report)


def _convert_sightings(sightings: Sightings, end: int, count_repeats: bool) -> Batch:
    """Return all of ``sightings``, with a sighting for each count up to ``end`` if asked."""
    columns: list[np.ndarray] = [sightings.species_index, sightings.years, sightings.certain]
    if not np.isnan(sightings.scores).all():
        columns.append(sightings.scores)
    if count_repeats:
        counts = np.where(sightings.years <= end, sightings.counts, 1)
        _validate_repeat_counts(sightings, counts)
        columns = [np.repeat(column, counts) for column in columns]
    owner, years, certain, *scores = columns
    surveys, sentences = _convert_surveys(sightings, end)
    records = Records.from_rows(
        owner,
        years,
        certain=certain,
        end=float(years.max(initial=end)),
        size=len(sightings.species),
        scores=scores[0] if scores else None,
        surveys=surveys,
    )
    batch = _create_batch(
        sightings.species, records, end, (*sightings.report.sentences, *sentences)
    )
    if not sightings.notes:
        return batch
    notes = pd.Series(sightings.notes).reindex(sightings.species)
    return batch.add_notes(np.flatnonzero(notes.notna()), notes.dropna().tolist())


def _convert_surveys(sightings: Sightings, end: int) -> tuple[Surveys | None, list[str]]:
    """Return the surveys of ``sightings`` that have a probability, up to ``end``, and a report."""
    if not (source := sightings.surveys):
        return None, []
    is_rated = ~np.isnan(source.detection_probabilities)
    if not is_rated.any():
        return None, []
    mask = is_rated & (source.years <= end)
    surveys = Surveys.from_rows(
        source.species_index[mask], source.years[mask], source.detection_probabilities[mask]
    )
    count = format_count(len(surveys), "failed survey")
    sentences = [f"Gave {count} to state-space, the only method that uses them."]
    if late_count := int(is_rated.sum()) - len(surveys):
        sentences.append(f"Left out {format_count(late_count, 'failed survey')} after {end}.")
    return surveys, sentences


def _validate_repeat_counts(sightings: Sightings, counts: Ints) -> None:
    """Raise if expanding each row of ``sightings`` to ``counts`` rows would exceed a limit."""
    totals = np.bincount(sightings.species_index, weights=counts)
    advice = "; count each year once instead"
    if totals.max(initial=0) > MAX_REPEATS_PER_SPECIES:
        raise InputError(
            f"{quote_text(sightings.species[totals.argmax()])} has {totals.max():,.0f} sightings, "
            f"and repeats can be counted up to {MAX_REPEATS_PER_SPECIES:,} a species{advice}"
        )
    if totals.sum() - len(counts) > MAX_REPEATS:
        raise InputError(
            f"the counts make {totals.sum():,.0f} sightings of {len(counts):,} rows, and may add "
            f"at most {MAX_REPEATS:,}{advice}"
        )


def _truncate_batch(batch: Batch, end: int) -> Batch:
    """Return ``batch`` as it stood at ``end``, with a note on each species reported later."""
    records = batch.records
    batch = replace(batch, records=records.truncate(end), end=end)
    late_count = len(records.times) - len(batch.records.times)
    if late_count == 0:
        return batch
    if late_count == len(records.times):
        earliest = records.times.min()
        raise InputError(f"the end year {end} is before the earliest sighting, in {earliest:.0f}")
    indices = np.flatnonzero(records.last > end)
    seen_later: Bools = records.only_certain.last > end
    notes = (
        f"uncertain sightings after {end} are left out",
        f"seen for certain after {end}, but those sightings are left out",
    )
    return replace(batch, seen_later=seen_later).add_notes(
        indices,
        [notes[is_certain] for is_certain in seen_later[indices].tolist()],
        f"Left out {format_count(late_count, 'row')} after the end year, {end}, "
        f"from {len(indices):,} species.",
    )


def _merge_repeats(batch: Batch, repeat_count: int) -> Batch:
    """Count each year of ``batch`` once, and report the repeats, plus ``repeat_count``."""
    records = batch.records.distinct()
    repeat_count += len(batch.records.times) - len(records.times)
    if repeat_count == 0:
        return batch if records is batch.records else replace(batch, records=records)
    sentence = f"A year counts once, so {format_count(repeat_count, 'repeat')} added nothing."
    return replace(batch, records=records, report=(*batch.report, sentence))


def _note_first_year_outliers(batch: Batch) -> Batch:
    """Add a note to each species of ``batch`` whose first year may be a placeholder."""
    indices = detect_first_year_outliers(batch.records).nonzero()[0]
    if len(indices) == 0:
        return batch
    years = batch.records.first[indices].astype(np.int64).tolist()
    return batch.add_notes(
        indices,
        [f"the first year, {year}, is far from the rest: is it a placeholder?" for year in years],
        f"The first year of {len(indices):,} species is far from the rest, and may be a "
        f"placeholder: see {years[0]} for {quote_text(batch.species[indices[0]])}. It was kept.",
    )
