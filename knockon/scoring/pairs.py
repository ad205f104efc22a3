"""Many questions at once."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from knockon.extraction.readers import read_table
from knockon.ontology.errors import UsageError
from knockon.scoring.answers import Answer
from knockon.scoring.topics import embed_ahead
from knockon.scoring.verdict import answer
from knockon.scoring.view import View, check_phrase

EMBEDDED_AT_ONCE = 200  # pairs


@dataclass(frozen=True)
class Pair:
    cause: str
    effect: str
    label: str
    kind: str
    line: int


def read_pairs(path: Path) -> list[Pair]:
    rows = read_table(path, ["cause|x|from", "effect|y|to"], ["label", "kind"], headerless=True)
    pairs = [
        Pair(row.cells["cause"], row.cells["effect"], row.cells["label"], row.cells["kind"], row.line) for row in rows
    ]
    for pair in pairs:
        try:
            check_phrase(pair.cause)
            check_phrase(pair.effect)
        except UsageError as error:
            raise UsageError(f"Line {pair.line} of {path}: {error}") from None
    if not pairs:
        raise UsageError(f"{path} holds no questions; give it the columns cause and effect, with a pair a row.")
    return pairs


def answers(view: View, pairs: Sequence[tuple[str, str]], hops: int, quotes: int) -> Iterator[Answer]:
    for phrase in itertools.chain(*pairs):
        check_phrase(phrase)
    for first in range(0, len(pairs), EMBEDDED_AT_ONCE):
        some = pairs[first : first + EMBEDDED_AT_ONCE]
        embed_ahead(itertools.chain(*some))
        for cause, effect in some:
            yield answer(view, view.topic(cause), view.topic(effect), hops, quotes)
