"""Speed of maps on a graph, and the pictures to judge them by.

python benchmarks/maps.py GRAPH FOLDER [PHRASE…]
"""

import itertools
import subprocess
import sys
import time
from pathlib import Path

from knockon import CausalGraph
from knockon.ontology.concepts import is_vague

PHRASES = ["inflation", "drought", "diabetes", "civil war"]
FACTORS = 200


def timed(label, address, *arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "knockon", *map(str, arguments), "-g", address]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    print(f"{label}: {time.perf_counter() - start:.2f} s", flush=True)


def commonest_factors(address):
    """The slowest list there is, since these have the most mentions between them."""
    source = CausalGraph(address).location.source()
    concepts = source.concepts(source.commonest(3 * FACTORS))
    return [name for name, key in zip(concepts.names, concepts.keys, strict=True) if not is_vague(key)][:FACTORS]


if __name__ == "__main__":
    address, folder, *phrases = sys.argv[1:]
    output = Path(folder)
    output.mkdir(parents=True, exist_ok=True)
    for phrase in phrases or PHRASES:
        timed(f"export {phrase}", address, "export", phrase, "-o", output / f"{phrase}.html")
        timed(f"whatif {phrase}", address, "whatif", phrase)
    for phrase, method in itertools.product(phrases or PHRASES, ("export", "whatif")):
        warm = CausalGraph(address)  # afresh, so that it remembers no earlier map
        warm.ask("rain", "floods")
        start = time.perf_counter()
        getattr(warm, method)(phrase)
        print(f"{method} {phrase}, in an open graph: {time.perf_counter() - start:.2f} s", flush=True)
    factors = commonest_factors(address)
    (output / "factors.txt").write_text("\n".join(["factor", *factors]), "utf-8")
    timed(f"map of {len(factors)} factors", address, "map", output / "factors.txt", "-o", output / "draft.csv")
    timed("export of the whole graph", address, "export", "-o", output / "whole.csv")
