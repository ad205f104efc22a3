"""What a query may do on Neo4j. A read transaction is not enough: it still runs LOAD CSV and `dbms.` procedures."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from knockon.kg.queries import check_nesting
from knockon.ontology.errors import UsageError

_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*.*?\*/)|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|(?:`[^`]*`)+|\$?\w+|\S""", re.DOTALL
)
_ESCAPED_ASCII = re.compile(r"\\u+00[0-7][0-9a-f]", re.IGNORECASE)  # Neo4j decodes these before it parses


@cache
def _allowed(kind: str) -> frozenset[str]:
    listed = files(__package__).joinpath("allowed.txt").read_text("utf-8").lower()
    return frozenset(listed.partition(f"[{kind}]")[2].partition("[")[0].split())


def check_text(query: str) -> None:
    """A plan does not show the operators of a subquery inside an expression, so the words are checked as well."""
    if _ESCAPED_ASCII.search(query):
        raise UsageError("The query writes a plain character as a \\u escape; write the character itself.")
    tokens = [found[0].casefold() for found in _TOKEN.finditer(query) if not found["comment"]]
    check_nesting(tokens)
    if ";" in tokens[:-1]:
        raise UsageError("Run one statement at a time.")
    # Strings and quoted names become marks, and dotted names one word.
    words = " ".join({"'": "''", '"': "''", "`": "`"}.get(token[0], token) for token in tokens).replace(" . ", ".")
    if re.search(r"load[^\w,]+csv", words):
        raise _refusal("use LOAD CSV")
    for name in re.findall(r"(?<![.$\w])call (?=([\w.`]+))", words):
        if ("." in name or "`" in name) and name not in _allowed("procedures"):
            raise _refusal(f"call {name}")
    for name in re.findall(r"(?<![\w.`])([\w.`]+) \(", words):
        if ("." in name or "`" in name) and name not in _allowed("procedures") | _allowed("functions"):
            raise _refusal(f"call {name}")


def check_plan(plan: Mapping[str, Any] | None, query_type: str | None) -> None:
    if query_type != "r" or not plan:
        raise _refusal("write or administer")
    for step in _steps(plan):
        operator = re.split(r"[@(]", step["operatorType"])[0]
        if operator == "ProcedureCall":
            if (name := step["args"]["Details"].partition("(")[0]).lower() not in _allowed("procedures"):
                raise _refusal(f"call {name}")
        elif operator.lower() not in _allowed("operators"):
            raise _refusal(f"use {operator}")


def _steps(plan: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield plan
    for child in plan.get("children", ()):
        yield from _steps(child)


def _refusal(what: str) -> UsageError:
    return UsageError(f"A query can only read the graph; it may not {what}.")
