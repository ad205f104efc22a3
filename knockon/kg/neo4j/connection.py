"""Reaching a Neo4j server, with one sentence for each way that can fail. None repeats a password."""

import atexit
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any

import neo4j
from neo4j import exceptions

from knockon.ontology.errors import KnockonError, Unavailable, UsageError

OLDEST = (5, 26)
CONNECT_SECONDS = 10
IDLE_SECONDS = 5  # after which a connection is tried before use, since the server may have restarted
_ADDRESS = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?://([a-z0-9._-]+|\[[0-9a-f:.]+\])(:(?P<port>[0-9]{1,5}))?/?")

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # else the driver prints each failure a second time


class Unlogged(list[Any]):
    """The driver spells out every parameter for its log, on or off. For floats that takes ten times the packing."""

    def __repr__(self) -> str:
        return f"[{len(self)} values]"


def checked_address(address: str) -> str:
    if "@" in address:
        raise UsageError("Leave the login out of the address, and set NEO4J_USERNAME and NEO4J_PASSWORD instead.")
    found = _ADDRESS.fullmatch(address.strip().lower())
    if not found or int(found["port"] or 0) > 65535:
        raise UsageError("A Neo4j address is a host and a port with nothing after them, like bolt://localhost:7687.")
    return found[0].removesuffix("/")


class Server:
    """Safe to share between threads. Nothing is retried, so a server that is down is reported at once."""

    def __init__(self, address: str, user: str, password: str) -> None:
        self.address = address
        self._driver = neo4j.GraphDatabase.driver(
            address,
            auth=(user, password) if password else None,
            connection_timeout=CONNECT_SECONDS,
            connection_acquisition_timeout=2 * CONNECT_SECONDS,
            liveness_check_timeout=IDLE_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
        self._is_new_enough = False
        atexit.register(self._driver.close)

    def check(self) -> None:
        self.run("RETURN 1")

    def run(self, statement: str, /, **parameters: Any) -> list[neo4j.Record]:
        """One statement as its own transaction, in one round trip."""
        with self.session() as session:
            return list(session.run(statement, parameters))

    @contextmanager
    def transaction(self) -> Iterator[neo4j.Transaction]:
        with self.session() as session, session.begin_transaction() as transaction:
            yield transaction

    @contextmanager
    def session(self, **settings: Any) -> Iterator[neo4j.Session]:
        try:
            self._check_version()
            with self._driver.session(**settings) as session:
                yield session
        except (exceptions.Neo4jError, exceptions.DriverError, ValueError) as error:
            raise self._explained(error) from None

    def _check_version(self) -> None:
        if not self._is_new_enough:
            version = self._driver.get_server_info().agent.partition("/")[2]
            if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST:
                raise self._too_old(f"is version {version}")
            self._is_new_enough = True

    def _too_old(self, how: str) -> KnockonError:
        return KnockonError(f"Neo4j at {self.address} {how}; knockon needs {OLDEST[0]}.{OLDEST[1]} or later.")

    def _explained(self, error: Exception) -> Exception:
        where = f"Neo4j at {self.address}"
        if isinstance(error, exceptions.Neo4jError):
            code = error.code or ""
            if code.endswith("CredentialsExpired"):
                return KnockonError(f"{where} wants its first password changed; do that, then set NEO4J_PASSWORD.")
            if code.endswith(("Unauthorized", "AuthenticationRateLimit")):
                return KnockonError(f"{where} refused the login; check NEO4J_USERNAME and NEO4J_PASSWORD.")
            kind = Unavailable if isinstance(error, exceptions.TransientError) else KnockonError
            return kind(f"{where} failed: {first_line(error)}.")
        if "does not support communication with this driver" in f"{error} {error.__cause__}":
            return self._too_old("is too old to talk to")
        if isinstance(error, ValueError) and "resolve address" not in str(error):
            return error
        return Unavailable(f"{where} does not answer; check that it is running and that this is its Bolt port.")


def connect(address: str) -> Server:
    """The same pool of connections for as long as the address and the login stay the same."""
    login = os.environ.get("NEO4J_USERNAME") or "neo4j", os.environ.get("NEO4J_PASSWORD", "")
    return _server(checked_address(address), *login)


_server = cache(Server)


def first_line(error: exceptions.Neo4jError) -> str:
    return (error.message or str(error.code)).strip().splitlines()[0].rstrip(". ")[:300]


@cache
def statements(file: str) -> dict[str, str]:
    """The statements of a Cypher file here, each under a line `// [name]`."""
    parts = re.split(r"^// \[(\w+)\].*\n", files(__package__).joinpath(f"{file}.cypher").read_text("utf-8"), flags=re.M)
    return dict(zip(parts[1::2], map(str.strip, parts[2::2]), strict=True))
