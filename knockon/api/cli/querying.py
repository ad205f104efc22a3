"""Commands that run analysts' own queries."""

import csv
import json as jsonlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from knockon.api.cli.options import Graph, Json, app, open_graph
from knockon.api.cli.output import printable, progress_bar, show, show_json
from knockon.kg.queries import MAX_ROWS, TIMEOUT, Rows
from knockon.ontology.errors import UsageError
from knockon.ontology.plain import to_json
from knockon.ontology.plural import counted

if TYPE_CHECKING:
    from knockon.api.graph import CausalGraph

KEYS_SHOWN, LONGEST_CELL = 5, 400

Text = Annotated[str, Argument(help="The query; the name of one in the cookbook; or - for standard input.")]
Param = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="Bind $NAME to a JSON value, or else to text.")]
Near = Annotated[list[str] | None, Option(metavar="NAME=WORDS", help="Bind $NAME to the matching concepts' keys.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="The time limit.")]
MaxRows = Annotated[int, Option("--max-rows", "-n", min=1, help="The row cap.")]
Csv = Annotated[bool, Option("--csv", help="Print CSV.")]


def _command(language: str) -> Callable[..., None]:
    def run(
        query: Text,
        param: Param = None,
        near: Near = None,
        timeout: Timeout = TIMEOUT,
        max_rows: MaxRows = MAX_ROWS,
        graph: Graph = None,
        as_csv: Csv = False,
        json: Json = False,
    ) -> None:
        if as_csv and json:
            raise UsageError("Choose either --csv or --json.")
        opened = open_graph(graph, embeds=bool(near))
        parameters = {name: _value(text) for name, text in _named("--param", param).items()}
        text, words = _text(query, language, opened), _named("--near", near)
        with progress_bar() as progress:
            result = getattr(opened, language)(
                text, parameters, near=words, timeout=timeout, max_rows=max_rows, progress=progress
            )
        _show_near(words, result)
        (_show_csv if as_csv else _show_lines if json else _show_table)(result)
        if result.truncated:
            show((f"Cut at {counted(max_rows, 'row')}; raise --max-rows to see more.", "yellow"), stderr=True)

    return run


app.command("cypher", help="Run a read-only Cypher query, on Neo4j or on the folder.")(_command("cypher"))
app.command("sparql", help="Run a read-only SPARQL 1.1 query on the folder.")(_command("sparql"))


@app.command()
def cookbook(json: Json = False) -> None:
    """List the ready-made queries that `cypher` and `sparql` run by name."""
    from knockon.kg.cookbook import recipes

    for recipe in recipes().values():
        if json:
            show_json(recipe)
        else:
            show((recipe.title, "bold"))
            show(recipe.command("cypher"), indent=2)


def _text(query: str, language: str, graph: "CausalGraph") -> str:
    from knockon.kg.address import is_server
    from knockon.kg.cookbook import recipes

    if query == "-":
        return sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    if recipe := recipes().get(query):
        on_server = is_server(graph.location.address)
        return recipe.sparql if language == "sparql" else recipe.neo4j if on_server else recipe.ladybug
    return query


def _named(option: str, items: list[str] | None) -> dict[str, str]:
    if wrong := [item for item in items or () if "=" not in item]:
        raise UsageError(f"{option} takes a name, = and a value, not {wrong[0]!r}.")
    return {name.removeprefix("$"): value for name, value in (item.split("=", 1) for item in items or ())}


def _value(text: str) -> Any:
    try:
        return jsonlib.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def _show_near(words: dict[str, str], result: Rows) -> None:
    for name, keys in result.near.items():
        more = f" and {len(keys) - KEYS_SHOWN} more" * (len(keys) > KEYS_SHOWN)
        found = f"{'; '.join(keys[:KEYS_SHOWN])}{more}" if keys else "no concept in the graph"
        show((f"${name}: “{words[name]}” matches {found}.", "dim" if keys else "yellow"), stderr=True)


def _show_lines(result: Rows) -> None:
    for record in result.records():
        show_json(record)


def _show_csv(result: Rows) -> None:
    from knockon.ontology.cells import safe_cell

    rows = (
        [safe_cell(_cell(one)) if isinstance(one, str | list | dict) else one for one in row] for row in result.rows
    )
    csv.writer(sys.stdout).writerows([map(safe_cell, result.columns), *rows])


def _show_table(result: Rows) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text as Plain

    def plain(value: Any) -> Plain:
        text = printable(_cell(value))
        return Plain(text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…")

    columns = (Column(plain(name), overflow="fold") for name in result.columns)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in result.rows:
        table.add_row(*map(plain, row))
    Console(width=None if sys.stdout.isatty() else 100_000).print(table)
    show((counted(len(result.rows), "row"), "dim"), stderr=True)


def _cell(value: Any) -> str:
    return "" if value is None else to_json(value) if isinstance(value, list | dict) else str(value)
