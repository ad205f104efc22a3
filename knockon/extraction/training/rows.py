"""Reading the sentences to train on."""

import heapq
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from knockon.extraction.extractor import Extractor
from knockon.extraction.labels import MARKED_LABELS
from knockon.extraction.marked import checked_pair
from knockon.extraction.readers import find_files, read_documents, read_text
from knockon.extraction.sentences import sentences
from knockon.ontology.errors import UsageError
from knockon.ontology.records import RELATIONS, STANCES, Document

Row = dict[str, Any]
SAMPLE = Path(__file__).parents[2] / "sample"
MOST_UNLABELLED = 120_000  # sentences


def sample_sentences(paths: Sequence[str]) -> list[str]:
    """A fixed sample of the documents' sentences, in no order."""
    documents = (item for file in find_files(paths)[0] for item in read_documents(file) if isinstance(item, Document))
    every = (sentence for document in documents for _, sentence in sentences(document.text) if " " in sentence)
    return list(dict.fromkeys(heapq.nsmallest(MOST_UNLABELLED, every, key=lambda text: zlib.crc32(text.encode()))))


def self_labelled(model: Path) -> Iterator[Row]:
    """The demo sample's sentences with the mentions that `model` finds in them."""
    extractor, texts = Extractor(model, thorough=True), sample_sentences([str(SAMPLE)])
    found = defaultdict(list)
    for candidate, confidence in extractor.candidates(texts):
        if confidence >= extractor.calibration.threshold:
            spans = {"cause": candidate.cause, "effect": candidate.effect, "cue": candidate.cue}
            mention: Row = {part: {"start": start, "end": end} for part, (start, end) in spans.items()}
            found[candidate.sentence].append(mention | {"relation": candidate.relation, "stance": candidate.stance})
    return ({"text": text, "mentions": found[number]} for number, text in enumerate(texts))


def read_rows(path: Path) -> Iterator[Row]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield _checked(json.loads(line))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise UsageError(f"Line {number} of {path} is not a labelled sentence: {fault}.") from error


def _checked(row: Row) -> Row:
    text = row["text"]
    if "e1" in row:
        checked_pair(text, row["e1"], row["e2"])
        _one_of(row["label"], MARKED_LABELS)
        return {field: row[field] for field in ("text", "e1", "e2", "label")}
    mentions = [
        {part: _span(text, mention[part]) for part in ("cause", "effect", "cue")}
        | {"relation": _one_of(mention["relation"], RELATIONS), "stance": _one_of(mention["stance"], STANCES)}
        for mention in row["mentions"]
    ]
    return {"text": text, "mentions": mentions}


def _span(text: str, span: Row | str) -> dict[str, int]:
    """A span is given by its offsets, or by words that stand once in the sentence."""
    if isinstance(span, str):
        if text.count(span) != 1:
            raise ValueError(f"{span!r} must stand exactly once in the text, or be given by start and end")
        span = {"start": text.index(span), "end": text.index(span) + len(span)}
    if not 0 <= span["start"] < span["end"] <= len(text) or not text[span["start"] : span["end"]].strip():
        raise ValueError(f"the span {span['start']} to {span['end']} covers no word of the text")
    return {"start": span["start"], "end": span["end"]}


def _one_of(value: str, allowed: tuple[str, ...]) -> str:
    if value not in allowed:
        raise ValueError(f"{value!r} is not one of {', '.join(allowed)}")
    return value
