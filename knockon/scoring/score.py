"""The number that ranks all questions, unknown ones too.

A question can be wrong in four ways: backwards, of the opposite sign, about two things that only belong together, or
about two that have nothing to do with each other. A small logistic model weighs each, and any one can sink it.
"""

import math
from typing import NamedTuple

import numpy as np

from knockon.kg.source import Links
from knockon.ontology.concepts import meaning
from knockon.scoring.case import Case
from knockon.scoring.networks import forward
from knockon.scoring.prior import Prior, prior, roles
from knockon.scoring.topics import Topic
from knockon.scoring.valence import valence
from knockon.scoring.vectors import vectors_of

BROAD, SHARP = 0.1, 0.06  # temperatures of the soft counts; a sign carries over only from very near concepts
BY_CHANCE = 1e-5  # about how often a large graph links two concepts that are drawn at random
FAINT = 1e-3  # a soft count below this is as good as none
EVIDENCE = ("soft count", "soft excess", "soft direction", "soft sign", "support", "stated direction", "stated sign")


class Odds(NamedTuple):
    """The log odds that a question holds as asked, against each way of being wrong."""

    reversed: float
    opposite: float
    related: float
    random: float

    @property
    def score(self) -> float:
        return round(math.exp(-np.logaddexp.reduce([0, *(-each for each in self)])), 6)


def odds(case: Case) -> Odds:
    return _weighed(features(case))


def score_without_documents(cause: str, effect: str) -> float:
    """The score on an empty graph, where every feature of the evidence is zero."""
    one, other = meaning(cause), meaning(effect)
    vectors = vectors_of([one.name, other.name])
    sign, alike = (one.trend or 1) * (other.trend or 1), valence(cause, one) * valence(effect, other)
    wording = _of_wording(prior(*map(roles, vectors)), sign, float(vectors[0] @ vectors[1]), alike)
    return _weighed(wording | dict.fromkeys(EVIDENCE, 0.0)).score


def features(case: Case) -> dict[str, float]:
    cause, effect = case.cause, case.effect
    ahead, behind = (said.near[~said.near["denied"]] for said in (case.forward, case.backward))
    count, by_chance = _soft_count(ahead, cause, effect, BROAD), _by_chance(cause, effect, BROAD)
    sharp_by_chance = _by_chance(cause, effect, SHARP)
    agreeing, disagreeing = (
        _soft_count(ahead[ahead["sign"] == sign], cause, effect, SHARP) + sharp_by_chance
        for sign in (case.sign, -case.sign)
    )
    supporting = case.forward.supporting.support
    support = _damped(supporting + max((chain.weight for chain in case.agreeing), default=0))
    evidence = (
        math.log1p(count / FAINT),
        math.log1p(count / by_chance),
        math.log((count + by_chance) / (_soft_count(behind, effect, cause, BROAD) + by_chance)),
        math.log(agreeing / disagreeing),
        support,
        _damped(supporting) - _damped(case.backward.supporting.support),
        support - _damped(case.forward.opposing.support + max((one.weight for one in case.disagreeing), default=0)),
    )
    wording = _of_wording(case.prior, case.sign, float(cause.vector @ effect.vector), cause.valence * effect.valence)
    return wording | dict(zip(EVIDENCE, evidence, strict=True))


def _of_wording(likely: Prior, sign: int, likeness: float, alike: float) -> dict[str, float]:
    return {
        "linked": likely.linked,
        "direction": likely.direction,
        "sign": sign * likely.same_sign,
        "causal": likely.causal,
        "likeness": likeness,
        "valence": alike,
    }


def _soft_count(links: Links, cause: Topic, effect: Topic, temperature: float) -> float:
    distance = 2 - cause.nearness(links["cause"]) - effect.nearness(links["effect"])
    return float(links["strength"] @ np.exp(-distance / temperature))


def _by_chance(cause: Topic, effect: Topic, temperature: float) -> float:
    """The soft count that any two neighbourhoods of these sizes would have. Long phrases have thin ones."""
    sizes = [np.exp((topic.cosines.astype(np.float64) - 1) / temperature).sum() for topic in (cause, effect)]
    return BY_CHANCE * float(sizes[0] * sizes[1]) + 1e-12


def _damped(support: float) -> float:
    return math.log1p(4 * support)


def _weighed(values: dict[str, float]) -> Odds:
    return Odds(*forward("score", np.array(list(values.values()), np.float32)).tolist())
