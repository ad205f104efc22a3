"""Check that every engine holds the same graph, and time each cookbook query on each.

    python benchmarks/queries.py GRAPH [--neo4j ADDRESS] [--cause WORDS] [--effect WORDS] [--since DATE]

The server must already hold the graph. A time is the median of whole calls from Python, after one to warm up.
Exits with 1 on any disagreement.
"""

import argparse
import math
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

from knockon import CausalGraph, KnockonError
from knockon.kg.cookbook import recipes
from knockon.kg.elements import rows
from knockon.kg.queries import Rows
from knockon.ontology import rdf
from knockon.ontology.schema import EDGES, NODES, Node

TIMEOUT = 120


def counts(graph: CausalGraph, server: CausalGraph | None) -> dict[str, dict[str, int]]:
    """For each node and edge type, how many each store has."""
    found = {}
    for element in (*NODES, *EDGES):
        name, is_node = rdf.name_of(element), isinstance(element, Node)
        cypher = f"MATCH (x:{name}) RETURN count(*)" if is_node else f"MATCH ()-[x:{name}]->() RETURN count(*)"
        pattern = f"?x a {rdf.class_of(element)}" if element.properties else f"?x {rdf.term(name)} ?y"
        found[name] = {
            "folder": sum(map(len, rows(graph.location.folder_source().snapshot, element))),
            "ladybug": graph.cypher(cypher, timeout=TIMEOUT).rows[0][0],
            "sparql": graph.sparql(f"SELECT (COUNT(*) AS ?n) {{ {pattern} }}", timeout=TIMEOUT).rows[0][0],
        } | ({"neo4j": server.cypher(cypher, timeout=TIMEOUT).rows[0][0]} if server else {})
    return found


def agree(one: Rows, other: Rows) -> bool:
    def same(left: object, right: object) -> bool:
        return math.isclose(left, right) if isinstance(left, float) and isinstance(right, float) else left == right

    return (one.columns, len(one.rows)) == (other.columns, len(other.rows)) and all(
        all(map(same, left, right)) for left, right in zip(one.rows, other.rows, strict=True)
    )


def timed(call: Callable[[], Rows], runs: int = 1) -> tuple[Rows, float]:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    return result, statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("graph")
    parser.add_argument("--neo4j")
    parser.add_argument("--cause", default="drought")
    parser.add_argument("--effect", default="food prices")
    parser.add_argument("--since", default="2025-01-01")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    graph, server = CausalGraph(given.graph), CausalGraph(given.neo4j) if given.neo4j else None
    engines = {"ladybug": graph.cypher, "sparql": graph.sparql} | ({"neo4j": server.cypher} if server else {})

    for name, query in (("ladybug", "RETURN 1"), ("sparql", "ASK {}")):
        first, later = (timed(partial(engines[name], query))[1] for _ in range(2))
        print(f"{name}: {first:.1f} s for a first query, with any making of its store; {later:.2f} s for an empty one")
    faults = 0
    print(f"\n{'count':14}", *(f"{name:>10}" for name in ("folder", *engines)))
    for name, found in counts(graph, server).items():
        faults += (differ := len(set(found.values())) > 1)
        print(f"{name:14}", *(f"{count:10,}" for count in found.values()), "DIFFERENT" * differ)

    document = graph.cypher("MATCH (:Mention)-[:FOUND_IN]->(d) RETURN d.id, count(*) AS n ORDER BY n DESC LIMIT 1")
    values = {"since": given.since, "document": document.rows[0][0]}
    print(f"\n{'seconds':14}", *(f"{name:>10}" for name in (*engines, "rows")))
    for recipe in recipes().values():
        words = {name: given.effect if name in ("effect", "other") else given.cause for name in recipe.near}
        # Matched once, on the folder, since Neo4j's approximate index may propose other concepts.
        keys = graph.cypher("RETURN 1", near=words).near
        parameters = {name: values[name] for name in recipe.parameters}
        results, cells = [], []
        for name, run in engines.items():
            call = partial(run, getattr(recipe, name), timeout=TIMEOUT)
            try:
                results.append(call(parameters | {key: list(found) for key, found in keys.items()}))
                cells.append(f"{timed(partial(call, parameters, near=words), given.runs)[1]:10.2f}")
            except KnockonError as error:
                cells.append(f"{'failed':>10}")
                print(f"{recipe.name} on {name}: {error}", file=sys.stderr)
        faults += (differ := len(results) < len(engines) or not all(agree(results[0], other) for other in results))
        print(f"{recipe.name:14}", *cells, f"{len(results[0].rows) if results else 0:10}", "DIFFERENT" * differ)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
