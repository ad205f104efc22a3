"""`map`: the arrows that the documents support among an analyst's own factors. Precision comes first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from knockon.ontology.errors import UsageError
from knockon.ontology.progress import Progress, silent
from knockon.planning.arrows import STRAY_SHARE, arrow_of, by_chance, check_weight
from knockon.planning.bridges import bridges
from knockon.planning.causal_map import Arrow, CausalMap, Node, listing
from knockon.planning.factors import Factor, between, factors_of
from knockon.scoring.prior import prior
from knockon.scoring.tally import Claims
from knockon.scoring.topics import CLOSE, LEAST_COSINE, Topic
from knockon.scoring.view import View

MIN_WEIGHT = 0.25  # one clear sentence passes; one that is both hedged and loosely matched does not
LIKELY = 1.0  # the prior's log odds from which it vouches for thin support
ENOUGH = 1.5  # support, about two plain sentences', that needs no prior
LISTED = 12  # pairs that a note names
CROWDED = 2  # arrows for each factor


@dataclass(frozen=True)
class Stated:
    """The arrows that single sentences support, the best first, and the pairs that came near."""

    arrows: list[Arrow]
    mirrored: list[str]
    thin: list[str]


def draft(
    view: View, phrases: Sequence[str], hops: int = 2, min_weight: float = MIN_WEIGHT, progress: Progress = silent
) -> CausalMap:
    check_weight(min_weight)
    if hops not in (1, 2):
        raise UsageError(f"A drafted arrow rests on 1 or 2 hops, not {hops}.")
    factors = factors_of(view, phrases)
    if len(factors) < 2:
        raise UsageError("A map needs at least two different factors, one a line.")
    stated = stated_arrows(view, factors, min_weight, progress)
    arrows, repeats = without_repeats(stated.arrows)
    if hops == 2:
        arrows += bridges(view, factors, stated.arrows, min_weight)
    nodes = tuple(map(_node, factors))
    notes = [
        *listing("No concept in the graph matches", [node.name for node in nodes if not node.mentions]),
        *listing(
            "Not drawn, since the documents speak only of the cause moving the other way", stated.mirrored, shown=LISTED
        ),
        *listing("Not drawn, since so little support may be a misreading", stated.thin, shown=LISTED),
        *listing("Not drawn twice, since a better supported chain on the map says the same", repeats, shown=LISTED),
    ]
    if len(arrows) > CROWDED * len(nodes):
        least = sorted(arrow.weight for arrow in arrows)[-len(nodes) * 3 // 2]
        notes.append(f"A picture of so many arrows is crowded; --min-weight {least:.2f} keeps the best supported.")
    matched = tuple(read for factor in factors for read in factor.matched)
    return CausalMap("Draft causal map", nodes, tuple(arrows), matched, tuple(notes), view.undated)


def stated_arrows(view: View, factors: Sequence[Factor], min_weight: float, progress: Progress = silent) -> Stated:
    found: dict[tuple[Factor, Factor], tuple[int, Claims, Claims]] = {}
    mirrored, thin = [], set()
    pairs = list(_linked_pairs(view, factors, progress))
    for done, (cause, effect) in enumerate(pairs):
        progress("Asking pairs", done, len(pairs))
        sign, (said, *ends) = 1, between(view, cause, effect, second_look=False)
        contrary = said.opposing[~said.opposing.links["denied"]]
        if contrary.unmirrored.support > said.supporting.unmirrored.support:
            sign, (said, *ends) = -1, between(view, cause, effect.turned, second_look=False)
        if len(said.supporting.unmirrored):
            found[cause, effect] = sign, said.supporting, said.opposing.unmirrored
            thin |= {(cause, effect)} if _is_thin(said.supporting.support, *ends) else set()
        elif len(said.supporting) or len(contrary):
            mirrored.append((cause, effect))

    raised = {(cause, effect.keys) for (cause, effect), (sign, *_) in found.items() if sign > 0}
    arrows, doubted = [], []
    for (cause, effect), (sign, supporting, opposing) in found.items():
        reverse = found[effect, cause][1].support if (effect, cause) in found else 0
        # Where both "high prices" and "low prices" are listed, an arrow to the one says all.
        if sign < 0 and (cause, effect.keys) in raised:
            continue
        if (cause, effect) in thin or supporting.support < max(opposing.support, STRAY_SHARE * reverse):
            doubted.append(f"{cause.phrase} → {effect.phrase}")
        else:
            arrows.append(arrow_of(cause.phrase, effect.phrase, sign, supporting, opposing, view.source))
    drawn = {(cause.keys, effect.keys) for cause, effect in found}
    return Stated(
        sorted((arrow for arrow in arrows if arrow.weight >= min_weight), key=lambda arrow: -arrow.weight),
        [f"{cause.phrase} → {effect.phrase}" for cause, effect in mirrored if (cause.keys, effect.keys) not in drawn],
        doubted,
    )


def without_repeats(arrows: Sequence[Arrow]) -> tuple[list[Arrow], list[str]]:
    """One source alone adds nothing to two better supported steps of the same sign. `arrows` come the best first."""
    kept: list[Arrow] = []
    repeats = []
    signs: dict[str, dict[str, int]] = defaultdict(dict)
    for arrow in arrows:
        through = [
            stop for stop, sign in signs[arrow.cause].items() if sign * signs[stop].get(arrow.effect, 0) == arrow.sign
        ]
        if through and arrow.sources == 1:
            repeats.append(f"{arrow.cause} → {arrow.effect}, through {through[0]}")
        else:
            kept.append(arrow)
            if arrow.sources > 1:
                signs[arrow.cause][arrow.effect] = arrow.sign
    return kept, repeats


def _is_thin(support: float, cause: Topic, effect: Topic) -> bool:
    """Among thousands of sentences about two things, one or two are misread; there the prior must vouch for them."""
    if support >= min(by_chance(cause.matched.mentions, effect.matched.mentions), ENOUGH):
        return False
    odds = prior(cause.roles, effect.roles)
    return min(odds.causal, odds.direction + LIKELY, cause.trend * effect.trend * odds.same_sign) < LIKELY


def _node(factor: Factor) -> Node:
    matches = dict.fromkeys(name for read in factor.matched for name in read.matches)
    return Node(factor.phrase, max(read.mentions for read in factor.matched), tuple(matches))


def _linked_pairs(view: View, factors: Sequence[Factor], progress: Progress) -> Iterator[tuple[Factor, Factor]]:
    """The few ordered pairs that any mention could join, found with one look at the graph."""
    around = {topic: topic.ids[topic.cosines >= LEAST_COSINE] for factor in factors for topic in factor.topics}
    everything = np.unique(np.concatenate(list(around.values())))
    links = view.source.links(everything, everything, view.filters)
    causes, effects = (np.searchsorted(everything, links[end]) for end in ("cause", "effect"))
    linked = everything[np.union1d(causes, effects)]
    counts_as = np.zeros((len(factors), len(everything)), bool)
    for at, factor in enumerate(factors):
        progress("Matching factors", at, len(factors))
        for topic in factor.topics:
            ids = around[topic][np.isin(around[topic], linked)]
            counts_as[at, np.searchsorted(everything, ids[topic.matches(ids) >= CLOSE])] = True
    for cause, own in zip(factors, counts_as, strict=True):
        for at in np.flatnonzero(counts_as[:, np.unique(effects[own[causes]])].any(1)).tolist():
            if factors[at].keys.isdisjoint(cause.keys):
                yield cause, factors[at]
