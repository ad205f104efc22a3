"""Reword what Ladybug 0.22 answers wrongly.

Where one MATCH closes a cycle, a test of an edge's property against another element's may read the wrong element.
The same test after `WITH *` is right.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from knockon.kg.cypher.guard import tokens_of

_CLAUSES = frozenset({"MATCH", "OPTIONAL", "WHERE", "WITH", "UNWIND", "RETURN", "UNION", ";"})
_NAME = re.compile(r"[A-Za-z_]\w*|`[^`]*`")


def mended(query: str) -> str:
    """For a query that the guard has checked."""
    pieces = tokens_of(query)
    edges = set(re.findall(rf"-\s*\[\s*({_NAME.pattern})", query))
    keywords = [(at, word) for at, word in _outermost(pieces) if word in _CLAUSES] + [(len(pieces), "")]
    for number in reversed(range(1, len(keywords) - 1)):
        (start, word), end = keywords[number], keywords[number + 1][0]
        is_optional = number > 1 and keywords[number - 2][1] == "OPTIONAL"
        if word == "WHERE" and keywords[number - 1][1] == "MATCH" and not is_optional:
            tests = _conjuncts(pieces[start + 1 : end])
            if late := [test for test in tests if len(owners := _owners(test)) > 1 and owners & edges]:
                early = [test for test in tests if test not in late]
                pieces[start:end] = [_where(early), " WITH * ", _where(late), " "]
    return "".join(pieces)


def _outermost(pieces: list[str]) -> Iterator[tuple[int, str]]:
    """The words outside any bracket, in capitals, less properties, labels, aliases and the WITH of STARTS WITH."""
    depth, before = 0, ""
    for at, piece in enumerate(pieces):
        if not piece.isspace():
            depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
            if not depth and before not in (".", ":", "AS", "STARTS", "ENDS"):
                yield at, piece.upper()
            before = piece.upper()


def _conjuncts(pieces: list[str]) -> list[list[str]]:
    words = list(_outermost(pieces))
    if any(word in ("OR", "XOR", "CASE") for _, word in words):
        return [pieces]
    cuts = [-1, *(at for at, word in words if word == "AND"), len(pieces)]
    return [pieces[start + 1 : end] for start, end in pairwise(cuts)]


def _owners(test: list[str]) -> set[str]:
    """The variables whose properties a test reads."""
    words = [piece for piece in test if not piece.isspace()]
    return {word for word, following in pairwise(words) if following == "." and _NAME.match(word)}


def _where(tests: list[list[str]]) -> str:
    return "WHERE " + " AND ".join("".join(test) for test in tests) if tests else ""
