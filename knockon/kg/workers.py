"""Spread work over all cores.

Threads are enough, since the models release the interpreter's lock; they share one copy of each model, and none
outlives a killed build.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from knockon.ontology.progress import Progress

Task = TypeVar("Task")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    work: Callable[[Task], object],
    tasks: Sequence[tuple[Task, int]],
    workers: int | None,
    stage: str,
    progress: Progress,
) -> None:
    """Run `work` on each task. Beside each stands its size, for the progress bar; the largest go first."""
    done, total = 0, sum(size for _, size in tasks)
    pool = ThreadPoolExecutor(workers or cores())
    try:
        sizes = {pool.submit(work, task): size for task, size in sorted(tasks, key=lambda sized: -sized[1])}
        if sizes:
            progress(stage, 0, total)
        for finished in as_completed(sizes):
            finished.result()
            done += sizes[finished]
            progress(stage, done, total)
    finally:
        pool.shutdown(cancel_futures=True)
