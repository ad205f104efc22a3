"""`correct`: reject, amend or add a mention, and take that back."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from knockon.extraction.tokens import overlap
from knockon.kg import store
from knockon.kg.assembly import take_in_lessons
from knockon.kg.corrections import CHANGES, Correction, moved, write_corrections
from knockon.kg.folder import FolderSource
from knockon.kg.lessons import corrections_in, read_lessons
from knockon.kg.places import Places, read_places
from knockon.kg.quoting import quoted
from knockon.kg.snapshot import Snapshot, open_snapshot
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.progress import Progress
from knockon.ontology.records import Relation, Span, Stance, Statement

SHORT_ID = 8


@dataclass(frozen=True)
class Corrected(Statement):
    """A statement as its correction has it, with offsets in its sentence."""

    id: str
    correction: str  # rejected; or any of added, reversed, relation and stance; or undone
    places: int  # how often the sentence stands in the graph's texts


def listed(folder: Path) -> list[Corrected]:
    places = read_places(folder / str(open_snapshot(folder).manifest.version))
    return [_described(correction, places) for correction in corrections_in(folder)]


def correct(
    folder: Path,
    mention: str,
    reject: bool,
    reverse: bool,
    relation: Relation | None,
    stance: Stance | None,
    undo: bool,
    progress: Progress,
) -> Corrected:
    values = _checked(relation=relation, stance=stance)
    if reject + undo + bool(reverse or values) != 1:
        raise UsageError("Give --reject, or --undo, or any of --reverse, --relation and --stance.")

    def changed(snapshot: Snapshot, corrections: list[Correction]) -> Correction:
        found = _named(mention, snapshot, corrections)
        if undo and not found.changes:
            raise KnockonError(f"The mention #{found.id[:SHORT_ID]} has no correction to undo.")
        changes = {**found.changes, **values, "rejected": reject, "reversed": reverse != ("reversed" in found.changes)}
        return replace(found, changes={} if undo else {name: changes[name] for name in CHANGES if changes.get(name)})

    return _record(folder, changed, progress)


def add(
    folder: Path,
    quote: str,
    cause: str,
    effect: str,
    cue: str | None,
    relation: Relation,
    stance: Stance,
    progress: Progress,
) -> Corrected:
    _checked(relation=relation, stance=stance)

    def added(snapshot: Snapshot, corrections: list[Correction]) -> Correction:
        new = Correction(*quoted(snapshot, quote, cause, effect, cue), relation, stance, {"added": True})
        for other in corrections:
            if other.key == new.key or ("rejected" not in other.changes and _is_same_link(new, other)):
                raise KnockonError(
                    f"That link has a correction already; first run `knockon correct {other.id[:SHORT_ID]} --undo`."
                )
        return new

    return _record(folder, added, progress)


def _record(folder: Path, make: Callable[[Snapshot, list[Correction]], Correction], progress: Progress) -> Corrected:
    with store.writing(folder) as old:
        corrections = read_lessons(folder).corrections
        made, before = make(open_snapshot(folder), corrections), read_places(folder / str(old.version))
        by_key = {correction.key: correction for correction in (*corrections, made)}
        write_corrections([one for one in by_key.values() if one.changes], folder / store.CORRECTIONS)
        new = take_in_lessons(folder, old, progress)
        return _described(made, before | read_places(folder / str(new.version)))


def _named(given: str, snapshot: Snapshot, corrections: list[Correction]) -> Correction:
    """The correction of the mention with this id; one with no changes if it has none yet."""
    start = given.strip().removeprefix("#").lower()
    if not re.fullmatch(f"[0-9a-f]{{{SHORT_ID},16}}", start):
        raise UsageError(
            f"{given[:40]!r} is not a mention's id; give the {SHORT_ID} characters printed under its quote."
        )
    found = {correction.id: correction for correction in corrections if correction.id.startswith(start)}
    rows = np.flatnonzero(pc.starts_with(snapshot.mentions["id"], start).to_numpy())
    for mention in FolderSource(snapshot).mentions(rows.tolist()):
        cause, effect = (moved(span, -mention.sentence_start) for span in (mention.cause, mention.effect))
        fresh = Correction(mention.id, mention.sentence, cause, effect, mention.cue, mention.relation, mention.stance)
        key = (mention.sentence, effect, cause) if "reversed" in (mention.correction or "") else fresh.key
        found[mention.id] = next((correction for correction in corrections if correction.key == key), fresh)
    if len(found) > 1:
        choices = " or ".join(f"{name} (“{one.cause.text}” and “{one.effect.text}”)" for name, one in found.items())
        raise UsageError(f"More than one mention's id starts with {start}; give {choices}.")
    if not found:
        raise KnockonError(f"The graph has no mention #{start}; ids change when a document does, so ask again.")
    return found.popitem()[1]


def _is_same_link(one: Correction, other: Correction) -> bool:
    def meet(first: Span, second: Span) -> bool:
        return overlap((first.start, first.end), (second.start, second.end))

    ways = (other.cause, other.effect), (other.effect, other.cause)
    return one.sentence == other.sentence and any(meet(one.cause, a) and meet(one.effect, b) for a, b in ways)


def _checked(**values: str | None) -> dict[str, str]:
    for name, value in values.items():
        if value is not None and value not in CHANGES[name]:
            raise UsageError(f"The {name} must be one of {', '.join(map(str, CHANGES[name]))}, not {value!r}.")
    return {name: value for name, value in values.items() if value}


def _described(correction: Correction, places: Places) -> Corrected:
    count = len(places.get(correction.sentence, ()))
    return Corrected(
        **vars(correction.statement()), id=correction.id, correction=correction.note or "undone", places=count
    )
