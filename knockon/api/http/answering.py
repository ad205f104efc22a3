"""Where a question is answered: in this process, or in a worker process when this one is busy.

Most of a question's work holds the interpreter's lock, so threads alone would leave cores idle. A worker opens the
graph for itself, and starts only when questions first have to wait: one analyst never pays for its memory.
"""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import cache
from typing import Any

from fastapi import Response
from fastapi.concurrency import run_in_threadpool

from knockon.api.graph import CausalGraph
from knockon.api.http.errors import reply

Question = Callable[[CausalGraph], Any]  # it must pickle
AT_ONCE = 2  # for each process
HERE, IN_WORKER = 0, 1


class Answering:
    def __init__(self, graph: CausalGraph, processes: int) -> None:
        self._graph = graph
        self._workers = processes - 1
        self._pool: ProcessPoolExecutor | None = None
        self._free: asyncio.PriorityQueue[int] = asyncio.PriorityQueue()
        for place in AT_ONCE * [HERE, *[IN_WORKER] * self._workers]:
            self._free.put_nowait(place)

    async def reply(self, question: Question) -> Response:
        place = await self._free.get()
        try:
            return await (self._here if place == HERE else self._in_worker)(question)
        finally:
            self._free.put_nowait(place)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    async def _here(self, question: Question) -> Response:
        return await run_in_threadpool(lambda: reply(question(self._graph)))

    async def _in_worker(self, question: Question) -> Response:
        pool = self._pool = self._pool or ProcessPoolExecutor(
            self._workers, multiprocessing.get_context("spawn"), _tie_to_parent
        )
        try:
            return await asyncio.wrap_future(pool.submit(_replied, self._graph.location.address, question))
        except BrokenProcessPool:  # the system killed a worker, as it may when memory is short
            if self._pool is pool:
                self._pool = None
            return await self._here(question)


def _tie_to_parent() -> None:
    def end_with(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and the service stops its own workers
    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()


_opened = cache(CausalGraph)


def _replied(address: str, question: Question) -> Response:
    return reply(question(_opened(address)))
