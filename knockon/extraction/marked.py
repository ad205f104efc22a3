"""`classify`: does one of two marked events cause the other? SemEval's task, as in Causal-BERT."""

import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from knockon.extraction import labels
from knockon.extraction.classifier import Classifier
from knockon.extraction.readers import read_text
from knockon.extraction.runtime import open_tokenizer
from knockon.extraction.tagger import Tagger
from knockon.extraction.tokens import overlap, token_span
from knockon.extraction.windows import ROOM, window_around
from knockon.ontology.errors import UsageError

_TAG = re.compile(r"</?(e[12])>", re.IGNORECASE)
_NUMBERED = re.compile(r'(\w+)\t"?(.*?)"?\s*')  # as in SemEval's own files
_SEMEVAL_NOTE = re.compile(r"Comment:.*|Other|[\w-]+\(e[12],e[12]\)")


@dataclass(frozen=True)
class MarkedPair:
    id: str
    text: str
    e1: tuple[int, int]
    e2: tuple[int, int]


@dataclass(frozen=True)
class Classification:
    id: str
    label: str  # e1->e2, e2->e1 or other
    probability: float  # of that label
    e1: str
    e2: str


def checked_pair(text: str, e1: Sequence[int], e2: Sequence[int], name: str = "") -> MarkedPair:
    for start, end in (e1, e2):
        if not 0 <= start < end <= len(text) or not any(map(str.isalnum, text[start:end])):
            raise ValueError(f"the span {start} to {end} covers no word of the text")
    pair = MarkedPair(name, text, (e1[0], e1[1]), (e2[0], e2[1]))
    if overlap(pair.e1, pair.e2):
        raise ValueError("its two events overlap")
    return pair


def read_marked(path: Path) -> Iterator[MarkedPair]:
    """Each line is JSON with `text`, `e1` and `e2`, or a sentence with <e1>…</e1> and <e2>…</e2>."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip() or _SEMEVAL_NOTE.fullmatch(line.strip()):
            continue
        try:
            row: dict[str, Any] = json.loads(line) if line.lstrip().startswith("{") else _plain_row(line)
            name = str(row.get("id", number))
            yield checked_pair(row["text"], row["e1"], row["e2"], name) if "e1" in row else _tagged(row["text"], name)
        except (ValueError, KeyError, TypeError) as error:
            fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise UsageError(f"Line {number} of {path} is not a marked pair: {fault}.") from error


def _plain_row(line: str) -> dict[str, str]:
    return {"id": found[1], "text": found[2]} if (found := _NUMBERED.fullmatch(line)) else {"text": line.strip()}


def _tagged(line: str, name: str) -> MarkedPair:
    edges, removed = defaultdict(list), 0
    for tag in _TAG.finditer(line):
        edges[tag[1].lower()].append(tag.start() - removed)
        removed += len(tag[0])
    if not len(edges["e1"]) == len(edges["e2"]) == 2:
        raise ValueError("it needs one <e1>…</e1> and one <e2>…</e2>")
    return checked_pair(_TAG.sub("", line), edges["e1"], edges["e2"], name)


def classify(pairs: Sequence[MarkedPair], folder: Path) -> list[Classification]:
    tokenizer, classifier = open_tokenizer(folder / "tokenizer.json"), Classifier(folder)
    windows, spans = [], []
    for number, pair in enumerate(pairs):
        encoding = tokenizer.encode(pair.text)
        one, two = token_span(encoding.offsets, *pair.e1), token_span(encoding.offsets, *pair.e2)
        window = window_around(encoding, (min(one + two), max(one + two)))
        if window is None or overlap(one, two):
            raise UsageError(f"The events of {pair.id} must be separate words within {ROOM} tokens of each other.")
        windows.append(replace(window, sentence=number))
        spans.append(((one[0] - window.first, one[1] - window.first), (two[0] - window.first, two[1] - window.first)))
    found = {}
    for reading in itertools.chain.from_iterable(Tagger(folder).read(windows)):
        number = reading.window.sentence
        pair, chances = pairs[number], classifier.judge([(reading, *spans[number])])[0].marked
        events = pair.text[slice(*pair.e1)], pair.text[slice(*pair.e2)]
        found[number] = Classification(
            pair.id, labels.MARKED_LABELS[chances.argmax()], round(float(chances.max()), 3), *events
        )
    return [found[number] for number in range(len(pairs))]
