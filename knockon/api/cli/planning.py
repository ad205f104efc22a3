"""Commands for scenario planning."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from knockon.api.cli.options import Graph, Hops, Json, Limit, Since, Until, Where, app, open_graph
from knockon.api.cli.output import progress_bar, show, show_json
from knockon.api.cli.plans import show_audit, show_draft, show_notes, show_saved, show_whatif
from knockon.ontology.errors import UsageError

if TYPE_CHECKING:
    from knockon.planning.causal_map import CausalMap

Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Its extension names the format.")]
FormatName = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help="html, svg, mermaid, kumu, vensim, xmile, mental-modeler, fcm, freemind, graphml, gexf, cytoscape, "
        "dagitty, gml, causenet, csv, turtle or ntriples. With no -o, the file is printed.",
    ),
]
MinWeight = Annotated[float, Option(min=0, max=1, help="Leave out arrows with less support.")]


@app.command()
def export(
    phrases: Annotated[list[str] | None, Argument(help="With none, the whole graph.")] = None,
    output: Output = None,
    format: FormatName = None,
    hops: Annotated[int, Option(min=1, max=8, help="The most steps from a phrase.")] = 2,
    direction: Annotated[str, Option(help="both, causes, effects, or only the routes between phrases.")] = "both",
    min_weight: MinWeight = 0,
    max_nodes: Annotated[int, Option(min=1, help="The most nodes around phrases.")] = 30,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Write the causal map around or between phrases, as a picture or for another program."""
    if output is None and format is None:
        raise UsageError("Name a file to write, as in `knockon export drought -o map.html`.")
    chart = open_graph(graph, embeds=bool(phrases)).export(
        *phrases or (),
        output=output,
        format=format,
        hops=hops,
        direction=direction,
        min_weight=min_weight,
        max_nodes=max_nodes,
        since=since,
        until=until,
        where=where,
    )
    if output is None:
        _print(chart, format)
    elif json:
        sizes = {"nodes": len(chart.nodes), "arrows": len(chart.arrows)}
        show_json({"file": output, **sizes, "matched": chart.matched, "notes": chart.notes, "undated": chart.undated})
    else:
        show_saved(chart, output)


@app.command("map")
def draft(
    factors: Annotated[Path, Argument(help="A list or table with one factor a line.")],
    output: Output = None,
    format: FormatName = None,
    hops: Annotated[int, Option(min=1, max=2, help="With 2, also arrows through one unlisted concept.")] = 2,
    min_weight: MinWeight = 0.25,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Draft a map: the arrows that the documents support among your own factors."""
    with progress_bar() as progress:
        chart = open_graph(graph, embeds=True).map(
            factors,
            output=output,
            format=format,
            hops=hops,
            min_weight=min_weight,
            progress=progress,
            since=since,
            until=until,
            where=where,
        )
    if output is None and format is not None:
        _print(chart, format)
    elif json:
        from knockon.planning.causal_map import readings_of

        for arrow in chart.arrows:
            show_json(vars(arrow) | {"matched": readings_of(chart.matched, *arrow.ends)})
        show_notes(chart.notes, chart.undated, stderr=True)
    else:
        show_draft(chart, output)


@app.command()
def audit(
    expert: Annotated[
        Path,
        Argument(metavar="MAP", help="A table of cause, effect and sign; Kumu, GraphML, FreeMind, Mental Modeler."),
    ],
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Also write an HTML report.")] = None,
    hops: Hops = 2,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Check each arrow of an expert's map against the documents, and list what the map lacks."""
    with progress_bar() as progress:
        found = open_graph(graph, embeds=True).audit(
            expert, output=output, hops=hops, progress=progress, since=since, until=until, where=where
        )
    if json:
        for record in found.records():
            show_json(record)
        show_notes(found.notes, found.undated, stderr=True)
    else:
        show_audit(found)
    if output:
        show(f"Wrote {output}.", stderr=json)


@app.command()
def whatif(
    shocks: Annotated[list[str], Argument(help='Such as "higher oil prices".')],
    saved: Annotated[Path | None, Option("--map", metavar="FILE", help="Follow a saved map, not the graph.")] = None,
    hops: Annotated[int, Option(min=1, max=8, help="The most steps from a shock.")] = 5,
    limit: Limit = 15,
    min_weight: MinWeight = 0,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """The knock-on effects of one or more shocks, and the loops on the way."""
    found = open_graph(graph, embeds=True).whatif(
        *shocks, map=saved, hops=hops, limit=limit, min_weight=min_weight, since=since, until=until, where=where
    )
    if not json:
        show_whatif(found, saved is not None)
        return
    for effect in found.effects:
        show_json({"type": "effect", **vars(effect), "matched": found.matched})
    for loop in found.loops:
        show_json({"type": "loop", **vars(loop)})
    unmatched = [f"Nothing matches “{read.phrase}”." for read in found.matched if not read.matches]
    show_notes([*unmatched, *found.notes, found.caveat], found.undated, stderr=True)


def _print(chart: "CausalMap", format: str | None) -> None:
    from knockon.planning.formats import format_of, pieces

    notes = list(chart.notes)
    sys.stdout.writelines(pieces(chart, format_of(format), notes))
    show_notes(notes, chart.undated, stderr=True)
