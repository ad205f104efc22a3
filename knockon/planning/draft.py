"""`map`: the arrows that the documents support among an analyst's own factors. Precision comes first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from knockon.ontology.concepts import meaning
from knockon.ontology.errors import UsageError
from knockon.ontology.progress import Progress, silent
from knockon.planning.arrows import STRAY_SHARE, arrow_of, check_weight
from knockon.planning.bridges import bridges
from knockon.planning.causal_map import MOST_NODES, Arrow, CausalMap, Node, listing
from knockon.scoring.direct import direct
from knockon.scoring.tally import Claims
from knockon.scoring.topics import CLOSE, LEAST_COSINE, Topic, names_to_embed
from knockon.scoring.vectors import vectors_of
from knockon.scoring.view import View, check_phrase

MIN_WEIGHT = 0.25  # one clear sentence passes; one that is both hedged and loosely matched does not


def draft(
    view: View, factors: Sequence[str], hops: int = 2, min_weight: float = MIN_WEIGHT, progress: Progress = silent
) -> CausalMap:
    check_weight(min_weight)
    if hops not in (1, 2):
        raise UsageError(f"A drafted arrow rests on 1 or 2 hops, not {hops}.")
    topics = topics_of(view, factors)
    if len(topics) < 2:
        raise UsageError("A map needs at least two different factors, one a line.")
    arrows, mirrored = stated_arrows(view, topics, min_weight, progress)
    if hops == 2:
        arrows += bridges(view, topics, arrows, min_weight)
    matched = tuple(topic.matched for topic in topics)
    notes = [
        *listing("No concept in the graph matches", [read.phrase for read in matched if not read.matches]),
        *listing("Not drawn, since the documents speak only of the cause moving the other way", mirrored),
    ]
    nodes = tuple(Node(read.phrase, read.mentions, read.matches) for read in matched)
    return CausalMap("Draft causal map", nodes, tuple(arrows), matched, tuple(notes), view.undated)


def topics_of(view: View, factors: Sequence[str]) -> list[Topic]:
    """One for each factor, in the spelling that it first has."""
    spelt: dict[str, str] = {}
    for factor in factors:
        check_phrase(factor)
        spelt.setdefault(" ".join(factor.casefold().split()), factor)
    if len(spelt) > MOST_NODES:
        raise UsageError(f"There are {len(spelt):,} factors; a map holds at most {MOST_NODES}, so split it.")
    if spelt:
        vectors_of([name for factor in spelt.values() for name in names_to_embed(meaning(factor))])
    return [view.topic(factor) for factor in spelt.values()]


def turned(topic: Topic) -> Topic:
    """The same topic, moving the other way."""
    return Topic(topic.source, topic.phrase, replace(topic.meaning, trend=-topic.trend))


def stated_arrows(
    view: View, topics: Sequence[Topic], min_weight: float, progress: Progress = silent
) -> tuple[list[Arrow], list[str]]:
    """The arrows that single sentences support, the best first; and the pairs that have only mirrored evidence."""
    opposite = lru_cache(None)(turned)
    found: dict[tuple[Topic, Topic], tuple[int, Claims, Claims]] = {}
    mirrored = []
    pairs = list(_linked_pairs(view, topics, progress))
    for done, (cause, effect) in enumerate(pairs):
        progress("Asking pairs", done, len(pairs))
        sign, said = 1, direct(cause, effect, view.filters)
        contrary = said.opposing[~said.opposing.links["denied"]]
        if _plain(contrary).support > _plain(said.supporting).support:
            sign, said = -1, direct(cause, opposite(effect), view.filters)
        if len(_plain(said.supporting)):
            found[cause, effect] = sign, said.supporting, _plain(said.opposing)
        elif len(said.supporting) or len(contrary):
            mirrored.append((cause, effect))

    raised = {(cause, effect.meaning.key) for (cause, effect), (sign, *_) in found.items() if sign > 0}
    arrows = []
    for (cause, effect), (sign, supporting, opposing) in found.items():
        reverse = found[effect, cause][1].support if (effect, cause) in found else 0
        # Where both "high prices" and "low prices" are listed, an arrow to the one says all.
        is_repeat = sign < 0 and (cause, effect.meaning.key) in raised
        if not is_repeat and supporting.support >= max(opposing.support, STRAY_SHARE * reverse):
            arrows.append(arrow_of(cause.phrase, effect.phrase, sign, supporting, opposing, view.source))
    drawn = {(cause.meaning.key, effect.meaning.key) for cause, effect in found}
    return (
        sorted((arrow for arrow in arrows if arrow.weight >= min_weight), key=lambda arrow: -arrow.weight),
        [f"{a.phrase} → {b.phrase}" for a, b in mirrored if (a.meaning.key, b.meaning.key) not in drawn],
    )


def _plain(claims: Claims) -> Claims:
    return claims[~claims.mirrored]


def _linked_pairs(view: View, topics: Sequence[Topic], progress: Progress) -> Iterator[tuple[Topic, Topic]]:
    """The few ordered pairs that any mention could join, found with one look at the graph."""
    around = [topic.ids[topic.cosines >= LEAST_COSINE] for topic in topics]
    everything = np.unique(np.concatenate(around))
    links = view.source.links(everything, everything, view.filters)
    causes, effects = (np.searchsorted(everything, links[end]) for end in ("cause", "effect"))
    linked = everything[np.union1d(causes, effects)]
    counts_as = np.zeros((len(topics), len(everything)), bool)
    for at, (topic, ids) in enumerate(zip(topics, around, strict=True)):
        progress("Matching factors", at, len(topics))
        ids = ids[np.isin(ids, linked)]
        counts_as[at, np.searchsorted(everything, ids[topic.matches(ids) >= CLOSE])] = True
    for cause, own in zip(topics, counts_as, strict=True):
        for at in np.flatnonzero(counts_as[:, np.unique(effects[own[causes]])].any(1)).tolist():
            if topics[at].meaning.key != cause.meaning.key:
                yield cause, topics[at]
