"""A factor near a topic, and the way to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knockon.ontology.weights import weight
from knockon.scoring.gathering import Gathered, gathered, spelt
from knockon.scoring.hops import Hops
from knockon.scoring.networks import Floats, sigmoid
from knockon.scoring.prior import prior, roles
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

FIRST_ENDS, LATER_ENDS = 500, 30  # concepts looked at, one step from a topic and further on
ENOUGH_SUPPORT = 2.5  # from which the documents count for more than the prior


@dataclass(frozen=True, eq=False)
class Stop:
    topic: Topic
    before: "Stop | None"
    among: Gathered
    hop: int

    @property
    def hops(self) -> Hops:
        return self.among.hops

    @property
    def forward(self) -> bool:
        return self.among.forward

    @property
    def concept(self) -> int:
        return int(self.hops.far[self.hop])

    @property
    def vector(self) -> Floats:
        return self.hops.concepts.vectors[self.hop]

    @property
    def trail(self) -> tuple["Stop", ...]:
        return (*self.before.trail, self) if self.before else (self,)

    @property
    def sign(self) -> int:
        """Of the whole way."""
        return int(self.hops.sign[self.hop]) * (self.before.sign if self.before else 1)

    @property
    def plain_name(self) -> str:
        return self.hops.concepts.names[self.hop]

    @cached_property
    def name(self) -> str:
        return spelt(self.hops, self.hop)

    @cached_property
    def roles(self) -> Floats:
        return roles(self.vector)

    @cached_property
    def place(self) -> Floats:
        """A unit vector, half of its meaning and half of what it tends to cause and be caused by."""
        return np.concatenate([self.vector, self.roles.ravel() / np.linalg.norm(self.roles)]) * 0.5**0.5

    @cached_property
    def merit(self) -> float:
        """By the prior: how likely a thin or disputed step is, and how well a later one keeps to the topic."""
        step, way = (
            prior(topic.roles, self.roles) if self.forward else prior(self.roles, topic.roles)
            for topic in (self.hops.topic, self.topic)
        )
        odds = (step.linked + step.causal + min(step.direction, 0)) / 2
        odds += min(self.hops.sign[self.hop] * step.same_sign, 0)
        support = self.among.support[self.hop]
        dispute = 1 - self.hops.weight[self.hop] / weight(support, 0)
        doubt = min(1 / (1 + (support / ENOUGH_SUPPORT) ** 2) + 2 * dispute, 1)
        merit = 1 - doubt * (1 - sigmoid(odds - 1))
        return float(merit * (sigmoid((way.linked + way.causal) / 2 - 1.5) if self.before else 1))


def stops_around(view: View, topic: Topic, most: int) -> Iterator[Stop]:
    """Up to `most` of a topic's effects and as many of its causes, by their weight and name alone."""
    for forward in (True, False):
        among = gathered(view.hops(topic, forward), forward, LATER_ENDS, True)
        for hop in np.argsort(-among.hops.weight * among.clarity, kind="stable")[:most].tolist():
            yield Stop(topic, None, among, hop)
