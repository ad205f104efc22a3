"""`ask --pairs` on several cores."""

import collections
from collections.abc import Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import TYPE_CHECKING, Any

from knockon.api.cli.startup import keep_arrow_from_pandas
from knockon.api.graph import CausalGraph
from knockon.api.processes import opened, usual_processes, worker_pool
from knockon.ontology.errors import KnockonError
from knockon.scoring.answers import Answer
from knockon.scoring.pairs import read_pairs

if TYPE_CHECKING:
    from knockon.scoring.methods.method import MethodAnswer

WORTH_A_WORKER = 200  # questions; fewer are answered before it has started
SHARE = 20  # questions in a row, which often have a phrase in common
AHEAD = 4  # shares for each worker, so that it does not wait on a slow share here
Pairs = list[tuple[str, str]]


def answers(graph: CausalGraph, table: Path, options: dict[str, Any]) -> "Iterator[Answer | MethodAnswer]":
    """In the table's order. This process takes every share that no worker is free for."""
    pairs = [(pair.cause, pair.effect) for pair in read_pairs(table)]
    workers = min(usual_processes() - 1, len(pairs) // WORTH_A_WORKER)
    if not workers:
        yield from graph.ask_pairs(pairs, **options)
        return
    pool = worker_pool(workers)
    waiting: collections.deque[Future[list[Answer | MethodAnswer]]] = collections.deque()
    try:
        pool.submit(keep_arrow_from_pandas)  # so that a worker starts while the first share is answered here
        for first in range(0, len(pairs), SHARE):
            share, left = pairs[first : first + SHARE], (len(pairs) - first) // SHARE
            if first and sum(not each.done() for each in waiting) < min(AHEAD * workers, left + 1):
                waiting.append(pool.submit(_in_worker, graph.location.address, share, options))
            else:
                waiting.append(Future())
                waiting[-1].set_result(list(graph.ask_pairs(share, **options)))
            while waiting and waiting[0].done():
                yield from waiting.popleft().result()
        for each in waiting:
            yield from each.result()
    except BrokenProcessPool:
        raise KnockonError("The system stopped a process that was answering; free some memory and ask again.") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _in_worker(address: str, pairs: Pairs, options: dict[str, Any]) -> "list[Answer | MethodAnswer]":
    keep_arrow_from_pandas()
    return list(opened(address).ask_pairs(pairs, **options))
