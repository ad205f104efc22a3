"""Every stored sentence as a bag of phrases: what pmi and cea count, and what dcc-embed learns from."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import IO

import numpy as np

from knockon.extraction.sentences import sentences
from knockon.kg.arrow_files import mapped
from knockon.kg.snapshot import Snapshot
from knockon.ontology.errors import KnockonError
from knockon.ontology.progress import Progress
from knockon.scoring.methods.bags import Bags, write_bags
from knockon.scoring.methods.chunking import pieces, runs

PLACE = np.dtype([("document", np.int32), ("start", np.int32), ("end", np.int32)])
MOST_CANDIDATES = 5_000_000  # words and pairs counted at once; past it gensim forgets the rarest
REPORT_EVERY = 20_000  # sentences


class Corpus:
    def __init__(self, snapshot: Snapshot, progress: Progress) -> None:
        if not find_spec("gensim"):
            raise KnockonError('This method needs gensim; in knockon\'s checkout, run `pip install ".[papers]"`.')
        folder = snapshot.cache("sentence-phrases", partial(_write, snapshot, progress))
        self.sentences = Bags(folder)
        self.places = np.frombuffer(mapped(folder / "places"), PLACE)

    def phrases(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(piece for run in runs(text) for piece in pieces(run, self.sentences)))


def _write(snapshot: Snapshot, progress: Progress, folder: Path) -> None:
    from gensim.models.phrases import Phrases

    # Collocations are known only after a whole pass, so the runs wait on disk for a second.
    with tempfile.TemporaryFile("w+", encoding="utf-8", dir=folder) as waiting:
        with (folder / "places").open("wb") as places:
            every_run = _read(snapshot, waiting, places, progress)
            collocations = set(Phrases(every_run, max_vocab_size=MOST_CANDIDATES, delimiter=" ").export_phrases())
        waiting.seek(0)
        total = (folder / "places").stat().st_size // PLACE.itemsize
        write_bags(folder, _bags(waiting, collocations, total, progress))


def _read(snapshot: Snapshot, waiting: IO[str], places: IO[bytes], progress: Progress) -> Iterator[list[str]]:
    documents = defaultdict(list)
    for number, text_hash in enumerate(snapshot.documents["text_hash"].to_pylist()):
        documents[text_hash].append(number)
    for done, part in enumerate(snapshot.manifest.parts):
        progress("Finding phrases", done, len(snapshot.manifest.parts))
        for row in snapshot.texts(part).to_pylist():
            found = [(start, start + len(sentence), runs(sentence)) for start, sentence in sentences(row["text"])]
            for document in documents[row["text_hash"]]:
                places.write(np.array([(document, start, end) for start, end, _ in found], PLACE).tobytes())
                for _, _, sentence in found:
                    waiting.write("\t".join(map(" ".join, sentence)) + "\n")
                    yield from sentence


def _bags(waiting: IO[str], collocations: set[str], total: int, progress: Progress) -> Iterator[list[str]]:
    for done, line in enumerate(waiting):
        if done % REPORT_EVERY == 0:
            progress("Indexing sentences", done, total)
        yield [piece for run in line.split("\t") for piece in pieces(run.split(), collocations)]
