"""A map or an audit as a reply: JSON with its picture, or a file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Annotated, Any

from fastapi import Query, Response

from knockon.api.http.errors import reply
from knockon.planning.audit import Audit
from knockon.planning.audit_page import audit_drawing, audit_page
from knockon.planning.causal_map import Arrow, CausalMap, Node
from knockon.planning.drawing.svg import drawing
from knockon.planning.formats import FORMATS, render

LONGEST_NOTE = 300  # characters, since proxies refuse long headers
MOST_ARROWS_DRAWN = 400  # more are slow to lay out, and cannot be read

Format = Annotated[str | None, Query(description=f"One of {', '.join(FORMATS)}.", examples=["graphml"])]
FILES: dict[int | str, dict[str, Any]] = {200: {"content": {format.media_type: {} for format in FORMATS.values()}}}


@dataclass(frozen=True)
class DrawnMap(CausalMap):
    nodes: tuple[Node, ...]
    arrows: tuple[Arrow, ...]
    svg: str = ""


@dataclass(frozen=True)
class DrawnAudit(Audit):
    svg: str


def map_reply(chart: CausalMap, format: str | None) -> Response:
    if not format:
        svg = drawing(chart, titled=False) if len(chart.arrows) <= MOST_ARROWS_DRAWN else ""
        return reply(DrawnMap(**vars(chart), svg=svg))
    file = render(chart, format)
    return _download(file.text, file.media_type, f"map{file.extension}", file.notes)


def audit_reply(audit: Audit, format: str | None) -> Response:
    if not format:
        svg = audit_drawing(audit) if len(audit.findings) <= MOST_ARROWS_DRAWN else ""
        return reply(DrawnAudit(**vars(audit), svg=svg))
    return _download(audit_page(audit), "text/html", "audit.html", ())


def _download(text: str, media_type: str, name: str, notes: Sequence[str]) -> Response:
    """`notes` tell what the format could not hold."""
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Knockon-Notes": json.dumps([shorten(note, LONGEST_NOTE, placeholder=" …") for note in notes]),
    }
    return Response(text.encode(errors="replace"), headers=headers, media_type=media_type)
