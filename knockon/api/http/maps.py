"""Routes for causal maps. A map or a list of factors comes as the request's body, never as a path."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response

from knockon.api.graph import CausalGraph
from knockon.api.http.downloads import FILES, DrawnAudit, DrawnMap, Format, audit_reply, map_reply
from knockon.api.http.errors import reply
from knockon.api.http.parameters import Filters, Graph, Hops, Limit, Phrase, RawBody
from knockon.api.http.turns import in_lane
from knockon.api.opened import Limits
from knockon.planning import editing
from knockon.planning.causal_map import CausalMap
from knockon.planning.draft import MIN_WEIGHT
from knockon.planning.formats import FORMATS
from knockon.planning.subgraph import MOST_HOPS, MOST_PHRASES
from knockon.planning.whatif import WhatIf

MOST_DRAWN, MOST_HIDDEN = 100, 200  # nodes

router = APIRouter(tags=["maps"], dependencies=in_lane("maps"))

FileType = Annotated[
    Literal["csv", "tsv", "txt", "xlsx", "json", "graphml", "xml", "mm", "mmp"],
    Query(description="The extension that the body would have as a file."),
]
Shocks = Annotated[list[Phrase], Query(min_length=1, max_length=MOST_PHRASES, examples=[["higher oil prices"]])]
Steps = Annotated[int, Query(ge=1, le=MOST_HOPS, description="The most steps from a shock.")]
Weight = Annotated[float, Query(ge=0, le=1, description="The least weight of an arrow.")]


@dataclass(frozen=True)
class Shape:
    """Which map to draw."""

    phrase: Annotated[list[Phrase], Query(min_length=1, max_length=MOST_PHRASES, examples=[["drought"]])]
    hops: Annotated[int, Query(ge=1, le=MOST_HOPS)] = 2
    direction: Literal["both", "causes", "effects", "between"] = "both"
    min_weight: Weight = 0
    max_nodes: Annotated[int, Query(ge=1, le=MOST_DRAWN)] = 30
    expand: Annotated[
        tuple[Phrase, ...], Query(max_length=MOST_PHRASES, description="Nodes to add neighbours to.")
    ] = ()
    hide: Annotated[tuple[Phrase, ...], Query(max_length=MOST_HIDDEN, description="Nodes to leave out.")] = ()


Shaped = Annotated[Shape, Depends()]


@dataclass(frozen=True)
class Offered:
    name: str
    extension: str


def _file(example: str) -> dict[str, Any]:
    content = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}, "example": example}}
    return {"requestBody": {"required": True, "content": content}}


@router.get("/export", response_model=DrawnMap, responses=FILES)
def export(graph: Graph, filters: Filters, shape: Shaped, format: Format = None) -> Response:
    """The map around or between phrases: as JSON with its picture, or as a file in `format`."""
    return map_reply(_map(graph, shape, filters), format)


@router.get("/export/whatif", response_model=WhatIf)
def whatif_on_export(graph: Graph, filters: Filters, shape: Shaped, shock: Shocks, limit: Limit = 15) -> Response:
    """The knock-on effects of shocks within the map that `/export` gives."""
    return reply(graph.whatif(shock, map=_map(graph, shape, filters), limit=limit))


@router.get("/whatif", response_model=WhatIf)
def whatif(
    graph: Graph, filters: Filters, shock: Shocks, hops: Steps = 5, limit: Limit = 15, min_weight: Weight = 0
) -> Response:
    """The knock-on effects of shocks, and the loops that they reach."""
    return reply(graph.whatif(shock, hops=hops, limit=limit, min_weight=min_weight, **filters))


@router.post("/whatif", response_model=WhatIf, openapi_extra=_file("oil prices,inflation,+"))
def whatif_on_map(
    graph: Graph, body: RawBody, shock: Shocks, type: FileType = "csv", hops: Steps = 5, limit: Limit = 15
) -> Response:
    """The knock-on effects of shocks on the map in the body."""
    with _as_file(body, f"map.{type}") as file:
        return reply(graph.whatif(shock, map=file, hops=hops, limit=limit))


@router.post("/map", response_model=DrawnMap, responses=FILES, openapi_extra=_file("drought\ncrop failures"))
def draft(
    graph: Graph,
    filters: Filters,
    body: RawBody,
    type: FileType = "txt",
    hops: Annotated[int, Query(ge=1, le=2)] = 2,
    min_weight: Weight = MIN_WEIGHT,
    format: Format = None,
) -> Response:
    """The arrows that the documents support among the factors in the body."""
    with _as_file(body, f"factors.{type}") as file:
        return map_reply(graph.map(file, hops=hops, min_weight=min_weight, **filters), format)


@router.post("/audit", response_model=DrawnAudit, responses=FILES, openapi_extra=_file("drought,crop failures,+"))
def audit(
    graph: Graph,
    filters: Filters,
    body: RawBody,
    type: FileType = "csv",
    hops: Hops = 2,
    format: Literal["html"] | None = None,
) -> Response:
    """Each arrow of the map in the body, held against the documents."""
    with _as_file(body, f"map.{type}") as file:
        return audit_reply(graph.audit(file, hops=hops, **filters), format)


@router.get("/formats", response_model=list[Offered])
def formats() -> Response:
    """The formats that a map can be written in."""
    return reply([Offered(name, format.extensions[0]) for name, format in FORMATS.items()])


def _map(graph: CausalGraph, shape: Shape, filters: Limits) -> CausalMap:
    size: dict[str, Any] = {name: getattr(shape, name) for name in ("hops", "direction", "min_weight", "max_nodes")}
    chart = graph.export(shape.phrase, **size, **filters)
    return editing.edited(graph.view(**filters), chart, shape.expand, shape.hide, shape.min_weight)


@contextmanager
def _as_file(body: bytes, name: str) -> Iterator[Path]:
    with TemporaryDirectory(prefix="knockon-") as folder:
        (Path(folder) / name).write_bytes(body)
        yield Path(folder) / name
