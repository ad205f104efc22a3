"""The parts of a page that stands alone: no script, and nothing to fetch."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from knockon.ontology.plural import counted
from knockon.ontology.records import Mention
from knockon.planning.causal_map import Arrow, cited
from knockon.planning.markup import Markup, block, escaped, tag
from knockon.scoring.answers import Matched

TRENDS = {1: "up", -1: "down", 0: "none"}
MATCHES_SHOWN = 3
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""


def page(title: str, *parts: Markup) -> str:
    style = Markup(Path(__file__).with_name("page.css").read_text("utf-8"))
    return f"{_HEAD}{tag('title', title)}\n{tag('style', style)}\n{block('body', tag('h1', title), *parts)}\n</html>\n"


def part(heading: str, items: Iterable[Markup], within: str = "div") -> Markup:
    """Nothing, if there are no items."""
    items = list(items)
    return Markup(tag("h2", heading) + block(within, *items) if items else "")


def readings(matched: Sequence[Matched], heading: str) -> Markup:
    rows = [
        (
            "" if at else phrase,
            read.concept,
            TRENDS[read.trend],
            "; ".join(read.matches[:MATCHES_SHOWN]) or "nothing",
            f"{read.mentions:,}",
        )
        for phrase, parts in groupby(matched, lambda read: read.phrase)
        for at, read in enumerate(parts)
    ]
    header = tag("tr", *(tag("th", name) for name in ("As written", "Concept", "Trend", "Matches", "Mentions")))
    lines = [header, *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows)]
    return part(heading, lines if rows else [], "table")


def remarks(notes: Sequence[str], undated: int) -> Markup:
    notes = [*notes, *[f"The date filter left out {counted(undated, 'undated document')}."] * bool(undated)]
    return part("Notes", (tag("li", note) for note in notes), "ul")


def arrow_section(arrow: Arrow, anchor: str | None = None) -> Markup:
    facts = [f"weight {arrow.weight:.2f}", *[counted(arrow.sources, "source")] * bool(arrow.sources)]
    facts += ["contested"] * arrow.contested + [f"by a chain through {arrow.via}"] * bool(arrow.via)
    return block(
        "section",
        tag("h3", arrow.label),
        tag("p", " · ".join(facts), back_link() if anchor else "", class_="facts"),
        *map(quotation, arrow.evidence),
        arrow.note and tag("blockquote", arrow.note),
        arrow.against and tag("h4", "Against"),
        *map(quotation, arrow.against),
        id=anchor,
    )


def back_link() -> Markup:
    return tag("span", " · ", tag("a", "back to the map", href="#map"), class_="back")


def quotation(mention: Mention) -> Markup:
    pieces, at = [], 0
    for role, span in sorted((("cause", mention.cause), ("effect", mention.effect)), key=lambda role: role[1].start):
        start, end = max(at, span.start - mention.sentence_start), span.end - mention.sentence_start
        pieces += [
            escaped(mention.sentence[at:start]),
            tag("mark", mention.sentence[start:end], class_=role, title=role),
        ]
        at = max(at, end)
    is_web = (mention.url or "").lower().startswith(("http://", "https://"))
    source = tag("a", cited(mention), href=mention.url, rel="noreferrer") if is_web else cited(mention)
    stance = f" · {mention.stance}" if mention.stance != "asserted" else ""
    return tag("blockquote", Markup("".join(pieces)), mention.sentence[at:], tag("cite", source, stance))
