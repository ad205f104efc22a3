"""A causal map: a signed graph of factors whose arrows carry their weight and quotes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from knockon.ontology.records import Mention
from knockon.scoring.answers import Evidence, Matched

if TYPE_CHECKING:
    import networkx

MOST_NODES = 500  # of a map that is drawn, drafted or audited
SIGNS = {1: "+", -1: "−", 0: "?"}
Row = dict[str, Any]


@dataclass(frozen=True)
class Node:
    name: str  # unique in its map
    mentions: int = 0
    paraphrases: tuple[str, ...] = ()
    focus: bool = False  # the map was asked for around it

    def row(self) -> Row:
        return vars(self) | {"paraphrases": "; ".join(self.paraphrases)}


@dataclass(frozen=True)
class Arrow:
    """The sign holds between the nodes as they are named: port closures → lower exports is +1."""

    cause: str
    effect: str
    sign: int  # 0 where no direction is given
    weight: float = 1.0
    count: int = 0
    sources: int = 0
    contested: bool = False
    evidence: tuple[Evidence, ...] = ()
    against: tuple[Evidence, ...] = ()
    via: str = ""  # a concept that is not on the map, if the arrow rests on a chain through it
    note: str = ""  # in a map read from a file, whatever that says of the arrow

    @property
    def ends(self) -> tuple[str, str]:
        return self.cause, self.effect

    @property
    def label(self) -> str:
        return f"{self.cause} → {self.effect} ({SIGNS[self.sign]})"

    @property
    def quotes(self) -> list[str]:
        """Its evidence as lines of plain text."""
        lines = [*map(quoted, self.evidence), *(f"Against: {quoted(mention)}" for mention in self.against)]
        return lines or self.note.splitlines()

    def row(self) -> Row:
        plain = ("cause", "effect", "sign", "weight", "count", "sources", "contested", "via")
        return {name: getattr(self, name) for name in plain} | {"evidence": "\n".join(self.quotes)}


@dataclass(frozen=True)
class CausalMap:
    """Nodes and arrows are tuples, except in a `whole` graph, which streams them and has an arrow for each sign."""

    title: str
    nodes: Collection[Node]
    arrows: Collection[Arrow]
    matched: tuple[Matched, ...] = ()  # how each phrase or factor was read
    notes: tuple[str, ...] = ()  # what was left out, and why
    undated: int = 0
    whole: bool = False

    def node_rows(self) -> list[Row]:
        """A table, as `pandas.DataFrame` takes it."""
        return [node.row() for node in self.nodes]

    def arrow_rows(self) -> list[Row]:
        return [arrow.row() for arrow in self.arrows]

    def to_networkx(self) -> "networkx.DiGraph":
        import networkx

        graph = networkx.MultiDiGraph(name=self.title) if self.whole else networkx.DiGraph(name=self.title)
        graph.add_nodes_from((node.name, node.row()) for node in self.nodes)
        graph.add_edges_from((*arrow.ends, arrow.row()) for arrow in self.arrows)
        return graph

    def save(self, path: str | Path, format: str | None = None) -> "CausalMap":
        """Write it to a file. The map comes back with notes on whatever the format could not hold."""
        from knockon.planning.formats import save

        return self.noting(*save(self, Path(path), format))

    def noting(self, *notes: str) -> "CausalMap":
        return replace(self, notes=(*self.notes, *notes))


def readings_of(matched: Sequence[Matched], *phrases: str) -> list[Matched]:
    """How these factors were read. A compound one has several readings."""
    return [read for phrase in phrases for read in matched if read.phrase == phrase]


def cited(mention: Mention) -> str:
    page = f"page {mention.page}" if mention.page else None
    name = mention.title or mention.untitled
    return ", ".join(str(part) for part in (name, page, str(mention.date) not in name and mention.date) if part)


def quoted(mention: Mention) -> str:
    return " ".join(f"“{mention.sentence}” ({cited(mention)})".split())


def listing(what: str, items: list[str], count: int | None = None, shown: int = 40) -> list[str]:
    """A note that names the items, or none if there are none. `count` may be more than those at hand."""
    count = len(items) if count is None else count
    more = f"; and {count - shown:,} more" if count > shown else ""
    return [f"{what}: {'; '.join(items[:shown])}{more}."] if items else []
