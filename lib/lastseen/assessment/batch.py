"""Named records, with what the user should know about them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lastseen._formatting import format_list, quote_text
from lastseen._typing import Bools, Ints
from lastseen.assessment.notes import Notes, join_notes
from lastseen.errors import InputError
from lastseen.io import UNNAMED
from lastseen.records import Records


@dataclass(frozen=True, eq=False)
class Batch:
    """Every species' record up to the end year. Each array has shape (species_count,)."""

    species: pd.Index
    records: Records
    end: int
    """The last year of observation, or the latest of them if the records differ."""
    seen_later: Bools
    """Whether each species has a certain sighting after the end year."""
    notes: Notes
    """A remark on each species' record, or an empty string."""
    report: tuple[str, ...]
    """Sentences on what was read and what was left out."""
    file_stem: str = ""
    """The name of the source file without its suffix, if there is one."""

    @property
    def display_names(self) -> pd.Index:
        """The species' names for headings, where an unnamed one takes the file's name."""
        is_unnamed = len(self.species) == 1 and self.species[0] == UNNAMED
        return pd.Index([self.file_stem]) if is_unnamed and self.file_stem else self.species

    @property
    def title(self) -> str:
        """The name of the only species, or else of the file."""
        if len(self.species) == 1:
            return self.display_names[0]
        return self.file_stem or f"{len(self.species):,} species"

    def add_notes(self, indices: Ints, notes: list[str], *sentences: str) -> Batch:
        """Return the batch with ``notes`` on the species at ``indices``, and ``sentences``."""
        joined = self.notes.copy()
        joined[indices] = join_notes(joined[indices], np.array(notes, dtype=object))
        return replace(self, notes=joined, report=self.report + sentences)


def find_species_index(name: object, species: pd.Index) -> int:
    """Return the index of ``name`` in ``species``. It may be None if there is only one."""
    if name is None:
        if len(species) == 1:
            return 0
        raise InputError(f"species must name one of {format_list(species, 3)}")
    text = str(name)
    if text not in species:
        matches = species[species.str.contains(text.strip(), case=False, regex=False)]
        suggestions = format_list(matches if len(matches) else species, 3)
        raise InputError(f"unknown species {quote_text(text)}; the records hold {suggestions}")
    return species.get_loc(text)
