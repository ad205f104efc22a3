"""A build on a standalone Spark cluster of two workers, beside a local one on the same cores. Needs Linux or macOS.

python benchmarks/spark.py CORPUS FOLDER [--words N] [--spacy PYTHON]

It builds three times: locally, on Spark undisturbed, and on Spark with one worker killed midway. Finished builds are
noted in FOLDER, and the same command goes on from them. The cluster listens on 127.0.0.1 alone. With an interpreter
that has spaCy and en_core_web_sm, it also times parsing the same text.
"""

import argparse
import json
import math
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pyspark
from extractor import SPACY, seconds

from knockon.extraction.readers import read_documents
from knockon.kg.snapshot import open_snapshot
from knockon.kg.workers import cores
from knockon.ontology.records import Document

HOST, SPARK_HOME = "127.0.0.1", Path(pyspark.__file__).parent
CORES_A_WORKER = max(1, cores() // 2)
START_SECONDS = 300


def cut(corpus, words, path):
    with path.open("w", encoding="utf-8") as file:
        for item in read_documents(corpus):
            if words <= 0:
                break
            if isinstance(item, Document):
                row = {"id": item.id, "text": item.text, "title": item.title, "date": item.date, "meta": item.meta}
                file.write(json.dumps(row, default=str) + "\n")
                words -= len(item.text.split())
    return path


def environment_in(scratch):
    settings = {
        "spark.driver.host": HOST,
        "spark.driver.bindAddress": HOST,
        "spark.authenticate": "true",
        "spark.authenticate.secret": secrets.token_hex(),
        "spark.master.rest.enabled": "false",
        "spark.ui.enabled": "false",
        # The master's and workers' pages have no such switch, so they are shut by a key that nobody is given.
        "spark.ui.filters": "org.apache.spark.ui.JWSFilter",
        "spark.org.apache.spark.ui.JWSFilter.param.secretKey": secrets.token_urlsafe(48),
        "spark.eventLog.enabled": "true",
        "spark.eventLog.compress": "false",
        "spark.eventLog.dir": scratch,
    }
    (scratch / "spark-defaults.conf").write_text("".join(f"{name} {value}\n" for name, value in settings.items()))
    folders = {"SPARK_HOME": SPARK_HOME, "SPARK_CONF_DIR": scratch, "SPARK_LOCAL_DIRS": scratch}
    hosts = {"SPARK_LOCAL_IP": HOST, "SPARK_LOCAL_HOSTNAME": HOST}
    return os.environ | hosts | {name: str(folder) for name, folder in folders.items()}


def kill(process):
    """With its executor and their Python, as when a machine is lost."""
    with suppress(psutil.NoSuchProcess):
        for one in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                one.kill()
    process.wait()


@contextmanager
def daemon(scratch, name, environment, ready, kind, *arguments):
    log = scratch / f"{name}.log"
    command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{kind}", "--host", HOST, "--webui-port", 0]
    with log.open("w") as output:
        process = psutil.Popen(list(map(str, [*command, *arguments])), env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_SECONDS
        while ready not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"The {name} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.5)
        yield process
    finally:
        kill(process)


@contextmanager
def cluster(scratch, environment):
    """Gives the master's address and the workers, which have no embedder of their own and may not fetch one."""
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    master = f"spark://{HOST}:{port}"
    offline = environment | {"HF_HUB_OFFLINE": "1", "KNOCKON_EMBEDDER": str(scratch / "absent")}
    with ExitStack() as running:
        running.enter_context(daemon(scratch, "master", environment, "ALIVE", "master.Master", "--port", port))
        workers = []
        for name in ("first worker", "second worker"):
            options = "--cores", CORES_A_WORKER, "--memory", "2g", "--work-dir", scratch / name.split()[0], master
            worker = daemon(scratch, name, offline, "Successfully registered", "worker.Worker", *options)
            workers.append(running.enter_context(worker))
        yield master, workers


def build(documents, graph, options, environment=None, meanwhile=lambda building: None):
    """Through the command line, so that starting the driver and the executors counts."""
    shutil.rmtree(graph, ignore_errors=True)
    command = [sys.executable, "-m", "knockon", "build", documents, "-g", graph, *options]
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL) as building:
        meanwhile(building)
    if building.returncode not in (0, 3):
        sys.exit(f"The build of {graph} failed with status {building.returncode}.")
    return time.perf_counter() - start


def kill_midway(workers, graph, building):
    """The busier worker, once a third of the parts have their words, which follow their mentions."""

    def count(kind):
        return len(list(graph.glob(f"parts/*.{kind}.parquet")))

    def load(worker):
        with suppress(psutil.NoSuchProcess):
            return sum(one.cpu_percent(0.1) for one in worker.children(recursive=True) if "python" in one.name())
        return 0

    while building.poll() is None:
        if 3 * count("words") >= count("texts") > 0:
            kill(max(workers, key=load))
            return
        time.sleep(0.1)


def on_spark(documents, graph, killing):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        environment = environment_in(scratch)
        with cluster(scratch, environment) as (master, workers):
            meanwhile = (lambda building: kill_midway(workers, graph, building)) if killing else lambda building: None
            taken = build(documents, graph, ["--spark", master], environment, meanwhile)
        events = [json.loads(line) for log in scratch.glob("eventlog*/events*") for line in log.open()]
    ends = [event["Task End Reason"]["Reason"] for event in events if "Task End Reason" in event]
    return {"seconds": taken, "tasks": len(ends), "lost": len(ends) - ends.count("Success")}


def parse(documents, folder, spacy):
    plain = cut(documents, math.inf, folder / "plain.jsonl")
    return {"seconds": seconds(spacy, "-c", SPACY, plain, 2 * CORES_A_WORKER)}


def differences(one, other):
    first, second = open_snapshot(one), open_snapshot(other)
    for snapshot in (first, second):
        snapshot.documents = snapshot.documents.drop_columns("added")
    tables = "documents", "mentions", "phrases", "concepts", "phrase_edges", "concept_edges"
    unequal = [name for name in tables if not getattr(first, name).equals(getattr(second, name))]
    return unequal + ["vectors"] * (first.vectors.tobytes() != second.vectors.tobytes())


def main(corpus, folder, words, spacy):
    folder.mkdir(parents=True, exist_ok=True)
    documents = cut(corpus, words, folder / "documents.jsonl") if words else corpus
    noted = folder / "figures.json"
    figures = json.loads(noted.read_text()) if noted.exists() else {}
    steps = {
        "local": lambda graph: {"seconds": build(documents, graph, ["--workers", 2 * CORES_A_WORKER])},
        "undisturbed": lambda graph: on_spark(documents, graph, killing=False),
        "killed": lambda graph: on_spark(documents, graph, killing=True),
    }
    if spacy:
        steps["spaCy"] = lambda _: parse(documents, folder, spacy)
    for name, step in steps.items():
        if name not in figures:
            figures[name] = step(folder / name)
            noted.write_text(json.dumps(figures, indent=1))
    local = open_snapshot(folder / "local")
    print(f"{len(local.documents):,} documents, {len(local.mentions):,} mentions, {len(local.phrase_edges):,} edges")
    print(f"local: {figures['local']['seconds']:.0f} s")
    if spacy:
        print(f"spaCy, parsing only: {figures['spaCy']['seconds']:.0f} s")
    unequal = {name: differences(folder / "local", folder / name) for name in ("killed", "undisturbed")}
    for name, tables in unequal.items():
        outcome = f"differs in {', '.join(tables)}" if tables else "equal to the local graph"
        print("{}: {seconds:.0f} s, {lost} of {tasks} tasks lost; {}".format(name, outcome, **figures[name]))
    print(f"Spark reaches {figures['local']['seconds'] / figures['undisturbed']['seconds']:.0%} of the local speed")
    if not figures["killed"]["lost"]:
        sys.exit("The killed worker had no task, so nothing was tried again; run with more words in a new folder.")
    sys.exit(any(unequal.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--words", type=int, help="take only this many, from the start of a corpus of one file")
    parser.add_argument("--spacy", metavar="PYTHON")
    given = parser.parse_args()
    main(given.corpus.resolve(), given.folder.resolve(), given.words, given.spacy)
