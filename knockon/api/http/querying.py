"""Routes that run analysts' own queries: Cypher, and SPARQL by the SPARQL 1.1 Protocol."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.datastructures import QueryParams

from knockon.api.graph import CausalGraph
from knockon.api.http.errors import reply
from knockon.api.http.parameters import Graph, Phrase, RawBody
from knockon.api.http.turns import in_lane
from knockon.api.queries import QueryOptions
from knockon.kg.address import is_server
from knockon.kg.cookbook import recipes
from knockon.kg.queries import LONGEST_QUERY, MAX_ROWS, TIMEOUT, Rows
from knockon.ontology.errors import UsageError

MOST_ROWS = 100_000
CYPHER = "MATCH (c:Concept) RETURN c.name ORDER BY c.mentions DESC LIMIT 5"
SPARQL = "SELECT ?name { ?c skos:prefLabel ?name } LIMIT 5"
FORM, DIRECT = "application/x-www-form-urlencoded", "application/sparql-query"
RESULT_TYPES = (
    *("application/sparql-results+json", "application/sparql-results+xml", "text/csv", "text/tab-separated-values"),
    *("text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"),
)

router = APIRouter(tags=["queries"])
SLOW = in_lane("queries")


class Asked(BaseModel):
    query: str = Field(max_length=LONGEST_QUERY)
    parameters: dict[str, Any] = Field({}, description="The value of each `$name`.")
    near: dict[str, Phrase] = Field({}, description="Words, for each `$name` that is to hold the matching concepts.")


@dataclass(frozen=True)
class Example:
    """A query of the cookbook, as this graph's engines take it."""

    name: str
    title: str
    about: str
    near: dict[str, str]
    parameters: dict[str, str]
    cypher: str
    sparql: str


async def _caps(
    timeout: Annotated[float, Query(gt=0, le=TIMEOUT, description="In seconds.")] = TIMEOUT,
    max_rows: Annotated[int, Query(ge=1, le=MOST_ROWS)] = MAX_ROWS,
) -> QueryOptions:
    return QueryOptions(timeout=timeout, max_rows=max_rows)


Caps = Annotated[QueryOptions, Depends(_caps)]
Accept = Annotated[str, Header(include_in_schema=False)]
_RESULTS: dict[int | str, dict[str, Any]] = {200: {"content": {media_type: {} for media_type in RESULT_TYPES}}}
_BODIES = {
    DIRECT: {"schema": {"type": "string"}, "example": SPARQL},
    FORM: {"schema": {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}},
    "application/json": {"schema": {"$ref": "#/components/schemas/Asked"}, "example": {"query": SPARQL}},
}


@router.get("/cypher", response_model=Rows, dependencies=SLOW)
def cypher(graph: Graph, caps: Caps, query: Annotated[str, Query(examples=[CYPHER])]) -> Response:
    """Run one read-only Cypher statement."""
    return reply(graph.cypher(query, **caps))


@router.post("/cypher", response_model=Rows, dependencies=SLOW)
def cypher_with_parameters(graph: Graph, caps: Caps, asked: Asked) -> Response:
    """Run one read-only Cypher statement, with parameters."""
    return reply(graph.cypher(asked.query, asked.parameters, **caps | QueryOptions(near=asked.near)))


@router.get("/sparql", responses=_RESULTS, response_class=Response, dependencies=SLOW)
def sparql(
    graph: Graph, caps: Caps, request: Request, query: Annotated[str, Query(examples=[SPARQL])], accept: Accept = ""
) -> Response:
    """Run a SPARQL query. `Accept` chooses the format; `Knockon-Truncated` says whether the row cap cut it."""
    return _by_protocol(graph, caps, request.query_params.multi_items(), accept)


@router.post(
    "/sparql",
    response_model=Rows,
    responses=_RESULTS,
    dependencies=SLOW,
    openapi_extra={"requestBody": {"required": True, "content": _BODIES}},
)
def sparql_posted(graph: Graph, caps: Caps, request: Request, body: RawBody, accept: Accept = "") -> Response:
    """Run a SPARQL query sent as the body or as a form. A JSON body, as for `/cypher`, gets rows as there."""
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == "application/json":
        asked = _parsed(body)
        return reply(graph.sparql(asked.query, asked.parameters, **caps | QueryOptions(near=asked.near)))
    if media_type not in _BODIES:
        raise HTTPException(415, f"Send a query as {' or '.join(_BODIES)}; updates are refused.")
    text = body.decode("utf-8-sig", "surrogateescape")
    fields = QueryParams(text).multi_items() if media_type == FORM else [("query", text)]
    return _by_protocol(graph, caps, request.query_params.multi_items() + fields, accept)


@router.get("/cookbook", response_model=list[Example])
def cookbook(graph: Graph) -> Response:
    """Ready-made queries to start from."""
    dialect = "neo4j" if is_server(graph.location.address) else "ladybug"
    return reply(
        [
            Example(name, one.title, one.about, {**one.near}, {**one.parameters}, getattr(one, dialect), one.sparql)
            for name, one in recipes().items()
        ]
    )


def _parsed(body: bytes) -> Asked:
    try:
        return Asked.model_validate_json(body)
    except ValidationError as error:
        raise RequestValidationError([one | {"loc": ("body", *one["loc"])} for one in error.errors()]) from None


def _by_protocol(graph: CausalGraph, caps: QueryOptions, fields: list[tuple[str, str]], accept: str) -> Response:
    names = [name for name, _ in fields]
    if "default-graph-uri" in names or "named-graph-uri" in names:
        raise UsageError("A query reads this graph alone, so leave out default-graph-uri and named-graph-uri.")
    if names.count("query") != 1:
        raise UsageError("Send exactly one `query`; updates are refused.")
    result = graph.sparql_response(dict(fields)["query"], accept=accept, **caps)
    headers = {"Knockon-Truncated": str(result.truncated).lower(), "Vary": "Accept"}
    return Response(result.body, headers=headers, media_type=result.media_type)
