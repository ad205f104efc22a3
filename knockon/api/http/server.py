"""Listening on an address."""

import os
import socket

import uvicorn

from knockon.api.graph import CausalGraph
from knockon.api.http.app import create_app
from knockon.api.http.guards import is_loopback
from knockon.ontology.errors import KnockonError, UsageError

SHORTEST_TOKEN = 16


def token_for(host: str) -> str | None:
    token = os.environ.get("KNOCKON_TOKEN", "").strip()
    if not token and not is_loopback(host):
        raise UsageError(f"Others could read the graph at {host!r}; set KNOCKON_TOKEN to a long secret first.")
    if token and len(token) < SHORTEST_TOKEN:
        raise UsageError(f"KNOCKON_TOKEN is easy to guess; give it at least {SHORTEST_TOKEN} characters.")
    return token or None


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0].lower()
        raise KnockonError(f"Could not listen on {host}:{port} ({reason}); give another --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each reply on a kept connection waits 40 ms
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def service(graph: CausalGraph, token: str | None, processes: int = 1) -> uvicorn.Server:
    """Questions may be confidential, so requests are not logged."""
    app = create_app(graph, token, processes)
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5))
