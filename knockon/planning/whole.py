"""`export` with no phrase: every concept, and an arrow for each pair and sign, as INFLUENCES has them."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np

from knockon.kg.source import LINK
from knockon.ontology.weights import weight
from knockon.planning.arrows import QUOTES, check_weight, pairs_of
from knockon.planning.causal_map import Arrow, CausalMap, Node
from knockon.planning.names import distinct
from knockon.scoring.answers import Evidence
from knockon.scoring.tally import Claims
from knockon.scoring.verdict import CONTESTED_SHARE
from knockon.scoring.view import View

AT_ONCE = 5000
Item = TypeVar("Item")


class Streamed(Collection[Item]):
    """Items that are made afresh for each pass, and never held all at once."""

    def __init__(self, count: int, items: Callable[[], Iterator[Item]]) -> None:
        self._count, self._items = count, items

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Item]:
        return self._items()

    def __contains__(self, item: object) -> bool:
        return any(item == own for own in self)


def whole_graph(view: View, min_weight: float) -> CausalMap:
    check_weight(min_weight)
    tables = _Tables(view, min_weight)
    nodes, arrows = Streamed(len(tables.used), tables.nodes), Streamed(len(tables.cells), tables.arrows)
    return CausalMap("Causal map: the whole graph", nodes, arrows, undated=view.undated, whole=True)


class _Tables:
    """Only numbers and names are kept in memory; sentences are fetched a batch at a time."""

    def __init__(self, view: View, min_weight: float) -> None:
        self.source = view.source
        self.ids = np.sort(self.source.commonest(self.source.info().concepts))
        parts = [self.source.links(ids, None, view.filters) for ids in _batches(self.ids)]
        self.links = links = np.concatenate([np.empty(0, LINK), *parts])
        claims = Claims(links, np.ones(len(links)), np.zeros(len(links), bool))
        self.pairs = pairs = pairs_of(claims, *(np.searchsorted(self.ids, links[end]) for end in ("cause", "effect")))
        self.weights = weight(pairs.support, pairs.denial).ravel()
        self.cells = np.flatnonzero((pairs.support.ravel() > 0) & (self.weights >= min_weight))
        self.used = np.union1d(pairs.cause[self.cells // 3], pairs.effect[self.cells // 3])

    @cached_property
    def _named(self) -> tuple[dict[int, str], list[int]]:
        names, mentions = [], []
        for concepts in map(self.source.concepts, _batches(self.ids[self.used])):
            names += concepts.names
            mentions += concepts.mentions.tolist()
        return dict(zip(self.used.tolist(), distinct(names), strict=True)), mentions

    def nodes(self) -> Iterator[Node]:
        return map(Node, self._named[0].values(), self._named[1])

    def arrows(self) -> Iterator[Arrow]:
        pairs, names = self.pairs, self._named[0]
        contested = (pairs.against > CONTESTED_SHARE * pairs.support).ravel()
        stated = np.flatnonzero(~self.links["denied"])
        stated = stated[np.lexsort((-self.links["strength"][stated], pairs.cell[stated]))]
        ordered = pairs.cell[stated]
        for cells in _batches(self.cells):
            starts, ends = np.searchsorted(ordered, cells).tolist(), np.searchsorted(ordered, cells, "right").tolist()
            best = [stated[start : min(end, start + QUOTES)] for start, end in zip(starts, ends, strict=True)]
            quotes = self._evidence(np.concatenate(best))
            for cell, start, end, rows in zip(cells.tolist(), starts, ends, best, strict=True):
                yield Arrow(
                    names[pairs.cause[cell // 3]],
                    names[pairs.effect[cell // 3]],
                    cell % 3 - 1,
                    round(float(self.weights[cell]), 4),
                    end - start,
                    int(pairs.sources.flat[cell]),
                    bool(contested[cell]),
                    tuple({quote.sentence: quote for quote in [next(quotes) for _ in rows]}.values()),
                )

    def _evidence(self, rows: np.ndarray) -> Iterator[Evidence]:
        links = self.links[rows]
        mentions = self.source.mentions(links["mention"].tolist())
        for mention, sign, trend in zip(mentions, links["sign"].tolist(), links["cause_trend"].tolist(), strict=True):
            yield Evidence(**vars(mention), sign=sign, match=1.0, mirrored=trend < 0)


def _batches(values: np.ndarray) -> Iterator[np.ndarray]:
    return (values[first : first + AT_ONCE] for first in range(0, len(values), AT_ONCE))
