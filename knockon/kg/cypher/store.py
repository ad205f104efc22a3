"""The graph as a Ladybug database, made when Cypher is first wanted."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import pyarrow as pa

from knockon.extraction.embedder import DIMENSIONS
from knockon.kg.cypher.engine import LARGEST_DATABASE
from knockon.kg.elements import rows
from knockon.kg.snapshot import Snapshot
from knockon.ontology.errors import KnockonError
from knockon.ontology.progress import Progress, silent
from knockon.ontology.rdf import name_of
from knockon.ontology.schema import DOCUMENT, EDGES, NODES, Edge, Kind, Node

FILE = "graph.lbug"
BYTES_PER_COPY = 2**27
MOST_FIELDS = 200  # of documents' meta, the commonest
TYPES: dict[Kind, str] = {
    "string": "STRING",
    "integer": "INT64",
    "float": "DOUBLE",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "vector": f"FLOAT[{DIMENSIONS}]",
    "map": "STRING[]",  # the names of its fields, each of which is a column, as on Neo4j
}


def cypher_store(snapshot: Snapshot, progress: Progress = silent) -> Path:
    return snapshot.cache(f"ladybug-{version('ladybug')}", lambda folder: _load(snapshot, folder, progress)) / FILE


def _load(snapshot: Snapshot, folder: Path, progress: Progress) -> None:
    from ladybug import Connection, Database

    elements: list[Node | Edge] = [*NODES, *EDGES]
    try:
        with Database(folder / FILE, max_db_size=LARGEST_DATABASE) as database, Connection(database) as connection:
            for done, element in enumerate(elements):
                progress("Preparing for Cypher", done, len(elements))
                fields = _fields(snapshot) if element is DOCUMENT else {}
                connection.execute(_definition(element, fields))
                for table in _tables(snapshot, element, fields):
                    connection.execute(f"COPY `{name_of(element)}` FROM $rows", {"rows": table})
    except RuntimeError as error:
        raise KnockonError(f"The graph could not be prepared for Cypher: {error}") from error


def _fields(snapshot: Snapshot) -> dict[str, str]:
    """A column for each field of the documents' meta. Ladybug ignores case, and reserves names such as `_id`."""
    from knockon.kg.neo4j.stored import meta_property  # with Neo4j's driver, which a query does not need

    uses = Counter(field for chunk in snapshot.documents["meta"].chunks for field in chunk.keys.to_pylist())
    taken, columns = {one.name for one in DOCUMENT.properties}, {}
    for field in sorted(uses, key=lambda field: (-uses[field], field))[:MOST_FIELDS]:
        column = meta_property(field).replace("`", "_")
        while column.lower() in taken or column[:1] in ("", "_"):
            column = f"meta_{column}"
        taken.add(column.lower())
        columns[field] = column
    return columns


def _definition(element: Node | Edge, fields: dict[str, str]) -> str:
    columns = [f"`{one.name}` {TYPES[one.kind]}" for one in element.properties]
    columns += [f"`{column}` STRING" for column in fields.values()]
    if isinstance(element, Node):
        return f"CREATE NODE TABLE `{element.label}` ({', '.join(columns)}, PRIMARY KEY (`{element.key}`))"
    ends = f"FROM `{element.start.label}` TO `{element.end.label}`"
    return f"CREATE REL TABLE `{element.type}` ({', '.join([ends, *columns])})"


def _tables(snapshot: Snapshot, element: Node | Edge, fields: dict[str, str]) -> Iterator[pa.Table]:
    """Few and large, since each copy has a cost of its own."""
    batches, size = [], 0
    for batch in chain(rows(snapshot, element), [None]):
        if batch is not None:
            batches.append(batch)
            size += batch.nbytes
        if size and (batch is None or size > BYTES_PER_COPY):
            table = pa.Table.from_batches(batches)
            yield _spread(table, fields) if element is DOCUMENT else table
            batches, size = [], 0


def _spread(documents: pa.Table, fields: dict[str, str]) -> pa.Table:
    metas = [dict(meta) for meta in documents["meta"].to_pylist()]
    names = pa.array([[fields[field] for field in meta if field in fields] for meta in metas], pa.list_(pa.string()))
    documents = documents.set_column(documents.column_names.index("meta"), "meta", names)
    for number, field in enumerate(fields):  # they are copied by position
        documents = documents.append_column(f"field{number}", pa.array([one.get(field) for one in metas], pa.string()))
    return documents
