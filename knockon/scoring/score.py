"""The number that ranks all questions, unknown ones too: a logistic model over the evidence and the prior."""

import math

import numpy as np

from knockon.kg.source import Links
from knockon.ontology.concepts import meaning
from knockon.scoring.case import Case
from knockon.scoring.networks import forward, sigmoid
from knockon.scoring.prior import Prior, prior, roles
from knockon.scoring.topics import Topic
from knockon.scoring.vectors import vectors_of

TEMPERATURE = 0.1
FAINT = 1e-3  # a soft count below this is as good as none


def score(case: Case) -> float:
    return _scored(features(case))


def score_without_documents(cause: str, effect: str) -> float:
    """What `score` gives on an empty graph, where every feature of the evidence is zero."""
    one, other = meaning(cause), meaning(effect)
    vectors = vectors_of([one.name, other.name])
    sign = (one.trend or 1) * (other.trend or 1)
    return _scored(
        _of_prior(prior(*map(roles, vectors)), sign, float(vectors[0] @ vectors[1])) | dict.fromkeys(EVIDENCE, 0.0)
    )


def features(case: Case) -> dict[str, float]:
    ahead, behind = case.forward.near, case.backward.near
    stated = ~ahead["denied"]
    opposing = case.forward.opposing
    evidence = (
        _soft_count(ahead[stated & (ahead["sign"] == case.sign)], case.cause, case.effect),
        _soft_count(behind[~behind["denied"]], case.effect, case.cause),
        math.log1p(4 * (case.forward.supporting.support + max((chain.weight for chain in case.agreeing), default=0))),
        math.log1p(4 * opposing.support),
        math.log1p(4 * case.backward.supporting.support),
    )
    likeness = float(case.cause.vector @ case.effect.vector)
    return _of_prior(case.prior, case.sign, likeness) | dict(zip(EVIDENCE, evidence, strict=True))


EVIDENCE = ("soft for", "soft reverse", "for", "against", "reverse")


def _of_prior(odds: Prior, sign: int, likeness: float) -> dict[str, float]:
    # As log probabilities, each can sink a question but not carry it; `strength` tells the plausible ones apart.
    return {
        "linked": -float(np.logaddexp(0, -odds.linked)),
        "direction": -float(np.logaddexp(0, -odds.direction)),
        "sign": -float(np.logaddexp(0, -sign * odds.same_sign)),
        "causal": -float(np.logaddexp(0, -odds.causal)),
        "strength": min(odds.linked, 6),
        "likeness": min(likeness, 0.5),
    }


def _soft_count(links: Links, cause: Topic, effect: Topic) -> float:
    distance = 2 - cause.nearness(links["cause"]) - effect.nearness(links["effect"])
    return math.log1p(float(links["strength"] @ np.exp(-distance / TEMPERATURE)) / FAINT)


def _scored(values: dict[str, float]) -> float:
    return round(float(sigmoid(forward("score", np.array(list(values.values()), np.float32))[0])), 6)
