"""All that bears on one question, before any of it is quoted."""

from dataclasses import dataclass

from knockon.scoring.direct import Direct, direct
from knockon.scoring.paths import Chain, chains, check_hops
from knockon.scoring.prior import Prior, prior
from knockon.scoring.topics import Topic
from knockon.scoring.view import View


@dataclass(frozen=True)
class Case:
    cause: Topic
    effect: Topic
    forward: Direct
    backward: Direct
    agreeing: list[Chain]  # with the sign asked about
    disagreeing: list[Chain]
    returning: list[Chain]  # from the effect to the cause, with the sign asked about
    prior: Prior

    @property
    def sign(self) -> int:
        return self.cause.trend * self.effect.trend


def gather(view: View, cause: Topic, effect: Topic, hops: int) -> Case:
    check_hops(hops)
    found, sign = chains(view, cause, effect, hops), cause.trend * effect.trend
    return Case(
        cause,
        effect,
        direct(cause, effect, view.filters),
        direct(effect, cause, view.filters),
        [chain for chain in found if chain.sign == sign],
        [chain for chain in found if chain.sign != sign],
        [chain for chain in chains(view, effect, cause, hops, checked=False) if chain.sign == sign],
        prior(cause.roles, effect.roles),
    )
