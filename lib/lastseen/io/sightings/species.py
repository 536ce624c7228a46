"""The species of each row."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lastseen._formatting import format_column_option, format_count, format_list, quote_text
from lastseen._typing import Bools
from lastseen.io.sightings.context import Context
from lastseen.io.sightings.meanings import Interpretation, Meanings, apply_value_map
from lastseen.io.sightings.model import UNNAMED
from lastseen.io.sightings.names import (
    LATIN_BINOMIAL,
    ParsedName,
    compute_key,
    compute_plain_keys,
    parse_name,
)
from lastseen.io.sightings.roles import SCIENTIFIC_HEADINGS, VERNACULAR_HEADINGS
from lastseen.io.sightings.vocabularies import Meaning
from lastseen.io.tables.cells import Column
from lastseen.io.tables.header import normalize_heading
from lastseen.io.tables.strings import (
    STRING_TYPE,
    Strings,
    factorize,
    filter_strings,
    match_pattern,
    replace_strings,
    sort_strings,
    to_arrow,
    to_list,
    to_numpy,
    to_pandas,
)

_DITTO_MARKS = ('"', "''", "”", "〃", "ditto", "do.", "idem", "same")
_ONE_WORD = r"^[A-Za-z]+($| \(?([A-Z][a-z]*\.|[A-Z][a-z]+,? \d{4}\)?$))"
# A question mark between letters is a character that a wrong encoding lost.
_VERBATIM_DOUBT = r"\b(cfr?|aff)\b|(^|[^a-z?])\?|\?($|[^a-z?])"
_UNNAMED_INDEX = pd.Index(to_pandas([UNNAMED]))


class Names(NamedTuple):
    """The names in a column, with an element of each array for each of its values."""

    interpretation: Interpretation
    keys: Strings
    """Equal for the spellings of one taxon."""
    texts: Strings
    """The spellings without their qualifiers."""
    has_authorship: Bools
    parsed: dict[int, ParsedName]
    """By index, the names that needed parsing."""


class Species(NamedTuple):
    """The species of a table."""

    names: pd.Index
    row_index: NDArray[np.int32]
    """Each row's species, or -1."""
    parent_index: NDArray[np.int32] | None = None
    """For each subspecies, its species. It is -1 for the others, and None if there are none."""


def read_names(context: Context, *, is_verbatim: bool = False) -> Names | None:
    """Return the names in the table, if any. Those that are ``is_verbatim`` are not parsed."""
    if (column := _get_name_column(context)) is None:
        return None
    meanings = np.zeros(len(column.texts), np.uint8)
    if is_verbatim:
        interpretation = Interpretation("species", column, meanings)
        return Names(interpretation, column.texts, column.texts, meanings > 0, {})
    is_scientific = _is_scientific(column)
    keys, needs_parsing, has_authorship, may_be_genus = compute_plain_keys(column, is_scientific)
    texts, parsed = column.texts, {}
    if needs_parsing.any():
        parsed = _parse_names(column, needs_parsing, is_scientific)
        keys = replace_strings(keys, needs_parsing, [name.key for name in parsed.values()])
        texts = replace_strings(texts, needs_parsing, [name.text for name in parsed.values()])
        meanings[needs_parsing] = [name.meaning for name in parsed.values()]
        has_authorship[needs_parsing] = [name.has_authorship for name in parsed.values()]
    if may_be_genus.any():
        meanings[_detect_genera(context, column, texts, may_be_genus)] = Meaning.NOT_SPECIES
    if context.is_download:
        meanings[column.missing] = Meaning.NOT_SPECIES
    interpretation = apply_value_map(context, Interpretation("species", column, meanings))
    return Names(interpretation, keys, texts, has_authorship, parsed)


def interpret_verbatim_names(context: Context) -> list[Interpretation]:
    """Return the doubts and hybrids that only a download's uninterpreted names show."""
    interpretations = []
    for column in context.get_columns("verbatim"):
        meanings = np.zeros(len(column.texts), np.uint8)
        meanings[column.match_pattern(_VERBATIM_DOUBT)] = Meaning.UNCERTAIN
        meanings[column.match_pattern(r"×|\w x [a-z]")] = Meaning.NOT_SPECIES
        interpretations.append(Interpretation("verbatim", column, meanings))
    return interpretations


def group_species(context: Context, names: Names | None, meanings: Meanings) -> Species:
    """Return the species that ``names`` spell, given the ``meanings`` of the rows."""
    if names is None:
        return Species(_UNNAMED_INDEX.copy(), np.zeros(len(meanings), np.int32))
    column = names.interpretation.column
    is_listed = _select_listed_names(context, names, meanings)
    if len(is_listed) == 1:
        return Species(_create_index(names.texts), np.zeros(len(meanings), np.int32))
    group_index, groups = factorize(names.keys)
    (listed,) = is_listed.nonzero()
    if len(groups) < len(group_index):
        listed = _select_spellings(context, names, group_index, listed)
    is_complete = len(listed) == len(is_listed) == len(groups)
    order, texts = sort_strings(names.texts if is_complete else to_arrow(names.texts).take(listed))
    group_species_index = np.full(len(groups), -1, np.int32)
    group_species_index[group_index[listed[order]]] = np.arange(len(listed))
    species_index = group_species_index[group_index]
    parents = _find_parents(names, species_index, len(texts))
    return Species(_create_index(texts), column.expand(species_index), parents)


def _create_index(texts: Strings) -> pd.Index:
    return pd.Index(to_pandas(texts), copy=False)


def _get_name_column(context: Context) -> Column | None:
    """Return the column of names, with the genus before a bare epithet."""
    if not context.get_columns("species"):
        return None
    column, *others = context.get_columns("species")
    for other in others:
        if normalize_heading(other.name) == normalize_heading(column.name):
            first, second = (c.expand(to_numpy(c.lowercase)) for c in (column, other))
            context.require_agreement("species", column, other, first != second)
    for genus in context.get_columns("genus"):
        if _holds_epithets(column, genus):
            context.sentences.append(
                f"Put the genus before each name in column {quote_text(column.name)}."
            )
            joined = _join_genus(genus, column)
            if column in context.value_maps:
                context.value_maps[joined] = context.value_maps[column]
            return joined
    return column


def _holds_epithets(column: Column, genus: Column) -> bool:
    """Return whether most names in ``column`` are in lower case and lack their ``genus``."""
    is_lowercase = match_pattern(column.values, "^[a-z]")
    has_genus = to_numpy(pc.is_in(_get_first_words(column.lowercase), genus.lowercase))
    return bool((is_lowercase & ~has_genus).sum() > (~column.missing).sum() / 2)


def _join_genus(genus: Column, epithet: Column) -> Column:
    """Return ``genus`` and ``epithet`` as one name, which ends in "sp." if that is missing."""
    genera = genus.values.take(genus.codes)
    epithets = pc.if_else(epithet.missing, "sp.", epithet.values).take(epithet.codes)
    names = pc.binary_join_element_wise(genera, epithets, pa.scalar(" ", STRING_TYPE))
    return Column.from_cells(epithet.name, names)


def _get_first_words(texts: pa.Array) -> pa.Array:
    return pc.list_element(pc.split_pattern(texts, " ", max_splits=1), 0)


def _is_scientific(column: Column) -> bool | None:
    """Return whether ``column`` holds scientific names, or None if its heading does not say."""
    key = normalize_heading(column.name)
    if key in VERNACULAR_HEADINGS.split():
        return False
    if "scientificname" in key or "canonicalname" in key or key in SCIENTIFIC_HEADINGS.split():
        return True
    return None


def _parse_names(column: Column, mask: Bools, is_scientific: bool | None) -> dict[int, ParsedName]:
    """Return, by index, the parts of the values of ``column`` that are in ``mask``."""
    indices, texts = np.flatnonzero(mask).tolist(), to_list(filter_strings(column.texts, mask))
    parsed = {i: parse_name(text, is_scientific) for i, text in zip(indices, texts, strict=True)}
    _separate_populations(parsed)
    _expand_genera(parsed, column)
    return parsed


def _separate_populations(parsed: dict[int, ParsedName]) -> None:
    """Keep apart, in ``parsed``, names such as "Aus bus (Java)" and "Aus bus (Bali)"."""
    suffixes = defaultdict(set)
    for name in parsed.values():
        if name.bare_author:
            suffixes[name.key].add(name.bare_author)
    for index, name in parsed.items():
        if name.bare_author and len(suffixes[name.key]) > 1:
            parsed[index] = name._replace(key=name.key + name.bare_author, parent_key=name.key)


def _expand_genera(parsed: dict[int, ParsedName], column: Column) -> None:
    """Give "A. bus", in ``parsed``, the key of "Aus bus", if ``column`` has only that candidate."""
    abbreviated = [index for index, name in parsed.items() if name.text[1:3] in (". ", "._")]
    if not abbreviated:
        return
    genera = defaultdict(set)
    for text in to_list(column.lowercase_texts):
        genus, _, rest = text.replace("_", " ").partition(" ")
        if len(genus) > 1 and genus.isalpha() and rest:
            genera[genus[0] + compute_key(rest.split()[0] if rest.strip() else rest)].add(genus)
    for index in abbreviated:
        name = parsed[index]
        if len(candidates := genera[name.parent_key or name.key]) == 1:
            genus = compute_key(*candidates)
            parent_key = name.parent_key and genus + name.parent_key[1:]
            parsed[index] = name._replace(
                key=genus + name.key[1:], parent_key=parent_key, has_authorship=True
            )


def _detect_genera(context: Context, column: Column, texts: Strings, candidates: Bools) -> Bools:
    """Return which ``candidates`` among ``texts``, the names in ``column``, are only a genus."""
    is_one_word = candidates.copy()
    is_one_word[candidates] = match_pattern(filter_strings(texts, candidates), _ONE_WORD)
    if not is_one_word.any():
        return is_one_word
    is_scientific, lowercase = _is_scientific(column), pc.utf8_lower(to_arrow(texts))
    is_binomial = match_pattern(lowercase, LATIN_BINOMIAL) & ~is_one_word
    if is_scientific and (context.is_download or is_binomial.any()):
        return is_one_word & ~column.missing
    # "Dodo" is a species, and "Rallus" beside "Rallus fictus" is not.
    first_words = _get_first_words(pc.replace_substring(lowercase, "_", " "))
    is_genus = to_numpy(pc.is_in(first_words, first_words.filter(is_binomial)))
    return is_one_word & is_genus & (is_scientific is not False)


def _select_listed_names(context: Context, names: Names, meanings: Meanings) -> Bools:
    """Return which of ``names`` are a species, given the ``meanings`` of the rows."""
    _, column, name_meanings, _ = names.interpretation
    is_unnamed = column.match_any(("", *_DITTO_MARKS))
    if is_unnamed.any():
        cause = "names no species; fill in every row"
        if np.count_nonzero(~is_unnamed) == 1:
            option = format_column_option("species", "none")
            cause += f", or take all rows as one species with {option}"
        context.table.reject_values(column, is_unnamed, cause, meanings < Meaning.UNKNOWN)
    is_listed = ~is_unnamed & (name_meanings < Meaning.NOT_SPECIES)
    if context.get_columns("rank") or context.get_columns("verbatim"):
        is_listed &= np.bincount(column.codes, meanings != Meaning.NOT_SPECIES) > 0
    if not is_listed.any():
        option = format_column_option("species")
        cause = f"names no species, nor does any row; name another column with {option}"
        context.table.raise_cell_error(0, column, cause)
    if (is_odd := column.missing & is_listed).any():
        odd_names = format_list(column.values.filter(is_odd).to_pylist())
        context.sentences.append(f"Took {odd_names} for a name.")
    if is_listed.all():
        return is_listed
    if (is_higher := (name_meanings == Meaning.NOT_SPECIES) & ~column.missing).any():
        examples = format_list(column.values.filter(is_higher)[:4].to_pylist(), 3)
        context.sentences.append(f"A genus, a family or a hybrid is not a species: {examples}.")
    return is_listed


def _select_spellings(
    context: Context, names: Names, group_index: NDArray[np.int32], listed: NDArray[np.intp]
) -> NDArray[np.intp]:
    """Return one of the ``listed`` names for each ``group_index``, whatever the rows' order."""
    texts = to_arrow(names.texts)
    spelling_index = factorize(texts)[0]
    row_counts = np.bincount(names.interpretation.column.codes, minlength=len(group_index))
    use_counts = np.bincount(spelling_index, row_counts)[spelling_index]
    is_decorated = names.has_authorship | match_pattern(texts, "_")
    sort_keys = (to_numpy(pc.rank(texts)), -use_counts, is_decorated, group_index)
    ranked = listed[np.lexsort([key[listed] for key in sort_keys])]
    selected = ranked[np.unique(group_index[ranked], return_index=True)[1]]
    merged = listed[~np.isin(spelling_index[listed], spelling_index[selected])]
    if len(merged):
        merged = merged[np.unique(spelling_index[merged], return_index=True)[1]]
        targets = selected[np.searchsorted(group_index[selected], group_index[merged])]
        _report_merges(context, texts.take(merged).to_pylist(), texts.take(targets).to_pylist())
    return selected


def _report_merges(context: Context, spellings: Sequence[str], targets: Sequence[str]) -> None:
    """Report that each of ``spellings`` was merged with the name in ``targets``."""
    pairs = sorted(zip(spellings, targets, strict=True))
    examples = ", ".join(f"{quote_text(old)} with {quote_text(new)}" for old, new in pairs[:5])
    context.sentences.append(
        f"Merged {format_count(len(pairs), 'spelling')} of names that differ only in capitals, "
        f"punctuation or authorship: {examples}{', ...' * (len(pairs) > 5)}."
    )


def _find_parents(
    names: Names, species_index: NDArray[np.int32], species_count: int
) -> NDArray[np.int32] | None:
    """Return the species of each subspecies, given the ``species_index`` of each of ``names``."""
    children = [index for index, name in names.parsed.items() if name.parent_key]
    if not children:
        return None
    parent_keys = pa.array([names.parsed[index].parent_key for index in children], STRING_TYPE)
    matches = to_numpy(pc.index_in(parent_keys, to_arrow(names.keys)).fill_null(-1))
    # The extra last element takes the index -1.
    parents = np.full(species_count + 1, -1, np.int32)
    parents[species_index[children]] = np.where(matches >= 0, species_index[matches], -1)
    parents[-1] = -1
    return parents if (parents >= 0).any() else None
