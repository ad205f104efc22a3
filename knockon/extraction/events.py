"""An analyst's own list of events: found in sentences by their words, linked by the classifier alone."""

import itertools
import re
from collections.abc import Iterator, Sequence

from knockon.extraction import labels
from knockon.extraction.candidates import Candidate, Characters, kinds
from knockon.extraction.classifier import Classifier
from knockon.extraction.tagger import Reading
from knockon.extraction.tokens import overlap, token_span
from knockon.ontology.concepts import base_form, is_trend_word

_WORD = re.compile(r"\w+")
_JOINING = {"in", "of"}
LEAST_LINK = 0.7  # stricter than for a proposed pair, since no cue speaks for it


class EventList:
    def __init__(self, events: Sequence[str]) -> None:
        self._events = {forms for event in events if (forms := tuple(map(base_form, _WORD.findall(event.lower()))))}
        self._lengths = sorted({len(event) for event in self._events}, reverse=True)

    def __bool__(self) -> bool:
        return bool(self._events)

    def find(self, sentence: str) -> list[Characters]:
        """The listed events in a sentence, if there are two or more; the longest where they overlap."""
        words = list(_WORD.finditer(sentence))
        forms = tuple(base_form(word[0].lower()) for word in words)
        found: list[tuple[int, int]] = []
        for first in range(len(words)):
            length = next((n for n in self._lengths if forms[first : first + n] in self._events), 0)
            if length and (not found or first >= found[-1][1]):
                found.append((first, min(first + length, len(words))))
        if len(found) < 2:
            return []
        spans = [_with_trend([word[0].lower() for word in words], span, found) for span in found]
        return [(words[first].start(), words[last - 1].end()) for first, last in spans]

    def confirmed(
        self, reading: Reading, events: list[Characters], classifier: Classifier
    ) -> Iterator[tuple[Candidate, float]]:
        window = reading.window
        left, right = window.characters((1, len(window) - 1))
        offsets = window.encoding.offsets[window.first : window.first + len(window)]
        tokens = {event: token_span(offsets, *event) for event in events if left <= event[0] and event[1] <= right}
        pairs = [pair for pair in itertools.combinations(tokens, 2) if not overlap(tokens[pair[0]], tokens[pair[1]])]
        judgements = classifier.judge([(reading, tokens[one], tokens[other]) for one, other in pairs])
        for pair, judgement in zip(pairs, judgements, strict=True):
            for label, (cause, effect) in ((labels.FORWARD, pair), (labels.BACKWARD, pair[::-1])):
                if (chance := round(float(judgement.link[label]), 3)) >= LEAST_LINK:
                    yield Candidate(window.sentence, cause, effect, (0, 0), *kinds(judgement.kinds), ()), chance


def _with_trend(words: list[str], span: tuple[int, int], events: list[tuple[int, int]]) -> tuple[int, int]:
    """Widen an event over its trend ("lower prices", "a fall in prices", "prices fell"), which decides the sign.

    A trend word that joins two events is a verb between them, and is left to the relation.
    """
    first, last = span
    before = first - 1 - (first > 1 and words[first - 1] in _JOINING)
    if before >= 0 and is_trend_word(words[before]) and not any(before - 1 <= end <= before + 1 for _, end in events):
        first = before
    if last < len(words) and is_trend_word(words[last]) and not any(last <= start <= last + 2 for start, _ in events):
        last += 1
    return first, last
