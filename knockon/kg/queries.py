"""What Cypher and SPARQL queries share: their limits, and their results."""

import datetime
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from knockon.ontology.errors import UsageError

Item = TypeVar("Item")
TIMEOUT, LONGEST_TIMEOUT = 30.0, 86_400  # seconds
MAX_ROWS, MOST_ROWS = 1000, 10_000_000
LONGEST_QUERY, LONGEST_PARAMETERS = 20_000, 1_000_000  # characters
DEEPEST = 40  # brackets in a query, or lists in a parameter


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]  # of values that JSON has; dates are ISO text
    truncated: bool  # there were more rows than the cap
    near: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the keys of the concepts that words matched

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Response:
    """A result in one of the SPARQL Protocol's formats."""

    media_type: str
    body: bytes
    truncated: bool


@dataclass(frozen=True)
class Query:
    text: str
    parameters: Mapping[str, Any]
    timeout: float = TIMEOUT
    max_rows: int = MAX_ROWS

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise UsageError("The query is empty; `knockon cookbook` lists some to start from.")
        if len(self.text) > LONGEST_QUERY:
            raise UsageError(f"The query has {len(self.text):,} characters; keep it to {LONGEST_QUERY:,}.")
        if not 0 < self.timeout <= LONGEST_TIMEOUT:
            raise UsageError(f"The time limit must be above 0 and at most {LONGEST_TIMEOUT:,} seconds.")
        if not 1 <= self.max_rows <= MOST_ROWS:
            raise UsageError(f"The row cap must be from 1 to {MOST_ROWS:,}.")
        _check_text(self.text)
        for name, value in self.parameters.items():
            if not (name.isascii() and name.isidentifier()):
                raise UsageError(f"{name!r} cannot name a parameter; use letters, digits and _.")
            _check_value(name, value, 0)
        if len(json.dumps(dict(self.parameters), default=str, ensure_ascii=False)) > LONGEST_PARAMETERS:
            raise UsageError(f"The parameters are too long; keep them to {LONGEST_PARAMETERS:,} characters.")


def capped(items: Iterable[Item], max_rows: int) -> tuple[list[Item], bool]:
    """The first ones, and whether there were more."""
    first = list(islice(items, max_rows + 1))
    return first[:max_rows], len(first) > max_rows


def check_nesting(tokens: Sequence[str]) -> None:
    depth = 0
    for token in tokens:
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth > DEEPEST:
            raise UsageError(f"The query nests brackets more than {DEEPEST} deep; write it more simply.")


def finite(number: float) -> float | None:
    """JSON has no NaN or infinity."""
    return number if math.isfinite(number) else None


def missing_parameter(name: str) -> UsageError:
    return UsageError(f"The query needs a value for ${name}; give it as a parameter, or as words to be near.")


def _check_text(text: str) -> None:
    if "\0" in text or text != text.encode("utf-8", "replace").decode():
        raise UsageError("The query or a parameter holds characters that are not text.")


def _check_value(name: str, value: Any, depth: int) -> None:
    if depth > DEEPEST:
        raise UsageError(f"The parameter ${name} nests more than {DEEPEST} deep.")
    if isinstance(value, str):
        _check_text(value)
    elif isinstance(value, list | tuple | dict):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_value(name, part, depth + 1)
    elif isinstance(value, int | float):
        if not (math.isfinite(value) if isinstance(value, float) else -(2**63) <= value < 2**63):
            raise UsageError(f"The parameter ${name} is out of range; numbers have 64 bits.")
    elif not (value is None or isinstance(value, datetime.date)):
        raise UsageError(f"The parameter ${name} must be text, a number, a date, a truth value, a list or a map.")
