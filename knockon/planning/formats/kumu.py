"""Kumu: a blueprint to import. A whole project, as Kumu exports it, can be read too."""

import re
from collections.abc import Iterator
from typing import Any

from knockon.planning.causal_map import Arrow, CausalMap
from knockon.planning.formats.drawn import Drawn, Sketch
from knockon.planning.formats.format import Format, json_list

TYPES = {1: "same", -1: "opposite"}
_MARKDOWN = r"[\\`*_\[\]<>&#|]"


def write(chart: CausalMap) -> Iterator[str]:
    yield '{"elements": '
    yield from json_list(
        {"label": node.name, "description": _plain("; ".join(node.paraphrases)), "mentions": node.mentions}
        for node in chart.nodes
    )
    yield ',\n"connections": '
    yield from json_list(map(_connection, chart.arrows))
    yield "}\n"


def _connection(arrow: Arrow) -> dict[str, Any]:
    facts = {name: getattr(arrow, name) for name in ("sign", "weight", "count", "sources", "contested", "via")}
    kind = {"type": TYPES[arrow.sign]} if arrow.sign else {}
    description = _plain("\n\n".join(arrow.quotes))
    return {
        "from": arrow.cause,
        "to": arrow.effect,
        "direction": "directed",
        **kind,
        **facts,
        "description": description,
    }


def _plain(text: str) -> str:
    """A description is Markdown."""
    return re.sub(_MARKDOWN, r"\\\g<0>", text)


def read(project: dict[str, Any]) -> Sketch:
    elements = [_fields(element) for element in project.get("elements", ())]
    labels = {str(one[key]): one.get("label", "") for one in elements for key in ("_id", "id") if key in one}
    arrows = []
    for fields in map(_fields, project.get("connections", ())):
        ends = [str(labels.get(str(fields[end]), fields[end])) for end in ("from", "to")]
        note = re.sub(rf"\\({_MARKDOWN})", r"\1", fields.get("description") or "").replace("\n\n", "\n")
        kind = fields.get("type") or fields.get("connection type") or fields.get("label")
        # Someone who changes an arrow in Kumu changes its type, not the sign that was exported beside it.
        sign = None if kind in TYPES.values() else fields.get("sign", fields.get("polarity"))
        ends = ends[::-1] if fields.get("reversed") else ends
        for cause, effect in [ends, ends[::-1]] if fields.get("direction") == "mutual" else [ends]:
            arrows.append(Drawn(cause, effect, sign, fields.get("weight"), note, kind, fields.get("contested")))
    return Sketch([str(one.get("label", "")) for one in elements], arrows)


def _fields(item: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in (item.get("attributes", {}) | item).items()}


FORMAT = Format("kumu", (".kumu.json", ".json"), "application/json", write, streams=True)
