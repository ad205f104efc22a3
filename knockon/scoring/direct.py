"""What single sentences say about one topic causing another."""

from dataclasses import dataclass

import numpy as np

from knockon.kg.source import Links
from knockon.ontology.filters import Filters
from knockon.scoring.lags import reports_a_lag
from knockon.scoring.second_look import chances_in_context, worth_a_look
from knockon.scoring.tally import Claims
from knockon.scoring.topics import CLOSE, Topic

MOST_CHECKED = 150  # pairs of concepts, the nearest first
LEAST_MATCH = 0.48  # of both sides together
LEAST_IN_CONTEXT = 0.7  # below it, about half the sentences do not answer the question
IN_CONTEXT_DISCOUNT = 0.7  # so that what passed only the second look is never a sure match


@dataclass(frozen=True)
class Direct:
    near: Links  # every mention between the two neighbourhoods, close or not
    supporting: Claims
    opposing: Claims  # denials, and statements of the opposite effect
    undirected: Claims

    @property
    def asserted(self) -> int:
        """Close mentions of any sign, denials left out."""
        return len(self.supporting) + len(self.undirected) + int((~self.opposing.links["denied"]).sum())


def direct(cause: Topic, effect: Topic, filters: Filters, second_look: bool = True) -> Direct:
    near = cause.source.links(cause.ids, effect.ids, filters)
    near = near[near["cause"] != near["effect"]]
    close = _close(cause, effect, near, second_look)
    sign, denied = close.links["sign"], close.links["denied"]
    asked = cause.trend * effect.trend
    # A denial never flips a sign, and one about the opposite move of the cause says nothing about this move.
    denials = denied & (sign != -asked) & (~close.mirrored | (sign == 0))
    if denials.any():
        sentences = cause.source.mentions(close.links["mention"][denials].tolist())
        denials[denials] = [not reports_a_lag(mention) for mention in sentences]
    opposing = close[denials | (~denied & (sign == -asked))]
    return Direct(near, close[~denied & (sign == asked)], opposing, close[~denied & (sign == 0)])


def _close(cause: Topic, effect: Topic, near: Links, second_look: bool) -> Claims:
    likeness = cause.nearness(near["cause"]) + effect.nearness(near["effect"])
    links = near[likeness >= np.unique(likeness)[-MOST_CHECKED:].min(initial=2)]
    sides = cause.matches(links["cause"]), effect.matches(links["effect"])
    match = sides[0] * sides[1]
    is_close = (np.minimum(*sides) >= CLOSE) & (match >= LEAST_MATCH)
    if second_look:
        rows = np.flatnonzero(~is_close)[worth_a_look(cause, effect, links[~is_close])]
        in_context = chances_in_context(cause, effect, links[rows]).prod(0)
        is_close[rows], match[rows] = in_context >= LEAST_IN_CONTEXT, in_context * IN_CONTEXT_DISCOUNT
    return Claims(links, match, links["cause_trend"] != cause.trend)[is_close]


def nearest_claims(cause: Topic, effect: Topic, near: Links, least: float = 0.55) -> Claims:
    """For an unknown answer: mentions whose two sides are both fairly near the question's."""
    sides = cause.nearness(near["cause"]), effect.nearness(near["effect"])
    claims = Claims(near, (sides[0] * sides[1]).astype(np.float64), near["cause_trend"] != cause.trend)
    return claims[np.minimum(*sides) >= least]
