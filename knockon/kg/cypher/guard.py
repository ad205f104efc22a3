"""Let through only Cypher that reads the graph. A read-only Ladybug would still read and write files."""

import re
from functools import cache
from importlib.resources import files
from itertools import pairwise

from knockon.kg.queries import check_nesting
from knockon.ontology.errors import UsageError

# Letters stay with the digits before them, to be refused: the engine would read `1e5LOAD` as a number and a keyword.
_TOKEN = re.compile(
    r"""\s+ | //[^\r\n]* | /\*.*?\*/ | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | `[^`]*`
    | \$?[A-Za-z_]\w* | \d\w* | /\* | .""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_NUMBER = re.compile(r"\d+([eE]\d*)?")
_OPENING = ("MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN")
# After one of those, the grammar has these clauses besides.
_REFUSED = frozenset({"CREATE", "MERGE", "SET", "DELETE", "DETACH", "REMOVE", "FOREACH", "CALL", "LOAD", "COPY"})
_ALLOWED = "a query may only read the graph, with MATCH, OPTIONAL MATCH, WHERE, WITH, UNWIND, RETURN and UNION"


def checked(query: str) -> str:
    """The query without its comments, so that the engine cannot disagree about where one ends."""
    pieces = [re.sub(r"[^\r\n]", " ", piece) if _is_comment(piece) else piece for piece in tokens_of(query)]
    tokens = [piece for piece in pieces if not piece.isspace()]
    if ";" in tokens[:-1]:
        raise UsageError("Give one statement at a time.")
    if {"'", '"', "`", "/*"} & set(tokens):
        raise UsageError("The query opens a quotation or a comment that it does not close.")
    if not tokens or tokens[0].upper() not in _OPENING:
        raise UsageError(f"A query cannot start with {''.join(tokens[:1])[:40] or 'nothing'}: {_ALLOWED}.")
    check_nesting(tokens)
    for token, following in pairwise([*tokens, ""]):
        if token.upper() in _REFUSED:
            raise UsageError(f"{token.upper()} is refused: {_ALLOWED}; as a name, put it in `backticks`.")
        if token[0] in "0123456789" and not _NUMBER.fullmatch(token):
            raise UsageError(f"{token[:40]} is not a number; put a space after the digits.")
        if following == "(" and re.match(r"[^\W\d]|`", token) and token.lower() not in _functions():
            raise UsageError(f"A query on a folder cannot call {token[:40]}(); docs/querying.md says what to use.")
    return "".join(pieces)


def tokens_of(query: str) -> list[str]:
    """White space and comments included, so that they join to the query."""
    return _TOKEN.findall(query)


def parameter_names(query: str) -> list[str]:
    return [token[1:] for token in tokens_of(query) if token.startswith("$") and token != "$"]


def _is_comment(piece: str) -> bool:
    return piece.startswith(("//", "/*")) and piece != "/*"


@cache
def _functions() -> frozenset[str]:
    return frozenset(re.sub("#.*", "", files(__package__).joinpath("functions.txt").read_text("utf-8")).split())
