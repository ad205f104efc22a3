"""Run SPARQL on a store. These functions are for a confined process."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Store,
    Triple,
    parse_query_results,
    serialize,
)

from knockon.kg.queries import Response, Rows, capped, finite
from knockon.kg.rdf.guard import check_by_engine
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.rdf import PREFIXES

_RESULT_FORMATS = QueryResultsFormat.JSON, QueryResultsFormat.XML, QueryResultsFormat.CSV, QueryResultsFormat.TSV
_GRAPH_FORMATS = RdfFormat.TURTLE, RdfFormat.N_TRIPLES, RdfFormat.RDF_XML, RdfFormat.JSON_LD
_opened = cache(Store.read_only)
_ADVICE = {"Prefix not found": "check that its prefixes are declared", "is unbound": "group by what it selects"}
_READERS = {
    **dict.fromkeys(("integer", "nonNegativeInteger"), int),
    **dict.fromkeys(("double", "float", "decimal"), lambda text: finite(float(text))),
    "boolean": lambda text: text == "true",
}


def rows(store: str, query: str, max_rows: int) -> Rows:
    with _result(store, query) as result:
        if isinstance(result, QueryBoolean):
            return Rows(("answer",), ((bool(result),),), False)
        is_graph = isinstance(result, QueryTriples)
        columns = ("subject", "predicate", "object") if is_graph else tuple(name.value for name in result.variables)
        found, truncated = capped(result, max_rows)
        return Rows(columns, tuple(tuple(map(_value, row)) for row in found), truncated)


def response(store: str, query: str, max_rows: int, accept: str) -> Response:
    with _result(store, query) as result:
        format = _negotiated(accept, _GRAPH_FORMATS if isinstance(result, QueryTriples) else _RESULT_FORMATS)
        if isinstance(result, QueryBoolean):
            return Response(format.media_type, result.serialize(format=format) or b"", False)
        found, truncated = capped(result, max_rows)
        if isinstance(result, QuerySolutions):
            # The engine serialises only whole results, so the capped one goes back in by way of TSV.
            lines = ["\t".join(map(str, result.variables)), *("\t".join(map(_written, row)) for row in found)]
            body = parse_query_results("\n".join(lines) + "\n", QueryResultsFormat.TSV).serialize(format=format)
        else:
            body = serialize(found, format=format, prefixes=PREFIXES)
        return Response(format.media_type, body or b"", truncated)


@contextmanager
def _result(store: str, query: str) -> Iterator[Any]:
    try:
        check_by_engine(query)
        yield _opened(store).query(query, prefixes=PREFIXES)
    except SyntaxError as error:
        place = re.search(r"at (\d+):(\d+)", str(error))
        where = f" near line {place[1]}, column {place[2]}" if place else ""
        advice = next((advice for sign, advice in _ADVICE.items() if sign in str(error)), "check its syntax")
        raise UsageError(f"The query is not valid SPARQL{where}; {advice}.") from None
    except OSError:
        raise KnockonError("The graph's SPARQL store cannot be read; delete its cache-oxigraph folder.") from None
    except (RuntimeError, ValueError) as error:
        raise UsageError(f"The query cannot be run: {error}.") from None


def _negotiated(accept: str, offered: tuple[Any, ...]) -> Any:
    """The format that an Accept header likes best; the first offered if it names none."""
    liked = []
    for item in accept.split(","):
        quality = re.search(r";\s*q=(\d(?:\.\d*)?)", item)
        name = item.partition(";")[0].strip()
        format = offered[0] if name == "*/*" else type(offered[0]).from_media_type(name)
        if format is not None and format in offered and (weight := float(quality[1]) if quality else 1):
            liked.append((weight, name != "*/*", format))
    return max(liked, key=lambda one: one[:2])[2] if liked else offered[0]


def _written(term: Any) -> str:
    return "" if term is None else f"<<( {term} )>>" if isinstance(term, Triple) else str(term)


def _value(term: Any) -> Any:
    if isinstance(term, Literal) and (read := _READERS.get(term.datatype.value.removeprefix(PREFIXES["xsd"]))):
        with suppress(ValueError):  # it stays text
            return read(term.value)
    return term.value if isinstance(term, Literal | NamedNode) else _written(term) or None
