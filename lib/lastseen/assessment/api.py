"""``assess`` and ``Assessment``: results, a reading and curves for each species."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from lastseen._defaults import DEFAULT_ALPHA, DEFAULT_CERTAIN_FROM, DEFAULT_PRIOR
from lastseen._typing import Ints
from lastseen._validation import validate_count
from lastseen.assessment.batch import find_species_index
from lastseen.assessment.methods import DEFAULT_METHODS
from lastseen.assessment.options import EffortSource, create_options
from lastseen.assessment.plain_reading import READINGS
from lastseen.assessment.preprocessing import RecordSource, load_batch
from lastseen.assessment.result import AssessmentResult
from lastseen.assessment.runner import ProgressCallback, compute_curves, run_assessment
from lastseen.records import Records
lazy from lastseen.assessment.writers.notebook import format_html_table
lazy from lastseen.assessment.writers.terminal import format_assessment, format_headline


class Assessment:
    """Everything that ``lastseen assess`` says about a set of records.

    The records are read at once, and the methods run when a result is first used. ``print`` shows
    the ``summary``, and a notebook shows the table with the gravest species first.

    Parameters
    ----------
    records, end, methods, prior, alpha, effort, count_repeats, species
        As for :func:`assess`.
    certain_from, columns, values, sheet, encoding
        As for :func:`read_records`.
    progress : callable, optional
        Called with the name of the task, the number of species done and their total.

    Examples
    --------
    >>> seal = pd.DataFrame({"species": "Monk seal", "year": [1915, 1922, 1932, 1948, 1952]})
    >>> assessment = Assessment(seal, end=1992, methods="solow")
    >>> assessment.curves().query("p_extinct > 0.5")["end"].min().item()
    1974
    """

    def __init__(
        self,
        records: RecordSource,
        *,
        end: int | None = None,
        methods: str | Iterable[str] = DEFAULT_METHODS,
        prior: float = DEFAULT_PRIOR,
        alpha: float = DEFAULT_ALPHA,
        effort: EffortSource | None = None,
        count_repeats: bool = False,
        species: str | Iterable[str] | None = None,
        certain_from: float = DEFAULT_CERTAIN_FROM,
        columns: Mapping[str, str] | None = None,
        values: Mapping[str, Mapping[object, object]] | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        progress: ProgressCallback | None = None,
    ) -> None:
        self.options = create_options(methods, prior, alpha, effort, count_repeats)
        read_options = {
            "certain_from": certain_from,
            "columns": columns,
            "values": values,
            "sheet": sheet,
            "encoding": encoding,
        }
        self.batch = load_batch(records, end, species, self.options, read_options)
        self.methods, self.prior, self.alpha = self.options.methods, prior, alpha
        self.count_repeats = count_repeats
        self._progress = progress

    @cached_property
    def result(self) -> AssessmentResult:
        """The frozen result, which the writers take."""
        return run_assessment(self.batch, self.options, self._progress)

    @property
    def table(self) -> pd.DataFrame:
        """What :func:`assess` returns, with a row for each species and method."""
        return self.result.table

    @property
    def end(self) -> int:
        """The last year of observation."""
        return self.batch.end

    @property
    def species(self) -> pd.Index:
        """The names of the species, in the order of every result."""
        return self.batch.species

    @property
    def display_names(self) -> pd.Index:
        """The names for headings: a file without a species column goes by its own name."""
        return self.batch.display_names

    @property
    def title(self) -> str:
        """The name of the only species, or else of the file."""
        return self.batch.title

    @property
    def records(self) -> Records:
        """The sightings up to the end year, as the estimators take them."""
        return self.batch.records

    @property
    def notes(self) -> pd.Series:
        """The remark on each species' record that all its rows carry, or an empty string."""
        return pd.Series(self.result.batch.notes, dtype="str")

    @property
    def report(self) -> tuple[str, ...]:
        """What was read, what was left out and why, in sentences."""
        return self.result.batch.report

    @property
    def headline(self) -> str:
        """The result in one sentence."""
        return format_headline(self.result)

    @cached_property
    def readings(self) -> pd.DataFrame:
        """A row for each ``species``, with its ``reading`` and the ``reason`` for it.

        ``seen_later`` marks a certain sighting after the end year, and ``p_extinct`` is the
        state-space probability that the reading comes from.
        """
        texts = np.array([(reading.label, reading.sentence) for reading in READINGS], dtype=object)
        labels, sentences = texts[self.result.reading_indices].T
        return pd.DataFrame(
            {
                "species": self.species,
                "reading": labels,
                "reason": sentences,
                "seen_later": self.batch.seen_later,
                "p_extinct": self.result.p_extinct,
            }
        )

    def curves(self, species: str | None = None, *, points: int | None = None) -> pd.DataFrame:
        """Return one species' rows of the table as they stood in each year.

        Parameters
        ----------
        species : str, optional
            Its name, which may be omitted if there is only one.
        points : int, optional
            The maximum number of years, evenly spaced. By default, every year.

        Returns
        -------
        pandas.DataFrame
            The columns of :func:`assess`. ``end`` runs to the end year from the second year with
            a certain sighting, or from the first if a method needs only one. Each row uses only
            the sightings up to its ``end``. A shorter record gives no rows.
        """
        index = find_species_index(species, self.species)
        point_count = None if points is None else validate_count(points, "points")
        return compute_curves(self.batch, index, self.options, point_count)

    def gravest(self, most: int) -> Ints:
        """Return the indices of the ``most`` gravest species.

        They are ordered by their :class:`~lastseen.assessment.plain_reading.Reading`, then by
        the probability of extinction, and then by the length of the silence.
        """
        return self.result.rank_species()[:most]

    def summary(self, *, most: int | None = 10) -> str:
        """Return the command's table as text, for the ``most`` gravest species, or all if None."""
        max_count = None if most is None else validate_count(most, "most")
        advice = "summary(most=None) lists them all."
        return "".join(format_assessment(self.result, max_count=max_count, advice=advice)).rstrip()

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        return f"<Assessment of {len(self.species):,} species to {self.end}>"

    def _repr_html_(self) -> str:
        return format_html_table(self.result.select_rows(self.result.rank_species()))


def assess(
    records: RecordSource,
    *,
    end: int | None = None,
    methods: str | Iterable[str] = DEFAULT_METHODS,
    prior: float = DEFAULT_PRIOR,
    alpha: float = DEFAULT_ALPHA,
    effort: EffortSource | None = None,
    count_repeats: bool = False,
    species: str | Iterable[str] | None = None,
    certain_from: float = DEFAULT_CERTAIN_FROM,
    columns: Mapping[str, str] | None = None,
    values: Mapping[str, Mapping[object, object]] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Assess each species for extinction.

    Parameters
    ----------
    records : path, DataFrame, Sightings or Records
        Anything that :func:`read_records` reads or returns, or a batch in whole years.
    end : int, optional
        The last year of observation. Later sightings are left out, with a note. The default is
        the last complete year, or the latest sighting's if that is later. An IUCN workbook and a
        ``Records`` supply their own.
    methods : str or iterable of str, optional
        Names from ``METHODS``, or ``"all"``. The default is ``"state-space"``.
    prior : float, optional
        The prior probability of extinction, in [0, 1].
    alpha : float, optional
        The significance level, in (0, 1). ``upper`` is the one-sided 1 − alpha bound.
    effort : path, DataFrame, Series or mapping, optional
        Each year's search effort: a table with the columns ``year`` and ``effort``, or effort by
        year. It must cover every year from the first sighting to ``end``.
    count_repeats : bool, optional
        Count every sighting in a year, which is right only if they are independent.
    species : str or iterable of str, optional
        Assess only these, in this order.
    certain_from, columns, values, sheet, encoding
        As for :func:`read_records`.

    Returns
    -------
    pandas.DataFrame
        A row for each species and method, with the columns ``species, method, sightings,
        last_seen, end, p_value, p_extinct, estimate, upper, note, years_unseen, reading``. A
        number that does not apply is missing, ``upper`` is infinite where there is no finite
        bound, and ``note`` may be an empty string. ``attrs["report"]`` says what was read and
        what was left out.

    Raises
    ------
    InputError
        If the records or a setting cannot be used.

    Examples
    --------
    >>> seal = pd.DataFrame({"year": [1915, 1922, 1932, 1948, 1952]})
    >>> table = assess(seal, end=1992, methods=["state-space", "solow"])
    >>> table[["method", "p_value", "p_extinct", "reading"]].round(3)
            method  p_value  p_extinct            reading
    0  state-space      NaN      0.530  no clear evidence
    1        solow    0.053      0.728  no clear evidence
    """
    return Assessment(
        records,
        end=end,
        methods=methods,
        prior=prior,
        alpha=alpha,
        effort=effort,
        count_repeats=count_repeats,
        species=species,
        certain_from=certain_from,
        columns=columns,
        values=values,
        sheet=sheet,
        encoding=encoding,
    ).table
