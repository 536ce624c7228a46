"""Each row's score, and whether it is a certain sighting."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from lastseen._formatting import format_column_option, format_list, quote_text
from lastseen._typing import Bools, Floats
from lastseen.errors import InputError
from lastseen.io.sightings.context import Context
from lastseen.io.sightings.meanings import Interpretation, Meanings, format_value_advice
from lastseen.io.sightings.roles import DOUBT_HEADINGS
from lastseen.io.sightings.vocabularies import Meaning
from lastseen.io.tables.cells import Column
from lastseen.io.tables.header import normalize_heading


class Certainty(NamedTuple):
    """The certainty of each row."""

    certain: Bools
    scores: Floats | None
    basis: str
    """What ``certain`` rests on, as the end of a sentence."""
    is_fixed: bool = False
    """Whether a column overrules the scores, so that another threshold must not be applied."""


def reaches_threshold(scores: Floats, certain_from: float) -> Bools:
    """Return which ``scores`` are at least ``certain_from``."""
    # The tolerance lets the midpoint of 0.85 and 0.95 reach 0.9.
    return scores >= certain_from - 1e-12


def read_certainty(
    context: Context,
    interpretations: Sequence[Interpretation],
    meanings: Meanings,
    kept: Bools,
    certain_from: float,
) -> Certainty:
    """Return the certainty of the ``kept`` rows, given their ``meanings``."""
    if context.choices.get("certain") == "" and not context.roles.keys() & {"score", "low"}:
        return Certainty(np.ones(len(kept), bool), None, "as every row was to be taken as certain")
    flags = [item for item in interpretations if item.role == "certain"]
    _validate_flags(context, flags, kept)
    certain = meanings != Meaning.UNCERTAIN
    deciding = [
        item.column.name
        for item in interpretations
        if item.role in ("certain", "mapped") or (item.meanings == Meaning.UNCERTAIN).any()
        if item.scores is None
    ]
    bases = [f"by column{'s' * (len(deciding) > 1)} {format_list(deciding)}"] if deciding else []
    if flags and all(item.scores is None for item in flags):
        # The scores do not decide, so a fault in them need not stop the run.
        with suppress(InputError):
            scores, _ = _read_scores(context, interpretations, kept, is_required=False)
            return Certainty(certain, scores, bases[0], is_fixed=True)
        context.sentences.append("Did not use the scores, as some are not from 0 to 1.")
        return Certainty(certain, None, bases[0])
    scores, origin = _read_scores(context, interpretations, kept, is_required=certain & kept)
    if scores is None:
        return Certainty(
            certain, None, "".join(bases) or "as no column of certainty or scores was used"
        )
    is_fixed = bool((~certain & ~np.isnan(scores)).any())
    certain &= np.isnan(scores) | reaches_threshold(scores, certain_from)
    bases.append(f"where certain means that {origin} is at least {certain_from:g}")
    return Certainty(certain, scores, " and ".join(bases), is_fixed)


def _validate_flags(context: Context, flags: Sequence[Interpretation], rows: Bools) -> None:
    """Raise ``InputError`` if two of the yes-or-no columns ``flags`` differ in one of ``rows``."""
    for other in flags[1:]:
        first = flags[0]
        differs = rows & (
            first.match_rows(Meaning.UNCERTAIN) != other.match_rows(Meaning.UNCERTAIN)
        )
        if differs.any() and normalize_heading(other.column.name) in DOUBT_HEADINGS.split():
            # Beside "uncertain", a 0 under "certain" may mean that nothing was seen that year.
            row = int(differs.argmax())
            context.table.raise_cell_error(
                row,
                first.column,
                f"with {quote_text(other.column[row])} in column {quote_text(other.column.name)} "
                "is not one sighting; give each sighting a row, and leave out the years with none",
            )
        context.require_agreement("certain", first.column, other.column, differs)


def _read_scores(
    context: Context,
    interpretations: Sequence[Interpretation],
    rows: Bools,
    is_required: Bools | bool,
) -> tuple[Floats | None, str]:
    """Return the scores of ``rows``, from columns and value maps, and a phrase for their origin."""
    scores, origins = _read_score_columns(context, rows, is_required)
    for _, column, _, mapped_scores in interpretations:
        if mapped_scores is not None:
            mapped = column.expand(mapped_scores)
            # Of two scores, the more cautious counts.
            scores = mapped if scores is None else np.fmin(scores, mapped)
            origins.append(f"the score given to column {quote_text(column.name)}")
    return scores, ", or else ".join(origins) + "," * (len(origins) > 1)


def _read_score_columns(
    context: Context, rows: Bools, is_required: Bools | bool
) -> tuple[Floats | None, list[str]]:
    """Return the best score of ``rows``, or else the midpoint of their range, and its columns."""
    bests, lows, highs = map(context.get_columns, ("score", "low", "high"))
    if not (bests or lows or highs):
        return None, []
    if not bests and not (lows and highs):
        column, lacking = (lows[0], "high") if lows else (highs[0], "low")
        raise InputError(
            f"{context.table.source}: column {quote_text(column.name)} looks like one end of a "
            f"range of scores; name the other with {format_column_option(lacking)}, or use it "
            f"alone with {format_column_option('score', column.name)}"
        )
    scores = _read_role(context, "score", rows) if bests else np.full(len(rows), np.nan)
    origins = [f"column {quote_text(column.name)}" for column in bests[:1]]
    if lows and highs and (np.isnan(scores) & rows).any():
        low, high = _read_role(context, "low", rows), _read_role(context, "high", rows)
        if (is_reversed := (low > high) & rows).any():
            row = int(is_reversed.argmax())
            cause = f"is above the high score, {highs[0][row]}; swap them"
            context.table.raise_cell_error(row, lows[0], cause)
        scores = np.where(np.isnan(scores), (low + high) / 2, scores)
        origins.append(
            f"the midpoint of {quote_text(lows[0].name)} and {quote_text(highs[0].name)}"
        )
    if (is_unscored := np.isnan(scores) & is_required).any():
        row = int(is_unscored.argmax())
        column = next(c for c in (*bests, *lows, *highs) if c.missing[c.codes[row]])
        cause = "leaves the sighting unscored; give it a score, 1 if it is certain"
        context.table.raise_cell_error(row, column, cause)
    return scores, origins


def _read_role(context: Context, role: str, rows: Bools) -> Floats:
    """Return the scores of ``rows`` in the columns for ``role``, which must agree."""
    first, *others = context.get_columns(role)
    scores = _parse_scores(context, first, rows)
    for other in others:
        differs = rows & (abs(scores - _parse_scores(context, other, rows)) > 0)
        context.require_agreement(role, first, other, differs)
    return scores


def _parse_scores(context: Context, column: Column, rows: Bools) -> Floats:
    """Return the score in each row of ``column``, which must be valid or blank in ``rows``."""
    numbers = column.numbers
    if (numbers > 1).any():
        is_bare = ~column.match_pattern("%$")
        bare = numbers[is_bare]
        # Marks out of 5, 10 or 20 are not percentages, and nor is a slip of 95 among 0.95s.
        is_percentage = (bare > 20).any() and not ((bare > 0) & (bare <= 1)).any()
        if is_percentage or (re.search("%|percent", column.name.lower()) and (bare > 1).any()):
            numbers = np.where(is_bare, numbers / 100, numbers)
    is_score = (numbers >= 0) & (numbers <= 1)
    if (
        not is_score.all()
        and (is_invalid := rows & column.expand(~is_score & ~column.missing)).any()
    ):
        row = int(is_invalid.argmax())
        cause = "is not a score from 0 to 1, or from 0% to 100%; correct it"
        if not ((numbers > 0) & (numbers < 1)).any():
            cause += f", or {format_value_advice(column, np.ones(len(numbers), bool), row)}"
        context.table.raise_cell_error(row, column, cause)
    return column.expand(np.where(is_score, numbers, np.nan))
