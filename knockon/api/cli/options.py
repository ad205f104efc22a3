"""The application, and the options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

if TYPE_CHECKING:
    from knockon.api.graph import CausalGraph

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 120},
)

SKIPPED_INPUT = 3  # the exit status

Graph = Annotated[
    str | None,
    Option("--graph", "-g", help="A folder or a Neo4j address. Default: $KNOCKON_GRAPH, else ./knockon-graph."),
]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Since = Annotated[str | None, Option(metavar="DATE", help="Only documents from this year, month or day on.")]
Until = Annotated[str | None, Option(metavar="DATE", help="Only documents up to the end of this year, month or day.")]
Where = Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Only documents with this field or metadata.")]
Hops = Annotated[int, Option(min=1, max=4, help="The most steps in a chain.")]
Limit = Annotated[int, Option("--limit", "-n", min=1, help="The most results.")]
Model = Annotated[str | None, Option(metavar="FOLDER", help="An extractor from `knockon train`, or `default`.")]
Events = Annotated[
    Path | None, Option(metavar="LIST", help="Also link the events in this file, one a line; or `none`.")
]
Workers = Annotated[int | None, Option(min=1, max=1024, help="Cores to use. Default: all.")]
Column = Annotated[str | None, Option(metavar="NAME", help="In tables, the column that holds this.")]
DayFirst = Annotated[bool | None, Option("--day-first/--month-first", help="How to read a date like 03/04/2024.")]


def open_graph(address: str | None, embeds: bool = False) -> "CausalGraph":
    """`embeds` says that the command is sure to need the embedder."""
    from knockon.extraction.embedder import load_ahead

    if embeds:
        load_ahead()
    from knockon.api.cli.startup import keep_arrow_from_pandas
    from knockon.api.graph import CausalGraph

    keep_arrow_from_pandas()
    return CausalGraph(address)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"knockon {version('knockon')}")
        raise typer.Exit


@app.callback()
def knockon(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Read documents, build a graph of what they say causes what, and answer "Could X cause Y?" with quotes."""
