"""`build` and `remove`: the two ways in which a graph's documents change."""

import copy
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from knockon.extraction.readers import Columns, find_files, read_meta
from knockon.extraction.reserved import STANDARD_INPUT
from knockon.extraction.runtime import model_folder, model_hash
from knockon.kg import removal, store, unfinished
from knockon.kg.assembly import assemble
from knockon.kg.catalogue import Catalogue, Entry, read_catalogue
from knockon.kg.derive import concept_rules
from knockon.kg.intake import Changes, Intake
from knockon.kg.lessons import read_lessons
from knockon.kg.parts import TextParts, read_table
from knockon.kg.reading import Reader
from knockon.kg.report import Report, report
from knockon.kg.snapshot import open_snapshot
from knockon.kg.spark.cluster import Cluster
from knockon.kg.spark.frames import Frame
from knockon.kg.spark.reading import SparkReader, StagedParts
from knockon.kg.spark.session import spark_context
from knockon.kg.store import Extraction, Manifest
from knockon.kg.workers import Workers
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.progress import Progress, silent

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import DataFrame, SparkSession


@dataclass(frozen=True)
class BuildOptions:
    """`model`, `thorough` and `events` stay as the graph has them unless they are given."""

    model: Path | str | None = None
    thorough: bool | None = None
    events: Sequence[str] | None = None
    columns: Columns = field(default_factory=Columns)
    meta: Path | None = None
    exclude: Sequence[str] = ()
    prune: bool = False
    force: bool = False
    dry_run: bool = False
    workers: int | None = None
    spark: "str | SparkSession | None" = None  # a master, or a session that is running


def build(folder: Path, paths: Sequence[str | Path], options: BuildOptions, progress: Progress = silent) -> Report:
    if options.spark is not None and STANDARD_INPUT in map(str, paths):
        raise UsageError("Spark's executors cannot read standard input; save it as a file that they can reach.")
    if options.spark is not None and options.workers:
        raise UsageError("With --spark the master sets the cores, as in `local[4]`; leave out --workers.")
    files, unusable = find_files(paths, options.exclude)
    files = [
        file for file in files if file.parent != folder.resolve() or file.name not in (store.TERMS, store.CORRECTIONS)
    ]
    roots = [Path(path) if str(path) == STANDARD_INPUT else removal.resolved(path) for path in paths]
    meta_file = removal.resolved(options.meta) if options.meta else None
    meta = read_meta(meta_file, options.columns.day_first) if meta_file else {}
    is_new = store.is_unused(folder)
    if paths and files in ([], [meta_file]) and not unusable and (is_new or not options.prune):
        raise KnockonError(
            f"There are no files to read in {', '.join(map(str, paths))}; put documents there, or name another folder."
        )

    def take_in(intake: Intake) -> None:
        intake.read(files, options.columns, meta, progress, meta_file)
        for skipped in unusable:
            intake.pass_over(skipped)

    if not options.dry_run:
        return _update(folder, roots, take_in, options, progress)
    old = Manifest("") if is_new and paths else store.read_manifest(folder)
    intake = Intake(_catalogue(folder, old), Reader(lambda text_hash, text: None))
    take_in(intake)
    kept = _pruned(intake, roots, options)
    snapshot = open_snapshot(folder) if old.version else None
    return report(intake.changes, snapshot, snapshot, kept, _extraction(old, options), dry_run=True)


def build_frame(folder: Path, rows: "DataFrame", name: str, options: BuildOptions, progress: Progress) -> Report:
    """The rows are taken as those of one file with this name."""
    frame = Frame.of(rows, name, options.columns)

    def take_in(intake: Intake) -> None:
        intake.read([frame.path], Columns(), {}, progress)

    return _update(folder, [frame.path], take_in, replace(options, spark=rows.sparkSession), progress, frame)


def remove(folder: Path, names: Sequence[str], progress: Progress = silent) -> Report:
    with store.writing(folder) as old:
        previous = open_snapshot(folder)
        store.sweep(folder, old)  # what an interrupted removal left, even if this one then finds nothing to do
        catalogue = _catalogue(folder, old)
        keys = read_table(folder / str(old.version) / "documents.parquet", ["key"])["key"].to_pylist()
        placed: list[tuple[str, Entry]] = [
            (path, entry) for path, file in sorted(catalogue.items()) for entry in file.entries
        ]
        removed = removal.remove(catalogue, names, dict(zip(keys, placed, strict=True)).get)
        if removed:
            unfinished.abandon(folder)
        new = assemble(folder, old, catalogue, TextParts(folder, old), old.extraction, Workers(), progress)
        if left := store.other_versions(folder, new):
            raise KnockonError(
                f"The documents are out of the graph, but their text is still in {left[0]}; delete that."
            )
        return report(Changes(removed=removed), previous, open_snapshot(folder), 0, old.extraction)


def _update(
    folder: Path,
    roots: list[Path],
    take_in: Callable[[Intake], None],
    options: BuildOptions,
    progress: Progress,
    frame: Frame | None = None,
) -> Report:
    model_folder(options.model)  # a wrong --model is refused before a folder is made
    spark = nullcontext() if options.spark is None else spark_context(options.spark)
    with spark as context, store.writing(folder, create=bool(roots)) as old:
        previous = open_snapshot(folder) if old.version or not roots else None
        extraction, lessons = _extraction(old, options), read_lessons(folder).hash
        unfinished.begin(folder, old, roots)
        workers, texts, reader = _crew(folder, old, options.workers, context, frame)
        intake = Intake(_catalogue(folder, old), reader)
        before = {path: copy.copy(file) for path, file in intake.catalogue.items()}
        take_in(intake)
        kept = _pruned(intake, roots, options)
        if not old.version and not any(file.entries for file in intake.catalogue.values()):
            return report(intake.changes, None, None, kept, extraction)
        if intake.changes.removed:
            unfinished.abandon(folder, but=roots)
        new = old
        is_current = (extraction, concept_rules(), lessons) == (old.extraction, old.concept_rules, old.lessons)
        if intake.catalogue != before or not is_current:
            new = assemble(folder, old, intake.catalogue, texts, extraction, workers, progress)
        unfinished.finish(folder, new, roots)
        return report(intake.changes, previous, open_snapshot(folder), kept, extraction)


def _crew(
    folder: Path, old: Manifest, threads: int | None, context: "SparkContext | None", frame: Frame | None
) -> tuple[Workers, TextParts, Reader]:
    """All that differs between a local build and one on Spark."""
    if context is None:
        texts = TextParts(folder, old)
        return Workers(threads), texts, Reader(texts.add)
    cluster, staged = Cluster(context, folder), StagedParts(folder, old)
    return cluster, staged, SparkReader(cluster, staged, frame)


def _pruned(intake: Intake, roots: list[Path], options: BuildOptions) -> int:
    """Returns how many documents have gone from the roots but are kept."""
    if options.prune:
        held_before = removal.count_under(intake.catalogue, roots) - len(intake.changes.added)
        intake.changes.removed += removal.prune(intake.catalogue, roots, held_before, options.force)
    return sum(map(len, removal.gone(intake.catalogue, roots).values()))


def _catalogue(folder: Path, manifest: Manifest) -> Catalogue:
    return read_catalogue(folder / manifest.version) if manifest.version else {}


def _extraction(old: Manifest, options: BuildOptions) -> Extraction:
    was = old.extraction
    chosen = was.model_folder if options.model is None else options.model
    model = model_folder(chosen)
    return Extraction(
        model_hash(model),
        None if model == model_folder(None) else str(model),
        was.thorough if options.thorough is None else options.thorough,
        was.events if options.events is None else sorted(set(options.events)),
    )
