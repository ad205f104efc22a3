"""What an update costs beside a full build, and how much memory extreme input takes. Needs Linux or macOS.

python benchmarks/updates.py times CORPUS [--graph FOLDER --build-seconds N]
python benchmarks/updates.py memory [--megabytes 50] [--documents 100000] [--quick]
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

REPEATS = 3  # the median is printed
THINGS = "wheat copper freight housing timber fuel cotton steel tourism credit".split()  # noqa: SIM905
MEASURES = "prices exports demand costs output shortages imports sales".split()  # noqa: SIM905
PLACES = "Lima Oslo Accra Hanoi Perth Quito Riga Tunis".split()  # noqa: SIM905


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    report: dict[str, Any]


def build(path: Path, graph: Path) -> Run:
    """Through the command line, so that start-up counts."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "knockon", "build", str(path), "-g", str(graph), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 3):
        sys.exit(f"The build of {path} failed with status {process.returncode}.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, json.loads(output))


def sentences(causal_share: float, seed: int = 0) -> Iterator[str]:
    chance = random.Random(seed)
    while True:
        place, number = chance.choice(PLACES), chance.randrange(100_000)
        if chance.random() < causal_share:
            cause, effect = (f"{chance.choice(THINGS)} {chance.choice(MEASURES)}" for _ in range(2))
            yield f"Higher {cause} in district {number} led to lower {effect} in {place}."
        else:
            yield f"The meeting was held in room {number} of the town hall in {place} on a Tuesday."


def times(corpus: Path, existing: Path | None, build_seconds: float | None, scratch: Path) -> None:
    graph = scratch / "graph"
    if existing:
        shutil.copytree(existing, graph)
    first = build(corpus, graph)  # of a copy, this only brings it up to date
    full = build_seconds or first.seconds
    print(f"{first.report['documents']:,} documents, {first.report['mentions']:,} mentions; full build {full:.1f} s")
    runs: dict[str, list[Run]] = {"nothing changed": [], "one document added": []}
    for repeat in range(REPEATS):
        document = scratch / f"new-{repeat}.txt"
        document.write_text(" ".join(islice(sentences(0.3, repeat), 100)))
        runs["nothing changed"].append(build(corpus, graph))
        runs["one document added"].append(build(document, graph))
    for name, alike in runs.items():
        seconds, cpu = (statistics.median(getattr(run, kind) for run in alike) for kind in ("seconds", "cpu_seconds"))
        print(f"{name}: {seconds:.2f} s ({cpu:.2f} s of CPU), {seconds / full:.1%} of the full build")


def memory(megabytes: float, documents: int, causal_share: float, scratch: Path) -> None:
    source = sentences(causal_share)
    with (scratch / "large.txt").open("w") as file:
        while file.tell() < megabytes * 1e6:
            file.write(" ".join(islice(source, 6)) + "\n\n")
    with (scratch / "tiny.jsonl").open("w") as file:
        file.writelines(json.dumps({"id": number, "text": next(source)}) + "\n" for number in range(documents))
    for title, name in (f"one document of {megabytes:g} MB", "large.txt"), (f"{documents:,} tiny ones", "tiny.jsonl"):
        run = build(scratch / name, scratch / f"{name}-graph")
        print(f"{title}: peak {run.peak_megabytes:,.0f} MB, {run.seconds:.1f} s, {run.report['mentions']:,} mentions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    timed = commands.add_parser("times")
    timed.add_argument("corpus", type=Path)
    timed.add_argument("--graph", type=Path, help="a graph of the corpus, which is copied and not changed")
    timed.add_argument("--build-seconds", type=float, help="how long that graph took to build")
    sized = commands.add_parser("memory")
    sized.add_argument("--megabytes", type=float, default=50)
    sized.add_argument("--documents", type=int, default=100_000)
    sized.add_argument("--quick", action="store_true", help="make 1 sentence in 100 causal, not 1 in 5")
    options = parser.parse_args()
    if options.command == "times" and bool(options.graph) != bool(options.build_seconds):
        parser.error("--graph and --build-seconds go together")
    with tempfile.TemporaryDirectory(prefix="knockon-benchmark-") as scratch:
        if options.command == "times":
            times(options.corpus, options.graph, options.build_seconds, Path(scratch))
        else:
            memory(options.megabytes, options.documents, 0.01 if options.quick else 0.2, Path(scratch))


if __name__ == "__main__":
    main()
