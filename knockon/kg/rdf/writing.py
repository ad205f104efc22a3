"""The whole graph as an RDF file."""

from itertools import chain
from pathlib import Path

from pyoxigraph import RdfFormat, parse, serialize

from knockon.kg.rdf.parsing import Parsable
from knockon.kg.rdf.triples import triples
from knockon.kg.snapshot import Snapshot
from knockon.ontology.errors import UsageError
from knockon.ontology.rdf import PREFIXES

FORMATS = {
    **dict.fromkeys(("turtle", "ttl"), RdfFormat.TURTLE),
    **dict.fromkeys(("ntriples", "n-triples", "nt"), RdfFormat.N_TRIPLES),
}


def write_rdf(snapshot: Snapshot, path: Path, format: str = "turtle") -> None:
    """Streamed, with the ontology at its head."""
    if format not in FORMATS:
        raise UsageError(f"RDF is written as turtle or ntriples, not {format!r}.")
    with Path(path).open("wb") as file:
        if FORMATS[format] == RdfFormat.N_TRIPLES:
            file.writelines(triples(snapshot))
        else:
            lines = Parsable(triples(snapshot))
            read = chain.from_iterable(parse(block, RdfFormat.N_TRIPLES, lenient=True) for block in lines.blocks)
            serialize(chain(read, lines.aside), file, FORMATS[format], prefixes=PREFIXES)
