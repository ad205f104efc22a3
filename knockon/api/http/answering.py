"""How a crowd's questions are shared out. A lone question is simply answered in this process.

Most of a question's work holds the interpreter's lock, so when questions have to wait, worker processes take some.
And a run of the embedder costs little more for many phrases than for one, so those that wait are embedded together.
"""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from operator import methodcaller
from typing import Any

from fastapi import Response
from fastapi.concurrency import run_in_threadpool

from knockon.api.graph import CausalGraph
from knockon.api.http.errors import reply
from knockon.api.processes import opened, worker_pool
from knockon.scoring.topics import embed_ahead

Question = Callable[[CausalGraph], Any]
AT_ONCE = 2  # in each process

_embedding = threading.Lock()  # a question whose phrases are being embedded waits for that


class Desk:
    """This process, with its line of questions."""

    def __init__(self, graph: CausalGraph) -> None:
        self.graph = graph
        self.load = 0
        self._turn = asyncio.Semaphore(AT_ONCE)
        self._unembedded: list[str] = []

    async def reply(self, question: Question, phrases: list[str]) -> Response:
        self.load += 1
        self._unembedded += phrases
        line = self._unembedded
        try:
            async with self._turn:
                if line is not self._unembedded:  # an earlier question took these phrases along
                    return await self._run(question, [])
                self._unembedded = []
                return await self._run(question, line)
        finally:
            self.load -= 1

    async def _run(self, question: Question, coming: list[str]) -> Response:
        return await run_in_threadpool(_replied, self.graph, question, coming)

    def close(self) -> None:
        pass


class Worker(Desk):
    """A process that opens the graph for itself. It starts with its first question."""

    _pool: ProcessPoolExecutor | None = None

    async def _run(self, question: Question, coming: list[str]) -> Response:
        pool = self._pool = self._pool or worker_pool(1)
        try:
            return await asyncio.wrap_future(pool.submit(_replied_at, self.graph.location.address, question, coming))
        except BrokenProcessPool:  # the system killed it, as it may when memory is short
            if self._pool is pool:
                self._pool = None
            return await super()._run(question, coming)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


class Answering:
    def __init__(self, graph: CausalGraph, processes: int) -> None:
        self._desks = [Desk(graph), *(Worker(graph) for _ in range(processes - 1))]

    async def reply(self, method: str, *phrases: str | None, **options: Any) -> Response:
        """What that method of the graph gives: at the first desk with a turn free, else at the shortest line."""
        desk = min(self._desks, key=lambda desk: max(desk.load, AT_ONCE - 1))
        return await desk.reply(methodcaller(method, *phrases, **options), list(filter(None, phrases)))

    def close(self) -> None:
        for desk in self._desks:
            desk.close()


def _replied(graph: CausalGraph, question: Question, coming: list[str]) -> Response:
    worded = [phrase for phrase in coming if any(map(str.isalnum, phrase))]  # any other is refused in its own turn
    with _embedding:
        embed_ahead(worded)
    return reply(question(graph))


def _replied_at(address: str, question: Question, coming: list[str]) -> Response:
    return _replied(opened(address), question, coming)
