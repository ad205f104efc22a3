"""`terms --suggest`: concepts that an analyst may want to tie to a phrase, or to keep from it.

A field's own word is often far from the phrase's vector, so how concepts are used counts as well as what they mean.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from knockon.ontology.concepts import is_vague
from knockon.scoring.matching import wording
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

EACH = 8  # candidates for each reason
BEST_HOPS = 30
MOST_STRETCHES = 8
_ABBREVIATION = re.compile(r"\b[A-Z]{3,}")
Found = tuple[str, int, str]


@dataclass(frozen=True)
class TermCandidate:
    term: str
    mentions: int
    reason: str


def term_candidates(view: View, topic: Topic) -> list[TermCandidate]:
    found: dict[str, TermCandidate] = {}
    beside = _found_beside(view, topic)
    for listing in (
        _counted(topic),
        _near(topic),
        _used_alike(view, topic),
        _commonest(topic, filter(_ABBREVIATION.search, beside), "has an abbreviation, in documents that use its words"),
        _commonest(topic, beside, "common in documents that use its words"),
    ):
        new = (TermCandidate(*one) for one in listing if one[0] not in found and one[0] != topic.meaning.name)
        found |= {candidate.term: candidate for candidate in islice(new, EACH)}
    return list(found.values())


def _counted(topic: Topic) -> list[Found]:
    return sorted(_named(topic, topic.close, "counts as it now"), key=lambda one: -one[1])


def _near(topic: Topic) -> Iterator[Found]:
    return _named(topic, topic.ids[~np.isin(topic.ids, topic.close)][:EACH], "near in meaning")


def _used_alike(view: View, topic: Topic) -> Iterator[Found]:
    """The concepts that share most of their causes and effects with the topic."""
    shared: Counter[int] = Counter()
    for forward, near, far in ((True, "effect", "cause"), (False, "cause", "effect")):
        hops = view.hops(topic, forward)
        ends = hops.far[:BEST_HOPS][hops.onward[:BEST_HOPS] > 0]
        links = view.source.links(None if forward else ends, ends if forward else None, view.filters)
        links = links[~np.isin(links[far], topic.close)]
        shared.update(other for _, other in set(zip(links[near].tolist(), links[far].tolist(), strict=True)))
    concepts = view.source.concepts(np.array([other for other, _ in shared.most_common(20 * EACH)], np.int64))
    share = np.array([shared[other] for other in concepts.ids.tolist()]) ** 2 / (concepts.mentions + BEST_HOPS)
    return _named(topic, concepts.ids[np.argsort(-share, kind="stable")], "shares its causes or effects")


def _found_beside(view: View, topic: Topic) -> list[str]:
    """The causes and effects, as written, of a few documents that have the topic's words, in a mention or not."""
    stretches = view.source.stretches(list(wording(topic.meaning.name).spelt.values()), view.filters)
    documents = map(view.source.document, dict.fromkeys(key for key, *_ in islice(stretches, MOST_STRETCHES)))
    mentions = [mention for document in documents if document for mention in document[1]]
    return [span.text for mention in mentions for span in (mention.cause, mention.effect)]


def _commonest(topic: Topic, phrases: Iterable[str], reason: str) -> Iterator[Found]:
    counted = set(topic.source.concepts(topic.close).keys)
    read = map(topic.source.vocabulary.meaning, phrases)
    names = Counter(one.name for one in read if one.key not in counted and not is_vague(one.key))
    return ((name, mentions, reason) for name, mentions in names.most_common())


def _named(topic: Topic, ids: np.ndarray, reason: str) -> Iterator[Found]:
    concepts = topic.source.concepts(ids)
    rows = zip(concepts.keys, concepts.names, concepts.mentions.tolist(), strict=True)
    return ((name, mentions, reason) for key, name, mentions in rows if not is_vague(key))
