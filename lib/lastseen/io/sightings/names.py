"""The parts of a species' name: which spellings are equal, and which are not a species."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lastseen._typing import Bools
from lastseen.io.sightings.vocabularies import Meaning
from lastseen.io.tables.cells import Column
from lastseen.io.tables.strings import (
    STRING_TYPE,
    Strings,
    filter_strings,
    match_pattern,
    remove_character,
    to_arrow,
)

_LATIN_WORD = r"[a-z-]+(a|us|um|[aeioynp]s|i|ae|[aeiuy]x|or|[^o]o|ale|ense|are)\b"
LATIN_BINOMIAL = rf"^[a-z]{{2,}}[ _]{_LATIN_WORD}"
"""In lower case, a name whose second word ends as a Latin epithet does."""

_LATIN_BINOMIAL = re.compile(LATIN_BINOMIAL)
_SPECIAL_WORD = (
    r"\b(x|spp?|indet|cfr?|aff|nr|near|hybrid|agg|complex|group|cv|domestic|unidentified|"
    r"undetermined)\b|(idae|inae|aceae|iformes)\b"
)
_HAS_QUALIFIER = re.compile(rf"[?×/']|{_SPECIAL_WORD}")

# Most names are of three kinds whose keys need no parsing. A test holds them to ``parse_name``.
_NOT_TWO_WORDS = rf"[^a-z0-9 ]|^[^a-z]|^[a-z]*$|^[a-z] | .* |\d \d|{_SPECIAL_WORD}"
_COMMON_NAME = r"^[a-z]{2,}([ '-][a-z]+)*$"
_MAY_BE_TRINOMIAL = (
    rf"^[^ ]+ ([^ ]+ {_LATIN_WORD}|{_LATIN_WORD}.* )|"
    r" (subsp|ssp|var|subvar|forma|fo|f|ex|et|sensu|l)\b"
)
_AUTHORED_BINOMIAL = r"^[A-Z][a-z]+ [a-z]{2,}( (\(?[A-Z][^ ?×/'_]*|&|ex|et|al\.,?|\d{4}\)?))+$"
_ABBREVIATION_OR_YEAR = r"[A-Za-z]\.| (1[789]|20)\d\d\)?$"

_PUNCTUATION = re.compile(r"""[.,;:'’‘`´ʻʼ"“”()\[\]_†*\s]+|(?<=\w) ?[-‐‑–—] ?(?=\w)""")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_DOUBT = re.compile(
    r"\(?\?\)?|(?:\bsp\.? )?(?:\(?\b(?:cf|cfr|aff|nr)\b\.?\)?|(?<= )near(?= [a-z]+$))",
    re.IGNORECASE,
)
# A wrong encoding turns the author Müller into "M?ller".
_LOST_LETTER = re.compile(r"((?<=[ (])[A-Z][a-z]*)\?+(?=[a-z])")
_INTERGRADE = re.compile(r"\S+ [a-z]+ [a-z]+ x [a-z]+")
_NOT_SPECIES = re.compile(
    r"×|\w x [a-z]|^x [a-z]+ [a-z]|\bhybrid\b|^\S+ (\(.*\) )?(sp|spp|indet)\b(?!-)|[a-z] spp?\.$|"
    r"^(sp|spp|indet)\.?$|^(unidentified|undetermined)\b|\bagg\b|"
    r"^[a-z]{2,}(idae|inae|aceae|iformes)( |$)"
)
_NOT_LATIN_SPECIES = re.compile(r"^\S+ [a-z-]+(/| / | complex$| group$)")
_CULTIVAR = re.compile(r" cv\b| '[^']+'$|\(domestic type\)")
_SCIENTIFIC_NAME = re.compile(
    r"[†* ]*(?P<genus>[^\W\d]+\.?) (?:\([A-Z][a-z]+\) )?(?P<epithet>[^\W\d][^\W\d]+(?:-[^\W\d]+)?)"
    r"\*?(?:,? (?P<rest>.*))?"
)
_RANK_MARKER = re.compile(
    r"(?:^| )(?:subsp|ssp|var|subvar|forma|fo|f)\.? ([^\W\dA-Z][\w-]{2,})(?= |$)"
)
_INFRASPECIFIC = re.compile(
    r"([^\W\dA-Z][^\W\d]{2,}(?:[-/][^\W\d]+)*|\[.* Group\])(?: |$)(?!\(?\d{4})"
)
_PARTICLE = re.compile(
    "del|della|den|der|des|dos|ten|ter|van|von|and|non|nec|auct|"
    "sensu|lato|stricto|emend|hort|nom|fil"
)
# An abbreviation, a year or a second author makes it certain that the text is an authorship.
_AUTHORSHIP_MARK = re.compile(r"[^\W\d]\.|\b(1[789]|20)\d\d\b|&|\b(ex|et|sensu)\b|\) \w|^L$")
_BARE_AUTHOR = re.compile(
    r"\(?(?:(?:de|van|von|der|du|la|le|d') ?)*[^\W\da-z][^\W\d]+(?:[-' ][^\W\d]+)?\)?"
)


class ParsedName(NamedTuple):
    """A name, reduced to what identifies its taxon."""

    key: str
    """Equal for the spellings of one taxon."""
    text: str
    """The name without any qualifier."""
    meaning: Meaning = Meaning.NEUTRAL
    parent_key: str = ""
    """The key of the species, if this is a subspecies, variety or form."""
    has_authorship: bool = False
    bare_author: str = ""
    """The key of a last word that may be an author or a population, such as "(Java)"."""


class PlainKeys(NamedTuple):
    """The keys of a column's names, as far as they can be computed for all at once."""

    keys: Strings
    needs_parsing: Bools
    """The names whose key only ``parse_name`` gives."""
    has_authorship: Bools
    may_be_genus: Bools
    """The names that are not two plain words."""


def compute_plain_keys(column: Column, is_scientific: bool | None) -> PlainKeys:
    """Return the keys of the plain binomials, common names and authored binomials in ``column``."""
    keys = remove_character(column.lowercase_texts, " ")
    is_other = column.match_pattern(_NOT_TWO_WORDS)
    if not is_other.any():
        return PlainKeys(keys, is_other, is_other, is_other)
    texts = filter_strings(column.texts, is_other)
    lowercase = filter_strings(column.lowercase_texts, is_other)
    is_ordinary = ~match_pattern(lowercase, _SPECIAL_WORD)
    is_common = is_ordinary & match_pattern(lowercase, _COMMON_NAME)
    is_authored = np.zeros(len(texts), bool)
    if is_scientific is not False:
        is_common &= ~match_pattern(lowercase, " .* " if is_scientific else _MAY_BE_TRINOMIAL)
        is_authored = is_ordinary & match_pattern(texts, _AUTHORED_BINOMIAL)
    if is_common.any():
        keys = remove_character(remove_character(keys, "'"), "-")
    needs_parsing, has_authorship = np.zeros((2, len(keys)), bool)
    if is_authored.any():
        is_authored &= match_pattern(texts, _ABBREVIATION_OR_YEAR)
        has_authorship[is_other] = is_authored
        words = pc.split_pattern(to_arrow(lowercase).filter(is_authored), " ", max_splits=2)
        binomials = pc.binary_join(pc.list_slice(words, 0, 2), pa.scalar("", STRING_TYPE))
        keys = pc.replace_with_mask(to_arrow(keys), pa.array(has_authorship), binomials)
    needs_parsing[is_other] = ~is_common & ~is_authored
    return PlainKeys(keys, needs_parsing, has_authorship, is_other)


def compute_key(text: str) -> str:
    """Return ``text`` without case, accents, punctuation or spaces, except between digits.

    >>> compute_key("Bachman’s_Warbler."), compute_key("Néné 1-12")
    ('bachmanswarbler', 'nene1 12')
    """
    plain = text.casefold()
    if not plain.isascii():
        plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", _PUNCTUATION.sub(" ", plain)))
    return _SPACE.sub("", " ".join(_PUNCTUATION.sub(" ", plain).split())) or text


def parse_name(text: str, is_scientific: bool | None = None) -> ParsedName:
    """Return the parts of ``text``. If ``is_scientific`` is None, its word endings decide.

    >>> parse_name("Aus cf. bus L.")[:3]
    ('ausbus', 'Aus bus L.', <Meaning.UNCERTAIN: 3>)
    >>> parse_name("Aus bus (Doe, 1900) subsp. cus").parent_key
    'ausbus'
    """
    spaced, meaning = " ".join(text.replace("_", " ").split()), Meaning.NEUTRAL
    if _HAS_QUALIFIER.search(spaced.lower()):
        spaced = _LOST_LETTER.sub(r"\1", spaced)
        if (plain := " ".join(_DOUBT.sub(" ", spaced).split())) not in (spaced, ""):
            text, spaced, meaning = plain, plain, Meaning.UNCERTAIN
        meaning = max(meaning, _classify_name(spaced.lower(), is_scientific))
    match = is_scientific is not False and _SCIENTIFIC_NAME.fullmatch(spaced)
    if not (match and match["rest"]):
        canonical = f"{match['genus']} {match['epithet']}" if match else spaced
        return ParsedName(compute_key(canonical), text, meaning)
    return _parse_suffix(match, text, meaning, bool(is_scientific))


def _classify_name(lowercase: str, is_scientific: bool | None) -> Meaning:
    """Return whether the ``lowercase`` name is a higher taxon, a hybrid or a cultivar."""
    if is_scientific and _INTERGRADE.fullmatch(lowercase):
        return Meaning.NEUTRAL
    if _NOT_SPECIES.search(lowercase):
        return Meaning.NOT_SPECIES
    if not (is_scientific or _LATIN_BINOMIAL.match(lowercase)):
        return Meaning.NEUTRAL
    if _NOT_LATIN_SPECIES.search(lowercase):
        return Meaning.NOT_SPECIES
    return Meaning.CAPTIVE if _CULTIVAR.search(lowercase) else Meaning.NEUTRAL


def _parse_suffix(
    match: re.Match[str], text: str, meaning: Meaning, is_scientific: bool
) -> ParsedName:
    """Return the name ``text``, of which ``match`` found words after the genus and the epithet."""
    genus, epithet, rest = match.groups()
    if genus.isupper() and epithet.isupper():
        rest = rest.lower()
    species_key, infraspecific = compute_key(genus + epithet), ""
    is_latin = is_scientific or bool(_LATIN_BINOMIAL.match(f"{genus} {epithet}".lower()))
    markers = [
        marker for marker in _RANK_MARKER.finditer(rest) if not _PARTICLE.fullmatch(marker[1])
    ]
    if markers:
        infraspecific = "".join(marker[1] for marker in markers)
        rest = f"{rest[: markers[0].start()]} {rest[markers[-1].end() :]}".strip()
    elif (word := _INFRASPECIFIC.match(rest)) and not _PARTICLE.fullmatch(word[1]):
        is_latin = is_latin or bool(_LATIN_BINOMIAL.match(f"{genus} {word[1]}".lower()))
        if not is_latin:
            return ParsedName(compute_key(match[0]), text, meaning)
        infraspecific, rest = word[1], rest[word.end() :]
    key = species_key + (infraspecific and compute_key(infraspecific))
    parent_key = species_key if infraspecific else ""
    # "Great Auk (1844)" and "St. Helena olive" are not a binomial and its author.
    may_have_author = is_latin or epithet.islower()
    if not rest or (may_have_author and _AUTHORSHIP_MARK.search(rest)):
        return ParsedName(key, text, meaning, parent_key, bool(rest))
    if is_latin and _BARE_AUTHOR.fullmatch(rest):
        return ParsedName(
            key, text, meaning, parent_key, True, "" if is_scientific else compute_key(rest)
        )
    return ParsedName(key + compute_key(rest), text, meaning, species_key if is_scientific else "")
