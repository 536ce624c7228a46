"""What each row's status, verification, captivity and rank say about it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from lastseen._formatting import format_column_option, format_list
from lastseen._typing import Bools, Floats
from lastseen.io.sightings import vocabularies
from lastseen.io.sightings.context import Context
from lastseen.io.sightings.options import WILDCARD, format_value_option, normalize_value
from lastseen.io.sightings.roles import DOUBT_HEADINGS, IDENTIFYING_ROLES
from lastseen.io.sightings.vocabularies import Meaning, Vocabulary, normalize_word
from lastseen.io.tables.cells import Column
from lastseen.io.tables.header import normalize_heading
from lastseen.io.tables.strings import filter_strings, to_list

type Meanings = NDArray[np.uint8]

ROLE_VOCABULARIES = {
    "certain": vocabularies.CERTAINTY,
    "status": vocabularies.PRESENCE,
    "individuals": vocabularies.QUANTITY,
    "verification": vocabularies.VERIFICATION,
    "qualifier": vocabularies.QUALIFIER,
    "basis": vocabularies.BASIS,
    "captive": vocabularies.CAPTIVITY,
    "rank": vocabularies.RANK,
    "mapped": Vocabulary("among the values that were given a meaning", {}, blank=Meaning.UNKNOWN),
}
_HEADING_VOCABULARIES = {
    ("status", "status"): vocabularies.STATUS,
    ("captive", "wild"): vocabularies.WILDNESS,
    ("captive", "iswild"): vocabularies.WILDNESS,
    ("captive", "establishmentmeans"): vocabularies.ESTABLISHMENT,
    ("captive", "degreeofestablishment"): vocabularies.ESTABLISHMENT,
    **{("certain", key): vocabularies.DOUBT for key in DOUBT_HEADINGS.split()},
}
_UNRESTRICTED = Vocabulary("", {}, default=Meaning.NEUTRAL)


class Interpretation(NamedTuple):
    """The meaning of each value of a column."""

    role: str
    column: Column
    meanings: Meanings
    scores: Floats | None = None
    """The score that the user gave each value, or NaN."""

    def match_rows(self, meaning: Meaning) -> Bools:
        """Return which rows have ``meaning`` in this column."""
        return self.column.expand(self.meanings == meaning)


def interpret_columns(context: Context) -> list[Interpretation]:
    """Return the interpretation of each column that has a vocabulary or mapped dates."""
    roles = [*ROLE_VOCABULARIES, "year", "date", "end"] if context.value_maps else ROLE_VOCABULARIES
    return [
        interpret_column(context, role, column)
        for role in roles
        if role in context.roles
        for column in context.roles[role]
        if role in ROLE_VOCABULARIES or column in context.value_maps
    ]


def interpret_column(context: Context, role: str, column: Column) -> Interpretation:
    """Return the meanings of the values of ``column``, which has ``role``."""
    vocabulary = get_vocabulary(context, role, column)
    meanings = np.zeros(len(column.texts), np.uint8)
    is_word = np.full(len(meanings), role not in IDENTIFYING_ROLES)
    if role == "individuals":
        meanings[column.numbers == 0] = Meaning.ABSENT
        is_word = np.isnan(column.numbers)
    words = to_list(filter_strings(column.lowercase_texts, is_word))
    looked_up = list(map(vocabulary.get_meaning, words))
    blank = vocabulary.blank
    if blank is None:
        # Beside rows that say yes, a blank may mean no. A download leaves optional terms blank.
        says_yes = Meaning.PRESENT in looked_up or Meaning.CONFIRMED in looked_up
        blank = Meaning.UNKNOWN if says_yes and not context.is_download else Meaning.NEUTRAL
    meanings[is_word] = [blank if meaning is None else meaning for meaning in looked_up]
    if role == "verification" and (context.get_columns("certain") or "certain" in context.choices):
        meanings[meanings <= Meaning.UNKNOWN] = Meaning.NEUTRAL
    return apply_value_map(context, Interpretation(role, column, meanings))


def get_vocabulary(context: Context, role: str, column: Column) -> Vocabulary:
    """Return the vocabulary of ``column``, which has ``role``."""
    key = normalize_heading(column.name)
    vocabulary = ROLE_VOCABULARIES.get(role, _UNRESTRICTED)
    if role == "individuals" and context.is_download:
        vocabulary = vocabularies.PUBLISHED_QUANTITY
    # The user who names a column "status" says that it records presence.
    if not (role == "status" and context.choices.get(role)):
        vocabulary = _HEADING_VOCABULARIES.get((role, key), vocabulary)
    return context.profile.vocabularies.get(key, vocabulary)


def apply_value_map(context: Context, interpretation: Interpretation) -> Interpretation:
    """Return ``interpretation`` with the meanings and scores that the user gave its values."""
    role, column, meanings, _ = interpretation
    if not (value_map := context.value_maps.get(column)):
        return interpretation
    meanings, scores = meanings.copy(), np.full(len(meanings), np.nan)
    for index, text in enumerate(to_list(column.texts)):
        keys = [normalize_value(text)]
        keys += [""] * bool(column.missing[index]) + [WILDCARD] * bool(
            meanings[index] == Meaning.UNKNOWN
        )
        mapped = next((value_map[key] for key in keys if key in value_map), None)
        if isinstance(mapped, Meaning):
            meanings[index] = mapped
        elif mapped is not None:
            meanings[index], scores[index] = Meaning.PRESENT, mapped
    return Interpretation(role, column, meanings, None if np.isnan(scores).all() else scores)


def combine_meanings(context: Context, interpretations: Sequence[Interpretation]) -> Meanings:
    """Return the meaning of each row: the greatest that ``interpretations`` or the profile give."""
    combined = np.zeros(len(context.table), np.uint8)
    for role, column, meanings, _ in interpretations:
        if meanings.any():
            rows = column.expand(meanings)
            if role == "individuals":
                # Some publishers write 0 or "None" for a species that was present but not counted.
                is_uncounted = (
                    (column.numbers == 0) | column.missing | (meanings == Meaning.UNKNOWN)
                )
                is_overruled = column.expand(is_uncounted) & detect_stated_presence(interpretations)
                rows[is_overruled] = Meaning.NEUTRAL
            np.maximum(combined, rows, out=combined)
    for words, meaning in context.profile.combinations:
        matches = _match_words(context.table.columns.values(), words.items())
        combined[matches & (combined < meaning)] = meaning
    return combined


def detect_stated_presence(interpretations: Iterable[Interpretation]) -> Bools | bool:
    """Return the rows in which a status, or the user's map, says that the species was present."""
    rows: Bools | bool = False
    for interpretation in interpretations:
        if interpretation.role in ("status", "mapped"):
            rows = rows | interpretation.match_rows(Meaning.PRESENT)
    return rows


def raise_unknown_value(
    context: Context, interpretations: Iterable[Interpretation], rows: Bools
) -> NoReturn:
    """Raise ``InputError`` for the first of ``rows``, which each have an unknown value."""
    row = int(rows.argmax())
    role, column, meanings, _ = next(
        item for item in interpretations if item.meanings[item.column.codes[row]] == Meaning.UNKNOWN
    )
    cause = f"is not {get_vocabulary(context, role, column).description}"
    if role == "certain":
        cause += "; write yes/no, true/false or 1/0"
        is_score = (column.numbers >= 0) & (column.numbers <= 1)
        if is_score.all():
            cause += f", or use scores with {format_column_option('score', column.name)}"
            context.table.raise_cell_error(row, column, cause)
    advice = format_value_advice(column, meanings == Meaning.UNKNOWN, row)
    context.table.raise_cell_error(
        row, column, f"{cause}{', or' if role == 'certain' else ';'} {advice}"
    )


def format_value_advice(column: Column, is_unknown: Bools, row: int) -> str:
    """Return the advice to map the value in ``row`` of ``column``, and each ``is_unknown``."""
    value = column[row]
    unknown = dict.fromkeys(column.values.filter(is_unknown)[:100].to_pylist())
    others = [other for other in unknown if other != value]
    likewise = f", and likewise for {format_list(others)}" if others else ""
    return f"give its meaning with {format_value_option(column.name, value)}{likewise}"


def _match_words(columns: Iterable[Column], words: Iterable[tuple[str, str]]) -> Bools | bool:
    """Return the rows of ``columns`` that have each of ``words`` under its normalised heading."""
    by_key = {normalize_heading(column.name): column for column in columns}
    rows: Bools | bool = True
    for key, word in words:
        if key not in by_key:
            return False
        texts = to_list(by_key[key].lowercase_texts)
        rows = rows & by_key[key].expand(np.array([normalize_word(t) == word for t in texts]))
    return rows
