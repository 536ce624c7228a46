"""Rows inside a table that are not data: repeated headers, totals, comments and footnotes."""

import re

import numpy as np

from lastseen._typing import Bools
from lastseen.io.tables.cells import Column
from lastseen.io.tables.header import normalize_heading
from lastseen.io.tables.source import Body

_TOTAL = r"((grand|sub)[ -]?)?(totals?|sum|summe|gesamt)"
_LABEL = r"(notes?|sources?|references?|citation|key|legend|n\.?b\.?)"
_ROW_LABEL = rf"^({_TOTAL}(:|$| )|{_LABEL} ?:|#( |#|$)|```|\(\d+ rows?( affected)?\)$)"
_EXPORT_STAMP = "exported|generated|downloaded|printed|compiled|end of"
_FOOTNOTE = re.compile(rf"[*†‡]|#\w+ |\w+: |\[\d\]|({_LABEL}|{_EXPORT_STAMP})\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]{2,}")
_MAX_FOOTER_ROWS = 100


def detect_non_data_rows(body: Body) -> Bools:
    """Return which rows of ``body``, whose columns are in the file's order, are not data."""
    mask = _detect_repeated_headers(body.columns)
    # Only a row's first text can label it: "Source: Smith" further along is a remark on data.
    is_first_text: Bools | bool = True
    for column in body.columns:
        is_label = column.match_pattern(f"{_ROW_LABEL}| total$")
        if is_label.any():
            mask |= is_first_text & column.expand(is_label)
        if not column.empty.any():
            break
        is_first_text &= column.expand(column.empty)
    if footnotes := _find_footnotes(body, mask):
        mask[footnotes] = True
    return mask


def _detect_repeated_headers(columns: list[Column]) -> Bools:
    """Return which rows hold each of ``columns``' own heading."""
    row_count = len(columns[0].codes)
    masks = []
    for column in sorted(columns, key=lambda column: len(column.texts)):
        is_heading = column.match_any((column.name.lower(), normalize_heading(column.name)))
        if not is_heading.any():
            return np.zeros(row_count, dtype=bool)
        masks.append(column.expand(is_heading))
    return np.logical_and.reduce(masks)


def _find_footnotes(body: Body, is_non_data: Bools) -> list[int]:
    """Return the notes among the last rows of ``body`` that have only their first cell filled."""
    first, *others = body.columns
    start = row_count = len(is_non_data)
    while start > max(row_count - _MAX_FOOTER_ROWS, 1) and (
        is_non_data[start - 1] or not any(column[start - 1] for column in others)
    ):
        start -= 1
    footnotes, is_separated = [], False
    for row in range(start, row_count):
        follows_gap = body.lines[row] > body.lines[row - 1] + 1
        is_separated = is_separated or follows_gap or is_non_data[row - 1]
        text = first[row]
        word_count = len(_WORD.findall(text))
        is_sentence = word_count >= (3 if is_separated else 5 if others else np.inf)
        if is_sentence or (word_count and _FOOTNOTE.match(text)):
            footnotes.append(row)
    return footnotes
