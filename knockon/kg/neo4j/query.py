"""An analyst's read-only query on Neo4j."""

from collections.abc import Mapping
from typing import Any

import neo4j
from neo4j import exceptions, graph, time

from knockon.kg.neo4j.connection import connect, first_line
from knockon.kg.neo4j.guard import check_plan, check_text
from knockon.kg.neo4j.state import overtaken, whole_graph
from knockon.kg.neo4j.stored import PRIVATE
from knockon.kg.queries import capped, finite, missing_parameter
from knockon.ontology.errors import UsageError

_HIDDEN = frozenset(name for names in PRIVATE.values() for name in names)


def run_query(
    address: str, query: str, parameters: Mapping[str, Any], timeout: float, max_rows: int
) -> tuple[list[str], list[list[Any]], bool]:
    """The columns, up to `max_rows` rows of values that JSON can hold, and whether there were more."""
    check_text(query)
    server = connect(address)
    push = whole_graph(server)["push"]
    with server.session(default_access_mode=neo4j.READ_ACCESS, fetch_size=min(max_rows + 1, 10_000)) as session:
        try:
            transaction = session.begin_transaction(timeout=max(timeout, 0.001))  # ends with the session, uncommitted
            explained = transaction.run(f"EXPLAIN {query}", dict(parameters)).consume()
            check_plan(explained.plan, explained.query_type)
            result = transaction.run(query, dict(parameters))
            columns, (records, truncated) = list(result.keys()), capped(result, max_rows)
            transaction.close()
        except exceptions.Neo4jError as error:
            raise _explained(error, timeout) from None
    if whole_graph(server)["push"] != push:
        raise overtaken(server)
    return columns, [[_plain(value) for value in record] for record in records], truncated


def _explained(error: exceptions.Neo4jError, timeout: float) -> Exception:
    code = error.code or ""
    if "TimedOut" in code:
        return UsageError(f"The query ran past its time limit of {timeout:g} s; narrow it, or raise the limit.")
    if "Memory" in code or "StackOverFlow" in code:
        return UsageError("The query needs more memory than Neo4j allows; narrow it.")
    if code.endswith("ParameterMissing"):
        return missing_parameter(first_line(error).rpartition(": ")[2].split(",")[0])
    if ".Statement." in code or isinstance(error, exceptions.ClientError):
        return UsageError(f"Neo4j cannot run the query: {first_line(error)}.")
    return error


def _plain(value: Any) -> Any:
    if isinstance(value, graph.Node):
        return _plain({name: one for name, one in value.items() if name not in _HIDDEN})
    if isinstance(value, graph.Relationship):
        return _plain(dict(value))
    if isinstance(value, graph.Path):
        return {"nodes": _plain(value.nodes), "relationships": _plain(value.relationships)}
    if isinstance(value, time.DateTime):
        return value.to_native().isoformat() if 1 <= value.year <= 9999 else value.iso_format()
    if isinstance(value, time.Date | time.Time | time.Duration):
        return value.iso_format()
    if isinstance(value, dict):
        return {name: _plain(one) for name, one in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(one) for one in value]
    if isinstance(value, bytes | bytearray):
        return value.hex()
    if isinstance(value, float):
        return finite(value)
    return value if value is None or isinstance(value, str | int) else str(value)
