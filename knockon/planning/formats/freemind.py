"""A FreeMind or Freeplane mind map. A branch leads from cause to effect; arrows that fit no tree are arrow links.

Neither has a label, so the cause holds an attribute for each arrow, such as `lowers (0.78)` = `exports`.
"""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from knockon.planning.causal_map import Arrow, CausalMap
from knockon.planning.drawing.svg import COLOURS
from knockon.planning.formats.drawn import Drawn, Sketch, xml_tree
from knockon.planning.formats.format import Format, from_inert, inert, one_line
from knockon.planning.markup import Markup, block, tag

VERBS = {1: "raises", -1: "lowers", 0: "affects"}
TITLE = "ID_title"  # a root that is no factor
DEEPEST = 50
_ARROW = re.compile(r"(raises|lowers|affects)(?: \(([\d.]+)(, contested)?\))?")


def write(chart: CausalMap) -> list[str]:
    ids = {node.name: f"ID_{at}" for at, node in enumerate(chart.nodes, 1)}
    leaving = {name: [arrow for arrow in chart.arrows if arrow.cause == name] for name in ids}
    effects = {arrow.effect for arrow in chart.arrows}
    parents: dict[str, Arrow | None] = {}
    # The focus comes first, so that its effects hang from it on the right, with its causes on the left.
    for node in sorted(chart.nodes, key=lambda node: (not node.focus, node.name in effects)):
        level = [] if node.name in parents else [node.name]
        parents |= dict.fromkeys(level)
        for _ in range(DEEPEST):
            new = {arrow.effect: arrow for name in level for arrow in leaving[name] if arrow.effect not in parents}
            parents, level = parents | new, list(new)

    def branch(name: str, side: str | None = None) -> Markup:
        arrows, above = leaving[name], parents[name]
        notes = [tag("p", _note_prefix(arrow.effect) + quote) for arrow in arrows for quote in arrow.quotes]
        return block(
            "node",
            above and tag("edge", COLOR=COLOURS[above.sign]),
            *(tag("attribute", NAME=_verb(arrow), VALUE=inert(arrow.effect)) for arrow in arrows),
            notes and tag("richcontent", tag("html", tag("head"), tag("body", *notes)), TYPE="NOTE"),
            *(
                branch(arrow.effect)
                if parents[arrow.effect] is arrow
                else tag("arrowlink", DESTINATION=ids[arrow.effect], ENDARROW="Default", COLOR=COLOURS[arrow.sign])
                for arrow in arrows
            ),
            TEXT=inert(name),
            ID=ids[name],
            POSITION=side,
        )

    right = {node.name for node in chart.nodes if node.focus} or set(ids)
    tops = [branch(name, "right" if name in right else "left") for name, above in parents.items() if not above]
    text = block("map", block("node", *tops, TEXT=inert(chart.title), ID=TITLE), version="1.0.1")
    return [text.encode("ascii", "xmlcharrefreplace").decode(), "\n"]  # FreeMind's files name no encoding


def _verb(arrow: Arrow) -> str:
    return f"{VERBS[arrow.sign]} ({arrow.weight:.4f}{', contested' * arrow.contested})"


def _note_prefix(effect: str) -> str:
    return f"→ {one_line(effect)}: "


def read(text: str) -> Sketch:
    nodes = [node for node in xml_tree(text).iter("node") if node.get("ID") != TITLE]
    names = {node: _name(node) for node in nodes}
    by_id = {node.get("ID"): node for node in nodes}
    reached: dict[Element, list[Element]] = defaultdict(list)
    for node in nodes:
        reached[node] += [child for child in node.findall("node") if child in names]
        for link in node.findall("arrowlink"):
            if (other := by_id.get(link.get("DESTINATION", ""))) is not None:
                points_back = link.get("STARTARROW", "none").lower() != "none"
                reached[other] += [node] * points_back
                reached[node] += [other] * (not points_back or link.get("ENDARROW", "").lower() != "none")
    arrows = [_drawn(cause, effect, names) for cause in nodes for effect in reached[cause]]
    return Sketch(list(names.values()), arrows)


def _name(node: Element) -> str:
    rich = node.find("richcontent[@TYPE='NODE']//body")
    return from_inert(node.get("TEXT", "")) if rich is None else one_line("".join(rich.itertext()))


def _drawn(cause: Element, effect: Element, names: dict[Element, str]) -> Drawn:
    ends, prefix = (names[cause], names[effect]), _note_prefix(names[effect])
    lines = [one_line("".join(line.itertext())) for line in cause.findall("richcontent[@TYPE='NOTE']//p")]
    note = "\n".join(line.removeprefix(prefix) for line in lines if line.startswith(prefix))
    for attribute in cause.findall("attribute"):
        if from_inert(attribute.get("VALUE", "")) == ends[1] and (said := _ARROW.fullmatch(attribute.get("NAME", ""))):
            return Drawn(*ends, said[1], said[2], note, contested=bool(said[3]))
    sign = effect.find("attribute[@NAME='sign']") if effect in list(cause) else None
    return Drawn(*ends, None if sign is None else sign.get("VALUE"))


FORMAT = Format("freemind", (".mm",), "application/x-freemind", write)
