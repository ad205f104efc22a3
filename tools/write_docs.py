"""Write the pages that follow from the schema and the cookbook: python tools/write_docs.py"""

from collections.abc import Iterator
from pathlib import Path

from knockon.kg.cookbook import recipes
from knockon.ontology import rdf
from knockon.ontology.schema import EDGES, NODES, Edge, Node

DOCS = Path(__file__).parent.parent / "docs"
NOTICE = "<!-- Written by tools/write_docs.py; edit its sources, not this page. -->"


def pages() -> dict[Path, str]:
    return {
        DOCS / "cookbook.md": "\n\n".join(cookbook()) + "\n",
        DOCS / "schema.md": "\n\n".join(schema()) + "\n",
        DOCS / "ontology.ttl": rdf.ontology(),
        DOCS / "shapes.ttl": rdf.shapes(),
    }


def cookbook() -> Iterator[str]:
    yield from ("# Query cookbook", NOTICE)
    yield (
        "Each query runs by its name, as shown, or can be copied and changed. Write `sparql` for `cypher` to get the\n"
        "same rows from SPARQL. The example values fit the demo sample. [querying.md](querying.md) has the options,\n"
        "and [schema.md](schema.md) the labels and properties."
    )
    for recipe in recipes().values():
        yield from (f"## {recipe.title}", recipe.about, f"```sh\n{recipe.command('cypher')}\n```")
        dialects = {"Cypher on Neo4j": recipe.neo4j, "Cypher on a folder": recipe.ladybug}
        for title, query in ({"Cypher": recipe.neo4j} if recipe.neo4j == recipe.ladybug else dialects).items():
            yield f"{title}:\n\n```cypher\n{query}```"
        yield f"SPARQL:\n\n```sparql\n{recipe.sparql}```"


def schema() -> Iterator[str]:
    yield from ("# The graph's schema", NOTICE)
    yield (
        "Neo4j, Cypher on a folder and RDF all hold these nodes and edges. A node's first property is its key.\n"
        "In Cypher each of a document's other fields is a property of its node (`d.district`), and `meta` lists their\n"
        "names. [rdf.md](rdf.md) says what RDF adds."
    )
    for node in NODES:
        yield from (f"## {node.label}", f"{_sentence(node.meaning)} In RDF: `{rdf.class_of(node)}`.", _table(node))
    yield "## Edges"
    lines = ["| edge | meaning | RDF predicate | RDF class |", "|---|---|---|---|"]
    for edge in EDGES:
        pattern = f"(:{edge.start.label})-[:{edge.type}]->(:{edge.end.label})"
        resource = f"`{rdf.class_of(edge)}`" if edge.properties else ""
        lines.append(f"| `{pattern}` | {edge.meaning} | `{rdf.term(edge.type)}` | {resource} |")
    yield "\n".join(lines)
    for properties in dict.fromkeys(edge.properties for edge in EDGES if edge.properties):
        alike = [edge for edge in EDGES if edge.properties == properties]
        yield from (f"### {', '.join(edge.type for edge in alike)}", _table(alike[0]))


def _table(element: Node | Edge) -> str:
    lines = ["| property | type | meaning | RDF |", "|---|---|---|---|"]
    for one in element.properties:
        term = {"vector": "left out", "map": "`meta:NAME`"}.get(one.kind) or f"`{rdf.term(one.name)}`"
        lines.append(f"| `{one.name}` | {one.kind} | {one.meaning} | {term} |")
    return "\n".join(lines)


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
