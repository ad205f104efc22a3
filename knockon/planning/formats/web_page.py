"""One page to look at and send: the picture, with each arrow a link to its quotes."""

from knockon.ontology.plural import counted
from knockon.planning.causal_map import CausalMap
from knockon.planning.drawing.svg import drawing
from knockon.planning.formats.format import Format
from knockon.planning.markup import tag
from knockon.planning.page import arrow_section, page, part, readings, remarks


def write(chart: CausalMap) -> list[str]:
    size = f"{counted(len(chart.nodes), 'node')} and {counted(len(chart.arrows), 'arrow')}"
    key = tag("mark", "cause", class_="cause"), " and ", tag("mark", "effect", class_="effect")
    merged = [(node.name, [name for name in node.paraphrases if name != node.name]) for node in chart.nodes]
    return [
        page(
            chart.title,
            tag("p", f"{size}. Select an arrow to read its quotes, with ", *key, " marked."),
            tag("figure", drawing(chart, titled=False, linked=True), id="map"),
            readings(chart.matched, "How each phrase was read"),
            remarks(chart.notes, chart.undated),
            part("Arrows", (arrow_section(arrow, f"arrow-{at}") for at, arrow in enumerate(chart.arrows))),
            part(
                "Wordings merged",
                (tag("li", tag("b", name), f": {'; '.join(also)}") for name, also in merged if also),
                "ul",
            ),
        )
    ]


FORMAT = Format("html", (".html", ".htm"), "text/html", write)
