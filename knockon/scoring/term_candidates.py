"""`terms --suggest`: concepts that an analyst may want to tie to a phrase, or to keep from it.

A field's own word is often far from the phrase's vector, so how concepts are used counts as well as what they mean.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from knockon.ontology.concepts import is_vague
from knockon.scoring.matching import wording
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

EACH = 8  # candidates for each reason
BEST_HOPS = 30
MOST_STRETCHES = 8
Found = tuple[str, int, str]


@dataclass(frozen=True)
class TermCandidate:
    term: str
    mentions: int
    reason: str


def term_candidates(view: View, topic: Topic) -> list[TermCandidate]:
    found: dict[str, TermCandidate] = {}
    for listing in (_counted(topic), _near(topic), _used_alike(view, topic), _found_beside(view, topic)):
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


def _found_beside(view: View, topic: Topic) -> Iterator[Found]:
    """The commonest causes and effects of documents that have the topic's words, even outside any mention."""
    stretches = view.source.stretches(list(wording(topic.meaning.name).spelt.values()), view.filters)
    documents = map(view.source.document, dict.fromkeys(key for key, *_ in islice(stretches, MOST_STRETCHES)))
    spans = ((mention.cause, mention.effect) for document in documents if document for mention in document[1])
    read = Counter(view.source.vocabulary.meaning(span.text).name for span in chain.from_iterable(spans))
    counted = set(view.source.concepts(topic.close).names)
    for name, mentions in read.most_common():
        if name not in counted and not is_vague(view.source.vocabulary.meaning(name).key):
            yield name, mentions, "common in documents that use its words"


def _named(topic: Topic, ids: np.ndarray, reason: str) -> Iterator[Found]:
    concepts = topic.source.concepts(ids)
    rows = zip(concepts.keys, concepts.names, concepts.mentions.tolist(), strict=True)
    return ((name, mentions, reason) for key, name, mentions in rows if not is_vague(key))
