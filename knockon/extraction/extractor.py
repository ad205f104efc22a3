"""Texts in, statements out: sentences, gate, tagger, classifier."""

import itertools
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from knockon.extraction.candidates import Candidate, Characters, confirmed
from knockon.extraction.classifier import Classifier
from knockon.extraction.events import EventList
from knockon.extraction.gate import Gate, is_plainly_causal
from knockon.extraction.runtime import open_tokenizer
from knockon.extraction.sentences import sentences
from knockon.extraction.tagger import Tagger
from knockon.extraction.tokens import overlap
from knockon.extraction.windows import windows
from knockon.ontology.concepts import phrase_text
from knockon.ontology.records import Span, Statement

SENTENCES_AT_ONCE = 4000
LONGEST_QUOTE = 1500  # characters; of a longer sentence, a mention keeps the words around it
QUOTE_MARGIN = 200


@dataclass(frozen=True)
class Calibration:
    """The numbers of a model folder's model.json, fitted on sentences that the network never saw."""

    weights: list[float]
    bias: float
    threshold: float
    gate_threshold: float

    @classmethod
    def read(cls, folder: Path) -> "Calibration":
        return cls(**json.loads((folder / "model.json").read_text("utf-8"))["calibration"])

    def confidence(self, candidate: Candidate) -> float:
        odds = self.bias + sum(weight * value for weight, value in zip(self.weights, candidate.features, strict=True))
        return round(1 / (1 + math.exp(-odds)), 3)


class Extractor:
    """Safe to share between threads. `thorough` sends every sentence past the gate."""

    def __init__(
        self, folder: Path, thorough: bool = False, events: Sequence[str] = (), calibration: Calibration | None = None
    ) -> None:
        self.tokenizer = open_tokenizer(folder / "tokenizer.json")
        self.calibration = calibration or Calibration.read(folder)
        self.gate = None if thorough else Gate(folder)
        self.tagger = Tagger(folder)
        self.classifier = Classifier(folder)
        self.events = EventList(events)

    def statements(self, texts: Sequence[str]) -> list[list[Statement]]:
        """Each text's statements, in the order of its words."""
        found: list[list[Statement]] = [[] for _ in texts]
        pending = (
            (number, start, sentence)
            for number, text in enumerate(texts)
            for start, sentence in sentences(text)
            if " " in sentence and not sentence.rstrip("\"'”’)").endswith("?")
        )
        while batch := list(itertools.islice(pending, SENTENCES_AT_ONCE)):
            for position, kept in sorted(self._kept([sentence for _, _, sentence in batch]).items()):
                number, start, sentence = batch[position]
                found[number] += [_statement(start, sentence, *scored) for scored in kept]
        return found

    def candidates(self, sentences: Sequence[str]) -> Iterator[tuple[Candidate, float]]:
        """Every pair that was proposed or listed, with its confidence."""
        read = windows(self.tokenizer, sentences)
        listed = {position: self.events.find(sentence) for position, sentence in enumerate(sentences) if self.events}
        if self.gate:
            passes = self.gate.scores(read) > self.calibration.gate_threshold
            read = [
                window
                for window, passed in zip(read, passes, strict=True)
                if passed or listed.get(window.sentence) or is_plainly_causal(sentences[window.sentence])
            ]
        for batch in self.tagger.read(read):
            for candidate in confirmed(sentences, self.tagger.propose(batch), self.classifier):
                yield candidate, self.calibration.confidence(candidate)
            for reading in batch:
                if events := listed.get(reading.window.sentence):
                    yield from self.events.confirmed(reading, events, self.classifier)

    def _kept(self, sentences: Sequence[str]) -> dict[int, list[tuple[Candidate, float]]]:
        confident = defaultdict(list)
        for candidate, confidence in self.candidates(sentences):
            if confidence >= self.calibration.threshold:
                confident[candidate.sentence].append((candidate, confidence))
        return {position: distinct(sentences[position], scored) for position, scored in confident.items()}


def distinct(sentence: str, scored: list[tuple[Candidate, float]]) -> list[tuple[Candidate, float]]:
    """The surest account of each link. One with a cue comes before a listed pair, having the fuller spans."""
    kept: list[tuple[Candidate, float]] = []
    for one, confidence in sorted(
        scored, key=lambda item: (not item[0].features, -item[1], item[0].cause, item[0].effect)
    ):
        repeats = any(
            (overlap(one.cause, other.cause) and overlap(one.effect, other.effect))
            or (overlap(one.cause, other.effect) and overlap(one.effect, other.cause))
            for other, _ in kept
        )
        if not repeats and phrase_text(sentence[slice(*one.cause)]) != phrase_text(sentence[slice(*one.effect)]):
            kept.append((one, confidence))
    return sorted(kept, key=lambda item: (item[0].cause, item[0].effect))


def _statement(start: int, sentence: str, found: Candidate, confidence: float) -> Statement:
    def span(characters: Characters) -> Span:
        return Span(sentence[slice(*characters)], start + characters[0], start + characters[1])

    left, right = 0, len(sentence)
    if right > LONGEST_QUOTE:
        edges = (*found.cause, *found.effect)
        left = sentence.rfind(" ", 0, max(0, min(edges) - QUOTE_MARGIN)) + 1
        right = max(edges) + len(sentence[max(edges) : max(edges) + QUOTE_MARGIN + 1].rpartition(" ")[0])
    cause, effect, cue = span(found.cause), span(found.effect), sentence[slice(*found.cue)]
    return Statement(sentence[left:right], start + left, cause, effect, cue, found.relation, found.stance, confidence)
