"""Answers as people read them."""

from collections.abc import Sequence

from rich.text import Text

from knockon.api.cli.output import show
from knockon.ontology.plural import counted
from knockon.ontology.records import Mention, Statement
from knockon.scoring.answers import Answer, Evidence, Matched, Passage, Ranking, Route, Routes, Step

VERDICT_STYLES = {"yes": "bold green", "no": "bold red", "unknown": "bold yellow"}
ARROWS = {1: "↑", -1: "↓", 0: "~"}
SHORT_ID = 8


def highlighted(mention: Statement) -> Text:
    """The sentence with [its cause] and {its effect}. The brackets tell them apart where there is no colour."""
    text, at = Text(), 0
    roles = (mention.cause, "[]", "bold cyan"), (mention.effect, "{}", "bold magenta")
    for span, marks, style in sorted(roles, key=lambda role: role[0].start):
        text.append(mention.sentence[at : span.start - mention.sentence_start])
        text.append(f"{marks[0]}{span.text}{marks[1]}", style)
        at = span.end - mention.sentence_start
    return text.append(mention.sentence[at:])


def citation(place: Mention | Passage) -> str:
    name = place.untitled if isinstance(place, Mention) else place.document
    if place.title and place.title != place.document:
        name = f"{place.title} ({place.document})"
    page = f"page {place.page}" if isinstance(place, Mention) and place.page else None
    return ", ".join(str(part) for part in (name, page, place.date) if part)


def show_quote(mention: Mention, indent: int = 2) -> None:
    notes: list[str] = [mention.stance] if mention.stance != "asserted" else []
    if isinstance(mention, Evidence) and mention.mirrored:
        notes.append("mirrored")
    notes += [f"{name}: {note}" for name, note in (("corrected", mention.correction), ("terms", mention.terms)) if note]
    show("“", highlighted(mention), "”", indent=indent)
    show((" · ".join([citation(mention), *notes, f"#{mention.id[:SHORT_ID]}"]), "dim"), indent=indent + 2)


def show_answer(answer: Answer) -> None:
    verdict, colon, rest = answer.summary.partition(":")
    show((verdict + colon, VERDICT_STYLES[answer.verdict]), rest)
    sections = [
        ("Too thin to go by" if answer.verdict == "unknown" else "For", answer.evidence),
        ("Against", answer.against),
    ]
    for title, quotes in sections[::-1] if answer.verdict == "no" else sections:
        _show_quotes(title, quotes)
    if answer.paths and (answer.indirect or not answer.evidence):
        _heading("Chains" if answer.indirect else "Chains too weak to go by")
        for route in answer.paths:
            show_route(route)
    elif answer.paths:
        _heading("Also through")
        for route in answer.paths:
            show(_chain(route.steps), indent=2)
    if answer.verdict == "unknown":
        _show_quotes("The reverse", answer.reverse)
        _show_quotes("An effect with no direction given", answer.undirected)
        _show_quotes("Nearest claims, which do not answer the question", answer.nearest)
    if answer.passages:
        _heading("Both phrases' words occur here, but no such link was extracted")
    for passage in answer.passages:
        show(f"“{passage.text}”", indent=2)
        show((citation(passage), "dim"), indent=4)
    show("")
    show(
        f"{counted(answer.count, 'mention')} from {counted(answer.sources, 'source')}, c-score {answer.c_score:.2f}; "
        f"{counted(answer.path_count, 'path')}, c-score {answer.path_c_score:.2f}; score {answer.score:.2f}"
    )
    show_matched(answer.matched, answer.undated)


def show_ranking(ranking: Ranking, noun: str) -> None:
    matched = ranking.matched
    show(
        (
            f"{noun.capitalize()} of “{matched.phrase}”"
            if ranking.lines
            else f"The documents name no {noun} of “{matched.phrase}”.",
            "bold",
        )
    )
    show_matched([matched], ranking.undated)
    for number, line in enumerate(ranking.lines, 1):
        notes = [
            {1: "sign +", -1: "sign −", 0: "no direction given"}[line.sign],
            counted(line.sources, "source"),
            f"weight {line.weight:.2f}",
        ]
        notes += [counted(line.denials, "denial")] * bool(line.denials) + ["mirrored"] * line.mirrored
        show("")
        show(f"{number:2}. ", (f"{ARROWS[line.trend]} {line.name}", "bold"), (f"  {', '.join(notes)}", "dim"))
        if line.via:
            show(f"by way of {_chain(line.via)}", indent=4)
        if line.paraphrases:
            show((f"also: {'; '.join(line.paraphrases[:4])}", "dim"), indent=4)
        show_quote(line.evidence[0], indent=4)


def show_routes(routes: Routes) -> None:
    ends = f"from “{routes.matched[0].phrase}” to “{routes.matched[1].phrase}”"
    show((f"Routes {ends}" if routes.paths else f"The documents give no route {ends} in so few hops.", "bold"))
    show_matched(routes.matched, routes.undated)
    for route in routes.paths:
        show("")
        show_route(route)


def show_route(route: Route) -> None:
    notes = f"  sign {'+' if route.sign > 0 else '−'}, weight {route.weight:.2f}{', mirrored' * route.mirrored}"
    show((_chain(route.steps), "bold"), (notes, "dim"), indent=2)
    for step in route.steps:
        show_quote(step.evidence, indent=4)


def show_matched(phrases: Sequence[Matched], undated: int) -> None:
    for matched in phrases:
        found = (
            f"{'; '.join(matched.matches)} ({counted(matched.mentions, 'mention')})"
            if matched.matches
            else "no concept in the graph"
        )
        show((f"Read “{matched.phrase}” as {ARROWS[matched.trend or 1]} {matched.concept}, matching {found}.", "dim"))
    if undated:
        show((f"The date filter left out {counted(undated, 'undated document')}.", "yellow"))


def _chain(steps: Sequence[Step]) -> str:
    first = f"{ARROWS[steps[0].trend * steps[0].sign]} {steps[0].cause}"
    return " → ".join([first, *(f"{ARROWS[step.trend]} {step.effect}" for step in steps)])


def _show_quotes(title: str, quotes: Sequence[Evidence]) -> None:
    if quotes:
        _heading(title)
    for quote in quotes:
        show_quote(quote)


def _heading(title: str) -> None:
    show("")
    show((title, "bold"))
