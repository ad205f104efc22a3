"""Send an analyst's query to the engine that the graph's address calls for."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypedDict, TypeVar, Unpack

from knockon.api.opened import Opened
from knockon.kg.address import is_server
from knockon.kg.queries import MAX_ROWS, TIMEOUT, Query, Response, Rows
from knockon.kg.snapshot import Snapshot
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.progress import Progress, silent

Parameters = Mapping[str, Any] | None
Result = TypeVar("Result")
MOST_NEAR = 20  # phrases in one query


class QueryOptions(TypedDict, total=False):
    near: Mapping[str, str] | None
    timeout: float  # seconds, not counting the making of a store for the first query
    max_rows: int
    progress: Progress


def cypher(graph: Opened, text: str, parameters: Parameters, **options: Unpack[QueryOptions]) -> Rows:
    if is_server(graph.location.address):
        from knockon.kg.neo4j.query import run_query

        query = _bound(graph, text, parameters, options)
        columns, rows, cut = run_query(graph.location.address, text, query.parameters, query.timeout, query.max_rows)
        result = Rows(tuple(columns), tuple(map(tuple, rows)), cut)
    else:
        from knockon.kg.cypher.running import run_cypher

        query, result = _on_folder(graph, run_cypher, text, parameters, options)
    if len(set(result.columns)) < len(result.columns):
        raise UsageError("Two columns have the same name; rename one with AS.")
    return _with_near(result, query, options)


def sparql(graph: Opened, text: str, parameters: Parameters, **options: Unpack[QueryOptions]) -> Rows:
    from knockon.kg.rdf.running import run_sparql

    query, result = _on_folder(graph, run_sparql, text, parameters, options)
    return _with_near(result, query, options)


def sparql_response(
    graph: Opened, text: str, parameters: Parameters, accept: str, **options: Unpack[QueryOptions]
) -> Response:
    from knockon.kg.rdf import running

    return _on_folder(graph, partial(running.sparql_response, accept=accept), text, parameters, options)[1]


def _on_folder(
    graph: Opened,
    run: Callable[[Snapshot, Query, Progress], Result],
    text: str,
    parameters: Parameters,
    options: QueryOptions,
) -> tuple[Query, Result]:
    while True:
        source = graph.location.folder_source()
        query = _bound(graph, text, parameters, options)
        try:
            return query, run(source.snapshot, query, options.get("progress", silent))
        except UsageError:
            raise
        except (KnockonError, OSError):
            if graph.location.folder_source() is source:
                raise  # otherwise a writer has swept this version away, and its store with it


def _bound(graph: Opened, text: str, parameters: Parameters, options: QueryOptions) -> Query:
    near = options.get("near") or {}
    query = Query(text, parameters or {}, options.get("timeout", TIMEOUT), options.get("max_rows", MAX_ROWS))
    if len(near) > MOST_NEAR:
        raise UsageError(f"A query can be near at most {MOST_NEAR} phrases.")
    if twice := near.keys() & query.parameters.keys():
        raise UsageError(f"${min(twice)} has both a value and words to be near; give one of them.")
    topics = {name: graph.view().topic(words) for name, words in near.items()}
    keys = {name: topic.source.concepts(topic.close).keys for name, topic in topics.items()}
    return replace(query, parameters={**query.parameters, **keys})


def _with_near(result: Rows, query: Query, options: QueryOptions) -> Rows:
    return replace(result, near={name: tuple(query.parameters[name]) for name in options.get("near") or {}})
