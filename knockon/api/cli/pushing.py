"""The command that sends a graph to Neo4j."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from knockon.api.cli.options import Graph, Json, app, open_graph
from knockon.api.cli.output import progress_bar, show, show_json

if TYPE_CHECKING:
    from knockon.kg.neo4j.push import Pushed


@app.command()
def push(
    address: Annotated[str, Argument(help="Like bolt://localhost:7687. Set NEO4J_USERNAME and NEO4J_PASSWORD.")],
    graph: Graph = None,
    replace: Annotated[bool, Option("--replace", help="Take the place of a graph from another folder.")] = False,
    json: Json = False,
) -> None:
    """Make a Neo4j server equal to the graph's folder, sending only what has changed."""
    with progress_bar() as progress:
        pushed = open_graph(graph).push(address, replace=replace, progress=progress)
    (show_json if json else _show_pushed)(pushed)


def check_server(address: str) -> None:
    """A wrong address or login should not come to light only after a long build."""
    from knockon.kg.neo4j.connection import connect

    connect(address).check()


def _show_pushed(pushed: "Pushed") -> None:
    show((f"Neo4j at {pushed.address} {'is now' if pushed.written or pushed.removed else 'was'} up to date.", "bold"))
    for title, counts in (("Written", pushed.written), ("Removed", pushed.removed)):
        if counts:
            show(f"{title}: {', '.join(f'{count:,} {name}' for name, count in counts.items())}", indent=2)
