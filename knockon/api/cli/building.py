"""Commands that write or describe a graph."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from knockon.api.cli import pushing
from knockon.api.cli.options import (
    SKIPPED_INPUT,
    Column,
    DayFirst,
    Events,
    Graph,
    Json,
    Model,
    Workers,
    app,
    open_graph,
)
from knockon.api.cli.output import progress_bar, show, show_json
from knockon.api.cli.quotes import show_quote
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.plural import counted
from knockon.ontology.records import Skipped

if TYPE_CHECKING:
    from knockon.kg.intake import Named
    from knockon.kg.report import Report

NAMES_SHOWN = 10
INTERRUPTED = 130  # the exit status


@app.command()
def build(
    paths: Annotated[list[str] | None, Argument(help="Files and folders; - is standard input.")] = None,
    graph: Graph = None,
    exclude: Annotated[list[str] | None, Option(metavar="GLOB", help="Pass over these files and folders.")] = None,
    prune: Annotated[bool, Option("--prune", help="Remove documents that have gone from the paths.")] = False,
    force: Annotated[bool, Option("--force", help="Prune even a large share.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would change, and change nothing.")] = False,
    meta: Annotated[Path | None, Option(metavar="CSV", help="Titles, dates and tags by file name.")] = None,
    text_column: Column = None,
    id_column: Column = None,
    title_column: Column = None,
    date_column: Column = None,
    url_column: Column = None,
    day_first: DayFirst = None,
    thorough: Annotated[
        bool | None, Option("--thorough/--gated", help="Read every sentence, not just likely ones.")
    ] = None,
    events: Events = None,
    model: Model = None,
    workers: Workers = None,
    spark: Annotated[
        str | None, Option(metavar="MASTER", help="Read, extract and embed on this Spark cluster.")
    ] = None,
    push: Annotated[str | None, Option(metavar="ADDRESS", help="Then send the graph to this Neo4j server.")] = None,
    json: Json = False,
) -> None:
    """Add documents to a graph, or bring it up to date with them."""
    from knockon.extraction.readers import Columns

    if not paths and thorough is None and events is None and model is None:
        raise UsageError("Name the files or folders to read, as in `knockon build reports/`.")
    if push is not None:
        pushing.check_server(push)
    columns = Columns(text_column, id_column, title_column, date_column, url_column, day_first)
    with _stoppable(), progress_bar() as progress:
        report = open_graph(graph).build(
            paths or [],
            model=model,
            thorough=thorough,
            events=events,
            columns=columns,
            meta=meta,
            exclude=exclude or (),
            prune=prune,
            force=force,
            dry_run=dry_run,
            workers=workers,
            spark=spark,
            progress=progress,
        )
    (show_json if json else _show_report)(report)
    if report.skipped and not report.documents and not report.added:
        raise KnockonError(
            "Nothing could be read, so the graph has no documents; mend what was skipped and build again."
        )
    if push is not None and not dry_run:
        pushing.push(push, graph, json=json)
    if report.skipped:
        raise typer.Exit(SKIPPED_INPUT)


@app.command()
def remove(
    names: Annotated[list[str], Argument(help="Document ids, files, folders, or FILE#ID.")],
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Take documents out of a graph, with all that only they supported."""
    with _stoppable(), progress_bar() as progress:
        report = open_graph(graph).remove(names, progress=progress)
    (show_json if json else _show_report)(report)


@app.command()
def info(graph: Graph = None, json: Json = False) -> None:
    """Describe a graph."""
    described = open_graph(graph).info()
    if json:
        show_json(described)
        return
    for name in ("documents", "mentions", "phrases", "concepts", "edges"):
        show(f"{name:11}{getattr(described, name):,}")
    dated = f"{described.first_date} to {described.last_date}" if described.first_date else "none"
    show(f"{'dates':11}{dated}; {described.undated:,} undated")
    show(f"{'fields':11}{', '.join(described.fields)}")
    events = f", with {counted(described.events, 'listed event')}" if described.events else ""
    show(f"{'extractor':11}{described.extractor}, {'thorough' if described.thorough else 'gated'}{events}")
    show(f"{'written':11}{described.written}, format {described.format}")


@app.command()
def extract(
    paths: Annotated[list[str], Argument(help="Files and folders; - is standard input.")],
    text_column: Column = None,
    id_column: Column = None,
    title_column: Column = None,
    date_column: Column = None,
    url_column: Column = None,
    day_first: DayFirst = None,
    thorough: Annotated[bool, Option("--thorough", help="Read every sentence, not just likely ones.")] = False,
    events: Events = None,
    model: Model = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Print the causal mentions in documents, without building a graph."""
    from knockon.api.graph import CausalGraph
    from knockon.extraction.readers import Columns

    columns = Columns(text_column, id_column, title_column, date_column, url_column, day_first)
    skipped, found = [], 0
    for item in CausalGraph.extract(
        paths, model=model, thorough=thorough, events=events, columns=columns, workers=workers
    ):
        if isinstance(item, Skipped):
            skipped.append(item)
        elif json:
            show_json(item)
        else:
            found += 1
            show(
                (item.cause.text, "bold cyan"),
                f" {item.relation} ",
                (item.effect.text, "bold magenta"),
                (f"  {item.confidence:.2f}", "dim"),
            )
            show_quote(item)
    if not json:
        show(f"{counted(found, 'mention')}.")
    _show_skipped(skipped, stderr=True)
    if skipped:
        raise typer.Exit(SKIPPED_INPUT)


@contextmanager
def _stoppable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print(
            "Stopped. The last good graph is whole, and the same command goes on from here.",
            file=sys.stderr,
            flush=True,
        )
        os._exit(INTERRUPTED)  # after a second Ctrl-C a worker may still be at a long text, and need not be waited for


def _show_report(report: "Report") -> None:
    if report.dry_run:
        show(("A dry run: nothing was changed.", "bold"))
    if report.extracted_again:
        was = "would be" if report.dry_run else "was"
        show(f"The extractor is not the one that this graph had, so every stored text {was} extracted again.")
    counts = (f"{getattr(report, name):,} {name}" for name in ("added", "replaced", "removed", "unchanged"))
    show((f"Documents: {', '.join(counts)}.", "bold"))
    if report.added < report.documents or report.dry_run:
        _show_names("Added", report.added_documents)
    _show_names("Replaced", report.replaced_documents)
    _show_names("Removed", report.removed_documents)
    _show_names("Ids with more than one text in a file, all kept", report.repeated_ids)
    if report.moved_files:
        show(f"{counted(report.moved_files, 'file')} had moved.")
    if report.gone:
        show(f"{counted(report.gone, 'document')} no longer in these paths stayed in the graph; --prune removes such.")
    _show_skipped(report.skipped_input, new=report.newly_skipped if report.added < report.documents else ())
    if report.documents:
        totals = (counted(getattr(report, f"{noun}s"), noun) for noun in ("document", "mention", "phrase", "edge"))
        show(f"The graph holds {', '.join(totals)}.")
    if report.new_links:
        show(("Best-supported new links:", "bold"))
    for link in report.new_links:
        show(
            f"{link.cause} → {'↑' if link.sign > 0 else '↓'} {link.effect}",
            (f"  {counted(link.sources, 'source')}", "dim"),
            indent=2,
        )


def _show_names(title: str, documents: "Sequence[Named]") -> None:
    names = [
        one.id if one.id == Path(one.file).name else f"{Path(one.file).name}#{one.id}"
        for one in documents[:NAMES_SHOWN]
    ]
    if documents:
        show(
            f"{title}: {', '.join(names)}",
            f" and {len(documents) - len(names):,} more" * (len(documents) > len(names)),
            indent=2,
        )


def _show_skipped(skipped: Sequence[Skipped], new: Sequence[Skipped] = (), stderr: bool = False) -> None:
    by_reason, is_new = defaultdict(list), set(new)
    for one in sorted(skipped, key=lambda one: one not in is_new):
        by_reason[one.reason].append(one)
    for reason, alike in by_reason.items():
        show((f"Skipped {len(alike):,}: {reason}", "bold yellow"), stderr=stderr)
        for one in alike[:NAMES_SHOWN]:
            place = one.file if one.row is None else f"{one.file}, row {one.row}"
            show("(new) " * (one in is_new), f"{place}: {one.detail}", indent=2, stderr=stderr)
        if len(alike) > NAMES_SHOWN:
            show(f"and {len(alike) - NAMES_SHOWN:,} more; `build --json` lists them all.", indent=2, stderr=stderr)
