"""SPARQL on a folder."""

from knockon.kg.confined import confined
from knockon.kg.queries import Query, Response, Rows
from knockon.kg.rdf import engine
from knockon.kg.rdf.guard import checked
from knockon.kg.rdf.store import rdf_store
from knockon.kg.snapshot import Snapshot
from knockon.ontology.progress import Progress


def run_sparql(snapshot: Snapshot, query: Query, progress: Progress) -> Rows:
    text = checked(query.text, query.parameters)
    return confined(engine.rows, str(rdf_store(snapshot, progress)), text, query.max_rows, timeout=query.timeout)


def sparql_response(snapshot: Snapshot, query: Query, progress: Progress, accept: str) -> Response:
    text, store = checked(query.text, query.parameters), str(rdf_store(snapshot, progress))
    return confined(engine.response, store, text, query.max_rows, accept, timeout=query.timeout)
