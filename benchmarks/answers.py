"""Accuracy and speed of `ask` on a graph.

python benchmarks/answers.py GRAPH PAIRS.csv… (the first table is also the one that is timed)
"""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from knockon import CausalGraph
from knockon.scoring.pairs import read_pairs


def command_seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "knockon", *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def warm_milliseconds(graph, pairs):
    """The median and the 99th percentile."""
    seconds = []
    graph.ask("warming up", "the models")
    for pair in pairs:
        start = time.perf_counter()
        graph.ask(pair.cause, pair.effect)
        seconds.append(time.perf_counter() - start)
    return np.percentile(seconds, [50, 99]) * 1000


def speed(address, table):
    pairs = read_pairs(Path(table))
    median, worst = warm_milliseconds(CausalGraph(address), pairs)
    print(f"warm ask: median {median:.0f} ms, 99th percentile {worst:.0f} ms")
    cold = np.median([command_seconds("ask", pair.cause, pair.effect, "-g", address) for pair in pairs[:5]])
    print(f"cold command: {cold:.2f} s")
    print(f"--pairs: {len(pairs) / command_seconds('ask', '--pairs', table, '--json', '-g', address):.0f} a second")


if __name__ == "__main__":
    address, *tables = sys.argv[1:]
    speed(address, tables[0])
    for table in tables:
        for row in CausalGraph(address).evaluate(table):
            print(Path(table).stem, row)
