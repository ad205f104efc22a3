"""Commands that put questions to a graph."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from knockon.api.cli.options import Graph, Hops, Json, Limit, Since, Until, Where, app, open_graph
from knockon.api.cli.output import progress_bar, show, show_json
from knockon.api.cli.quotes import VERDICT_STYLES, show_answer, show_ranking, show_routes
from knockon.ontology.errors import UsageError
from knockon.ontology.plural import counted
from knockon.ontology.progress import silent
from knockon.scoring.answers import Answer, Ranking, Routes

if TYPE_CHECKING:
    from knockon.scoring.methods.method import MethodAnswer

Method = Annotated[
    str | None, Option(metavar="NAME", help="Use a method of the 2019 paper: pmi, cea, dcc, dcc-embed or nlm-bert.")
]


@app.command()
def ask(
    cause: Annotated[str | None, Argument(help='A cause, or a whole question: "Could X cause Y?"')] = None,
    effect: Annotated[str | None, Argument()] = None,
    pairs: Annotated[Path | None, Option(metavar="CSV", help="Ask each row of a table of cause and effect.")] = None,
    hops: Hops = 2,
    quotes: Annotated[int, Option(min=1, help="The most quotes for, and against.")] = 5,
    method: Method = None,
    threshold: Annotated[
        list[float] | None, Option(help="The method's least score for a yes; given again, its least c-score.")
    ] = None,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Could X cause Y? Answers yes, no or unknown, with the sentences that say so."""
    if (cause is None) == (pairs is None):
        raise UsageError('Give either a question, as in `knockon ask drought "crop failure"`, or --pairs with a table.')
    options: dict[str, Any] = {"hops": hops, "quotes": quotes, "since": since, "until": until, "where": where}
    with progress_bar() if method else nullcontext(silent) as progress:
        opened = open_graph(graph, embeds=True)
        if method or threshold:
            options |= {"method": method, "thresholds": threshold or (), "progress": progress}
        if not pairs:
            answers: Iterable[Answer | MethodAnswer] = [opened.ask(cause or "", effect, **options)]
        elif method or threshold:
            answers = opened.ask_pairs(pairs, **options)
        else:
            from knockon.api.cli import batches

            answers = batches.answers(opened, pairs, options)
    for answer in answers:
        show_json(answer) if json else _show_answer(answer, briefly=pairs is not None)


def _show_answer(answer: "Answer | MethodAnswer", briefly: bool) -> None:
    if not isinstance(answer, Answer):
        from knockon.api.cli.methods import show_method_answer, show_method_line

        (show_method_line if briefly else show_method_answer)(answer)
    elif briefly:
        notes = [name for name in ("indirect", "mirrored", "contested") if getattr(answer, name)]
        details = ", ".join([counted(answer.count, "mention"), *notes])
        verdict = f"{answer.verdict:8}", VERDICT_STYLES[answer.verdict]
        show(verdict, f"{answer.score:.2f}  {answer.cause} → {answer.effect}  ", (details, "dim"))
    else:
        show_answer(answer)


@app.command()
def causes(
    effect: str,
    hops: Hops = 1,
    limit: Limit = 15,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """What the documents say causes this, the best supported first."""
    ranking = open_graph(graph, embeds=True).causes(
        effect, hops=hops, limit=limit, since=since, until=until, where=where
    )
    _show_lines(ranking) if json else show_ranking(ranking, "causes")


@app.command()
def effects(
    cause: str,
    hops: Hops = 1,
    limit: Limit = 15,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """What the documents say this causes, the best supported first."""
    ranking = open_graph(graph, embeds=True).effects(
        cause, hops=hops, limit=limit, since=since, until=until, where=where
    )
    _show_lines(ranking) if json else show_ranking(ranking, "effects")


@app.command()
def paths(
    cause: str,
    effect: str,
    hops: Hops = 2,
    limit: Limit = 10,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Distinct routes from a cause to an effect, each step cited."""
    routes = open_graph(graph, embeds=True).paths(
        cause, effect, hops=hops, limit=limit, since=since, until=until, where=where
    )
    _show_lines(routes) if json else show_routes(routes)


@app.command()
def evaluate(
    pairs: Annotated[Path, Argument(help="A table of cause, effect and label.")],
    method: Method = None,
    hops: Hops = 2,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Score the answers to labelled questions, beside two baselines that need no documents."""
    with progress_bar() as progress:
        rows = open_graph(graph, embeds=True).evaluate(
            pairs, hops=hops, method=method, since=since, until=until, where=where, progress=progress
        )
    width = 28 if method else 18
    if not json:
        best_columns = f"{'best accuracy':{width}}{'best F1':{width}}"
        show((f"{'':18}{'against':12}{best_columns}{'AUC':7}{'yes: precision':16}recall", "bold"))
    for row in rows:
        if json:
            show_json(row)
            continue
        best = (
            f"{value:.3f} at {at:{'g' if method else '.3f'}}" + ("" if c_at is None else f" and {c_at:g}")
            for value, at, c_at in (
                (row.best_accuracy, row.accuracy_threshold, row.accuracy_c_threshold),
                (row.best_f1, row.f1_threshold, row.f1_c_threshold),
            )
        )
        verdict = "" if row.recall is None else f"{row.precision or 0:<16.3f}{row.recall:.3f}"
        show(f"{row.method:18}{row.kind:12}", *(f"{text:{width}}" for text in best), f"{row.auc:<7.3f}{verdict}")


def _show_lines(result: Ranking | Routes) -> None:
    """One JSON line for each result, with what the question was matched to."""
    for line in result.lines if isinstance(result, Ranking) else result.paths:
        show_json(vars(line) | {"matched": result.matched, "undated": result.undated})
