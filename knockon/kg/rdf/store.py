"""The graph as a pyoxigraph store, made when SPARQL is first wanted."""

from pathlib import Path

import pyoxigraph

from knockon.kg.rdf.parsing import Parsable
from knockon.kg.rdf.triples import triples
from knockon.kg.snapshot import Snapshot
from knockon.ontology.progress import Progress, silent


def rdf_store(snapshot: Snapshot, progress: Progress = silent) -> Path:
    def make(folder: Path) -> None:
        store, lines = pyoxigraph.Store(folder), Parsable(triples(snapshot, progress))
        store.bulk_load(lines, pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)  # type: ignore[arg-type]
        store.extend(lines.aside)
        store.optimize()

    return snapshot.cache(f"oxigraph-{pyoxigraph.__version__}", make)
