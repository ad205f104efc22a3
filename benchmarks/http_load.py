"""Questions a second over HTTP, with the service's errors and memory.

    python benchmarks/http_load.py GRAPH [--seconds 120] [--clients 16]

It starts `knockon serve` on the folder. No question is asked twice. Half take both phrases from one mention of the
graph, and half from two. The exit status is 1 if any request failed.
"""

import argparse
import http.client
import os
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from urllib.parse import urlencode

import psutil

from knockon import CausalGraph

FASTEST = 250  # questions a second, to have enough of them
READINGS = 12


def questions(folder: str, count: int) -> Iterator[tuple[str, str]]:
    source = CausalGraph(folder).location.folder_source()
    total = source.info().mentions
    mentions = source.mentions(random.Random(0).sample(range(total), min(count, total)))
    pairs = [(one.cause.text.lower(), mentions[at - at % 2].effect.text.lower()) for at, one in enumerate(mentions)]
    return iter(list(dict.fromkeys(pairs)))


def client(port: int, waiting: Iterator[tuple[str, str]], deadline: float) -> list[tuple[float, bool]]:
    """Each request's time, and whether it succeeded."""
    connection, results = http.client.HTTPConnection("127.0.0.1", port, timeout=60), []
    for cause, effect in waiting:
        if (start := time.monotonic()) > deadline:
            break
        try:
            connection.request("GET", "/ask?" + urlencode({"cause": cause, "effect": effect}))
            response = connection.getresponse()
            succeeded = bool(response.read()) and response.status == 200
        except (OSError, http.client.HTTPException):
            succeeded = False
            connection.close()
        results.append((time.monotonic() - start, succeeded))
    return results


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def megabytes(process: psutil.Process) -> int:
    """Leaves out the graph's mapped files, which the system can drop at any time."""
    memories = [one.memory_info() for one in family(process)]
    return sum(memory.rss - getattr(memory, "shared", 0) for memory in memories) // 2**20


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(one.cpu_times()[:2]) for one in family(process))


@contextmanager
def serving(folder: str) -> Iterator[tuple[int, int]]:
    """The port and process id of a `knockon serve` of its own."""
    command = [sys.executable, "-m", "knockon", "serve", "--port", "0", "-g", folder]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | {"KNOCKON_TOKEN": ""}) as server:
        try:
            line = server.stderr.readline()
            port = int(found[1]) if (found := re.search(r":(\d+)/", line)) else sys.exit(line)
            threading.Thread(target=sys.stderr.writelines, args=(server.stderr,), daemon=True).start()
            yield port, server.pid
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--clients", type=int, default=16)
    options = parser.parse_args()
    waiting = questions(options.graph, FASTEST * options.seconds)
    with serving(options.graph) as (port, pid):
        process, start, memory = psutil.Process(pid), time.monotonic(), []
        idle = cpu_seconds(process)
        with ThreadPoolExecutor(options.clients) as pool:
            clients = [pool.submit(client, port, waiting, start + options.seconds) for _ in range(options.clients)]
            while wait(clients, options.seconds / READINGS).not_done:
                memory.append(megabytes(process))
        elapsed, busy = time.monotonic() - start, cpu_seconds(process) - idle
    results = [result for one in clients for result in one.result()]
    errors = sum(not succeeded for _, succeeded in results)
    times = statistics.quantiles([1000 * seconds for seconds, _ in results], n=100)
    print(f"{len(results):,} questions in {elapsed:.0f} s: {len(results) / elapsed:.1f} a second, {errors} errors")
    print(f"median {times[49]:.0f} ms, 99th percentile {times[98]:.0f} ms")
    print(f"the service's CPU time: {1000 * busy / len(results):.1f} ms a question")
    print(f"its memory, at even intervals: {', '.join(map(str, memory))} MB")
    sys.exit(errors > 0)


if __name__ == "__main__":
    main()
