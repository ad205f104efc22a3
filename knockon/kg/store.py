"""A graph's folder: its manifest, the one writer, and the atomic switch from one version to the next.

knockon.json    the manifest: the format, the models, and which of the files below are the graph
parts/          texts, their words and their mentions, as Parquet; named by content and never changed
version-*/      the catalogue of documents as Parquet, with the tables, vectors and caches derived from it all
begun.json      the paths of builds that have not finished, if there are any
terms.csv, corrections.jsonl    what analysts have taught it, if anything
"""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from knockon.extraction.reserved import MANIFEST
from knockon.kg.confined import end_waiting
from knockon.ontology.errors import KnockonError
from knockon.ontology.hashing import short_hash

FORMAT = 1
LOCK, PARTS, VERSION_PREFIX = "knockon.lock", "parts", "version-"
BEGUN, UNFINISHED = "begun.json", ".unfinished"
TERMS, CORRECTIONS = "terms.csv", "corrections.jsonl"
# A first build may find these in its folder, as after a clone of a team's terms and corrections.
_BEFORE_A_GRAPH = {LOCK, MANIFEST + UNFINISHED, ".DS_Store", TERMS, CORRECTIONS, ".git", ".gitignore"}


@dataclass(frozen=True)
class Extraction:
    """How a graph's mentions are found. All of them are found in one way."""

    model_hash: str = ""
    model_folder: str | None = None  # None for the one in the package
    thorough: bool = False
    events: list[str] = field(default_factory=list)

    @property
    def signature(self) -> str:
        return short_hash(self.model_hash, self.thorough, *self.events)


@dataclass(frozen=True)
class Manifest:
    graph: str  # an id that stays through every update, move and copy
    version: str | None = None  # its folder's name; None until a first build has finished
    parts: list[str] = field(default_factory=list)
    extraction: Extraction = field(default_factory=Extraction)
    embedder_hash: str = ""
    concept_rules: str = ""
    lessons: str = ""  # a hash of the terms and corrections that were applied
    written: str = ""
    format: int = FORMAT


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_text("utf-8"))
        if fields["format"] > FORMAT:
            raise KnockonError(
                f"The graph at {folder} has format version {fields['format']} and this knockon reads up to {FORMAT}; "
                "upgrade knockon."
            )
        return Manifest(**fields | {"extraction": Extraction(**fields["extraction"])})
    except (FileNotFoundError, NotADirectoryError):
        raise KnockonError(f"There is no graph at {folder}; make one with `knockon build PATH -g {folder}`.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise KnockonError(
            f"{folder / MANIFEST} is damaged; restore it, or build the graph in a new folder."
        ) from error


@contextmanager
def written_atomically(path: Path) -> Iterator[Path]:
    """Gives a temporary path, whose file takes the place of `path` only once it is whole and on disk."""
    unfinished = path.with_name(path.name + UNFINISHED)
    try:
        yield unfinished
        _flush(unfinished)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def writing(folder: Path, create: bool = False) -> Iterator[Manifest]:
    """Hold the folder as its only writer. Gives the manifest as it stands."""
    from filelock import FileLock, Timeout

    try:
        if create and is_unused(folder):
            folder.mkdir(parents=True, exist_ok=True)
        else:
            read_manifest(folder)
        with FileLock(folder / LOCK, timeout=0):
            if not (folder / MANIFEST).exists():
                _write_manifest(folder, Manifest(graph=uuid.uuid4().hex))
            (folder / PARTS).mkdir(exist_ok=True)
            try:
                yield read_manifest(folder)
            finally:
                _delete_other_versions(folder, read_manifest(folder))
    except Timeout:
        raise KnockonError(f"Another knockon is writing to {folder}; wait for it to finish.") from None
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # DuckDB's word for Ctrl-C
            raise KeyboardInterrupt from None
        raise
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error).splitlines()[0]
        raise KnockonError(
            f"Could not write to {folder} ({cause}); the last good graph is whole, so mend that and run again."
        ) from error


def is_unused(folder: Path) -> bool:
    """False for a graph. Refuses a folder that holds anything else."""
    names = {entry.name for entry in folder.iterdir()} if folder.is_dir() else set()
    if MANIFEST not in names and (folder.is_file() or names - _BEFORE_A_GRAPH):
        raise KnockonError(f"{folder} holds something other than a graph; give -g a new or empty folder.")
    return MANIFEST not in names


def new_version(folder: Path) -> Path:
    version = _unused_version(folder)
    version.mkdir()
    return version


def commit(folder: Path, manifest: Manifest) -> None:
    """Switch to a version once all of it is on disk, and delete what it supersedes."""
    old, version = read_manifest(folder), folder / str(manifest.version)
    for path in (*version.iterdir(), version, folder / PARTS):
        _flush(path)
    _write_manifest(folder, manifest)
    _flush(folder)
    parts = set(old.parts) - set(manifest.parts)
    kinds = {"vectors", old.extraction.signature} - {manifest.extraction.signature}
    for file, part, kind in _part_files(folder):
        if part in parts or kind in kinds:
            file.unlink()
    sweep(folder, manifest)


def sweep(folder: Path, manifest: Manifest) -> None:
    """Delete what the manifest does not name, and with it the text of every removed document.

    Parts stay while an unfinished build may want them, and so do another extractor's mentions of the graph's texts.
    """
    if not (folder / BEGUN).exists():
        named = set(manifest.parts)
        for file, part, _ in _part_files(folder):
            if part not in named or file.suffix == UNFINISHED:
                file.unlink()
    _delete_other_versions(folder, manifest)


def other_versions(folder: Path, manifest: Manifest) -> list[Path]:
    return [path for path in folder.glob(f"{VERSION_PREFIX}{'[0-9a-f]' * 12}") if path.name != manifest.version]


def _delete_other_versions(folder: Path, manifest: Manifest) -> None:
    for version in other_versions(folder, manifest):
        end_waiting()
        with suppress(OSError):  # Windows keeps files that a reader has open
            # Renamed first, so that a reader cannot put a cache there meanwhile.
            shutil.rmtree(version.rename(_unused_version(folder)), ignore_errors=True)


def _unused_version(folder: Path) -> Path:
    return folder / f"{VERSION_PREFIX}{uuid.uuid4().hex[:12]}"


def _part_files(folder: Path) -> list[tuple[Path, str, str]]:
    """Each with its part and its kind: texts, words, vectors, or the signature of its mentions."""
    return [(file, file.name.split(".")[0], file.name.split(".")[1]) for file in (folder / PARTS).glob("*.*.parquet*")]


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    with written_atomically(folder / MANIFEST) as path:
        path.write_text(json.dumps(asdict(manifest), indent=1) + "\n", "utf-8")


def _flush(path: Path) -> None:
    """A folder's list of names too, where the system allows it, so that a power cut cannot reorder the steps."""
    is_folder = path.is_dir()
    with suppress(*[OSError] * is_folder):
        descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
