"""Chunked execution of the methods, for a table of species or for one species' curves."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
lazy from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from lastseen._formatting import quote_text
from lastseen._numerics import find_run_starts
from lastseen._typing import Floats, Ints
from lastseen.assessment.batch import Batch
from lastseen.assessment.columns import format_probability
from lastseen.assessment.methods import METHODS, MethodResult, annotate_outputs, run_method
from lastseen.assessment.options import Options
from lastseen.assessment.outliers import detect_last_year_outliers
from lastseen.assessment.plain_reading import (
    LOST_OR_OVERLOOKED_FROM,
    PROBABLY_EXTINCT_FROM,
    READING_METHOD,
    classify_probabilities,
    compute_prefix_probability,
    compute_reading_probability,
)
from lastseen.assessment.result import AssessmentResult
from lastseen.assessment.table import create_table
from lastseen.records import Records

type ProgressCallback = Callable[[str, int, int], None]
type _Arrays = dict[str, np.ndarray]

_RECORDS_PER_CHUNK = 30_000
_SIGHTINGS_PER_CHUNK = 750_000
_MAX_THREADS = 4
_MIN_NOTED_RISE = 0.25
_RESULT_FIELDS = [field.name for field in fields(MethodResult)]


def run_assessment(
    batch: Batch, options: Options, progress: ProgressCallback | None
) -> AssessmentResult:
    """Run the methods of ``options`` and the reading on ``batch``, reporting to ``progress``."""
    scaled_options = options.normalize_effort(batch.end)

    def evaluate_chunk(indices: Ints) -> _Arrays:
        return _evaluate_records(batch.records.select(indices), scaled_options, {})

    chunks = iterate_chunks(batch.records.counts, "Running the methods", progress)
    is_parallel = len(batch.records) > _RECORDS_PER_CHUNK
    arrays = _concatenate_arrays(_map_in_threads(evaluate_chunk, chunks, is_parallel=is_parallel))
    batch = _note_late_records(batch, arrays["reading_p_extinct"], scaled_options)
    table = create_table(arrays, batch.species, options.methods, batch.notes)
    table.attrs["report"] = batch.report
    return AssessmentResult(batch, options, table, arrays["reading_p_extinct"], arrays["reading"])


def compute_curves(
    batch: Batch, index: int, options: Options, point_count: int | None
) -> pd.DataFrame:
    """Return the rows of the species at ``index`` in each year, or in ``point_count`` of them."""
    record = batch.records.select(index)
    years = _choose_curve_years(record, options, point_count)
    names = batch.species[np.full(len(years), index)]
    return create_table(_evaluate_years(record, years, options), names, options.methods, None)


def compute_method_curves(
    record: Records, options: Options, point_count: int, rerun_point_count: int
) -> dict[str, pd.DataFrame]:
    """Return each method's outputs on ``record``, indexed by end year, in the order of ``options``.

    A method that gives every year from one pass has at most ``point_count`` years, and one that is
    rerun for each year has at most ``rerun_point_count``.
    """
    years = _choose_curve_years(record, options, point_count)
    curves = {
        name: pd.DataFrame(outputs, years)
        for name, outputs in _run_curve_estimators(record, years, options).items()
    }
    if rerun_names := tuple(name for name in options.methods if name not in curves):
        years = _choose_curve_years(record, options, rerun_point_count)
        arrays = _evaluate_years(record, years, replace(options, methods=rerun_names))
        for index, name in enumerate(rerun_names):
            outputs = {column: arrays[column][:, index] for column in METHODS[name].outputs}
            curves[name] = pd.DataFrame(outputs, years)
    return {name: curves[name] for name in options.methods}


def iterate_chunks(
    sighting_counts: Ints, task: str = "", progress: ProgressCallback | None = None
) -> Iterator[Ints]:
    """Yield runs of indices into ``sighting_counts`` that bound the working memory.

    ``progress`` is called with ``task`` before each run, and after the last.
    """
    total_count = len(sighting_counts)
    start, stops = 0, [total_count]
    if total_count > 1:
        cost = (sighting_counts / _SIGHTINGS_PER_CHUNK + 1 / _RECORDS_PER_CHUNK).cumsum()
        stops[:0] = find_run_starts(cost.astype(int)).tolist()[1:]
    for stop in stops:
        if progress:
            progress(task, start, total_count)
        yield np.arange(start, stop)
        start = stop
    if progress:
        progress(task, total_count, total_count)


def _map_in_threads(
    function: Callable[[Ints], _Arrays], chunks: Iterator[Ints], *, is_parallel: bool
) -> list[_Arrays]:
    """Return ``function`` of each of ``chunks``, on several threads if ``is_parallel``."""
    if not is_parallel:
        return list(map(function, chunks))
    thread_count = min(os.process_cpu_count() or 1, _MAX_THREADS)
    with ThreadPoolExecutor(thread_count) as executor:
        # The buffer bounds the memory, and keeps the progress that ``chunks`` reports current.
        return list(executor.map(function, chunks, buffersize=thread_count))


def _choose_curve_years(record: Records, options: Options, point_count: int | None) -> Floats:
    """Return the end years of the curves of ``record``: at most ``point_count``, if given."""
    needs_two_years = all(METHODS[name].min_certain_years != 1 for name in options.methods)
    certain_years = record.only_certain.distinct().times[int(needs_two_years) :]
    end = record.end[0]
    years = np.arange(certain_years.min(initial=end + 1), end + 1)
    if point_count is None or len(years) <= point_count:
        return years
    return np.linspace(end, years[0], max(point_count, 1)).round()[::-1]


def _evaluate_years(record: Records, years: Floats, options: Options) -> _Arrays:
    """Return ``_evaluate_records`` for ``record`` as it stood in each of ``years``."""
    if options.effort is None or len(years) == 0:
        with_reading = replace(options, methods=tuple({*options.methods, READING_METHOD}))
        curves = _run_curve_estimators(record, years, with_reading)
        sighting_counts = record.times.searchsorted(years, side="right")
        chunks = [
            _evaluate_records(record.as_of(years[indices]), options, curves, indices)
            for indices in iterate_chunks(sighting_counts)
        ]
    else:
        chunks = [
            _evaluate_records(record.as_of(year), options.normalize_effort(year), {})
            for year in years
        ]
    return _concatenate_arrays(chunks)


def _run_curve_estimators(record: Records, years: Floats, options: Options) -> dict[str, _Arrays]:
    """Return the outputs at ``years`` of each method that needs only one pass over ``record``."""
    if options.effort is not None:  # each year scales the effort by its own past
        return {}
    curves: dict[str, _Arrays] = {}
    for name in options.methods:
        method = METHODS[name]
        if method.get_curve_estimator is not None:
            arguments = method.select_arguments(
                alpha=options.alpha, prior=options.prior, effort=None
            )
            estimates = method.get_curve_estimator()(record, years, **arguments)
            curves[name] = {column: getattr(estimates, column)[0] for column in method.outputs}
    return curves


def _evaluate_records(
    records: Records, options: Options, curves: Mapping[str, _Arrays], indices: Ints | None = None
) -> _Arrays:
    """Return the methods' columns, shape (record_count, method_count), and those of ``records``.

    With ``curves``, the records are prefixes of one record, and the outputs of the methods in
    ``curves`` are read from there, at ``indices``.
    """
    alpha, prior, effort = options.alpha, options.prior, options.effort
    results = {
        name: annotate_outputs(name, records, {key: row[indices] for key, row in outputs.items()})
        for name, outputs in curves.items()
    }
    for name in options.methods:
        if name not in results:
            results[name] = run_method(name, records, alpha=alpha, prior=prior, effort=effort)
    compute_probability = compute_prefix_probability if curves else compute_reading_probability
    if READING_METHOD in results:
        p_extinct = results[READING_METHOD].p_extinct
    else:
        p_extinct = compute_probability(records, prior, effort)
    return {
        field: np.array([getattr(results[name], field) for name in options.methods]).T
        for field in _RESULT_FIELDS
    } | {
        "last_seen": records.only_certain.last,
        "end": records.end,
        "reading_p_extinct": p_extinct,
        "reading": classify_probabilities(p_extinct, records, prior, effort, compute_probability),
    }


def _concatenate_arrays(chunks: list[_Arrays]) -> _Arrays:
    """Join the arrays of ``chunks`` along the records."""
    if len(chunks) == 1:
        return chunks[0]
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


def _note_late_records(batch: Batch, p_extinct: Floats, options: Options) -> Batch:
    """Note each species of ``batch`` whose ``p_extinct`` rests on an isolated last year."""
    indices = detect_last_year_outliers(batch.records).nonzero()[0]
    if len(indices) == 0:
        return batch
    records = batch.records.select(indices)
    years = records.only_certain.last
    earlier = records.filter_sightings(~records.certain | (records.times < years[records.owner]))
    p_with = p_extinct[indices]
    p_without = compute_reading_probability(earlier, options.prior, options.effort)
    thresholds = [LOST_OR_OVERLOOKED_FROM, PROBABLY_EXTINCT_FROM]
    is_graver = np.digitize(p_without, thresholds) > np.digitize(p_with, thresholds)
    is_noted = is_graver | (p_without - p_with >= _MIN_NOTED_RISE)
    if not is_noted.any():
        return batch
    indices, years = indices[is_noted], years[is_noted].astype(np.int64).tolist()
    notes = [
        f"the result rests on one late record, in {year}: without it, {READING_METHOD} gives "
        f"P(extinct) {format_probability(probability)}"
        for year, probability in zip(years, p_without[is_noted].tolist(), strict=True)
    ]
    return batch.add_notes(
        indices,
        notes,
        f"The result of {len(indices):,} species rests on one late record, which is worth "
        f"checking: see {years[0]} for {quote_text(batch.species[indices[0]])}. It was kept.",
    )
