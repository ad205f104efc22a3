"""The parameters that several routes share, and their limits."""

from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import Field

from knockon.api.graph import CausalGraph
from knockon.api.http.answering import Answering
from knockon.api.opened import Limits
from knockon.scoring.paths import MOST_STEPS
from knockon.scoring.view import LONGEST_PHRASE

MOST_QUOTES, MOST_RESULTS, MOST_CONDITIONS = 1000, 100, 50
MOST_PAIRS, MOST_QUOTES_IN_BATCH = 1000, 20

Phrase = Annotated[str, Field(max_length=LONGEST_PHRASE)]
Cause = Annotated[str, Query(max_length=LONGEST_PHRASE, examples=["drought"])]
Effect = Annotated[str, Query(max_length=LONGEST_PHRASE, examples=["higher food prices"])]
Hops = Annotated[int, Query(ge=1, le=MOST_STEPS, description="The most steps in a chain.")]
Limit = Annotated[int, Query(ge=1, le=MOST_RESULTS, description="The most results.")]


async def _graph(request: Request) -> CausalGraph:
    return request.app.state.graph


async def _answering(request: Request) -> Answering:
    return request.app.state.answering


async def _filters(
    since: Annotated[str, Query(description="From this year, month or day on.", examples=["2023"])] = "",
    until: Annotated[str, Query(description="Up to the end of this one.", examples=["2025-06"])] = "",
    where: Annotated[
        tuple[Phrase, ...],
        Query(max_length=MOST_CONDITIONS, description="KEY=VALUE: only documents with this field or metadata."),
    ] = (),
) -> Limits:
    return Limits(since=since, until=until, where=where)


async def _body(request: Request) -> bytes:
    return await request.body()


RawBody = Annotated[bytes, Depends(_body)]
Graph = Annotated[CausalGraph, Depends(_graph)]
Answers = Annotated[Answering, Depends(_answering)]
Filters = Annotated[Limits, Depends(_filters)]
