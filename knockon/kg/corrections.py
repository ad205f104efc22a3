"""The corrections file. Each line says what is true of two spans of a sentence, wherever that sentence stands."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from knockon.extraction.readers import read_text
from knockon.kg.parts import STATEMENTS, statement_row
from knockon.kg.places import Place
from knockon.kg.store import written_atomically
from knockon.ontology.errors import UsageError
from knockon.ontology.plain import to_json
from knockon.ontology.records import RELATIONS, STANCES, Relation, Span, Stance, Statement

CHANGES = {"added": (True,), "rejected": (True,), "reversed": (True,), "relation": RELATIONS, "stance": STANCES}
CORRECTED = STATEMENTS.append(pa.field("correction", pa.string()))


@dataclass(frozen=True)
class Correction:
    """A mention as it was found or added, with offsets in its sentence, and what has been changed since."""

    id: str  # the mention's, when it was first corrected
    sentence: str
    cause: Span
    effect: Span
    cue: str
    relation: Relation
    stance: Stance
    changes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> tuple[str, Span, Span]:
        return self.sentence, self.cause, self.effect

    @property
    def note(self) -> str:
        return "rejected" if "rejected" in self.changes else ", ".join(name for name in CHANGES if name in self.changes)

    def statement(self, start: int = 0) -> Statement:
        """What it now says, in a sentence that starts at `start`. An analyst's word is taken as certain."""
        cause, effect = (moved(span, start) for span in (self.cause, self.effect))
        if "reversed" in self.changes and "rejected" not in self.changes:
            cause, effect = effect, cause
        relation, stance = self.changes.get("relation", self.relation), self.changes.get("stance", self.stance)
        return Statement(self.sentence, start, cause, effect, self.cue, relation, stance, 1.0)


def moved(span: Span, by: int) -> Span:
    return replace(span, start=span.start + by, end=span.end + by)


def read_corrections(path: Path) -> list[Correction]:
    """Of two lines about one mention, as a merge can leave, the later holds."""
    found = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line.strip():
                correction = _checked(json.loads(line))
                found[correction.key] = correction
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            fault = "it is not JSON" if isinstance(error, json.JSONDecodeError) else str(error)
            fault = f"it lacks {error}" if isinstance(error, KeyError) else fault
            raise UsageError(f"Line {number} of {path} is not a correction ({fault}); mend or delete it.") from error
    return list(found.values())


def _checked(row: dict[str, Any]) -> Correction:
    texts = [row[name] for name in ("id", "sentence", "cue")]
    "".join(texts).encode()  # each must be text that can be stored
    cause, effect = (Span(row[role]["text"], row[role]["start"], row[role]["end"]) for role in ("cause", "effect"))
    for span in (cause, effect):
        if (
            not 0 <= span.start < span.end <= len(row["sentence"])
            or row["sentence"][span.start : span.end] != span.text
        ):
            raise ValueError(f"the sentence does not have {span.text!r} from {span.start} to {span.end}")
    if not row["changes"]:
        raise ValueError("it changes nothing")
    for name, value in (("relation", row["relation"]), ("stance", row["stance"]), *row["changes"].items()):
        if value not in CHANGES.get(name, ()):
            raise ValueError(f"{name} cannot be {value!r}")
    return Correction(texts[0], texts[1], cause, effect, texts[2], row["relation"], row["stance"], row["changes"])


def write_corrections(corrections: Sequence[Correction], path: Path) -> None:
    if not corrections:
        path.unlink(missing_ok=True)
        return
    with written_atomically(path) as unfinished:
        unfinished.write_text("".join(to_json(one) + "\n" for one in corrections), "utf-8", newline="\n")


def corrected_table(corrections: Iterable[Correction], places: Mapping[str, set[Place]]) -> pa.Table:
    """Each correction at each place where its sentence stands, as `sql/corrections.sql` takes them."""
    rows = {}  # by spans, since two quotes of one very long sentence can hold the same mention
    for one in corrections:
        for text_hash, start in places.get(one.sentence, ()):
            row = statement_row(text_hash, one.statement(start)) | {"correction": one.note}
            rows[text_hash, moved(one.cause, start), moved(one.effect, start)] = row
    return pa.Table.from_pylist(list(rows.values()), CORRECTED)
