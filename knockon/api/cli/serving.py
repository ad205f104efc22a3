"""The command that serves a graph over HTTP."""

from contextlib import suppress
from typing import Annotated

from typer import Option

from knockon.api.cli.options import Graph, app, open_graph
from knockon.api.cli.output import show
from knockon.ontology.plural import counted


@app.command()
def serve(
    host: Annotated[str, Option(help="Any address but loopback needs $KNOCKON_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    workers: Annotated[
        int | None, Option(min=1, help="The most processes that answer questions (default: one a core, up to 4).")
    ] = None,
    graph: Graph = None,
) -> None:
    """Serve the web page and the HTTP interface, read-only."""
    from knockon.api.http import server
    from knockon.api.processes import usual_processes

    token, opened = server.token_for(host), open_graph(graph)
    documents = counted(opened.info().documents, "document")
    opened.suggest("warm start")  # loads the embedder and the index before the first question
    with server.listen(host, port) as listener, suppress(KeyboardInterrupt):
        show(f"Serving {documents} at {server.url_of(listener)} until you press Ctrl+C.", stderr=True)
        server.service(opened, token, workers or usual_processes()).run([listener])
