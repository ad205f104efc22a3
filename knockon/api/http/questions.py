"""Routes that put questions to the graph, or describe it."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Body, HTTPException, Query, Response

from knockon.api.http.errors import NO_GRAPH, reply
from knockon.api.http.parameters import (
    MOST_PAIRS,
    MOST_QUOTES,
    MOST_QUOTES_IN_BATCH,
    Answers,
    Cause,
    Effect,
    Filters,
    Graph,
    Hops,
    Limit,
    Phrase,
)
from knockon.api.http.turns import in_lane
from knockon.kg.source import Info
from knockon.ontology.errors import KnockonError, Unavailable
from knockon.ontology.records import Document, Mention
from knockon.scoring.answers import Answer, Ranking, Routes
from knockon.scoring.suggestions import Suggestion

router = APIRouter(tags=["questions"])
QUICK = in_lane("lookups")


@dataclass(frozen=True)
class Pair:
    cause: Phrase
    effect: Phrase


@dataclass(frozen=True)
class Reading:
    document: Document
    mentions: list[Mention]


@dataclass(frozen=True)
class Health:
    status: Literal["ok"]


@router.get("/ask", response_model=Answer)
async def ask(
    answers: Answers,
    filters: Filters,
    cause: Cause,
    effect: Annotated[Phrase | None, Query(examples=["crop failures"])] = None,
    hops: Hops = 2,
    quotes: Annotated[int, Query(ge=1, le=MOST_QUOTES, description="The most quotes for, and against.")] = 5,
) -> Response:
    """Could `cause` cause `effect`? With no `effect`, `cause` is the whole question."""
    return await answers.reply("ask", cause, effect, hops=hops, quotes=quotes, **filters)


@router.post("/ask", response_model=list[Answer], dependencies=in_lane("maps"))
def ask_pairs(
    graph: Graph,
    filters: Filters,
    pairs: Annotated[list[Pair], Body(max_length=MOST_PAIRS, examples=[[{"cause": "drought", "effect": "protests"}]])],
    hops: Hops = 2,
    quotes: Annotated[int, Query(ge=1, le=MOST_QUOTES_IN_BATCH)] = 5,
) -> Response:
    """An answer for each pair, in order."""
    asked = [(pair.cause, pair.effect) for pair in pairs]
    return reply(list(graph.ask_pairs(asked, hops=hops, quotes=quotes, **filters)))


@router.get("/causes", response_model=Ranking)
async def causes(answers: Answers, filters: Filters, effect: Effect, hops: Hops = 1, limit: Limit = 15) -> Response:
    """What the documents say causes this, the best supported first."""
    return await answers.reply("causes", effect, hops=hops, limit=limit, **filters)


@router.get("/effects", response_model=Ranking)
async def effects(answers: Answers, filters: Filters, cause: Cause, hops: Hops = 1, limit: Limit = 15) -> Response:
    """What the documents say this causes, the best supported first."""
    return await answers.reply("effects", cause, hops=hops, limit=limit, **filters)


@router.get("/paths", response_model=Routes)
async def paths(
    answers: Answers, filters: Filters, cause: Cause, effect: Effect, hops: Hops = 2, limit: Limit = 10
) -> Response:
    """Distinct routes from a cause to an effect, each step cited."""
    return await answers.reply("paths", cause, effect, hops=hops, limit=limit, **filters)


@router.get("/suggest", response_model=list[Suggestion], dependencies=QUICK)
def suggest(graph: Graph, text: Annotated[Phrase, Query(examples=["higher oil pr"])], limit: Limit = 8) -> Response:
    """Phrases of the graph that complete a half-typed one, then some that mean nearly the same."""
    return reply(graph.suggest(text, limit))


@router.get("/examples", response_model=list[Pair], dependencies=QUICK)
def examples(graph: Graph, limit: Limit = 6) -> Response:
    """Questions that this graph has good evidence for."""
    return reply([Pair(*pair) for pair in graph.examples(limit)])


@router.get("/document", response_model=Reading, dependencies=QUICK)
def document(graph: Graph, key: Annotated[Phrase, Query(description="A mention's `document_key`.")]) -> Response:
    """A document's text with all its mentions. Offsets count code points."""
    graph.view()  # a graph that will not open is no 404
    try:
        return reply(Reading(*graph.document(key)))
    except Unavailable:
        raise
    except KnockonError as error:
        raise HTTPException(404, str(error)) from None


@router.get("/info", response_model=Info)
def info(graph: Graph) -> Response:
    """The graph's size, dates and fields."""
    return reply(graph.info())


@router.get("/health", response_model=Health)
def health(graph: Graph) -> Response:
    """Whether the graph can be read. It needs no token, and so says no more."""
    try:
        graph.view()
    except KnockonError:
        raise Unavailable(NO_GRAPH) from None
    return reply(Health("ok"))
