"""The graph as a pyoxigraph store, made when SPARQL is first wanted."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import pyoxigraph

from knockon.kg.rdf.triples import triples
from knockon.kg.snapshot import Snapshot
from knockon.ontology.progress import Progress, silent


def rdf_store(snapshot: Snapshot, progress: Progress = silent) -> Path:
    def make(folder: Path) -> None:
        store = pyoxigraph.Store(folder)
        store.bulk_load(_Stream(triples(snapshot, progress)), pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)  # type: ignore[arg-type]
        store.optimize()

    return snapshot.cache(f"oxigraph-{pyoxigraph.__version__}", make)


class _Stream:
    """Blocks of bytes as a file to read."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._block = filter(None, blocks), BytesIO()

    def read(self, size: int) -> bytes:
        if not (some := self._block.read(size)):
            self._block = BytesIO(next(self._blocks, b""))
        return some or self._block.read(size)
