"""Spark's executors as a build's workers.

Tasks and their results are small: texts, mentions and vectors go through the graph's folder, which every executor
must see at the same path. Each file there is named by its content and appears whole, so a task may run any number
of times.
"""

import os
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from knockon.extraction.embedder import FILES, Embedder, at_hand
from knockon.extraction.extractor import Extractor
from knockon.extraction.runtime import MODEL_FILES, model_folder
from knockon.kg import store
from knockon.kg.workers import Model, Task, Workers, load_extractor
from knockon.ontology.errors import KnockonError
from knockon.ontology.hashing import short_hash
from knockon.ontology.progress import Progress

if TYPE_CHECKING:
    from pyspark import RDD, SparkContext

MOST_PARTITIONS = 20_000
SECONDS_BETWEEN_REPORTS = 0.5
Result = TypeVar("Result")


class Cluster(Workers):
    """The caller holds the folder for writing."""

    def __init__(self, context: "SparkContext", folder: Path) -> None:
        self._context = context
        # As a version that no manifest names, it is deleted when this write ends, or else by the next.
        self.scratch = store.new_version(folder)

    def run(
        self, work: Callable[[Task], object], tasks: Sequence[tuple[Task, int]], stage: str, progress: Progress
    ) -> None:
        self.results(work, tasks, stage, progress)

    def results(
        self, work: Callable[[Task], Result], tasks: Sequence[tuple[Task, int]], stage: str, progress: Progress
    ) -> list[Result]:
        """One for each task, in their order. The largest are started first."""
        if not tasks:
            return []
        done, scratch, code = self._context.accumulator(0), self.scratch, _code_hash()

        def attempt(numbered: tuple[int, tuple[Task, int]]) -> tuple[int, Result]:
            number, (task, size) = numbered
            _check_executor(scratch, code)
            result = work(task)
            done.add(size)
            return number, result

        ordered = sorted(enumerate(tasks), key=lambda numbered: -numbered[1][1])
        attempts = self._context.parallelize(ordered, min(len(tasks), MOST_PARTITIONS)).map(attempt)
        total = sum(size for _, size in tasks)
        progress(stage, 0, total)
        results = dict(self._collected(attempts, lambda: progress(stage, min(done.value, total), total)))
        progress(stage, total, total)
        return [results[number] for number in range(len(tasks))]

    def extractor(self, extraction: store.Extraction) -> Callable[[], Extractor]:
        folder = model_folder(extraction.model_folder)
        model = self._shared(extraction.model_hash, {name: folder / name for name in MODEL_FILES})
        return partial(load_extractor, model, extraction.thorough, *extraction.events)

    def embedder(self, model_hash: str) -> Callable[[], Embedder]:
        return partial(_load_embedder, self._shared(model_hash, {name: Path(str(at_hand(name))) for name in FILES}))

    def _collected(self, attempts: "RDD[Result]", meanwhile: Callable[[], None]) -> list[Result]:
        """Spark is waited for on another thread, which leaves this one free to report and to be interrupted."""

        def collect() -> list[Result]:
            self._context.addJobTag(self.scratch.name)
            return attempts.collect()

        with ThreadPoolExecutor(1) as thread:
            job = thread.submit(collect)
            try:
                while wait([job], SECONDS_BETWEEN_REPORTS).not_done:
                    meanwhile()
            finally:
                while not job.done():
                    self._context.cancelJobsWithTag(self.scratch.name)
                    wait([job], SECONDS_BETWEEN_REPORTS)
            return job.result()

    def _shared(self, model_hash: str, paths: dict[str, Path]) -> Model:
        """A copy of the driver's model, so that executors need none of their own, and no internet."""
        folder = self.scratch / model_hash
        for name, path in paths.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
        return Model(model_hash, folder)


@lru_cache(1)
def _load_embedder(model: Model) -> Embedder:
    return Embedder(*(model.folder / name for name in FILES))


@cache
def _code_hash() -> str:
    """Of the code and word lists that decide what a text gives."""
    folders = [Path(str(files(f"knockon.{layer}"))) for layer in ("ontology", "extraction", "kg")]
    paths = [path for folder in folders for pattern in ("*.py", "*.txt") for path in sorted(folder.rglob(pattern))]
    return short_hash(*(path.read_text("utf-8") for path in paths))


def _check_executor(scratch: Path, code: str) -> None:
    if not os.access(scratch, os.W_OK):
        raise KnockonError(
            f"An executor cannot write to {scratch.parent}; put the graph on a file system that every executor "
            "has at that path, and may write to."
        )
    if code != _code_hash():
        raise KnockonError("An executor has another version of knockon than the driver; install the same on all.")
