"""What every part of `CausalGraph` starts from: where the graph is, and a view of it."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TypedDict, Unpack

from knockon.kg.address import Location
from knockon.kg.source import Info
from knockon.ontology.errors import KnockonError
from knockon.ontology.filters import Day, Filters, Where
from knockon.ontology.records import Document, Mention
from knockon.scoring.view import View

PathName = str | Path


class Limits(TypedDict, total=False):
    """The documents that a question may draw on. They hold at every hop."""

    since: Day
    until: Day
    where: Where


class Opened:
    def __init__(self, graph: PathName | None = None) -> None:
        self.location = Location(graph)
        self._views = lru_cache(8)(View)
        self._source: object = None

    def view(self, **limits: Unpack[Limits]) -> View:
        """The graph as it now stands, under these limits."""
        source = self.location.source()
        if source is not self._source:
            self._views.cache_clear()  # lets go of the old version's files
            self._source = source
        return self._views(source, Filters.of(**limits))

    def info(self) -> Info:
        return self.location.source().info()

    def document(self, key: str) -> tuple[Document, list[Mention]]:
        """The document that a mention's `document_key` names, and all its mentions."""
        if found := self.location.source().document(key):
            return found
        raise KnockonError(f"The graph has no document with the key {key!r}.")


def flat(given: Iterable[PathName | Iterable[PathName]]) -> list[str]:
    return [str(one) for item in given for one in ([item] if isinstance(item, PathName) else item)]
