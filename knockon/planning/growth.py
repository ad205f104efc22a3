"""Choosing a map's nodes: outward from the phrases asked about, the best supported first."""

import heapq
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from knockon.ontology.concepts import is_vague
from knockon.ontology.weights import weight
from knockon.scoring.hops import Hops
from knockon.scoring.paths import MOST_STEPS, Chain, chains
from knockon.scoring.rankings import GATHERING_MATCH, paraphrase_groups
from knockon.scoring.topics import Topic
from knockon.scoring.view import PARAPHRASE, View

FURTHER = 0.85  # what a step beyond the first leaves of a node's priority
NEXT_SIBLING = 0.85  # and each better supported neighbour of the same node, so that no side branch fills the map
PLAIN_WORDS, WORDY = 3, 0.8  # and each word of its name past the first few
ROUTES_A_PAIR = 6


@dataclass(order=True)
class Offer:
    """A neighbour that could come onto the map."""

    rank: tuple[float, int]
    parent: int = field(compare=False)
    hops: Hops = field(compare=False)
    group: list[int] = field(compare=False)  # the hops that lead to it, in one wording or another
    forward: bool = field(compare=False)
    depth: int = field(compare=False)


class Growth:
    """Nodes are numbered as they come. Each owns the concepts that count as it, and no concept has two owners."""

    def __init__(self, view: View, topics: Sequence[Topic], max_nodes: int, min_weight: float) -> None:
        self.view, self.max_nodes, self.min_weight = view, max_nodes, min_weight
        self.topics = topics
        self.names = [topic.meaning.name for topic in topics]
        self.owner: dict[int, int] = {}
        self.match: dict[int, float] = {}
        self.backbone: set[tuple[int, int]] = set()  # the arrows by which nodes came
        self.is_cut = False
        self._leaders: dict[int, int] = {}
        self._offers: list[Offer] = []
        self._order = itertools.count()
        claims = [
            (-cosine, node, concept, match)
            for node, topic in enumerate(topics)
            for concept, cosine, match in zip(
                topic.close.tolist(), topic.nearness(topic.close), topic.matches(topic.close), strict=True
            )
        ]
        for _, node, concept, match in sorted(claims):
            self._own(node, {concept: match})

    def between(self, hops: int) -> None:
        """Take the nodes of the best routes from each phrase to each other, through up to `hops` nodes."""
        routes = [
            (start, end, chain)
            for (start, cause), (end, effect) in itertools.permutations(enumerate(self.topics), 2)
            for chain in chains(self.view, cause, effect, min(hops + 1, MOST_STEPS))[:ROUTES_A_PAIR]
        ]
        for start, end, chain in sorted(routes, key=lambda route: -route[2].weight):
            self._take_route(start, end, chain)

    def around(self, directions: Sequence[bool], hops: int) -> None:
        """Fill the map with effects (True), causes (False) or both, up to `hops` steps away."""
        depths = {(node, forward): 0 for node in range(len(self.topics)) for forward in directions}
        for node, forward in depths:
            first = self.view.hops(self.topics[node], forward)
            self._offer(node, first, paraphrase_groups(first, 2 * self.max_nodes), forward, 1, 1)
        while self._offers and len(self.names) < self.max_nodes:
            offer = heapq.heappop(self._offers)
            if not self._is_supported(offer.hops, offer.group):
                continue
            count, leader = len(self.names), offer.group[0]
            node = self._take(offer.hops, offer.group, offer.forward)
            if len(self.names) > count:
                self.backbone.add((offer.parent, node) if offer.forward else (node, offer.parent))
            if offer.depth < depths.get((node, offer.forward), hops) and offer.hops.sign[leader]:
                depths[node, offer.forward] = offer.depth
                onward = self.view.further(offer.hops, leader, offer.forward)
                priority = -offer.rank[0] * FURTHER * offer.hops.onward[leader] / offer.hops.weight[leader]
                singles = [[hop] for hop in range(min(len(onward), self.max_nodes))]
                self._offer(node, onward, singles, offer.forward, offer.depth + 1, priority)
        self.is_cut |= any(int(offer.hops.far[offer.group[0]]) not in self.owner for offer in self._offers)

    def _offer(
        self, parent: int, hops: Hops, groups: list[list[int]], forward: bool, depth: int, priority: float
    ) -> None:
        for group in groups:
            if not is_vague(hops.concepts.keys[group[0]]):
                words = len(hops.concepts.names[group[0]].split())
                strength = hops.weight[group[0]] if len(group) == 1 else _weight(hops, group)
                rank = -priority * strength * WORDY ** max(words - PLAIN_WORDS, 0), next(self._order)
                heapq.heappush(self._offers, Offer(rank, parent, hops, group, forward, depth))
                priority *= NEXT_SIBLING if depth > 1 else 1

    def _is_supported(self, hops: Hops, group: list[int]) -> bool:
        claims = hops.claims_of(group)
        is_denied = claims[claims.links["denied"]].support > claims[~claims.links["denied"]].support
        return not is_denied and _weight(hops, group) >= self.min_weight

    def _take_route(self, start: int, end: int, chain: Chain) -> None:
        if not all(self._is_supported(hops, [hop]) for hops, hop in chain.ahead + chain.behind):
            return
        stops = [(leg, True) for leg in chain.ahead] + [(leg, False) for leg in reversed(chain.behind[:-1])]
        if len(self.names) + sum(int(hops.far[hop]) not in self.owner for (hops, hop), _ in stops) > self.max_nodes:
            self.is_cut = True
            return
        nodes = [self._take(hops, [hop], forward) for (hops, hop), forward in stops]
        hops, hop = chain.behind[-1]  # the two halves may meet in different words
        self._own(nodes[len(chain.ahead) - 1], {int(hops.far[hop]): GATHERING_MATCH})
        self.backbone.update(itertools.pairwise([start, *nodes, end]))

    def _take(self, hops: Hops, group: list[int], forward: bool) -> int:
        """The node at the far end of these hops: one that the map has, in these words or others, or a new one."""
        leader = int(hops.far[group[0]])
        members = dict.fromkeys(hops.far[group].tolist(), GATHERING_MATCH)
        node = self.owner.get(leader)
        if node is None:
            topic = self.view.further(hops, group[0], forward).topic
            same = topic.close[topic.nearness(topic.close) >= PARAPHRASE]
            members |= zip(same.tolist(), topic.matches(same).tolist(), strict=True)
            node = next((self._leaders[concept] for concept in same.tolist() if concept in self._leaders), None)
        if node is None:
            node = self._leaders[leader] = len(self.names)
            self.names.append(hops.concepts.names[group[0]])
        self._own(node, members)
        return node

    def _own(self, node: int, matches: dict[int, float]) -> None:
        for concept, match in matches.items():
            self.owner.setdefault(concept, node)
            self.match.setdefault(concept, match)


def _weight(hops: Hops, group: list[int]) -> float:
    """A map's nodes have no trend, so no evidence about them is mirrored."""
    claims = hops.claims_of(group)
    claims = replace(claims, mirrored=np.zeros(len(claims), bool))
    return weight(claims[~claims.links["denied"]].support, claims[claims.links["denied"]].support)
