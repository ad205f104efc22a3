"""Stop a write at one point after another, each time in a process and a copy of the graph of its own.

    python stopping.py GRAPH COPIES STRIDE METHOD ARGUMENT...

A point is the moment before a file or folder of the graph is made, flushed, renamed or deleted. The signals are
SIGKILL and SIGINT in turn.
"""

import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import knockon.kg.build  # noqa: F401 - imported once, not in each process
from knockon import CausalGraph
from knockon.kg import parts
from knockon.kg.vectors import embedder_hash


def write_until(point, sent, folder, method, arguments):
    points = itertools.count(1)

    def watch(event, details):
        opened_to_write = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        changes = opened_to_write or event in ("os.mkdir", "os.rename", "os.remove", "os.rmdir")
        # The files of a version are flushed and deleted in long runs, of which a few stand for all.
        is_run = str(details[0] if changes else "").endswith(".arrow") and "mentions" not in str(details[0])
        if changes and not is_run and next(points) == point:
            os.kill(os.getpid(), sent)

    sys.addaudithook(watch)
    try:
        getattr(CausalGraph(folder), method)(arguments)
    except KeyboardInterrupt:
        os._exit(130)
    os._exit(0)


def main(graph, copies, stride, method, *arguments):
    parts.CHARACTERS_PER_PART = 50
    signal.signal(signal.SIGINT, signal.default_int_handler)
    embedder_hash()
    for point, sent in zip(itertools.count(1, int(stride)), itertools.cycle([signal.SIGKILL, signal.SIGINT])):
        folder = Path(copies, f"{point:03}-{sent.name}")
        if Path(graph).exists():
            shutil.copytree(graph, folder)
        if not os.fork():
            write_until(point, sent, folder, method, arguments)
        status = os.waitstatus_to_exitcode(os.wait()[1])
        if status == 0:
            return
        assert status in (130, -signal.SIGKILL), f"status {status} at point {point}"


if __name__ == "__main__":
    main(*sys.argv[1:])
