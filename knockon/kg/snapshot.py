"""One version of a graph's folder, opened whole so that a writer can replace it meanwhile."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from knockon.kg.arrow_files import mapped, read_arrow
from knockon.kg.index import INDEX
from knockon.kg.parts import texts_path
from knockon.kg.store import Manifest, read_manifest
from knockon.kg.vectors import read_vectors
from knockon.kg.word_index import WordIndex
from knockon.ontology.errors import KnockonError
from knockon.ontology.vocabulary import Vocabulary, vocabulary_from


class Snapshot:
    """Tables refer to one another by row number; `sql/` says what their columns hold."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self._version = version = folder / str(manifest.version)
        self.documents = read_arrow(version / "documents.arrow")
        self.mentions = read_arrow(version / "mentions.arrow")
        self.terms = read_arrow(version / "terms.arrow")
        self.covered = read_arrow(version / "covered.arrow")
        self.by_effect = read_arrow(version / "by_effect.arrow")
        self.phrases = read_arrow(version / "phrases.arrow")
        self.concepts = read_arrow(version / "concepts.arrow")
        self.phrase_edges = read_arrow(version / "phrase_edges.arrow")
        self.concept_edges = read_arrow(version / "concept_edges.arrow")
        self.vectors = read_vectors(version)
        self.index = mapped(version / INDEX) if (version / INDEX).exists() else None
        self.words = WordIndex(version)
        self._texts = {part: mapped(texts_path(folder, part)) for part in manifest.parts}
        self._caches: dict[str, Path] = {}
        self._making_cache = threading.RLock()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_from(self.terms.to_pylist())

    def texts(self, part: str) -> pa.Table:
        """A part's `text_hash` and `text`."""
        return pq.ParquetFile(pa.BufferReader(self._texts[part])).read(use_threads=False)

    def cache(self, name: str, make: Callable[[Path], object]) -> Path:
        """The folder of something derived when first wanted; `make` fills an empty one.

        It lies in this version's folder and goes with it, or in a temporary one if the graph is read-only.
        """
        with self._making_cache:
            if name not in self._caches or not self._caches[name].exists():
                place = self._version / f"cache-{name}"
                self._caches[name] = place if place.exists() else self._made(place, make)
            return self._caches[name]

    def _made(self, place: Path, make: Callable[[Path], object]) -> Path:
        try:
            draft = Path(tempfile.mkdtemp(prefix="draft-", dir=self._version))
            draft.chmod(self._version.stat().st_mode)
        except OSError:
            draft = Path(tempfile.mkdtemp(prefix="knockon-"))
        weakref.finalize(self, shutil.rmtree, draft, ignore_errors=True)
        if draft.parent.name != self._version.name:
            make(draft)
            return draft
        try:
            make(draft)
        except Exception:  # each store has its own errors
            if self._version.exists():
                raise
        if not draft.exists():  # a writer swept this version away meanwhile
            return self._made(place, make)
        try:
            return draft.rename(place)
        except OSError:  # another process made it first
            return draft


def open_snapshot(folder: Path) -> Snapshot:
    manifest = read_manifest(folder)
    while True:
        if manifest.version is None:
            raise KnockonError(f"The first build of {folder} has not finished; run `knockon build` again to finish it.")
        try:
            return Snapshot(folder, manifest)
        except (OSError, ValueError) as error:
            if (latest := read_manifest(folder)) == manifest:
                raise KnockonError(
                    f"Files of the graph at {folder} are missing or damaged; restore or build it again."
                ) from error
            manifest = latest  # a writer swept this version away while it was being opened
