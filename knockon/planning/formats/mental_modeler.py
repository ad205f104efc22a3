"""Mental Modeler: concepts, each with the relationships that it causes."""

from collections.abc import Iterator
from typing import Any

from knockon.planning.causal_map import Arrow, CausalMap
from knockon.planning.drawing.layout import layout
from knockon.planning.formats.drawn import Drawn, Sketch
from knockon.planning.formats.format import Format, as_json, json_list

MARGIN, STRETCH = 20, 1.3  # its boxes are larger than ours
CONTESTED = "Contested."


def write(chart: CausalMap) -> Iterator[str]:
    boxes, ids = layout(chart).boxes, {node.name: str(at) for at, node in enumerate(chart.nodes, 1)}
    info = {"name": chart.title, "version": "1.0", "author": "", "description": ""}
    yield f'{{"info": {as_json(info)},\n"groupNames": {as_json(dict.fromkeys("012345", ""))},\n"concepts": '
    yield from json_list(
        {
            "id": ids[node.name],
            "name": node.name,
            "notes": "; ".join(node.paraphrases),
            "units": "",
            "group": 0,
            "x": round(MARGIN + STRETCH * (boxes[node.name].x - boxes[node.name].width / 2)),
            "y": round(MARGIN + STRETCH * boxes[node.name].y),
            "preferredState": 0,
            "relationships": [_relationship(arrow, ids) for arrow in chart.arrows if arrow.cause == node.name],
        }
        for node in chart.nodes
    )
    yield "}\n"


def _relationship(arrow: Arrow, ids: dict[str, str]) -> dict[str, str]:
    notes = "\n".join([CONTESTED] * arrow.contested + arrow.quotes)
    influence = f"{arrow.sign * max(arrow.weight, 0.01):.2f}"
    return {"id": ids[arrow.effect], "name": arrow.effect, "notes": notes, "confidence": "0", "influence": influence}


def read(model: dict[str, Any]) -> Sketch:
    names = {str(concept["id"]): str(concept.get("name", "")) for concept in model["concepts"]}
    arrows = [
        Drawn(
            names[str(concept["id"])],
            names[str(link["id"])],
            sign=link.get("influence"),
            note=(notes := link.get("notes") or "").removeprefix(CONTESTED).strip(),
            contested=notes.startswith(CONTESTED),
        )
        for concept in model["concepts"]
        for link in concept.get("relationships") or ()
    ]
    return Sketch(list(names.values()), arrows)


FORMAT = Format("mental-modeler", (".mmp",), "application/json", write, signs=(1, -1))
