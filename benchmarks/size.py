"""Assembly, memory, disk, opening, `ask` and index recall, on synthetic graphs of any size. Needs Linux.

python benchmarks/size.py SEED_GRAPH PAIRS.csv FOLDER --mentions 100000 1000000 10000000

The records are copies of a real graph's parts, so the lengths of texts, the documents a mention and the skew are
real. A concept that the seed mentions m times becomes a new one after every m copies: hubs keep growing, and so does
the tail. A new concept's vector is the old one's, pulled towards another real concept's. No model runs.

Finished steps are noted in FOLDER, and the same command goes on from them.
"""

import argparse
import itertools
import json
import random
import resource
import shutil
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from answers import warm_milliseconds

from knockon import CausalGraph
from knockon.extraction.embedder import embedder
from knockon.kg import store
from knockon.kg.assembly import assemble
from knockon.kg.catalogue import File, entries_in, read_catalogue, write_catalogue
from knockon.kg.intake import Changes
from knockon.kg.parts import TextParts, mentions_path, read_table, texts_path, write_table
from knockon.kg.report import report
from knockon.kg.snapshot import open_snapshot
from knockon.kg.word_index import words_path
from knockon.kg.workers import Workers
from knockon.ontology.concepts import meaning
from knockon.ontology.hashing import short_hash
from knockon.ontology.progress import silent
from knockon.scoring.pairs import read_pairs
from knockon.scoring.topics import NEIGHBOURS

MARK = " zq"  # begins the made-up word that tells a new concept from the seed's
PULL = 0.7  # leaves a cosine of about 0.83 to the old vector
TREND_WORDS = {1: "higher ", 0: "", -1: "lower "}
QUESTIONS, SEARCHES, SCANNED_AT_ONCE = 300, 100, 100_000


def made_up(number):
    return MARK + "".join("bcfghjklmp"[int(digit)] for digit in str(number))


def make_records(folder, seed_graph, mentions):
    seed, graph = open_snapshot(seed_graph), folder / "graph"
    signature, parts = seed.manifest.extraction.signature, sorted(seed.manifest.parts)
    random.Random(0).shuffle(parts)
    uses = seed.concepts["mentions"].take(seed.phrases["concept"])
    columns = (column.to_pylist() for column in (seed.phrases["trend"], seed.phrases["name"], uses))
    meanings = dict(zip(seed.phrases["text"].to_pylist(), zip(*columns, strict=True), strict=True))
    documents = read_table(seed_graph / seed.manifest.version / "documents.parquet")
    entries = {entry.text_hash: entry for entry in entries_in(documents)}

    def phrase(text, copy):
        trend, name, uses = meanings.get(text, (0, text, 1))
        return f"{TREND_WORDS[trend]}{name}{made_up(copy // uses)}" if copy >= uses else text

    def write_copy(part, copy, hashes, name):
        texts = read_table(texts_path(seed_graph, part))
        found = read_table(mentions_path(seed_graph, part, signature))
        rows = found.to_pydict()
        rows["text_hash"] = [hashes[one] for one in rows["text_hash"]]
        rows["sentence"] = [f"{one} {copy}" if copy else one for one in rows["sentence"]]  # an independent source
        rows |= {role: [phrase(text, copy) for text in rows[role]] for role in ("cause", "effect")}
        write_table(pa.table(rows, found.schema), mentions_path(graph, name, signature))
        shutil.copyfile(words_path(seed_graph, part), words_path(graph, name))
        write_table(texts.set_column(0, "text_hash", pa.array(hashes.values())), texts_path(graph, name))

    catalogue, part_of, made = {}, {}, 0
    with store.writing(graph, create=True):
        for copy, part in ((copy, part) for copy in itertools.count() for part in parts):
            if made >= mentions:
                break
            old = read_table(texts_path(seed_graph, part), ["text_hash"])["text_hash"].to_pylist()
            hashes = {one: short_hash(one, copy) for one in old}
            name = short_hash(*hashes.values())
            if not texts_path(graph, name).exists():
                write_copy(part, copy, hashes, name)
            part_of |= dict.fromkeys(hashes.values(), name)
            file = catalogue.setdefault(f"/synthetic/copy-{copy}.jsonl", File())
            file.entries += [replace(entries[one], id=new, text_hash=new) for one, new in hashes.items()]
            made += len(read_table(mentions_path(graph, name, signature), ["cue"]))
    write_catalogue(catalogue, part_of, folder)
    return {"documents": len(part_of)}


class SyntheticVectors(Workers):
    """Stands in for the embedder, and keeps count of the time that this takes."""

    def __init__(self, seed):
        super().__init__()
        self.seconds, self._vectors = 0, seed.vectors
        self._row = dict(zip(seed.phrases["name"].to_pylist(), seed.phrases["concept"].to_pylist(), strict=True))

    def run(self, *arguments):
        start = time.perf_counter()
        super().run(*arguments)
        self.seconds += time.perf_counter() - start

    def embedder(self, model_hash):
        return lambda: self

    def embed(self, names):
        others = [zlib.crc32(name.encode()) % len(self._vectors) for name in names]
        own = [self._row.get(name.partition(MARK)[0], other) for name, other in zip(names, others, strict=True)]
        pull = np.array([[PULL * (name not in self._row)] for name in names], np.float32)
        vectors = self._vectors[own] + pull * self._vectors[others]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def time_assembly(folder, seed_graph):
    """All that a first build does once its texts are extracted, but for embedding."""
    seed, graph, catalogue = open_snapshot(seed_graph), folder / "graph", read_catalogue(folder)
    workers, extraction = SyntheticVectors(seed), seed.manifest.extraction
    embedder()
    start = time.perf_counter()
    with store.writing(graph) as old:
        old = store.Manifest(old.graph)  # afresh, even if an earlier run got as far as the switch
        assemble(graph, old, catalogue, TextParts(graph, old), extraction, workers, silent)
        built = open_snapshot(graph)
        report(Changes(), None, built, 0, extraction)
    return {
        "mentions": len(built.mentions),
        "concepts": len(built.concepts),
        "assembly, s": time.perf_counter() - start - workers.seconds,
        "assembly's peak, GB": peak_gigabytes(),
        "disk, GB": sum(path.stat().st_size for path in graph.rglob("*")) / 1e9,
    }


def time_questions(folder, table):
    import faiss  # noqa: F401 - an import takes the same time at any size

    pairs, graph = read_pairs(table), CausalGraph(folder / "graph")
    pairs = random.Random(0).sample(pairs, min(QUESTIONS, len(pairs)))
    pa.array([])  # Arrow's first call may import pandas
    start = time.perf_counter()
    source = graph.location.folder_source()
    index = source.index
    opening = time.perf_counter() - start
    median, slow = warm_milliseconds(graph, pairs)
    names = list(dict.fromkeys(meaning(pair.cause).name for pair in pairs))[:SEARCHES]
    return {
        "opening, s": opening,
        "warm ask, median ms": median,
        "warm ask, 99th percentile ms": slow,
        **recall(index, source.snapshot.vectors, embedder().embed(names)),
    }


def recall(index, vectors, asked):
    """The share of the truly nearest concepts that are among those which the index proposes for a question."""
    rows, cosines = np.empty((len(asked), 0), int), np.empty((len(asked), 0), np.float32)
    for first in range(0, len(vectors), SCANNED_AT_ONCE):
        block = asked @ vectors[first : first + SCANNED_AT_ONCE].astype(np.float32).T
        rows = np.hstack([rows, np.broadcast_to(first + np.arange(block.shape[1]), block.shape)])
        cosines = np.hstack([cosines, block])
        best = np.argpartition(-cosines, 100)[:, :100]
        rows, cosines = np.take_along_axis(rows, best, 1), np.take_along_axis(cosines, best, 1)
    rows = np.take_along_axis(rows, np.argsort(-cosines), 1)
    found = np.array([np.isin(true, index.nearest(one, NEIGHBOURS)) for one, true in zip(asked, rows, strict=True)])
    return {f"recall of the nearest {count}": found[:, :count].mean() for count in (10, 100)}


def time_removal(folder):
    """Any update derives all tables again, and carries over meanings, vectors and the index's cells."""
    graph = CausalGraph(folder / "graph")
    key = open_snapshot(folder / "graph").documents["key"][0].as_py()
    start = time.perf_counter()
    graph.remove(key)
    return {"removing a document, s": time.perf_counter() - start, "its peak, GB": peak_gigabytes()}


def peak_gigabytes():
    """Resident, mapped files included."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def measure(folder, seed_graph, table, mentions):
    folder.mkdir(parents=True, exist_ok=True)
    noted = folder / "figures.json"
    figures = json.loads(noted.read_text()) if noted.exists() else {}
    steps = {make_records: [seed_graph, mentions], time_assembly: [seed_graph], time_questions: [table]}
    for step, arguments in (steps | {time_removal: []}).items():
        if step.__name__ not in figures:
            with ProcessPoolExecutor(1, max_tasks_per_child=1) as process:  # so that each peak is its own
                figures[step.__name__] = process.submit(step, folder, *arguments).result()
            noted.write_text(json.dumps(figures, indent=1))
    return {name: value for of_step in figures.values() for name, value in of_step.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("seed_graph", "pairs", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--mentions", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])
    given = parser.parse_args()
    sizes = [measure(given.folder / str(size), given.seed_graph, given.pairs, size) for size in given.mentions]
    for name in sizes[0]:
        cells = (f"{size[name]:,}" if isinstance(size[name], int) else f"{size[name]:.3g}" for size in sizes)
        print(f"| {name} | {' | '.join(cells)} |")
