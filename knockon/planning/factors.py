"""An analyst's factors, each read as one topic or several, and what the documents say between two of them."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knockon.ontology.errors import UsageError
from knockon.planning.causal_map import MOST_NODES
from knockon.planning.compounds import broader, parts
from knockon.scoring.answers import Matched
from knockon.scoring.direct import Direct, direct
from knockon.scoring.naming import is_bare
from knockon.scoring.tally import Claims
from knockon.scoring.topics import Topic, embed_ahead
from knockon.scoring.view import View, check_phrase

FEW_MENTIONS = 40  # a reading with fewer is joined by a broader one


@dataclass(frozen=True, eq=False)
class Factor:
    phrase: str
    topics: tuple[Topic, ...]  # a claim about any of them counts; the most mentioned comes first

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(topic.meaning.key for topic in self.topics)

    @property
    def is_reworded(self) -> bool:
        return any(topic.phrase != self.phrase.strip() for topic in self.topics)

    @property
    def matched(self) -> list[Matched]:
        return [replace(topic.matched, phrase=self.phrase) for topic in self.topics]

    @cached_property
    def turned(self) -> "Factor":
        """The same, moving the other way."""
        return Factor(self.phrase, tuple(_moving(topic, -topic.trend) for topic in self.topics))


def factors_of(view: View, phrases: Sequence[str]) -> list[Factor]:
    """One for each phrase, in the spelling that it first has."""
    spelt: dict[str, str] = {}
    for phrase in phrases:
        check_phrase(phrase)
        spelt.setdefault(" ".join(phrase.casefold().split()), phrase)
    if len(spelt) > MOST_NODES:
        raise UsageError(f"There are {len(spelt):,} factors; a map holds at most {MOST_NODES}, so split it.")
    embed_ahead(spelt.values())
    return [factor_of(view, phrase) for phrase in spelt.values()]


def factor_of(view: View, phrase: str) -> Factor:
    whole = view.topic(phrase)
    pieces = [whole]
    if not _is_known(whole):  # as "mergers and acquisitions" is
        split = [view.topic(part) for part in parts(phrase, lambda text: _is_concept(view.topic(text)))]
        plain = [piece for piece in split if not is_bare(piece.meaning.name)]
        is_one = [piece.meaning for piece in split] == [whole.meaning] or (_is_concept(whole) and plain != split)
        pieces = pieces if is_one else plain or split or pieces
    topics = {topic.meaning.key: topic for piece in pieces for topic in _readings(view, piece)}
    found = [topic for topic in topics.values() if len(topic.close)] or pieces[:1]
    return Factor(phrase, tuple(sorted(found, key=lambda topic: -topic.matched.mentions)))


def between(view: View, cause: Factor, effect: Factor, second_look: bool = True) -> tuple[Direct, Topic, Topic]:
    """What single sentences say of any two readings, and the two of which they say most."""
    pairs = list(itertools.product(cause.topics, effect.topics))
    pairs = [(one, other) for one, other in pairs if one.meaning.key != other.meaning.key] or pairs
    said = [(direct(*pair, view.filters, second_look), *pair) for pair in pairs]
    if len(said) == 1:
        return said[0]
    best, start, end = max(said, key=lambda one: one[0].supporting.support + one[0].opposing.support)
    supporting, opposing, undirected = (
        _pooled([getattr(one, kind) for one, _, _ in said]) for kind in ("supporting", "opposing", "undirected")
    )
    return replace(best, supporting=supporting, opposing=opposing, undirected=undirected), start, end


def _readings(view: View, topic: Topic) -> list[Topic]:
    """The topic; or, if the documents say little of it in these words, the nearest broader one that they discuss."""
    best = topic
    for name in broader(topic.meaning.name):
        if _is_known(best):
            break
        wider = view.topic(name)
        if wider.matched.mentions + _is_concept(wider) > best.matched.mentions + _is_concept(best):
            best = _moving(wider, topic.meaning.trend * wider.trend)
    return [best, topic] if _is_concept(topic) and topic.ids[0] not in best.close else [best]


def _is_known(topic: Topic) -> bool:
    return _is_concept(topic) and topic.matched.mentions >= FEW_MENTIONS


def _is_concept(topic: Topic) -> bool:
    """Whether the graph has it in these very words."""
    return bool(len(topic.cosines) and topic.cosines[0] >= 1)


def _moving(topic: Topic, trend: int) -> Topic:
    return Topic(topic.source, topic.phrase, replace(topic.meaning, trend=trend)) if trend else topic


def _pooled(each: list[Claims]) -> Claims:
    """Every mention once, where it fits best."""
    claims = Claims(*(np.concatenate([getattr(one, name) for one in each]) for name in ("links", "match", "mirrored")))
    order = np.argsort(-claims.strengths, kind="stable")
    return claims[order[np.unique(claims.links["mention"][order], return_index=True)[1]]]
