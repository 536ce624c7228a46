"""From a source to a ``Context``: find the header, read the columns and settle their roles."""

from collections.abc import Mapping
from functools import lru_cache, partial

import numpy as np

from lastseen._formatting import format_column_option, format_list, quote_text
from lastseen.errors import InputError
from lastseen.io.sightings import layouts, vocabularies
from lastseen.io.sightings.context import Context
from lastseen.io.sightings.meanings import ROLE_VOCABULARIES
from lastseen.io.sightings.options import ValueMap
from lastseen.io.sightings.other_tables import reject_other_headers
from lastseen.io.sightings.profiles import GENERIC
from lastseen.io.sightings.roles import DOUBT_HEADINGS, ColumnPlan, get_time_headings, plan_columns
from lastseen.io.sightings.vocabularies import Meaning
from lastseen.io.tables.cells import Column
from lastseen.io.tables.header import Header, normalize_heading
from lastseen.io.tables.strings import to_list
from lastseen.io.tables.table import Source, format_missing_column, load_table

type Roles = dict[str, list[Column]]


def load_context(
    source: Source,
    columns: Mapping[str, str],
    values: Mapping[str, ValueMap],
    sheet: str | None,
    encoding: str | None,
) -> Context:
    """Return the table in ``source``, with the user's ``columns`` and ``values`` applied."""
    plans: list[tuple[Header, ColumnPlan]] = []

    def select_columns(header: Header) -> dict[str, int]:
        plan = _create_plan(header, tuple(columns.items()), tuple(values))
        plans.append((header, plan))
        indices = [index for role_indices in plan.indices.values() for index in role_indices]
        indices += layouts.list_reshaped_indices(header)
        return {str(index): index for index in indices if index < len(header.names)}

    finder = partial(layouts.find_sightings_header, keys=get_time_headings(columns))
    table = load_table(source, finder, select_columns, sheet, encoding)
    ((header, plan),) = plans
    if layouts.list_reshaped_indices(header):
        table = layouts.reshape_table(table, header)
    roles = {role: [table[str(i)] for i in indices] for role, indices in plan.indices.items()}
    value_maps = {table[str(plan.mapped_indices[name])]: values[name] for name in values}
    roles = _drop_blank_columns(roles, is_download=plan.profile is not GENERIC)
    _reassign_roles(roles, columns)
    roles = {role: role_columns for role, role_columns in roles.items() if role_columns}
    context = Context(table, plan.profile, roles, columns, value_maps)
    context.sentences.extend(_describe_columns(context, plan))
    return context


@lru_cache(maxsize=64)
def _create_plan(
    header: Header, choices: tuple[tuple[str, str], ...], mapped: tuple[str, ...]
) -> ColumnPlan:
    """Return the plan for ``header``, or raise ``InputError`` if it is not one of sightings."""
    columns = dict(choices)
    if not header.has_key:
        reject_other_headers(header.names, None)
        name = columns.get("year") or columns.get("date") or "year"
        raise InputError(
            f"{format_missing_column(name, header)}; head the column of calendar years 'year', or "
            f"name it with {format_column_option('year')}"
        )
    names = layouts.get_long_header(header)
    if names and names[-1] == layouts.CELL_HEADING and layouts.CELL_HEADING not in columns.values():
        role = "individuals" if layouts.CELL_HEADING in mapped else "count"
        columns = {role: layouts.CELL_HEADING, **columns}
    plan = plan_columns(names or header.names, tuple(columns.items()), mapped)
    reject_other_headers(names or header.names, plan)
    if header.ends_in_list:
        reject_other_headers(header.names[:1], None)
    return plan


def _drop_blank_columns(roles: Roles, is_download: bool) -> Roles:
    """Return ``roles`` without the optional columns that are blank throughout."""
    kept: Roles = {}
    for role, columns in roles.items():
        # Blank "certain" cells could mean yes or no, so they are kept to be rejected.
        is_required = role in ("year", "date", "certain") or (role == "species" and is_download)
        if is_required and len(columns) == 1:
            kept[role] = columns
            continue
        filled = [column for column in columns if not _is_blank(column, role)]
        kept[role] = columns if is_required and not filled else filled
    return kept


def _is_blank(column: Column, role: str) -> bool:
    """Return whether no value of ``column`` means anything in ``role``."""
    if role == "species":
        return bool(column.empty.all())
    is_blank = column.missing
    if role in ROLE_VOCABULARIES and is_blank.all():
        is_blank = ~column.match_any(("none", "?", "unknown", "nd"))
    return bool(is_blank.all())


def _reassign_roles(roles: Roles, choices: Mapping[str, str]) -> None:
    """Correct ``roles`` where a heading fits two, and ``choices`` or the values decide."""
    flags, scores = roles.get("certain", []), roles.get("score", [])
    keys = [normalize_heading(column.name) for column in flags]
    if "certain" in keys:
        # Only its opposite is checked against a column headed "certain".
        kept_keys = ["certain", *DOUBT_HEADINGS.split()]
        flags = [column for column, key in zip(flags, keys, strict=True) if key in kept_keys]
    elif "certainty" in keys and "certain" not in choices:
        column = flags[keys.index("certainty")]
        if not np.isnan(column.numbers).all() and not _holds_flags(column):
            flags, scores = [c for c in flags if c is not column], [column, *scores]
    if not flags and scores and np.isnan(scores[0].numbers).all() and _holds_flags(scores[0]):
        flags, scores = scores[:1], scores[1:]
    roles["certain"], roles["score"] = flags, scores
    for column in roles.get("rank", []):
        # "Rank" alone may be a conservation rank or a position in a list.
        is_ambiguous = normalize_heading(column.name) == "rank" and "rank" not in choices
        if is_ambiguous and not column.match_any(("species", "subspecies", "genus")).any():
            roles["rank"] = [other for other in roles["rank"] if other is not column]
    for column in roles.get("count", []):
        # A table with a column for each year may hold ticks.
        if column.name == layouts.CELL_HEADING and np.isnan(column.numbers).any():
            roles["count"], roles["status"] = [], [*roles.get("status", []), column]


def _holds_flags(column: Column) -> bool:
    """Return whether every value of ``column`` says yes or no."""
    meanings = map(vocabularies.CERTAINTY.get_meaning, to_list(column.lowercase_texts))
    return all(meaning not in (None, Meaning.UNKNOWN) for meaning in meanings)


def _describe_columns(context: Context, plan: ColumnPlan) -> list[str]:
    """Return sentences on which columns were used, and on those of ``plan`` that were not."""
    purposes = {"species": "species", "year" if "year" in context.roles else "date": "year"}
    purposes |= {"count": "count"}
    if not context.is_download:
        purposes |= {"individuals": "absences", "status": "absences"}
    phrases = [
        f"the {purpose} from column {quote_text(column.name)}"
        for role, purpose in purposes.items()
        for column in context.get_columns(role)[:1]
        if column.name.lower() not in (purpose, layouts.CELL_HEADING)
    ]
    sentences = [f"Took {' and '.join(phrases)}."] if phrases else []
    if context.is_download:
        sentences.insert(0, f"Read it as {context.profile.description}.")
    elif unknown := plan.unknown_headings:
        sentences.append(f"Did not use column{'s' * (len(unknown) > 1)} {format_list(unknown)}.")
    for column in context.get_columns("species")[:1]:
        if remark := context.profile.remarks.get(normalize_heading(column.name)):
            sentences.append(remark)
    used = {
        c.name
        for role, cs in context.roles.items()
        if role not in ("inspected", "genus")
        for c in cs
    }
    if "species" not in context.roles and set(context.table.header) - used - {""}:
        sentences.append("No column names the species, so all rows are taken as one.")
    return sentences
