"""Cypher on a folder."""

from dataclasses import replace

from knockon.kg.confined import confined
from knockon.kg.cypher import engine
from knockon.kg.cypher.guard import checked, parameter_names
from knockon.kg.cypher.mending import mended
from knockon.kg.cypher.store import cypher_store
from knockon.kg.queries import Query, Rows, missing_parameter
from knockon.kg.snapshot import Snapshot
from knockon.ontology.progress import Progress


def run_cypher(snapshot: Snapshot, query: Query, progress: Progress) -> Rows:
    text = mended(checked(query.text))
    try:
        used = {name: query.parameters[name] for name in parameter_names(text)}
    except KeyError as error:
        raise missing_parameter(error.args[0]) from None
    store = str(cypher_store(snapshot, progress))
    return confined(engine.rows, store, replace(query, text=text, parameters=used), timeout=query.timeout)
