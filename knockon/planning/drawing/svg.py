"""A map as SVG. It has no styles, scripts or ids, so any page can hold it.

A node is `g.node[data-name]`; an arrow is `g.arrow[data-arrow, data-cause, data-effect, data-sign, data-weight]`.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from knockon.planning.causal_map import SIGNS, Arrow, CausalMap, Node
from knockon.planning.drawing.badges import HEIGHT, badge_boxes
from knockon.planning.drawing.columns import Ends
from knockon.planning.drawing.layout import HEAD, Box, Curve, Layout, layout
from knockon.planning.drawing.text import FONT_SIZE, LINE_HEIGHT, text_width, wrapped
from knockon.planning.feedback import Loop, loops
from knockon.planning.markup import Markup, block, tag

INK, MUTED, PAPER = "#1b2733", "#5c6875", "#ffffff"
COLOURS = {1: "#2b5f94", -1: "#c2410c", 0: "#737d88"}
DASHES = {1: None, -1: "7 4", 0: "2 4"}
MEANINGS = {1: "more of one, more of the other", -1: "more of one, less of the other", 0: "no direction given"}
MARGIN, TITLE_SIZE, SMALL = 24, 19, 12
NARROWEST = 620
LOOPS_MARKED = 4


@dataclass(frozen=True)
class Mark:
    """A word and a colour for one arrow, such as an audit's status."""

    word: str
    colour: str


def drawing(
    chart: CausalMap, marks: Mapping[Ends, Mark] | None = None, titled: bool = True, linked: bool = False
) -> Markup:
    """With `linked`, arrow number N is a link to `#arrow-N`."""
    numbered = {arrow.ends: (at, arrow) for at, arrow in enumerate(chart.arrows) if arrow.cause != arrow.effect}
    arrows, marks = [arrow for _, arrow in numbered.values()], marks or {}
    named = {} if marks else named_loops(chart)
    words = {arrow.ends: _badge_words(arrow, marks.get(arrow.ends)) for arrow in arrows}
    plan = layout(chart, max([84, *(_badge_width(text) + 44 for text in words.values())]))
    for name, loop in named.items():
        words[_closing(loop, plan).ends] += f" {name}"
    badges = badge_boxes(plan, {ends: _badge_width(text) for ends, text in words.items()})

    width = max(plan.width, NARROWEST)
    title = wrapped(chart.title, width / 1.1, TITLE_SIZE, 2) if titled else ()
    top = MARGIN + (26 * len(title) + 16) * titled + HEIGHT / 2
    picture = block(
        "g",
        *(_arrow(*numbered[ends], plan.routes[ends], marks.get(ends), linked) for ends in numbered),
        *(_node(node, plan.boxes[node.name]) for node in chart.nodes),
        *(_badge(badges[arrow.ends], words[arrow.ends], _colour(arrow, marks.get(arrow.ends))) for arrow in arrows),
        transform=f"translate({MARGIN + (width - plan.width) / 2:.1f} {top})",
    )
    legend, bottom = _legend(arrows, named, bool(marks), width, top + plan.height + 40)
    size = {"width": math.ceil(width + 2 * MARGIN), "height": math.ceil(bottom + MARGIN / 2)}
    return block(
        "svg",
        tag("rect", fill=PAPER, **size),
        *(_text(line, MARGIN, MARGIN + 16 + 26 * at, TITLE_SIZE, font_weight="bold") for at, line in enumerate(title)),
        picture,
        block("g", *legend, class_="legend"),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {size['width']} {size['height']}",
        font_family="Helvetica, Arial, 'Liberation Sans', sans-serif",
        aria_label=chart.title,
        class_="causal-map",
        **size,
    )


def named_loops(chart: CausalMap) -> dict[str, Loop]:
    """R1, R2 and so on for reinforcing loops; B1 for balancing ones."""
    named: dict[str, Loop] = {}
    order = {node.name: at for at, node in enumerate(chart.nodes)}  # a loop is told from its first node
    for loop in loops(sorted(chart.arrows, key=lambda arrow: order[arrow.cause]), LOOPS_MARKED):
        named[f"{loop.kind[0].upper()}{1 + sum(other.kind == loop.kind for other in named.values())}"] = loop
    return named


def _closing(loop: Loop, plan: Layout) -> Arrow:
    """The arrow that runs furthest back."""
    return max(loop.arrows, key=lambda arrow: plan.boxes[arrow.cause].x - plan.boxes[arrow.effect].x)


def _colour(arrow: Arrow, mark: Mark | None) -> str:
    return mark.colour if mark else COLOURS[arrow.sign]


def _badge_words(arrow: Arrow, mark: Mark | None) -> str:
    words = SIGNS[arrow.sign], "!" * arrow.contested, "via" * bool(arrow.via), mark.word if mark else ""
    return " ".join(filter(None, words))


def _badge_width(words: str) -> float:
    return HEIGHT if len(words) == 1 else text_width(words, SMALL) * 1.05 + 11


def _node(node: Node, box: Box) -> Markup:
    first = box.y - LINE_HEIGHT * (len(box.lines) - 1) / 2 + 0.35 * FONT_SIZE
    lines = [tag("tspan", line, x=box.x, y=first + LINE_HEIGHT * at) for at, line in enumerate(box.lines)]
    also = f"\nAlso: {'; '.join(node.paraphrases)}" if node.paraphrases else ""
    return tag(
        "g",
        tag("title", node.name + also),
        _rectangle(box, rx=6, fill=INK if node.focus else "#f2f5f8", stroke=INK if node.focus else "#93a1b0"),
        tag("text", *lines, font_size=FONT_SIZE, text_anchor="middle", fill=PAPER if node.focus else INK),
        class_="node",
        data_name=node.name,
        data_focus="true" if node.focus else None,
    )


def _arrow(number: int, arrow: Arrow, curves: list[Curve], mark: Mark | None, linked: bool) -> Markup:
    path = "M{:.1f} {:.1f}".format(*curves[0][0])
    path += "".join("C" + " ".join(f"{x:.1f} {y:.1f}" for x, y in curve[1:]) for curve in curves)
    (before, _), (x, y) = curves[-1][2:]
    tip, colour = x + math.copysign(HEAD, x - before), _colour(arrow, mark)
    shapes = (
        tag("title", "\n".join([arrow.label, *arrow.quotes[:1]])),
        tag("path", d=path, fill="none", stroke=PAPER, stroke_opacity=0, stroke_width=12, class_="reach"),
        _line(path, arrow.sign, colour, 1 + 1.6 * arrow.weight**2),
        tag("path", d=f"M{x:.1f} {y - 5:.1f}L{tip:.1f} {y:.1f}L{x:.1f} {y + 5:.1f}z", fill=colour, class_="head"),
    )
    data = {f"data_{name}": str(getattr(arrow, name)) for name in ("cause", "effect", "sign", "weight")}
    inner = [tag("a", *shapes, href=f"#arrow-{number}")] if linked else shapes
    return tag("g", *inner, class_="arrow", data_arrow=number, **data)


def _line(path: str, sign: int, colour: str, width: float) -> Markup:
    return tag(
        "path", d=path, fill="none", stroke=colour, stroke_width=width, stroke_dasharray=DASHES[sign], class_="line"
    )


def _badge(box: Box, words: str, colour: str) -> Markup:
    size = SMALL + 2 * (len(words) == 1)
    label = _text(words, box.x, box.y + 0.35 * size, size, colour, font_weight="bold", text_anchor="middle")
    outline = _rectangle(box, rx=HEIGHT / 2, fill=PAPER, stroke=colour)
    return tag("g", outline, label, class_="badge", pointer_events="none")


def _legend(
    arrows: list[Arrow], named: dict[str, Loop], is_marked: bool, width: float, y: float
) -> tuple[list[Markup], float]:
    """Its shapes, and where it ends."""
    shapes, x = [], float(MARGIN)
    for sign in sorted({arrow.sign for arrow in arrows}, key=lambda sign: (not sign, -sign)):
        colour = MUTED if is_marked else COLOURS[sign]
        shapes += [
            _line(f"M{x:.1f} {y:.1f}h56", sign, colour, 2),
            _badge(Box(x + 28, y, HEIGHT, HEIGHT), SIGNS[sign], colour),
        ]
        shapes.append(_text(MEANINGS[sign], x + 62, y + 4, SMALL, MUTED))
        x += 74 + text_width(MEANINGS[sign], SMALL)
        if x > width - 150:
            x, y = MARGIN, y + 22
    y += 6 if x > MARGIN else -16
    for note in _notes(arrows, named, is_marked):
        for line in wrapped(note, width, SMALL):
            y += 18
            shapes.append(_text(line, MARGIN, y, SMALL, MUTED))
    return shapes, y + 10


def _notes(arrows: list[Arrow], named: dict[str, Loop], is_marked: bool) -> Iterator[str]:
    keys = {
        "Arrows are claims made in the documents; a thicker one is better supported.": bool(arrows) and not is_marked,
        "“!” marks a contested arrow.": any(arrow.contested for arrow in arrows),
        "“via” marks a chain through something not on the map.": any(arrow.via for arrow in arrows),
    }
    yield " ".join(key for key, is_needed in keys.items() if is_needed)
    yield from (f"{name}, a {loop.kind} loop: {loop.label}" for name, loop in named.items())


def _rectangle(box: Box, **looks: object) -> Markup:
    return tag("rect", x=box.x - box.width / 2, y=box.y - box.height / 2, width=box.width, height=box.height, **looks)


def _text(text: str, x: float, y: float, size: float, colour: str = INK, **looks: object) -> Markup:
    return tag("text", text, x=x, y=y, font_size=size, fill=colour, **looks)
