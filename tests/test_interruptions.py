import contextlib
import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from keeping import (
    DROUGHT,
    FIRE,
    FLOODS,
    SECRET,
    SMOKING,
    STRIKE,
    Stages,
    counts,
    files_holding,
    files_in,
    fresh,
    tables,
    texts,
    write,
)

from knockon import CausalGraph
from knockon.kg import parts
from knockon.kg.snapshot import open_snapshot
from knockon.ontology.errors import KnockonError

resource = pytest.importorskip("resource", reason="needs a POSIX system")

STRIDE = int(os.environ.get("KNOCKON_STOP_STRIDE", "5"))  # 1 stops at every point
OLD = {"a.txt": DROUGHT, "b.txt": SECRET, "c.txt": SMOKING}
NEW = {"b.txt": FLOODS, "d.txt": STRIKE}


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "CHARACTERS_PER_PART", 50)


@pytest.fixture
def docs(tmp_path):
    return write(tmp_path / "docs", OLD)


@pytest.fixture
def graph(tmp_path, docs):
    return fresh(tmp_path / "graph", docs)


def stopped_copies(folder, stride, *call):
    copies = folder.with_name("copies")
    script = Path(__file__).with_name("stopping.py")
    subprocess.run([sys.executable, *map(str, (script, folder, copies, stride, *call))], check=True, timeout=900)
    return [CausalGraph(copy) for copy in sorted(copies.iterdir())]


def names_in(graph):
    return sorted(path.name if path.parent.name else path.name[:8] for path in files_in(graph.location.folder))


def stop_at(stage):
    def progress(reached, done, total):
        if reached == stage:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize(("method", "name"), [("build", ""), ("remove", "b.txt")])
def test_a_write_stopped_at_any_point_leaves_a_whole_graph_and_is_finished_by_a_rerun(graph, docs, method, name):
    before = tables(graph)
    copies = stopped_copies(graph.location.folder, STRIDE, method, write(docs, NEW) / name)
    getattr(graph, method)(docs / name)
    after, outcomes = tables(graph), set()
    for copy in copies[:-1]:
        found = tables(copy)
        assert found in (before, after), copy.location.folder
        outcomes.add(found == after)
        was_removed = method == "remove" and found == after
        with pytest.raises(KnockonError, match="no document") if was_removed else contextlib.nullcontext():
            getattr(copy, method)(docs / name)
        assert (tables(copy), names_in(copy)) == (after, names_in(graph)), copy.location.folder
        assert files_holding(copy.location.folder, "zorblax") == []
    assert outcomes == {False, True}


def test_a_first_build_stopped_at_any_point_says_so_and_is_finished_by_a_rerun(graph, docs, tmp_path):
    copies = stopped_copies(tmp_path / "absent", 2 * STRIDE - 1, "build", docs)
    assert len(copies) > 4
    for copy in copies:
        try:
            assert tables(copy) == tables(graph)
        except KnockonError as error:
            assert "knockon build" in str(error)
        copy.build(docs)
        assert (tables(copy), names_in(copy)) == (tables(graph), names_in(graph)), copy.location.folder


def test_finished_work_outlasts_other_builds_and_failed_calls(graph, docs, tmp_path):
    big = write(tmp_path / "big", {"x.txt": f"{FIRE} {FLOODS}", "y.txt": f"{STRIKE} {FLOODS}"})
    with pytest.raises(KeyboardInterrupt):
        graph.build(big, progress=stop_at("Linking"))
    graph.build(docs)
    graph.build(write(docs, {"b.txt": FLOODS}))
    assert files_holding(graph.location.folder, "zorblax") == []
    with pytest.raises(KnockonError):
        graph.remove("misspelt")
    graph.build(big / "x.txt")
    stages = Stages()
    assert graph.build(big, progress=stages).documents == 5 and "Finding mentions" not in stages


def test_a_stopped_change_of_extractor_outlasts_a_build_with_the_old_one(graph, docs):
    with pytest.raises(KeyboardInterrupt):
        graph.build(docs, thorough=True, progress=stop_at("Linking"))
    assert not graph.build(docs).extracted_again
    stages = Stages()
    assert graph.build(docs, thorough=True, progress=stages).extracted_again and "Finding mentions" not in stages


@pytest.mark.parametrize("way", ["exclude", "remove"])
def test_text_that_a_stopped_build_read_does_not_linger(graph, docs, way):
    with pytest.raises(KeyboardInterrupt):
        graph.build(write(docs, {"c.txt": "A draft about the wibblefort."}), progress=stop_at("Linking"))
    assert files_holding(graph.location.folder, "wibblefort")
    graph.build(docs, exclude="c.txt") if way == "exclude" else graph.remove("c.txt")
    assert files_holding(graph.location.folder, "wibblefort") == []


def test_a_full_disk_is_named_and_harms_nothing(graph, docs, tmp_path):
    before, limits = tables(graph), resource.getrlimit(resource.RLIMIT_FSIZE)
    write(docs, NEW)
    for size in (0, 300, 2000, 4000, 5500):  # each is passed by a file of a later stage
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            with pytest.raises(KnockonError, match=r"Could not write.*too large"):
                graph.build(docs)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert tables(graph) == before and len(list(graph.location.folder.glob("version-*"))) == 1
    graph.build(docs)
    assert tables(graph) == tables(fresh(tmp_path / "fresh", docs))


def test_the_command_line_keeps_a_second_writer_out_and_stops_on_ctrl_c(graph, docs):
    command = [sys.executable, "-m", "knockon", "build", "-", "-g", graph.location.folder]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes) as first:
        first.stdin.write("word " * 100_000)  # more than a pipe holds, so by now it is being read
        first.stdin.flush()
        for second in (lambda: graph.build(docs), lambda: graph.remove("a.txt")):
            with pytest.raises(KnockonError, match="Another knockon is writing"):
                second()
        assert graph.ask("drought", "crop failures").verdict == "yes"
        first.send_signal(signal.SIGINT)
        message = first.communicate(timeout=300)[1]
    assert first.returncode == 130 and message.startswith("Stopped.") and message.count("\n") == 1
    assert counts(graph.build(docs)) == (0, 0, 0, 3)


def test_a_reader_sees_the_old_graph_or_the_new(graph, docs):
    folder, old = graph.location.folder, tables(graph)
    held, seen, done = graph.location.folder_source(), [], threading.Event()

    def read():
        while not done.wait(0.02):
            try:
                seen.append(tables(CausalGraph(folder)))
            except Exception as error:
                seen.append(error)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        CausalGraph(folder).build(write(docs, NEW))
    finally:
        done.set()
        reader.join()
    assert seen and all(state in (old, tables(graph)) for state in seen)
    assert graph.info().documents == 4
    assert sorted(held.document(key)[0].text for key in held.snapshot.documents["key"].to_pylist()) == sorted(
        OLD.values()
    )


def test_a_cache_that_is_being_made_survives_a_removal_and_stays_out_of_the_folder(graph):
    def make(cache):
        if SECRET in texts(graph):
            graph.remove("b.txt")
        (cache / "text").write_text(SECRET)

    snapshot = open_snapshot(graph.location.folder)
    assert (snapshot.cache("copy", make) / "text").read_text() == SECRET
    assert files_holding(graph.location.folder, "zorblax") == []


def test_a_graph_can_be_moved_and_copied(graph, docs, tmp_path):
    before = tables(graph)
    copy = CausalGraph(shutil.copytree(graph.location.folder, tmp_path / "copy"))
    moved = CausalGraph(graph.location.folder.rename(tmp_path / "moved"))
    assert counts(copy.build(write(docs, NEW))) == (1, 1, 0, 2)
    assert tables(moved) == before and moved.ask("drought", "crop failures").verdict == "yes"


def obey_file_modes():
    """Root gives up its right to write anywhere: PR_CAPBSET_DROP of CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0 and sys.platform == "linux":
        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)


def test_a_read_only_graph_is_asked_but_not_written(cli, graph, docs):
    folder = graph.location.folder
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    try:
        if subprocess.run(["test", "-w", folder], preexec_fn=obey_file_modes).returncode == 0:
            pytest.skip("needs a user to whom file modes apply; run the tests as one who is not root")
        asked = cli("ask", "drought", "crop failures", "--json", "-g", folder, preexec_fn=obey_file_modes)
        refused = cli("build", docs, "-g", folder, preexec_fn=obey_file_modes)
    finally:
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    assert asked.records[0]["verdict"] == "yes"
    assert refused.status == 1 and "Permission denied" in refused.stderr


def test_a_newer_format_is_refused_by_name_and_left_alone(graph, docs):
    manifest = graph.location.folder / "knockon.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99, "novelty": True}))
    before = files_in(manifest.parent)
    for call in (graph.info, lambda: graph.build(docs), lambda: graph.remove("a.txt")):
        with pytest.raises(KnockonError, match="format version 99"):
            call()
    assert files_in(manifest.parent) == before


def test_damage_is_named(graph, docs, tmp_path):
    write(docs, NEW)
    for number, pattern in enumerate(["knockon.json", "*/mentions.arrow", "*/files.parquet", "*/*.texts.parquet"]):
        copy = shutil.copytree(graph.location.folder, tmp_path / str(number))
        next(copy.glob(pattern)).write_bytes(b"cut off")
        with pytest.raises(KnockonError, match="damaged"):
            CausalGraph(copy).build(docs)
