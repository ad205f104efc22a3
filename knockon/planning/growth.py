"""Choosing a map's nodes: the routes between the phrases asked about, then what lies around them."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from knockon.scoring.gathering import is_sure, paraphrases, spelt
from knockon.scoring.hops import Hops
from knockon.scoring.naming import clarity
from knockon.scoring.networks import Floats
from knockon.scoring.paths import MOST_STEPS, Chain, chains
from knockon.scoring.stops import Stop
from knockon.scoring.surroundings import surroundings
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

ROUTES_A_PAIR = 6
PARAPHRASE_MATCH = 0.9
REPEATING_COSINE = 0.64  # with a node of a route
FEWEST_NODES, USUAL_NODES = 12, 30
LEAST_WORTH = (0.19, 0.12)  # one step out, and further: past the fewest nodes, a map is not filled with poorer ones


class Growth:
    """Nodes are numbered as they come. Each owns the concepts that count as it, and no concept has two owners."""

    def __init__(self, view: View, topics: Sequence[Topic], max_nodes: int, min_weight: float) -> None:
        self.view, self.max_nodes, self.min_weight = view, max_nodes, min_weight
        self.topics = topics
        self.names = [_as_typed(topic) for topic in topics]
        self.owner: dict[int, int] = {}
        self.match: dict[int, float] = {}
        self.backbone: set[tuple[int, int]] = set()  # the arrows by which nodes came
        self.is_effect: dict[int, bool] = {}  # of the nodes around the phrases; the others of those are causes
        self.is_cut = False
        self._on_routes: list[Floats] = []
        claims: list[tuple[float, int, int, float]] = []
        for node, topic in enumerate(topics):
            own = topic.close[is_sure(topic.matches(topic.close))]
            claims += zip(-topic.nearness(own), [node] * len(own), own.tolist(), topic.matches(own), strict=True)
        for _, node, concept, match in sorted(claims):
            self._own(node, [concept], match)

    def between(self, hops: int) -> None:
        """Take the nodes of the best routes from each phrase to each other, through up to `hops` nodes."""
        routes = [
            (worth, start, end, chain)
            for (start, cause), (end, effect) in itertools.permutations(enumerate(self.topics), 2)
            for worth, chain in _best(chains(self.view, cause, effect, min(hops + 1, MOST_STEPS)))
        ]
        for _, start, end, chain in sorted(routes, key=lambda route: -route[0]):
            self._take_route(start, end, chain)

    def around(self, directions: Sequence[bool], hops: int) -> None:
        """Fill the map with effects (True), causes (False) or both, up to `hops` steps away."""
        starts, nodes = list(itertools.product(self.topics, directions)), dict[Stop, int]()
        lenience = min(1, USUAL_NODES / self.max_nodes) ** 2  # who asks for a large map wants the lesser factors
        for stop, worth in surroundings(self.view, starts, hops, False, self.min_weight):
            is_full, least = len(self.names) >= self.max_nodes, lenience * LEAST_WORTH[bool(stop.before)]
            if is_full or (worth < least and len(self.names) >= FEWEST_NODES):
                self.is_cut = True
                if is_full or worth < 0.7 * least:
                    return
            elif self._repeats_a_route(stop.hops, stop.hop):
                self.is_cut = True
            elif stop.among.clarity[stop.hop] and (not stop.before or stop.before in nodes):
                parent = nodes[stop.before] if stop.before else self.topics.index(stop.topic)
                node = nodes[stop] = self._take(stop.hops, stop.hop, stop.name)
                self._own(node, stop.among.wordings(stop.hop).ids.tolist(), PARAPHRASE_MATCH)
                if node not in self.is_effect:
                    self.is_effect[node] = stop.forward
                    self.backbone.add((parent, node) if stop.forward else (node, parent))

    def _take_route(self, start: int, end: int, chain: Chain) -> None:
        if not all(self._is_supported(hops, hop) for hops, hop in chain.ahead + chain.behind):
            return
        stops = [*chain.ahead, *reversed(chain.behind[:-1])]
        new = sum(int(hops.far[hop]) not in self.owner for hops, hop in stops)
        if len(self.names) + new > self.max_nodes or any(self._repeats_a_route(*leg) for leg in stops):
            self.is_cut = True
            return
        nodes = [self._take(hops, hop, spelt(hops, hop)) for hops, hop in stops]
        self._on_routes += [hops.concepts.vectors[hop] for hops, hop in stops]
        hops, hop = chain.behind[-1]  # the two halves may meet in different words
        self._own(nodes[len(chain.ahead) - 1], [int(hops.far[hop])], PARAPHRASE_MATCH)
        self.backbone.update(itertools.pairwise([start, *nodes, end]))

    def _repeats_a_route(self, hops: Hops, hop: int) -> bool:
        """Whether a map that is no longer small would get a second node much like one that a route passes."""
        if int(hops.far[hop]) in self.owner or len(self._on_routes) < 3:
            return False
        return bool((np.array(self._on_routes) @ hops.concepts.vectors[hop]).max() >= REPEATING_COSINE)

    def _is_supported(self, hops: Hops, hop: int) -> bool:
        claims = hops.claims_of(hop)
        is_denied = claims[claims.links["denied"]].support > claims[~claims.links["denied"]].support
        return not is_denied and hops.weight[hop] >= self.min_weight

    def _take(self, hops: Hops, hop: int, name: str) -> int:
        """The node at a hop's far end: one that the map has, in these words or others, or a new one."""
        concept = int(hops.far[hop])
        if concept not in self.owner:
            self._own(len(self.names), [concept], 1)
            self._own(len(self.names), paraphrases(self.view.source, concept), PARAPHRASE_MATCH)
            self.names.append(name)
        return self.owner[concept]

    def _own(self, node: int, concepts: Sequence[int], match: float) -> None:
        for concept in concepts:
            self.owner.setdefault(concept, node)
            self.match.setdefault(concept, match)


def _as_typed(topic: Topic) -> str:
    """Its concept, with the capitals of a name such as GDP or El Niño, but not those that only start a phrase."""
    typed = (
        {word.lower(): word for word in topic.phrase.split()} if topic.phrase[1:] != topic.phrase[1:].lower() else {}
    )
    return " ".join(typed.get(word, word) for word in topic.meaning.name.split(" "))


def _best(found: list[Chain]) -> list[tuple[float, Chain]]:
    """Chains with their worth, which poorly named stops lessen."""
    worths = [
        chain.weight
        * math.prod(
            clarity(hops.concepts.names[hop], hops.concepts.keys[hop]) for hops, hop in chain.ahead + chain.behind[:-1]
        )
        for chain in found
    ]
    best = sorted(zip(worths, found, strict=True), key=lambda pair: -pair[0])[:ROUTES_A_PAIR]
    return [(worth, chain) for worth, chain in best if worth >= best[0][0] / 5]
