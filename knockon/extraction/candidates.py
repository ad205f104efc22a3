"""From the heads' outputs to pairs of clean spans, with the features that their confidence is made of."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from knockon.extraction import labels
from knockon.extraction.classifier import Classifier, Judgement
from knockon.extraction.rereading import reread_relation, reread_stance
from knockon.extraction.tagger import Floats, Proposal, softmax
from knockon.extraction.tokens import overlap
from knockon.ontology.concepts import names_something
from knockon.ontology.records import RELATIONS, STANCES, Relation, Stance

Characters = tuple[int, int]

LONGEST_PHRASE = 400  # characters
# Denials are rare in training, and one read as an assertion is the worst mistake there is.
STANCE_LEANING = np.array([0, 0, 1.5])

_FIRST_HALF, _SECOND_HALF = re.compile(r"\b(?:\w+-)+\w$|\b\w+-$"), re.compile(r"\w(?:-\w+)+|-\w+")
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


def confirmed(sentences: Sequence[str], proposals: Iterable[Proposal], classifier: Classifier) -> Iterator[Candidate]:
    """The proposals whose two sides name something, each with the classifier's opinion among its features."""
    named = [(proposal, *spans) for proposal in proposals if (spans := _named(sentences, proposal))]
    judgements = classifier.judge([(proposal.reading, proposal.cause, proposal.effect) for proposal, *_ in named])
    for (proposal, cause, effect, cue), judgement in zip(named, judgements, strict=True):
        if judgement.link[labels.FORWARD] > judgement.link[labels.BACKWARD]:
            number, logits = proposal.reading.window.sentence, proposal.kinds + judgement.kinds * np.float32(0.5)
            sentence, (relation, stance) = sentences[number], kinds(logits)
            relation = reread_relation(relation, sentence[slice(*cue)], sentence[slice(*effect)])
            stance = reread_stance(stance, sentence, cause, effect)
            features = _features(proposal, judgement, float(softmax(logits[0]).max()))
            yield Candidate(number, cause, effect, cue, relation, stance, features)


def _named(sentences: Sequence[str], proposal: Proposal) -> tuple[Characters, Characters, Characters] | None:
    window = proposal.reading.window
    sentence, cue = sentences[window.sentence], window.characters(proposal.cue)
    cause, effect = (_cleaned(sentence, window.characters(span), cue) for span in (proposal.cause, proposal.effect))
    return (cause, effect, cue) if cause and effect and not overlap(cause, effect) else None


def kinds(logits: Floats) -> tuple[Relation, Stance]:
    return RELATIONS[logits[0].argmax()], STANCES[(logits[1] + STANCE_LEANING).argmax()]


def _features(proposal: Proposal, judgement: Judgement, relation_chance: float) -> tuple[float, ...]:
    cue, *sides = proposal.certainties
    chances = cue, min(sides), max(sides), float(judgement.link[labels.FORWARD])
    odds = (math.log((chance + 0.002) / (1.002 - chance)) for chance in chances)
    return *odds, math.log(relation_chance)


def _with_compounds(sentence: str, span: Characters, cue: Characters) -> Characters:
    """Never half of "non-smokers" or "COVID-19", unless the other half is the cue, as in "drug-induced"."""
    start, end = span
    before, after = _FIRST_HALF.search(sentence, max(0, start - 30), start + 1), _SECOND_HALF.match(sentence, end - 1)
    if before and not overlap(before.span(), cue):
        start = before.start()
    if after and not overlap(after.span(), cue):
        end = after.end()
    return start, end


def _cleaned(sentence: str, span: Characters, cue: Characters) -> Characters | None:
    """The span less articles, stray punctuation and half a bracket; None if what is left names nothing."""
    start, end = _with_compounds(sentence, span, cue)
    if leading := _LEADING.match(sentence, start, end):
        start = leading.end()
    text = sentence[start:end]
    if text.count("(") > text.count(")"):
        text = text[: text.rindex("(")]
    elif text.count(")") > text.count("("):
        text = text.removesuffix(")")
    while trailing := _TRAILING.search(text):
        text = text[: trailing.start()]
    return (start, start + len(text)) if 0 < len(text) <= LONGEST_PHRASE and names_something(text) else None
