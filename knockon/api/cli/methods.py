"""Answers of the 2019 paper's methods, as people read them."""

from knockon.api.cli.output import show
from knockon.api.cli.quotes import VERDICT_STYLES, citation, show_matched, show_quote
from knockon.ontology.plural import counted
from knockon.scoring.methods.method import MethodAnswer


def show_method_answer(answer: MethodAnswer) -> None:
    verdict, colon, rest = answer.summary.partition(":")
    show((verdict + colon, VERDICT_STYLES[answer.verdict]), rest)
    for title, quotes in (("Found for it", answer.evidence), ("Found for the reverse", answer.reverse)):
        if quotes:
            show("")
            show((title, "bold"))
        for quote in quotes:
            show_quote(quote)
    if answer.passages:
        show("")
        show((f"Their phrases meet in {counted(answer.count, 'sentence')}, which need not state a link", "bold"))
    for passage in answer.passages:
        show(f"“{passage.text}”", indent=2)
        show((citation(passage), "dim"), indent=4)
    if answer.searched:
        show("")
    for phrase, searched in zip((answer.cause, answer.effect), answer.searched, strict=False):
        show(
            (f"Looked for “{phrase}” as: {'; '.join(searched) or 'nothing, since it has only function words'}.", "dim")
        )
    show_matched([], answer.undated)


def show_method_line(answer: MethodAnswer) -> None:
    c_score = "" if answer.c_score is None else f"c-score {answer.c_score:g}"
    verdict = f"{answer.verdict:8}", VERDICT_STYLES[answer.verdict]
    show(verdict, f"{answer.score:<9g}{answer.cause} → {answer.effect}  ", (c_score, "dim"))
