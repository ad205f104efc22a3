"""Builds on Spark in local mode, against the same builds without it. benchmarks/spark.py has a real cluster."""

import datetime
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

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
    fresh,
    tables,
    texts,
    write,
)

from knockon import CausalGraph, KnockonError, UsageError
from knockon.extraction.readers import Columns
from knockon.kg import parts, reading
from knockon.kg.snapshot import open_snapshot
from knockon.kg.spark import cluster
from knockon.kg.spark import reading as spark_reading

FILES = {
    "a.txt": DROUGHT,
    "b.md": f"# Leak\n\n{SECRET}",
    "copy/a.txt": DROUGHT,
    "empty.txt": "",
    "rows.jsonl": [
        {"id": "1", "text": FLOODS, "date": "2021-03-04", "district": "North"},
        {"id": "2", "text": ""},
        {"id": "3", "text": DROUGHT, "date": "2020"},
    ],
}


@pytest.fixture(scope="module")
def spark():
    """One core, so one Python worker loads the models; a task may be tried twice."""
    sql = pytest.importorskip("pyspark.sql", reason="needs `make test EXTRAS=dev,spark`")
    if not shutil.which("java") and "JAVA_HOME" not in os.environ:
        pytest.skip("needs Java 17 or later on PATH")
    from knockon.kg.spark.session import spark_context

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")  # halves a short run's time
        patch.setenv("PYSPARK_SUBMIT_ARGS", "--conf spark.sql.shuffle.partitions=3 pyspark-shell")
        with spark_context("local[1,2]"):
            session = sql.SparkSession.getActiveSession()
            session.sparkContext.environment |= {"KNOCKON_EMBEDDER": "none here", "HF_HUB_OFFLINE": "1"}
            yield session


@pytest.fixture
def docs(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "CHARACTERS_PER_PART", 60)
    return write(tmp_path / "docs", FILES)


def stored(graph):
    return tables(graph), open_snapshot(graph.location.folder).manifest.parts


def test_builds_and_updates_equal_local_ones(spark, docs, tmp_path, monkeypatch):
    local, on_spark = CausalGraph(tmp_path / "local"), CausalGraph(tmp_path / "on spark [1]")
    monkeypatch.setattr(spark_reading, "BYTES_PER_TASK", 50_000)  # so that two tasks meet the same text

    def build_both(**options):
        wanted, stages = local.build(docs, **options), Stages()
        with monkeypatch.context() as driver:
            driver.setattr(reading, "read_documents", None)
            driver.setattr("knockon.extraction.extractor.Extractor.statements", None)
            driver.setattr("knockon.extraction.embedder.Embedder.embed", None)
            assert on_spark.build(docs, spark=spark, progress=stages, **options) == wanted
        assert stored(on_spark) == stored(local)
        return counts(wanted), stages.ran_models

    assert build_both() == ((5, 0, 0, 0), True)
    assert build_both() == ((0, 0, 0, 5), False)
    (docs / "b.md").unlink()
    (docs / "copy").rename(docs / "moved")
    write(docs, {"c.txt": FIRE, "rows.jsonl": [{"id": "1", "text": STRIKE}, FILES["rows.jsonl"][2]]})
    assert build_both(prune=True) == ((1, 1, 1, 3), True)
    assert files_holding(on_spark.location.folder, "zorblax") == []


def test_tasks_that_fail_late_or_run_twice_double_nothing(spark, docs, tmp_path, monkeypatch):
    results = cluster.Cluster.results

    def unreliably(self, work, tasks, stage, progress):
        def twice_at_once(task):
            from pyspark import TaskContext

            with ThreadPoolExecutor(2) as pool:
                result, _ = pool.map(work, [task, task])
            context = TaskContext.get()
            if stage in ("Reading files", "Finding mentions") and context.attemptNumber() == context.partitionId() == 0:
                os._exit(1)
            return result

        return results(self, twice_at_once, tasks, stage, progress)

    monkeypatch.setattr(cluster.Cluster, "results", unreliably)
    assert stored(fresh(tmp_path / "spark", docs, spark=spark)) == stored(fresh(tmp_path / "local", docs))


def test_a_rerun_goes_on_from_finished_parts(spark, docs, tmp_path):
    def stop(stage, done, total):
        if stage == "Linking":
            raise KeyboardInterrupt

    graph, stages = CausalGraph(tmp_path / "graph"), Stages()
    with pytest.raises(KeyboardInterrupt):
        graph.build(docs, spark=spark, progress=stop)
    assert not list(graph.location.folder.glob("version-*"))
    graph.build(docs, spark=spark, progress=stages)
    assert not {"Storing texts", "Finding mentions"} & set(stages)
    assert stored(graph) == stored(fresh(tmp_path / "local", docs))


def test_a_frame_is_read_and_updated_like_a_file(spark, tmp_path):
    schema = "id int, body string, date date, meta struct<district: string>"
    rows = [
        (1, DROUGHT, datetime.date(2020, 1, 2), {"district": "North"}),
        (2, SECRET, None, None),
        (3, "", None, None),
    ]
    graph = CausalGraph(tmp_path / "graph")

    def build(rows, **options):
        return graph.build_frame(
            spark.createDataFrame(spark.sparkContext.parallelize(rows, 2), schema), "news", **options
        )

    report = build(rows)
    assert counts(report) == (2, 0, 0, 0)
    assert [(one.file, one.reason, one.row) for one in report.skipped_input] == [("dataframe:/news", "no text", 3)]
    (cited,) = graph.ask("drought", "crop failures", where={"district": "north", "folder": "news"}).evidence
    assert (cited.document, cited.date) == ("1", datetime.date(2020, 1, 2))

    later = [(1, FLOODS, None, None), (4, SMOKING, None, None)]
    report = build(later)
    assert (counts(report), report.gone) == ((1, 1, 0, 0), 1)
    assert counts(build(later, prune=True)) == (0, 0, 1, 2)
    assert texts(graph) == [FLOODS, SMOKING] and files_holding(graph.location.folder, "zorblax") == []
    assert graph.remove("news#4").removed == 1


def test_a_frames_times_keep_the_day_of_the_sessions_zone(spark, tmp_path):
    graph = CausalGraph(tmp_path / "graph")
    spark.conf.set("spark.sql.session.timeZone", "Europe/Berlin")
    try:
        graph.build_frame(spark.sql("SELECT :text AS text, timestamp'2024-01-01' AS date", {"text": DROUGHT}), "news")
    finally:
        spark.conf.unset("spark.sql.session.timeZone")
    assert graph.ask("drought", "crop failures").evidence[0].date == datetime.date(2024, 1, 1)


def test_rows_with_no_id_are_known_however_the_frame_is_split(spark, tmp_path):
    rows = [(DROUGHT, {"side": "North"}), (FIRE, {}), (DROUGHT, {"side": "South"})]
    graph, reports = CausalGraph(tmp_path / "graph"), []
    for order, pieces in ((rows, 3), (rows[::-1], 1)):
        frame = spark.createDataFrame(spark.sparkContext.parallelize(order, pieces), ["said.so", "meta"])
        reports.append(graph.build_frame(frame, "notes", columns=Columns(text="said.so")))
    assert [(counts(report), report.repeated_ids) for report in reports] == [((3, 0, 0, 0), ()), ((0, 0, 0, 3), ())]


@pytest.mark.parametrize(
    ("name", "columns", "message"),
    [("a/b", None, "Name the DataFrame"), ("news", None, "Columns"), ("news", Columns(text="body"), "no column")],
)
def test_a_frame_that_cannot_be_read_is_refused_at_once(spark, tmp_path, name, columns, message):
    with pytest.raises(UsageError, match=message):
        CausalGraph(tmp_path / "graph").build_frame(spark.range(1), name, columns=columns)
    assert not (tmp_path / "graph").exists()


def test_an_executor_that_cannot_reach_the_folder_is_named(spark, docs, tmp_path):
    def unmount(stage, done, total):
        for scratch in (tmp_path / "graph").glob("version-*"):
            shutil.rmtree(scratch, ignore_errors=True)

    with pytest.raises(KnockonError, match=r"^An executor cannot write to [^\n]*graph; put the graph"):
        CausalGraph(tmp_path / "graph").build(docs, spark=spark, progress=unmount)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--spark", "cluster"], "not a Spark master"),
        (["--spark", "local", "--workers", "2"], "leave out --workers"),
        (["--spark", "local", "-"], "standard input"),
    ],
)
def test_wrong_calls_make_no_folder(cli, docs, tmp_path, arguments, message):
    run = cli("build", docs, "-g", tmp_path / "graph", *arguments)
    assert run.status == 2 and message in run.stderr
    assert not (tmp_path / "graph").exists()
