"""What the tests of updates, removals and interruptions share."""

import json

import pyarrow as pa
import pyarrow.parquet as pq

from knockon import CausalGraph
from knockon.kg.elements import rows
from knockon.kg.snapshot import open_snapshot
from knockon.ontology import schema

DROUGHT = "The drought caused crop failures."
FLOODS = "Heavy rain caused floods."
SMOKING = "Smoking causes cancer."
STRIKE = "The strike caused delays."
FIRE = "Lightning caused the fire."
SECRET = "The zorblax leak caused the quibbleton scandal."


def write(folder, files):
    """A file's content is its text, or a list of rows for JSON Lines."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else "".join(json.dumps(row) + "\n" for row in content)
        (folder / name).write_text(text, "utf-8")
    return folder


def elements(graph, element):
    snapshot = open_snapshot(graph.location.folder)
    return [row for batch in rows(snapshot, element) for row in batch.to_pylist()]


def texts(graph):
    return sorted(document["text"] for document in elements(graph, schema.DOCUMENT))


def contents(graph):
    """Every node and edge with every property, but for when a document was added."""
    stored = [element for element in (*schema.NODES, *schema.EDGES) if element is not schema.SIMILAR_TO]
    return [sorted(repr(row | {"added": None}) for row in elements(graph, element)) for element in stored]


def tables(graph):
    """The same, as the folder stores it: quicker to read."""
    snapshot = open_snapshot(graph.location.folder)
    derived = snapshot.mentions, snapshot.phrases, snapshot.concepts, snapshot.phrase_edges, snapshot.concept_edges
    return (
        snapshot.documents.drop_columns(["added", "part"]).to_pylist(),
        sorted(text for part in snapshot.manifest.parts for text in snapshot.texts(part)["text"].to_pylist()),
        [table.to_pylist() for table in derived],
        snapshot.vectors.tobytes(),
    )


def fresh(folder, *paths, **options):
    graph = CausalGraph(folder)
    graph.build(*paths, **options)
    return graph


def counts(report):
    return report.added, report.replaced, report.removed, report.unchanged


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def files_holding(folder, word):
    """As bytes, or once decoded."""
    found = []
    for name, content in files_in(folder).items():
        if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
            content += repr(pq.read_table(pa.BufferReader(content)).to_pylist()).encode()
        if word.encode() in content.lower():
            found.append(name)
    return found


class Stages(list):
    """A progress callback that notes the stages that had work to do."""

    def __call__(self, stage, done, total):
        self.append(stage)

    @property
    def ran_models(self):
        return "Finding mentions" in self or "Embedding concepts" in self
