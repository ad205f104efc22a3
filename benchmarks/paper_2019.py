"""Table 5 of Hassanzadeh et al. 2019: its five methods, and knockon's default, on one graph.

python benchmarks/paper_2019.py GRAPH RESULTS PAIRS.csv…

Each finished cell is kept in the folder RESULTS and each index in the graph, so a stopped run goes on where it was.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from knockon import CausalGraph
from knockon.api.cli.output import progress_bar
from knockon.kg.store import read_manifest, written_atomically
from knockon.ontology.hashing import short_hash
from knockon.scoring.methods import METHODS

PAPER = {  # its best accuracies, by the name of the file
    "semeval": dict(zip(METHODS, (0.529, 0.540, 0.720, 0.734, 0.619), strict=True)),
    "risk_models": dict(zip(METHODS, (0.531, 0.543, 0.508, 0.520, 0.557), strict=True)),
}


def evaluated(graph, table, method, results):
    """The rows of `evaluate` against all non-causal pairs. The default brings its two baselines."""
    inputs = short_hash(read_manifest(graph.location.folder).version, table.read_bytes())
    kept = results / f"{table.stem}.{method or 'default'}.{inputs}.json"
    if not kept.exists():
        with progress_bar() as progress:
            rows = [asdict(row) for row in graph.evaluate(table, method=method, progress=progress) if row.kind == "all"]
        with written_atomically(kept) as unfinished:
            unfinished.write_text(json.dumps(rows))
    return json.loads(kept.read_text())


def best(row, measure):
    thresholds = (row[f"{measure}_threshold"], row[f"{measure}_c_threshold"])
    return f"{row[f'best_{measure}']:.3f} | {', '.join(f'{at:g}' for at in thresholds if at is not None)}"


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    graph, results, tables = CausalGraph(sys.argv[1]), Path(sys.argv[2]), list(map(Path, sys.argv[3:]))
    results.mkdir(parents=True, exist_ok=True)
    print("| set | method | best accuracy | at | best F1 | at | the paper's best accuracy |\n" + "|---" * 7 + "|")
    for table in tables:
        for method in (*METHODS, None):
            for row in evaluated(graph, table, method, results):
                paper = PAPER.get(table.stem, {}).get(method)
                cells = (
                    table.stem,
                    row["method"],
                    best(row, "accuracy"),
                    best(row, "f1"),
                    f"{paper:.3f}" if paper else "",
                )
                print(f"| {' | '.join(cells)} |", flush=True)
