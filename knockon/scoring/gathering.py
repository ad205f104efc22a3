"""A topic's hops with the paraphrases gathered: each far end is one factor, under its best name."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from knockon.kg.source import Concepts, Source
from knockon.ontology.filters import Filters
from knockon.ontology.vocabulary import Vocabulary
from knockon.ontology.weights import weight
from knockon.scoring.hops import Hops
from knockon.scoring.naming import are_same, clarity, gist, is_kind, spelling
from knockon.scoring.tally import Claims, Doubles, by_source

LEAST_COSINE = 0.45  # below it two concepts stay apart, whatever their words
RARE, FEW_MENTIONS = 0.3, 8  # what is left of a name's worth if nobody else uses it; and when half is back
SURE_SHARE = 0.65  # of the best match
NEAREST = 24  # concepts among which paraphrases are sought
SPELLINGS = 4  # mentions that a spelling is taken from
OWN_SUPPORT, OWN_MENTIONS = 1.5, 25  # a kind with more of both is a factor of its own


@dataclass(frozen=True)
class Gathered:
    """One hop for each factor and sign. Statements of the opposite sign count against its weight."""

    hops: Hops
    forward: bool
    support: Doubles
    clarity: Doubles  # of each hop's name

    def wordings(self, hop: int) -> Concepts:
        """The concepts at a hop's far end, the most used there first."""
        ids, uses = np.unique(self.hops.claims_of(hop).links["effect" if self.forward else "cause"], return_counts=True)
        return self.hops.topic.source.concepts(ids[np.argsort(-uses, kind="stable")])


def gathered(hops: Hops, forward: bool, most: int, mirroring: bool) -> Gathered:
    """Of the `most` best supported far concepts. Without `mirroring` the topic has no trend, as on a map."""
    claims, source = replace(hops.claims, mirrored=hops.claims.mirrored & mirroring), hops.topic.source
    claims = claims[is_sure(claims.match)]
    ends, end = np.unique(claims.links["effect" if forward else "cause"], return_inverse=True)
    support, _ = _tables(claims, end, len(ends))
    best = np.argsort(-support.max(1, initial=0), kind="stable")[: min(most, np.count_nonzero(support.any(1)))]
    concepts, support = source.concepts(ends[best]), support[best]
    worth = np.array(list(map(clarity, concepts.names, concepts.keys)), np.float64)
    worth *= RARE + (1 - RARE) * concepts.mentions / (concepts.mentions + FEW_MENTIONS)
    leaders = np.full(len(ends), -1)
    leaders[best] = _leaders(concepts, support, worth, source.vocabulary)

    claims, factor = claims[leaders[end] >= 0], leaders[end][leaders[end] >= 0]
    support, denial = _tables(claims, factor, len(best))
    weights = weight(support, denial + (denial[:, [1]] + support[:, ::-1]) * [1, 0, 1])
    weights[:, 1] *= ~support[:, ::2].any(1)  # "affects" adds nothing where a sign is given
    order = np.argsort(-weights.ravel(), kind="stable")
    kept = order[: np.count_nonzero(weights)]
    group = np.argsort(order)[3 * factor + claims.links["sign"] + 1]
    signs = (kept % 3 - 1).astype(np.int8)
    hops = replace(hops, claims=claims, group=group, far=concepts.ids[kept // 3], sign=signs, weight=weights.flat[kept])
    return Gathered(hops, forward, support.flat[kept], worth[kept // 3])


def is_sure(matches: Doubles) -> NDArray[np.bool_]:
    """A loose match may answer a question, but it brings in the factors of a neighbouring subject."""
    return matches >= SURE_SHARE * matches.max(initial=0)


def paraphrases(source: Source, concept: int) -> list[int]:
    """The concepts that are this one in other words, wherever in the graph they stand."""
    own = source.concepts(np.array([concept]))
    ids, cosines = source.near(own.vectors[0], own.keys[0], NEAREST)
    names = source.concepts(ids).names
    is_same = [are_same(own.names[0], name, cosine) for name, cosine in zip(names, cosines, strict=True)]
    return ids[source.vocabulary.ruled(own.names, names, np.array([is_same], np.float32))[0] > 0].tolist()


def spelt(hops: Hops, hop: int) -> str:
    """The name of a hop's far end, with its capitals. An effect seldom starts its sentence, so it shows them best."""
    source = hops.topic.source
    links = np.concatenate([source.links(None, hops.far[[hop]], Filters())[:SPELLINGS], hops.claims_of(hop).links[:2]])
    return spelling(hops.concepts.names[hop], source.mentions(links["mention"].tolist()))


def _tables(claims: Claims, groups: NDArray[np.intp], size: int) -> tuple[Doubles, ...]:
    """Support and denial, with a row for each group and a column for each sign + 1."""
    links = claims.links
    cells, strengths = 3 * groups + links["sign"] + 1, claims.strengths
    return tuple(
        by_source(cells, links["origin"], strengths * (links["denied"] == denied), 3 * size)[0].reshape(-1, 3)
        for denied in (False, True)
    )


def _leaders(concepts: Concepts, support: Doubles, worth: Doubles, vocabulary: Vocabulary) -> NDArray[np.intp]:
    """For each concept, the position of the one that it is gathered under."""
    names, total, signs = _spelt_out(concepts.names), support.max(1, initial=0), np.sign(support[:, 2] - support[:, 0])
    cosines = np.where(names[:, None] == names, 1, concepts.vectors @ concepts.vectors.T)
    is_own = (total > OWN_SUPPORT) & (concepts.mentions > OWN_MENTIONS)
    leaders = np.full(len(names), -1)
    for leader in np.argsort(-worth * np.sqrt(total), kind="stable").tolist():
        if leaders[leader] >= 0:
            continue
        leaders[leader] = leader
        others, is_same = np.flatnonzero(leaders < 0), np.zeros(len(names))
        for other in others[cosines[leader, others] >= LEAST_COSINE].tolist():
            is_same[other] = (not is_own[other] and is_kind(names[other], names[leader])) or (
                signs[leader] * signs[other] >= 0 and are_same(names[leader], names[other], cosines[leader, other])
            )
        members = others[vocabulary.ruled([names[leader]], names[others].tolist(), is_same[None, others])[0] > 0]
        # A wording that says no more than the leader does, and is far more common, names them all.
        commoner = members[
            (concepts.mentions[members] > 3 * concepts.mentions[leader]) & (worth[members] > worth[leader])
        ]
        better = [one for one in commoner.tolist() if not gist(names[leader]).stems < gist(names[one]).stems]
        leaders[[leader, *members]] = max([leader, *better], key=worth.__getitem__)
    return leaders


def _spelt_out(names: list[str]) -> NDArray[np.object_]:
    """Each name, but for the initials of another, that other."""
    full = {"".join(word[0] for word in name.split()): name for name in reversed(names) if name.count(" ") > 1}
    return np.array([name if set(name[1:-1]) & set("aeiou") else full.get(name, name) for name in names], object)
