"""Every failure as a status and one sentence, with no path of the server in it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from knockon.ontology.errors import KnockonError, Unavailable, Unreadable, UsageError
from knockon.ontology.plain import to_json

NO_GRAPH = "The graph cannot be opened just now; `knockon info` on the server says why."
_FOLDERS = re.compile(r"""(?<![^\s'"`(=])(?:/|[A-Za-z]:\\)(?:[^/\\'"`\n]+[/\\])+""")
_REWORDED = {
    "Not Found": "There is nothing at this address; /openapi.json lists the routes.",
    "Method Not Allowed": "This route does not take that method; /openapi.json lists those it does.",
    "There was an error parsing the body": "The request's body is not valid JSON.",
}


@dataclass(frozen=True)
class Problem:
    detail: str


def reply(record: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """A record as the command line prints it."""
    return Response(to_json(record).encode(errors="replace"), status, headers, "application/json")


def problem(status: int, sentence: str, headers: Mapping[str, str] | None = None) -> Response:
    return reply(Problem(sentence), status, headers)


def _failed(request: Request, error: KnockonError) -> Response:
    sentence = _FOLDERS.sub("", str(error))
    if isinstance(error, UsageError | Unreadable):
        return problem(400, sentence)
    if isinstance(error, Unavailable):
        return problem(503, sentence)
    try:
        request.app.state.graph.view()
    except KnockonError:
        return problem(503, NO_GRAPH)
    return problem(422, sentence)


def _invalid(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return problem(400, "The request's body is not valid JSON.")
    name = f"`{'.'.join(map(str, first['loc'][1:]))}`" if first["loc"][1:] else "a JSON body"
    if first["type"] == "missing":
        return problem(400, f"The request needs {name}.")
    return problem(400, f"The request has {name} that cannot be used: {first['msg'][0].lower()}{first['msg'][1:]}.")


def _refused(request: Request, error: HTTPException) -> Response:
    return problem(error.status_code, _REWORDED.get(error.detail, error.detail), error.headers)


def _crashed(request: Request, error: Exception) -> Response:
    return problem(500, "The service failed; its log says why.")


HANDLERS: dict[Any, Any] = {
    KnockonError: _failed,
    RequestValidationError: _invalid,
    HTTPException: _refused,
    Exception: _crashed,
}
DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request is wrong, refused or past a limit."},
    503: {"model": Problem, "description": "The graph cannot be reached."},
}
