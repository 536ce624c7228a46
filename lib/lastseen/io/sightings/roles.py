"""Which column has which role, by its heading or by the user's choice."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lastseen._formatting import format_column_option, format_list, quote_text
from lastseen.errors import InputError
from lastseen.io.sightings.profiles import GENERIC, PROFILES, Profile, detect_profile
from lastseen.io.tables.header import normalize_heading

_SCORE_WORDS = "score reliability confidence probability prob pci p quality q"
_EVENT_WORDS = "sighting observation obs collection event record survey"
_PARTICIPLES = "seen sighted observed collected recorded found lastseen"


def _list_time_headings(unit: str) -> str:
    """Return the headings that combine ``unit``, "year" or "date", with a word for a sighting."""
    compounds = [f"{event}{unit} {unit}of{event}" for event in _EVENT_WORDS.split()]
    return " ".join([unit, f"{unit}s", *compounds, *(unit + word for word in _PARTICIPLES.split())])


def _list_score_headings(bounds: str) -> str:
    """Return the headings that combine one of ``bounds`` with a word for a score."""
    return " ".join(f"{s}{b} {b}{s}" for s in _SCORE_WORDS.split() for b in bounds.split())


DOUBT_HEADINGS = "uncertain isuncertain unconfirmed unverified doubtful"
"""Headings under which "yes" means that a sighting is not certain."""
SCIENTIFIC_HEADINGS = "scientificname acceptedscientificname sciname latinname binomial"
VERNACULAR_HEADINGS = "commonname vernacularname englishname"

HEADINGS = {
    role: tuple(headings.split())
    for role, headings in {
        "year": f"{_list_time_headings('year')} yr yyyy ano anno annee jahr jaar",
        "date": f"{_list_time_headings('date')} observedon obsdt datetime fecha datum",
        "end": "eventdateend eventdate2",
        "species": f"species speciesname {SCIENTIFIC_HEADINGS} taxon taxonname taxa especie espece "
        f"specie art artname soort {VERNACULAR_HEADINGS} speciescode speciesid taxonid sp spp "
        "specificepithet organism animal bird plant name",
        "certain": "certain iscertain certainty confirmed isconfirmed verified isverified valid "
        f"validated reliable definite sure sicher {DOUBT_HEADINGS}",
        "count": "count counts sightings nsightings numsightings numberofsightings noofsightings "
        "sightingcount records nrecords numberofrecords observations nobs numberofobservations "
        "detections frequency freq n",
        "score": "score reliability reliabilityscore confidence confidencescore certaintyscore "
        f"probability prob pci quality qualityscore best bestestimate "
        f"{_list_score_headings('best')}",
        "low": f"low lower lowerbound {_list_score_headings('low lower min')}",
        "high": f"high upper upperbound {_list_score_headings('high upper max')}",
        "status": "occurrencestatus presence present presenceabsence detected detection seen "
        "sighted observed found refound located relocated recorded result outcome surveyresult "
        "searchresult surveyoutcome sightingstatus detectionstatus status",
        "individuals": "individualcount individuals numberofindividuals numberseen abundance "
        "organismquantity observationcount specimens number total anzahl",
        "verification": "identificationverificationstatus verificationstatus verification "
        "validationstatus validation reviewstatus recordstatus identificationstatus idstatus "
        "qualitygrade approved accepted",
        "qualifier": "identificationqualifier qualifier",
        "basis": "basisofrecord",
        "captive": "captive cultivated captivecultivated cultivationstatus captivity iscaptive "
        "iscultivated escaped escapee planted wild iswild degreeofestablishment establishmentmeans",
        "rank": "taxonrank taxonomicrank rank",
    }.items()
}
"""The usual headings for each role, as ``normalize_heading`` gives them, the preferred first."""

TIME_HEADINGS = frozenset(
    key
    for role in ("year", "date")
    for profile in PROFILES
    for key in (*HEADINGS[role], *profile.headings.get(role, "").split())
)
IDENTIFYING_ROLES = ("year", "date", "end", "species")
"""The roles that a column keeps when the user maps its values, and that a profile can replace."""

# Once the user names a role's column, these other roles are not looked for.
_OVERRULED_ROLES = {
    "year": ("date", "end"),
    "date": ("year",),
    "certain": ("score", "low", "high"),
    "score": ("certain",),
    "low": ("certain", "score"),
    "high": ("certain", "score"),
}

RATING_HEADING = re.compile(
    r"reliab|credib|confiden(?!tial)|certain|plausib|doubt|^pci|^(rating|grade)$|"
    r"^evidence(class|level|category|rank)$|"
    r"^(sighting|record|obs|id|data|evidence|expert)[a-z]*(quality|rating|score|grade)$"
)
_POSSIBLE_RATING_HEADING = re.compile(
    rf"{RATING_HEADING.pattern}|verif|valid|confirm|accept|approv|quality|prob|score|evidence|"
    r"status|^(record|sighting|observation|report)?(type|category)$"
)
_OTHER_RATING_HEADING = re.compile(
    r"coord|georef|locat|spatial|position|elev|depth|meter|metre|(?<!vali)date|year|habitat|water|"
    r"breed|taxon|nomencl|name|^type.|(by|edon|km)$"
)
# Neither a count nor a result. These columns are not read, which also saves time.
_UNRELATED_HEADING = re.compile(
    r"^(unnamed|index|row|day|month|week|hour|minute|time|lat|long?$|longit|lng|alt(it|$)|elev|"
    r"depth|effort|duration|dist|temp|wind|rain|cloud|slope|aspect|area|east|north|grid|"
    r"descr|source|ref(er|$)|citat|url|link|observer|collector|recorder|country|"
    r"county|province|region|site|place|plot|transect|locality|location|museum|instit|catalog|"
    r"family|order|subspecies|author|sex|age$|photo|image|egg|weight|length|voucher|"
    r"holotype|typespecimen|has(photo|image|media|voucher))|"
    r"^(is)?(endemic|protected|flower|fruit|ringed|banded|tagged|published|sensitive|digiti)|"
    r"coord|georef|latitude|longitude|uncertainty|habitat|breed|weather|(?<!vali)date|"
    r"^[xyz]$|(id|by|km|code|key)$"
)
NOTES_HEADING = re.compile("note|comment|remark")
SUBTOTAL_HEADING = re.compile("(males?|females?|adults?|juv|juveniles?|immatures?|young|chicks?)$")
RESULT_HEADING = re.compile(
    r"^(?!.*(date|year|first|last|number|count|max|total|wh[eo]|how|place|species$))"
    r".*(results?|resultado|resultat|ergebnis|outcome|presen(ce|cia|te?)|detected|found|success)$"
)
COUNT_HEADING = re.compile(
    r"abund|densit|count$|individ|^(number|num|no)of|(number|no|n)seen$|^cover$|^catch(?!m)|^cpue"
)
_NAME_HEADING = re.compile("species|taxon|name|binomial|latin|nom")
_KNOWN_HEADINGS = {"genus"}.union(*HEADINGS.values())


@dataclass(frozen=True)
class ColumnPlan:
    """The columns to read from a table."""

    profile: Profile
    indices: Mapping[str, tuple[int, ...]]
    """The columns for each role, the likeliest first.

    Besides those of ``HEADINGS``, the roles are "genus", a profile's "verbatim" and
    "condition", "mapped" for the other columns whose values the user maps, and "inspected" for
    unrecognised columns.
    """
    mapped_indices: Mapping[str, int]
    """The column for each heading whose values the user maps."""
    unknown_headings: tuple[str, ...]
    """The headings that have no meaning to the reader."""


def get_time_headings(columns: Mapping[str, str]) -> frozenset[str]:
    """Return the headings of which a table must have one, given the user's ``columns``."""
    named = [normalize_heading(columns[role]) for role in ("year", "date") if columns.get(role)]
    return frozenset(named) if named else TIME_HEADINGS


def may_be_rating(key: str) -> bool:
    """Return whether a column whose normalised heading is ``key`` may rate the sightings."""
    return bool(_POSSIBLE_RATING_HEADING.search(key)) and not _OTHER_RATING_HEADING.search(key)


def is_unrelated(key: str) -> bool:
    """Return whether the normalised heading ``key`` rules out a count, a result or a species."""
    return bool(_UNRELATED_HEADING.search(key))


def plan_columns(
    header: tuple[str, ...], columns: tuple[tuple[str, str], ...] = (), mapped: tuple[str, ...] = ()
) -> ColumnPlan:
    """Return the plan for ``header``, given the user's ``columns`` and ``mapped`` headings."""
    profile, keys = detect_profile(header), list(map(normalize_heading, header))
    indices = _assign_roles(header, profile, dict(columns))
    if "year" not in indices and "date" not in indices:
        raise InputError(f"a year is needed; name its column with {format_column_option('year')}")
    if "genus" in keys and "gbifid" not in keys:
        indices["genus"] = [keys.index("genus")]
    mapped_indices = {name: _find_column(header, name) for name in mapped}
    for index in mapped_indices.values():
        _move_to_mapped(indices, index)
    used = {index for role_indices in indices.values() for index in role_indices}
    unused = [index for index, name in enumerate(header) if name and index not in used]
    unknown = [index for index in unused if keys[index] not in _KNOWN_HEADINGS]
    has_species = "species" in indices or "species" in dict(columns)
    indices["inspected"] = [i for i in unknown if _needs_inspection(keys[i], profile, has_species)]
    return ColumnPlan(
        profile,
        {role: tuple(role_indices) for role, role_indices in indices.items() if role_indices},
        mapped_indices,
        tuple(
            header[index]
            for index in unknown
            if not ("certain" in indices and may_be_rating(keys[index]))
        ),
    )


def _assign_roles(
    header: Sequence[str], profile: Profile, columns: Mapping[str, str]
) -> dict[str, list[int]]:
    """Return each role's columns: the user's ``columns``, then ``profile``'s, then the usual."""
    keys = list(map(normalize_heading, header))
    indices = {role: [_find_column(header, name)] for role, name in columns.items() if name}
    decided = set(columns).union(*(_OVERRULED_ROLES.get(role, ()) for role in indices))
    if "certain" in columns:
        decided.update(_OVERRULED_ROLES["certain"])
    used = {index for (index,) in indices.values()}
    used.update(index for index, key in enumerate(keys) if key in profile.ignored.split())
    own_headings = [(role, headings.split()) for role, headings in profile.headings.items()]
    for role, headings in [*own_headings, *HEADINGS.items()]:
        if role in decided or (role in IDENTIFYING_ROLES and role in indices):
            continue
        matches = [i for i, key in enumerate(keys) if key in headings and i not in used]
        matches.sort(key=lambda index: headings.index(keys[index]))
        if role == "species":
            # A second column of names matters only if the first is blank.
            matches = matches[: 1 if "gbifid" in keys else 2]
        if role == "date" and ("year" in indices or len(matches) > 1):
            # Beside another year or date, this is the geodetic datum and not a German date.
            matches = [index for index in matches if keys[index] != "datum"]
        if matches:
            indices.setdefault(role, []).extend(matches)
            used.update(matches)
    return indices


def _move_to_mapped(indices: dict[str, list[int]], index: int) -> None:
    """Give column ``index`` the role "mapped" in ``indices``, unless its role takes words."""
    for role in ("score", "low", "high", "count", "genus", "condition", "verbatim"):
        if index in indices.get(role, ()):
            indices[role].remove(index)
    if not any(index in role_indices for role_indices in indices.values()):
        indices.setdefault("mapped", []).append(index)


def _needs_inspection(key: str, profile: Profile, has_species: bool) -> bool:
    """Return whether the unrecognised heading ``key`` could bear on what the rows mean."""
    if profile is not GENERIC:
        is_rating = may_be_rating(key) and RATING_HEADING.search(key)
        return profile.inspects_ratings and bool(is_rating or RESULT_HEADING.search(key))
    if RESULT_HEADING.search(key) or COUNT_HEADING.search(key):
        return True
    if _NAME_HEADING.search(key):
        return not has_species and not is_unrelated(key)
    return may_be_rating(key) or not is_unrelated(key)


def _find_column(header: Sequence[str], name: str) -> int:
    """Return the index of the one column of ``header`` that is called ``name``."""
    key = normalize_heading(name)
    indices = [index for index, heading in enumerate(header) if heading == name.strip() != ""]
    indices = indices or [i for i, h in enumerate(header) if key and normalize_heading(h) == key]
    if not indices:
        raise InputError(
            f"no column is called {quote_text(name)}; there are {format_list(header, 20)}"
        )
    if len(indices) > 1:
        raise InputError(
            f"{len(indices)} columns are called {quote_text(name)}; rename all but one"
        )
    return indices[0]
