"""Turn a user's SPARQL into a query that only reads this graph, with its parameters filled in."""

import datetime
import re
import secrets
from collections.abc import Mapping
from typing import Any

from pyoxigraph import Literal, NamedNode, Store

from knockon.kg.queries import check_nesting, missing_parameter
from knockon.ontology.errors import UsageError
from knockon.ontology.rdf import PREFIXES, expand

_TOKEN = re.compile(
    r"""\s+ | \#[^\r\n]* | <[^<>"{}|^`\\\s]*>
    | \"{3}(?:\\.|[^\\])*?\"{3} | '{3}(?:\\.|[^\\])*?'{3} | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
    | [?$]\w+ | (?:[\w:%-]|\\.)+ | .""",
    re.VERBOSE | re.DOTALL,
)
_UPDATE = "Queries only read the graph, so {} is refused."
_REFUSED = {
    "SERVICE": "SERVICE is refused, since a query may not make requests.",
    "FROM": "FROM is refused, since a query reads this graph alone.",
} | {
    word: _UPDATE.format(word)
    for word in ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "COPY", "MOVE", "ADD", "WITH")
}
_REACHING_OUT = re.compile("(?<=ser)(?=vice)|(?<=fr)(?=om)", re.IGNORECASE)


def checked(query: str, parameters: Mapping[str, Any]) -> str:
    tokens = _TOKEN.findall(query)
    check_nesting(tokens)
    for token in tokens:
        if token.upper() in _REFUSED:
            raise UsageError(_REFUSED[token.upper()])
    return _filled(tokens, parameters)


def check_by_engine(query: str) -> None:
    """The engine finds keywords where our tokens do not, as in `1SERVICE`, so its own parser has the last word.

    Misspelling every `service` and `from` breaks a query only if one of them was a keyword. The misspelt query is
    run on an empty store, so this is for a confined process.
    """
    misspelt = _REACHING_OUT.sub("".join(secrets.choice("ghjklmnpqrstvwxz") for _ in range(8)), query)
    if misspelt != query:
        Store().query(misspelt, prefixes=PREFIXES)


def _filled(tokens: list[str], parameters: Mapping[str, Any]) -> str:
    """`$name` becomes its value. A list's items are set apart as `VALUES ?x { $name }` or `IN ($name)` needs."""
    written: list[str] = []
    brackets = [""]
    for token in tokens:
        if token in ("(", "{"):
            brackets.append(token)
        elif token in (")", "}") and len(brackets) > 1:
            brackets.pop()
        elif token.startswith("$") and token[1:] in parameters:
            value = parameters[token[1:]]
            terms = [_term(token, one) for one in (value if isinstance(value, list | tuple) else [value])]
            token = f" {(', ' if brackets[-1] == '(' else ' ').join(terms)} "
        elif token.startswith("$") and _is_value(written):
            raise missing_parameter(token[1:])
        written.append(token)
    return "".join(written)


def _is_value(before: list[str]) -> bool:
    """Elsewhere `$name` is a variable, as the standard says."""
    return [token.upper() for token in before[-6:] if not token.isspace()][-3::2] == ["VALUES", "{"]


def _term(name: str, value: Any) -> str:
    if isinstance(value, datetime.date):
        kind = "xsd:dateTime" if isinstance(value, datetime.datetime) else "xsd:date"
        return str(Literal(value.isoformat(), datatype=NamedNode(expand(kind))))
    if isinstance(value, str | int | float):
        return str(Literal(value))
    raise UsageError(f"In SPARQL, {name} must be text, a number, a date, a truth value or a list of those.")
