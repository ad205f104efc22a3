"""Spread work over all cores.

Threads are enough, since the models release the interpreter's lock; they share one copy of each model, and none
outlives a killed build.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from knockon.extraction.embedder import Embedder, embedder
from knockon.extraction.extractor import Extractor
from knockon.extraction.runtime import model_folder
from knockon.kg.store import Extraction
from knockon.ontology.progress import Progress

Task = TypeVar("Task")


@dataclass(frozen=True)
class Model:
    """Known by its hash, so that it is loaded once wherever a copy lies, and afresh when it is trained again."""

    hash: str
    folder: Path = field(compare=False)


class Workers:
    """A build's threads. `spark.cluster.Cluster` puts executors in their place, so work must be fit to pickle."""

    def __init__(self, count: int | None = None) -> None:
        self._count = count

    def run(
        self, work: Callable[[Task], object], tasks: Sequence[tuple[Task, int]], stage: str, progress: Progress
    ) -> None:
        run_all(work, tasks, self._count, stage, progress)

    def extractor(self, extraction: Extraction) -> Callable[[], Extractor]:
        """What a task calls to get the model."""
        model = Model(extraction.model_hash, model_folder(extraction.model_folder))
        loaded = load_extractor(model, extraction.thorough, *extraction.events)
        return lambda: loaded

    def embedder(self, model_hash: str) -> Callable[[], Embedder]:
        return embedder


@lru_cache(1)
def load_extractor(model: Model, thorough: bool, *events: str) -> Extractor:
    """Kept for an executor's next task, or a program's next update."""
    return Extractor(model.folder, thorough, events)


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
