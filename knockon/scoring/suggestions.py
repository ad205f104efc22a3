"""Phrases that the graph knows, for someone who is still typing."""

from dataclasses import dataclass

from knockon.kg.source import Concepts
from knockon.ontology.concepts import Meaning, is_vague, meaning, phrase_text
from knockon.scoring.vectors import vectors_of
from knockon.scoring.view import View, check_phrase

LEAST_COSINE = 0.55
SHORTEST_TO_EMBED = 4  # letters; a shorter fragment's vector is noise


@dataclass(frozen=True)
class Suggestion:
    phrase: str
    mentions: int  # of its concept


def suggestions(view: View, text: str, limit: int) -> list[Suggestion]:
    """Completions, the most mentioned first, then near meanings. A trend that was typed is kept."""
    if not any(map(str.isalnum, text)):
        return []
    check_phrase(text)
    typed, read, source = phrase_text(text), meaning(text), view.source
    lead = typed.removesuffix(read.name) if read.trend and typed.endswith(read.name) else ""
    found = _worded(source.concepts(source.completing(typed, 2 * limit)), "")
    if typed != read.name and typed.endswith(read.name):
        found += _worded(source.concepts(source.completing(read.name, 2 * limit)), lead)
    found.sort(key=lambda suggestion: -suggestion.mentions)
    if len(found) < limit and len(read.name) >= SHORTEST_TO_EMBED:
        found += _worded(_near(view, read, limit), lead or {1: "more ", 0: "", -1: "less "}[read.trend])
    return list(dict.fromkeys(found))[:limit]


def _near(view: View, read: Meaning, limit: int) -> Concepts:
    ids, cosines = view.source.near(vectors_of([read.name])[0], read.key, limit)
    return view.source.concepts(ids[cosines >= LEAST_COSINE])


def _worded(concepts: Concepts, lead: str) -> list[Suggestion]:
    rows = zip(concepts.keys, concepts.names, concepts.mentions.tolist(), strict=True)
    return [Suggestion(lead + name, mentions) for key, name, mentions in rows if not is_vague(key)]
