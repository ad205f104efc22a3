"""What analysts have taught a graph: the two plain files at the top of its folder, which every write applies."""

from dataclasses import dataclass, replace
from pathlib import Path

from knockon.kg.corrections import Correction, read_corrections
from knockon.kg.places import Places, find_places, read_places, stored_texts
from knockon.kg.store import CORRECTIONS, TERMS, Manifest
from knockon.kg.terms import read_rows, vocabulary_of
from knockon.ontology.hashing import short_hash
from knockon.ontology.vocabulary import Vocabulary


@dataclass(frozen=True)
class Lessons:
    vocabulary: Vocabulary
    corrections: list[Correction]

    @property
    def hash(self) -> str:
        """Empty if nothing has been taught."""
        rows = [*map(repr, self.vocabulary.rules.terms), *map(repr, self.corrections)]
        return short_hash(*rows) if rows else ""


def read_lessons(folder: Path) -> Lessons:
    terms = read_rows(folder / TERMS) if (folder / TERMS).exists() else []
    return Lessons(vocabulary_of(terms, folder / TERMS), corrections_in(folder))


def corrections_in(folder: Path) -> list[Correction]:
    return read_corrections(folder / CORRECTIONS) if (folder / CORRECTIONS).exists() else []


def placed(lessons: Lessons, folder: Path, old: Manifest, parts: list[str], texts: set[str]) -> tuple[Lessons, Places]:
    """Where the corrected sentences stand among `texts`, and the lessons less those whose last text is leaving.

    A correction of a sentence that the graph never had stays: a colleague's documents may yet come.
    """
    sentences = {correction.sentence for correction in lessons.corrections}
    known = read_places(folder / old.version) if old.version else {}
    places = {sentence: known[sentence] for sentence in sentences & known.keys()}
    old_parts = set(old.parts)
    new_parts = [part for part in parts if part not in old_parts]
    find_places(sentences - known.keys(), stored_texts(folder, old.parts), places)
    find_places(sentences, stored_texts(folder, new_parts), places)
    left = {sentence: {place for place in found if place[0] in texts} for sentence, found in places.items()}
    kept = [correction for correction in lessons.corrections if left.get(correction.sentence, True)]
    return replace(lessons, corrections=kept), left
