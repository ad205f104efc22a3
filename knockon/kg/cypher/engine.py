"""Run Cypher on a Ladybug database. This is for a confined process."""

import datetime
import decimal
import re
import sys
from functools import cache
from typing import Any

from knockon.kg.confined import memory_limit, out_of_memory
from knockon.kg.queries import Query, Rows, capped, finite
from knockon.ontology.errors import KnockonError, UsageError

LARGEST_DATABASE = 2**38  # bytes of address space; the default of 8 TB fails where that is limited
_INTERNAL = ("_ID", "_SRC", "_DST", "_LABEL")


def rows(store: str, query: Query) -> Rows:
    connection, parameters = _connection(store), dict(query.parameters)
    from ladybug import PreparedStatement

    try:
        # Given as text, a query would be rewritten by the library after our guard has seen it.
        result: Any = connection.execute(PreparedStatement(connection, query.text, parameters), parameters)
        found, truncated = capped(result, query.max_rows)
        return Rows(tuple(result.get_column_names()), tuple(tuple(map(_value, row)) for row in found), truncated)
    except (RuntimeError, ValueError, OverflowError, TypeError) as error:
        if "Buffer manager" in str(error):
            raise out_of_memory() from None
        reason = re.sub(r"^\w+ exception: ", "", str(error).partition("\n")[0])[:300].rstrip(".")
        raise UsageError(f"The query cannot be run: {reason}.") from None


@cache
def _connection(store: str) -> Any:
    # Ladybug imports these, where they are installed, only to see whether a parameter is one of their tables.
    sys.modules.update(dict.fromkeys(("numpy", "pandas", "polars", "pyarrow")))  # type: ignore[arg-type]
    from ladybug import Connection, Database

    try:
        pool = memory_limit() * 3 // 4
        connection = Connection(Database(store, read_only=True, buffer_pool_size=pool, max_db_size=LARGEST_DATABASE))
    except RuntimeError:
        raise KnockonError("The graph's Cypher store cannot be read; delete its cache-ladybug folder.") from None
    # With this shortcut, a MATCH after `WITH … LIMIT` changes which rows the limit keeps.
    connection.execute("CALL enable_semi_mask=false")
    return connection


def _value(value: Any) -> Any:
    """A node or an edge becomes its properties, and a path its nodes and edges in order."""
    if isinstance(value, dict):
        if "_NODES" in value and "_RELS" in value:
            return {"nodes": _value(value["_NODES"]), "relationships": _value(value["_RELS"])}
        if "_LABEL" in value:
            value = {name: part for name, part in value.items() if name not in _INTERNAL and part is not None}
        return {str(name): _value(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_value(part) for part in value]
    if isinstance(value, decimal.Decimal):  # as a sum of integers is
        return int(value) if value == int(value) else float(value)
    if isinstance(value, float):
        return finite(value)
    if isinstance(value, datetime.date):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)
