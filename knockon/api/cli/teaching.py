"""Commands by which an analyst teaches a graph their terms and corrects its mentions."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from knockon.api.cli.options import Graph, Json, app, open_graph
from knockon.api.cli.output import progress_bar, show, show_json
from knockon.ontology.errors import UsageError
from knockon.ontology.plural import counted
from knockon.ontology.records import RELATIONS, STANCES

if TYPE_CHECKING:
    from knockon.kg.correcting import Corrected
    from knockon.kg.teaching import Taught
    from knockon.scoring.term_candidates import TermCandidate

Words = Annotated[str | None, Option(metavar="WORDS", help="With --add: these words of the sentence.")]


@app.command()
def terms(
    file: Annotated[
        Path | None, Argument(help="A table of term, relation (same, opposite, narrower, distinct) and concept.")
    ] = None,
    suggest: Annotated[str | None, Option(metavar="PHRASE", help="List candidates for terms about this.")] = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Put a file of your own terms in force, in place of the last. With no file, show those in force."""
    if suggest is not None:
        if file:
            raise UsageError("Give a file of terms or --suggest, not both.")
        _show_candidates(open_graph(graph).suggest_terms(suggest), suggest, json)
        return
    with progress_bar() as progress:
        taught = open_graph(graph).terms(file, progress=progress)
    _show_taught(taught, json)


@app.command()
def correct(
    mention: Annotated[str | None, Argument(help="The id printed under a quote.")] = None,
    reject: Annotated[bool, Option("--reject", help="The sentence states no such link.")] = False,
    reverse: Annotated[bool, Option("--reverse", help="Swap its cause and effect.")] = False,
    relation: Annotated[str | None, Option(metavar="|".join(RELATIONS), help="Between the words as written.")] = None,
    stance: Annotated[str | None, Option(metavar="|".join(STANCES), help="How firmly it is stated.")] = None,
    undo: Annotated[bool, Option("--undo", help="Take back all corrections of the mention.")] = False,
    add: Annotated[str | None, Option(metavar="QUOTE", help="Add a mention to the sentence with these words.")] = None,
    cause: Words = None,
    effect: Words = None,
    cue: Words = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Write the corrected sentences for `knockon train`.")
    ] = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Reject, amend or add a mention. With no arguments, list the corrections."""
    values: dict[str, Any] = {name: value for name, value in (("relation", relation), ("stance", stance)) if value}
    if [mention, add, export].count(None) < 2:
        raise UsageError("Give only one of a mention's id, --add and --export.")
    if mention is None and (reject or reverse or undo or (values and add is None)):
        raise UsageError("Give the id of the mention to correct, as printed under its quote.")
    if not (add is None) == (cause is None) == (effect is None) or (cue and add is None):
        raise UsageError("To add a mention, give all of --add, --cause and --effect.")
    opened = open_graph(graph)
    if export:
        count = opened.export_corrections(export)
        done = f"Wrote {counted(count, 'sentence')} to {export}. Check that each has all its mentions, then train."
        show_json({"sentences": count}) if json else show(done)
        return
    with progress_bar() as progress:
        if mention is not None:
            made = [opened.correct(mention, reject=reject, reverse=reverse, undo=undo, **values, progress=progress)]
        elif add is not None:
            made = [opened.add_mention(add, cause or "", effect or "", cue=cue, **values, progress=progress)]
        else:
            made = opened.corrections()
    for corrected in made:
        show_json(corrected) if json else _show_corrected(corrected)
    if mention is None and add is None:
        hint = "To make one, give a mention's id, without the # that starts a comment in a shell."
        show(f"{counted(len(made), 'correction')}. {hint}", stderr=True)


def _show_corrected(corrected: "Corrected") -> None:
    from knockon.api.cli.quotes import SHORT_ID, highlighted

    notes: list[str] = [] if corrected.correction == "rejected" else [corrected.relation, corrected.stance]
    if corrected.places != 1:
        notes.append(f"in {counted(corrected.places, 'place')}")
    show((f"#{corrected.id[:SHORT_ID]} {corrected.correction}", "bold"), (f"  {', '.join(notes)}", "dim"))
    show("“", highlighted(corrected), "”", indent=2)


def _show_taught(taught: "Taught", json: bool) -> None:
    for term in taught.terms:
        if json:
            show_json(term)
            continue
        found = f"{counted(term.phrases, 'phrase')}, {counted(term.mentions, 'mention')}"
        show(f"Line {term.line}: ", (str(term), "bold"), f"  {found}" if term.phrases else ("  no phrase", "yellow"))
        if term.examples:
            show(("; ".join(term.examples), "dim"), indent=4)
    for dropped in taught.dropped:
        show((f"No longer in force: {dropped}", "yellow"), stderr=json)
    if not taught.terms:
        show("The graph has no terms.", stderr=json)


def _show_candidates(candidates: "list[TermCandidate]", phrase: str, json: bool) -> None:
    if json:
        for candidate in candidates:
            show_json(candidate)
        return
    for reason, alike in groupby(candidates, lambda candidate: candidate.reason):
        show((reason.capitalize(), "bold"))
        for candidate in alike:
            show(candidate.term, (f"  {counted(candidate.mentions, 'mention')}", "dim"), indent=2)
    row = f"For each that matters, write a row: TERM,same|opposite|narrower|distinct,{phrase}"
    show(row if candidates else f"The graph has no candidates for “{phrase}”.")
