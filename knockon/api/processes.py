"""Worker processes that answer questions. Most of that work holds the interpreter's lock, so threads gain little."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from functools import cache

from knockon.api.graph import CausalGraph
from knockon.kg.workers import cores

USUAL_PROCESSES = 4  # at most, since each holds its own models and caches

opened = cache(CausalGraph)


def usual_processes() -> int:
    return min(cores(), USUAL_PROCESSES)


def worker_pool(workers: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _tie_to_parent)


def _tie_to_parent() -> None:
    def end_with(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and the parent stops its own workers
    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()
