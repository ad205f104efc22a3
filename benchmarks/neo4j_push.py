"""A first push against plain batched UNWIND … MERGE, and a push after one more document.

It WIPES the server named in KNOCKON_TEST_NEO4J, works on a copy of the graph, and leaves that copy on the server.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from knockon import CausalGraph
from knockon.kg.neo4j.connection import Server, connect
from knockon.kg.neo4j.push import await_indexes, create_indexes
from knockon.kg.neo4j.stored import StoredGraph, meta_property, write_sized
from knockon.kg.neo4j.writes import cypher
from knockon.kg.similarity import similar_phrases
from knockon.ontology.schema import CONCEPT, DOCUMENT, EDGES, INFLUENCES, NODES, Edge, Node


def wipe(server: Server) -> None:
    for kind, owned in (("CONSTRAINT", "true"), ("INDEX", "type <> 'LOOKUP'")):
        for (name,) in server.run(f"SHOW {kind} YIELD name, type WHERE {owned} RETURN name"):
            server.run(f"DROP {kind} $name", name=name)
    server.run("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS")
    server.run("MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 2000 ROWS")


def plain_statement(element: Node | Edge) -> str:
    if isinstance(element, Node):
        vector = "WITH n, row CALL db.create.setNodeVectorProperty(n, 'embedding', row.embedding)"
        merge = f"MERGE (n:{element.label} {{{element.key}: row.set.{element.key}}}) SET n += row.set"
        return f"UNWIND $rows AS row {merge} {vector * (element == CONCEPT)}"
    start, end, sign = element.start, element.end, "{sign: row.set.sign}" * (element == INFLUENCES)
    return f"""UNWIND $rows AS row
        MATCH (a:{start.label} {{{start.key}: row.start}}) MATCH (b:{end.label} {{{end.key}: row.finish}})
        MERGE (a)-[r:{element.type} {sign}]->(b) SET r += row.set"""


def plain_row(element: Node | Edge, row: dict) -> dict:
    if element == DOCUMENT:
        meta = {meta_property(field): value for field, value in row["meta"]}
        row |= meta | {"meta": list(meta)}
    apart = ("start", "finish") if isinstance(element, Edge) else ("embedding",) * (element == CONCEPT)
    return {name: row.pop(name) for name in apart} | {"set": row}


def plain_load(server: Server, graph: StoredGraph) -> None:
    """The same rows in batches of the same sizes."""
    for element in (*NODES, *EDGES):
        for batch in graph.batches(element):
            for rows in write_sized(batch):
                server.run(plain_statement(element), rows=[plain_row(element, row) for row in batch[rows].to_pylist()])


def timed(title: str, work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    seconds = time.perf_counter() - started
    print(f"{title:52}{seconds:8.2f} s", flush=True)
    return seconds


def compare(graph: CausalGraph, server: Server, document: Path, late_indexes: bool) -> None:
    def snapshot():
        return graph.location.folder_source().snapshot

    info = graph.info()
    print(f"{info.documents:,} documents, {info.mentions:,} mentions, {info.concepts:,} concepts")
    timed("similarity links, which both loads then find made", lambda: similar_phrases(snapshot()))
    wipe(server)
    for node in NODES:
        server.run(cypher("unique", node))
    if not late_indexes:
        create_indexes(server)
        await_indexes(server)
    plain = timed("plain UNWIND … MERGE", lambda: plain_load(server, StoredGraph(snapshot())))
    if late_indexes:
        plain += timed("its search indexes", lambda: (create_indexes(server), await_indexes(server)))
    wipe(server)
    first = timed("first push, with its indexes", lambda: graph.push(server.address))
    graph.build(document)
    linking = timed("similarity links after one more document", lambda: similar_phrases(snapshot()))
    second = timed("push of that document", lambda: print(graph.push(server.address)))
    print(f"The first push is {plain / first:.2f}× as fast as the plain load.")
    print(f"The second takes {second / plain:.1%} of the plain load, or {(second + linking) / plain:.1%} with linking.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("document", type=Path, help="a file that is not in the graph")
    parser.add_argument("--late-indexes", action="store_true", help="the plain load makes its indexes last, not first")
    arguments = parser.parse_args()
    if not (address := os.environ.get("KNOCKON_TEST_NEO4J")):
        parser.error("name a server that may be wiped in KNOCKON_TEST_NEO4J")
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(arguments.graph, Path(scratch, "graph"), ignore=shutil.ignore_patterns("cache-*"))
        compare(CausalGraph(copy), connect(address), arguments.document, arguments.late_indexes)


if __name__ == "__main__":
    main()
