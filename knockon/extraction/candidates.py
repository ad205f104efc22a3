"""From the heads' outputs to pairs of clean spans, with the features that their confidence is made of."""

import math
import re
from dataclasses import dataclass

from knockon.extraction import labels
from knockon.extraction.classifier import Classifier, Judgement
from knockon.extraction.tagger import Floats, Proposal, Reading
from knockon.extraction.tokens import overlap
from knockon.ontology.concepts import names_something
from knockon.ontology.records import RELATIONS, STANCES, Relation, Stance

Characters = tuple[int, int]

_LEADING = re.compile(r"(?:[^\w$€£#]|(?:[Tt]he|[Aa]n|a|^A|and|or|but|of|by|to|that|which|also)\s)+")
_TRAILING = re.compile(
    r"(?:[^\w%+)]|\s(?:the|an?|and|or|but|of|by|to|for|with|from|at|as|that|which|is|are|was|were))$"
)


@dataclass(frozen=True)
class Candidate:
    sentence: int
    cause: Characters
    effect: Characters
    cue: Characters
    relation: Relation
    stance: Stance
    features: tuple[float, ...]


def confirmed(sentence: str, reading: Reading, proposals: list[Proposal], classifier: Classifier) -> list[Candidate]:
    """The proposals whose two sides name something, each with the classifier's opinion among its features."""
    window = reading.window
    named = [
        (proposal, cause, effect)
        for proposal in proposals
        if (cause := _cleaned(sentence, window.characters(proposal.cause)))
        and (effect := _cleaned(sentence, window.characters(proposal.effect)))
        and not overlap(cause, effect)
    ]
    judgements = classifier.judge(reading, [(proposal.cause, proposal.effect) for proposal, _, _ in named])
    return [
        Candidate(
            window.sentence,
            cause,
            effect,
            window.characters(proposal.cue),
            *kinds(proposal.kinds + judgement.kinds / 2),
            _features(proposal, judgement),
        )
        for (proposal, cause, effect), judgement in zip(named, judgements, strict=True)
        if judgement.link[labels.FORWARD] > judgement.link[labels.BACKWARD]
    ]


def kinds(logits: Floats) -> tuple[Relation, Stance]:
    relation, stance = logits.argmax(1)
    return RELATIONS[relation], STANCES[stance]


def _features(proposal: Proposal, judgement: Judgement) -> tuple[float, ...]:
    cue, *sides = proposal.certainties
    chances = cue, min(sides), max(sides), float(judgement.link[labels.FORWARD])
    return tuple(math.log((chance + 0.002) / (1.002 - chance)) for chance in chances)


def _cleaned(sentence: str, span: Characters) -> Characters | None:
    """The span less articles, stray punctuation and half a bracket; None if what is left names nothing."""
    start, end = span
    if leading := _LEADING.match(sentence, start, end):
        start = leading.end()
    text = sentence[start:end]
    if text.count("(") > text.count(")"):
        text = text[: text.rindex("(")]
    elif text.count(")") > text.count("("):
        text = text.removesuffix(")")
    while trailing := _TRAILING.search(text):
        text = text[: trailing.start()]
    return (start, start + len(text)) if text and names_something(text) else None
