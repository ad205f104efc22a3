"""What only a huge graph would reach, brought within reach of a small one."""

import numpy as np
import pytest
from keeping import DROUGHT, FIRE, FLOODS, SMOKING, STRIKE, fresh, tables, write

from knockon.extraction.embedder import DIMENSIONS
from knockon.kg import catalogue, derive, elements, index, parts, vectors, word_index
from knockon.kg.arrow_files import mapped
from knockon.kg.snapshot import open_snapshot
from knockon.ontology.schema import CAUSES

TEXTS = [DROUGHT, FLOODS, SMOKING, STRIKE, FIRE, "Floods caused heavy rain.", "Cancer does not cause smoking."]
AT_ONCE = [
    (catalogue, "ROWS_AT_ONCE"),
    (derive, "MENTIONS_AT_ONCE"),
    (derive, "PHRASES_AT_ONCE"),
    (derive, "ROWS_PER_BATCH"),
    (elements, "EXAMPLES_AT_ONCE"),
    (vectors, "NAMES_PER_PART"),
    (vectors, "ROWS_PER_WRITE"),
    (word_index, "PARTS_AT_ONCE"),
]


def test_assembly_in_small_blocks_gives_the_same_graph(tmp_path, monkeypatch):
    docs = write(tmp_path / "docs", {f"{number}.txt": text for number, text in enumerate(TEXTS)})
    monkeypatch.setattr(parts, "CHARACTERS_PER_PART", 1)

    def built(name):
        graph = fresh(tmp_path / name, docs)
        graph.remove("0.txt")
        snapshot = open_snapshot(graph.location.folder)
        edges = [row for batch in elements.rows(snapshot, CAUSES) for row in batch.to_pylist()]
        return tables(graph), snapshot.words.places(["heavy", "rain"]).to_pylist(), edges

    whole = built("whole")
    for module, name in AT_ONCE:
        monkeypatch.setattr(module, name, 2)
    assert built("in blocks") == whole
    assert [place["part"] for place in whole[1]] == [0, 4]


def test_parts_grow_with_their_number(tmp_path, monkeypatch):
    docs = write(tmp_path / "docs", {f"{number}.txt": f"It was room {number}." for number in range(10, 22)})
    monkeypatch.setattr(parts, "CHARACTERS_PER_PART", 15)
    monkeypatch.setattr(parts, "PARTS_OF_ONE_SIZE", 2)
    snapshot = open_snapshot(fresh(tmp_path / "graph", docs).location.folder)
    assert [len(snapshot.texts(part)) for part in snapshot.manifest.parts] == [1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize("compared_exactly", [10, 1000])
def test_an_index_finds_each_vector_after_an_update(tmp_path, monkeypatch, compared_exactly):
    limits = {"EXACT_UP_TO": 0, "ROWS_PER_ADD": 300, "PROBED_CELLS": 1, "CELLS_COMPARED_EXACTLY": compared_exactly}
    for name, value in limits.items():
        monkeypatch.setattr(index, name, value)
    chance = np.random.default_rng(0)
    pool = chance.normal(size=(1100, DIMENSIONS))
    pool = (pool / np.linalg.norm(pool, axis=1, keepdims=True)).astype(np.float16)
    rows, old, new = chance.permutation(1100)[:1050], tmp_path / "old", tmp_path / "new"
    for folder in (old, new):
        folder.mkdir()
    index.write_index(old, pool[:1000])
    index.write_index(new, pool[rows], old, np.where(rows < 1000, rows, -1))
    stored = index.VectorIndex(pool[rows], mapped(new / index.INDEX))
    found = [stored.nearest(vector.astype(np.float32), 1)[0] for vector in pool[rows]]
    assert np.mean(found == np.arange(len(rows))) > 0.99
