"""`terms`: put an analyst's vocabulary in force, and say what each row of it matched."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pyarrow.compute as pc

from knockon.kg import store
from knockon.kg.assembly import take_in_lessons
from knockon.kg.lessons import corrections_in
from knockon.kg.snapshot import Snapshot, open_snapshot
from knockon.kg.terms import read_rows, vocabulary_of, write_rows
from knockon.ontology.progress import Progress
from knockon.ontology.terms import Term

EXAMPLES = 5


@dataclass(frozen=True)
class TermMatches(Term):
    phrases: int
    mentions: int  # how often those phrases are a cause or an effect
    examples: tuple[str, ...]  # the most mentioned of them


@dataclass(frozen=True)
class Taught:
    terms: tuple[TermMatches, ...]
    dropped: tuple[Term, ...]  # rows that were in force, and that the new file lacks


def teach(folder: Path, file: Path | None, progress: Progress) -> Taught:
    """The file takes the place of the graph's terms. With none, nothing changes."""
    if file is None:
        return Taught(_matches(open_snapshot(folder)), ())
    rows, own = read_rows(file), folder / store.TERMS
    vocabulary_of(rows, file)  # refused by its own line numbers, before anything changes
    with store.writing(folder) as old:
        before = open_snapshot(folder).vocabulary.rules.terms
        corrections_in(folder)  # a fault in the other file is met before this one changes
        if not (own.exists() and own.samefile(file)):
            write_rows(rows, own)
        take_in_lessons(folder, old, progress)
        now = _matches(open_snapshot(folder))
    kept = {term.id for term in now}
    return Taught(now, tuple(term for term in before if term.id not in kept))


def _matches(snapshot: Snapshot) -> tuple[TermMatches, ...]:
    covered, phrases = snapshot.covered, snapshot.phrases
    uses = phrases["mentions"].take(pc.index_in(covered["text"], phrases["text"].combine_chunks()))
    found = defaultdict(list)
    for row, count in zip(covered.to_pylist(), uses.to_pylist(), strict=True):
        found[row["term"]].append((-count, row["text"]))
    return tuple(
        TermMatches(
            **vars(term),
            phrases=len(found[term.id]),
            mentions=-sum(count for count, _ in found[term.id]),
            examples=tuple(text for _, text in sorted(found[term.id])[:EXAMPLES]),
        )
        for term in snapshot.vocabulary.rules.terms
    )
