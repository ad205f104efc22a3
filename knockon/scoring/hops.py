"""One step from a topic: the concepts that it leads to, or that lead to it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knockon.kg.source import Concepts, Ids
from knockon.ontology.concepts import is_vague
from knockon.ontology.filters import Filters
from knockon.ontology.weights import weight
from knockon.scoring.tally import Claims, Doubles, by_source
from knockon.scoring.topics import Topic

MOST_HOPS = 250  # the best supported
HUB_MENTIONS = 150  # a concept mentioned far more often than this means different things in different sentences


@dataclass(frozen=True)
class Hops:
    """Mentions grouped by the concept at their far end and by sign, the best supported first."""

    topic: Topic
    claims: Claims
    group: NDArray[np.intp]  # of each claim; past the last hop for one that was left out
    far: Ids
    sign: NDArray[np.int8]
    weight: Doubles

    def __len__(self) -> int:
        return len(self.far)

    def claims_of(self, hops: int | list[int]) -> Claims:
        return self.claims[np.isin(self.group, hops)]

    @cached_property
    def concepts(self) -> Concepts:
        return self.topic.source.concepts(self.far)

    @cached_property
    def onward(self) -> Doubles:
        """What is left of each hop's weight for a path that goes on through its far concept."""
        usable = np.array([not is_vague(key) for key in self.concepts.keys], bool) & (self.sign != 0)
        return self.weight * usable / (1 + np.log1p(self.concepts.mentions / HUB_MENTIONS))


def hops_from(topic: Topic, filters: Filters, forward: bool, least_cosine: float = 0) -> Hops:
    """`least_cosine` narrows the topic to its paraphrases, for the middle of a path."""
    own = topic.close[topic.nearness(topic.close) >= least_cosine]
    near, far = ("cause", "effect") if forward else ("effect", "cause")
    links = topic.source.links(own if forward else None, None if forward else own, filters)
    links = links[~np.isin(links[far], topic.close)]
    # Going backward, the cause moves as it must for the topic to move as asked.
    cause_trend = topic.trend if forward else topic.trend * links["sign"]
    claims = Claims(links, topic.matches(links[near]), (links["cause_trend"] != cause_trend) & (links["sign"] != 0))

    ends, end = np.unique(links[far], return_inverse=True)
    kinds, group = np.unique(3 * end + links["sign"] + 1, return_inverse=True)
    support, denial = (
        by_source(group, links["origin"], claims.strengths * (links["denied"] == denied), len(kinds))[0]
        for denied in (False, True)
    )
    weights = weight(support, denial)
    order = np.argsort(-weights, kind="stable")
    kept = order[: min(MOST_HOPS, np.count_nonzero(support))]
    return Hops(
        topic,
        claims,
        np.argsort(order)[group],
        ends[kinds[kept] // 3],
        (kinds[kept] % 3 - 1).astype(np.int8),
        weights[kept],
    )
