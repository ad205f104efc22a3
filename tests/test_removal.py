import shutil

import pytest
from keeping import (
    DROUGHT,
    FIRE,
    FLOODS,
    SECRET,
    SMOKING,
    STRIKE,
    contents,
    counts,
    elements,
    files_holding,
    fresh,
    texts,
    write,
)

from knockon import CausalGraph
from knockon.kg.snapshot import open_snapshot
from knockon.ontology import schema
from knockon.ontology.errors import KnockonError, UsageError

FILES = {
    "x/a.txt": DROUGHT,
    "y/a.txt": FLOODS,
    "7/t.jsonl": [{"id": "1", "text": SMOKING}, {"id": "7", "text": STRIKE}],
    "u.jsonl": [{"id": "1", "text": FIRE}, {"id": "page#top", "text": SECRET}],
}
ALL = {DROUGHT, FLOODS, SMOKING, STRIKE, FIRE, SECRET}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("removal")
    fresh(folder / "graph", write(folder / "docs", FILES))
    return folder


@pytest.fixture
def graph(built, tmp_path, monkeypatch):
    monkeypatch.chdir(built / "docs")
    return CausalGraph(shutil.copytree(built / "graph", tmp_path / "graph"))


@pytest.mark.parametrize(
    ("names", "removed"),
    [
        (["x/a.txt"], {DROUGHT}),
        (["y", "./7"], {FLOODS, SMOKING, STRIKE}),
        (["t.jsonl"], {SMOKING, STRIKE}),
        (["t.jsonl#1", "7/t.jsonl#1"], {SMOKING}),
        (["page#top"], {SECRET}),
        (["u.jsonl#page#top"], {SECRET}),
    ],
)
def test_ways_to_name_documents(graph, names, removed):
    assert graph.remove(names).removed == len(removed)
    assert set(texts(graph)) == ALL - removed


def test_a_document_is_removed_by_its_key_and_comes_back_with_its_file(graph):
    graph.remove(next(one["key"] for one in elements(graph, schema.DOCUMENT) if one["text"] == FIRE))
    assert set(texts(graph)) == ALL - {FIRE}
    assert counts(graph.build(".")) == (1, 0, 0, 5)


@pytest.mark.parametrize(
    ("name", "error", "message"),
    [
        ("a.txt", UsageError, "x/a.txt.*y/a.txt"),
        ("1", UsageError, "t.jsonl#1.*u.jsonl#1"),
        ("7", UsageError, "both an id and a path"),
        (" ", UsageError, "Name the document"),
        ("absent", KnockonError, "no document or file 'absent'"),
    ],
)
def test_one_unclear_name_removes_nothing(graph, name, error, message):
    with pytest.raises(error, match=message):
        graph.remove("page#top", name)
    assert set(texts(graph)) == ALL


def test_an_emptied_graph_answers_and_fills_again(graph, built):
    report = graph.remove(".")
    assert (report.documents, report.mentions, report.phrases, report.edges) == (0, 0, 0, 0)
    assert graph.ask("drought", "crop failures").verdict == "unknown"
    graph.build(".")
    assert contents(graph) == contents(CausalGraph(built / "graph"))


@pytest.mark.parametrize("way", ["remove", "prune", "replace"])
def test_what_is_taken_out_is_nowhere_in_the_folder(tmp_path, way):
    row = {"id": "zorblax-1", "title": "Zorblax", "note": "zorblax", "text": f"{SECRET} {DROUGHT}"}
    docs = write(tmp_path / "docs", {"a.txt": DROUGHT, "b.txt": FLOODS, "s.jsonl": [row]})
    graph = fresh(tmp_path / "graph", docs)
    folder = graph.location.folder
    assert graph.ask("zorblax leak", "quibbleton scandal").verdict == "yes"
    open_snapshot(folder).cache("copy", lambda cache: (cache / "text").write_text(SECRET))
    holders = files_holding(folder, "zorblax")
    assert {"text", "mentions.arrow"} <= {name.name for name in holders} and any("parts" in str(n) for n in holders)

    if way == "replace":
        graph.build(write(docs, {"s.jsonl": [{"id": "2", "text": FIRE}]}), prune=True, force=True)
    else:
        (docs / "s.jsonl").unlink()
        graph.remove("zorblax-1") if way == "remove" else graph.build(docs, prune=True)
    assert files_holding(folder, "zorblax") == files_holding(folder, "quibbleton") == []
    assert graph.ask("zorblax leak", "quibbleton scandal").verdict == "unknown"
    assert contents(graph) == contents(fresh(tmp_path / "fresh", docs))


def test_prune_takes_only_what_has_gone_from_the_given_paths(tmp_path):
    rows = [{"id": number, "text": f"Note {number} is here."} for number in range(8)]
    docs = write(tmp_path / "docs", {"a.txt": DROUGHT, "emptied.txt": FIRE, "t.jsonl": rows})
    beside = write(tmp_path / "docs-2", {"b.txt": FLOODS})
    graph = fresh(tmp_path / "graph", docs, beside)
    shutil.rmtree(beside)
    write(docs, {"t.jsonl": rows[1:], "emptied.txt": ""})
    kept = graph.build(docs)
    assert (kept.removed, kept.gone, kept.documents) == (0, 2, 11)
    assert {named.id for named in graph.build(docs, prune=True).removed_documents} == {"0", "emptied.txt"}
    assert FLOODS in texts(graph)


@pytest.mark.parametrize("left", [0, 3])
def test_a_large_prune_needs_force(tmp_path, left):
    docs = write(tmp_path / "docs", {f"{number}.txt": f"Note {number} is here." for number in range(8)})
    graph = fresh(tmp_path / "graph", docs)
    for number in range(left, 8):
        (docs / f"{number}.txt").unlink()
    with pytest.raises(KnockonError, match=f"{8 - left} of the 8 documents.*--force"):
        graph.build(docs, prune=True)
    assert graph.info().documents == 8
    assert graph.build(docs, prune=True, force=True).documents == left


def test_the_command_line(cli, graph):
    done = cli("remove", "x/a.txt", "--json", "-g", graph.location.folder)
    assert done.status == 0 and (done.records[0]["removed"], done.records[0]["documents"]) == (1, 5)
    again = cli("remove", "x/a.txt", "-g", graph.location.folder)
    assert again.status == 1 and again.stderr.count("\n") == 1
