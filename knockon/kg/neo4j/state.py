"""What a server says of the graph that it holds, in its one KnockonGraph node."""

from typing import Any

from knockon.kg.neo4j.connection import Server
from knockon.ontology.errors import KnockonError, Unavailable

LAYOUT = 1  # of what a push stores beyond the schema


def whole_graph(server: Server) -> dict[str, Any]:
    """The node's properties, if its last push has finished. `push` is different for every push."""
    found = server.run("MATCH (state:KnockonGraph) RETURN properties(state)")
    if not found:
        raise KnockonError(f"There is no graph at {server.address}; send one with `knockon push {server.address}`.")
    state = found[0][0]
    if not state["finished"]:
        raise Unavailable(
            f"A push to {server.address} has not finished; wait for it, or run `knockon push` again if it was stopped."
        )
    if state["layout"] != LAYOUT:
        raise KnockonError(f"Another version of knockon pushed the graph at {server.address}; push it with this one.")
    return state


def overtaken(server: Server) -> Unavailable:
    return Unavailable(f"A push changed the graph at {server.address} while it was being read; ask again.")
