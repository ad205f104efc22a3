"""Corrected sentences as `knockon train` reads them: each with all the mentions that it now has."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knockon.kg.corrections import moved
from knockon.kg.folder import FolderSource
from knockon.kg.places import read_places
from knockon.kg.quoting import between
from knockon.kg.store import written_atomically
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.plain import to_json
from knockon.ontology.records import Mention, Span


def export_sentences(source: FolderSource, output: Path) -> int:
    """Returns how many were written. One with a mention that has no words for a cue is left out."""
    snapshot = source.snapshot
    if output.resolve().is_relative_to(snapshot.folder.resolve()):
        raise UsageError(f"{output} is inside the graph's folder; write the sentences somewhere else.")
    labels: dict[str, dict[tuple[Span, Span], dict[str, Any]]] = {
        sentence: {} for sentence in sorted(read_places(snapshot.folder / str(snapshot.manifest.version)))
    }
    if not labels:
        raise KnockonError("The graph has no corrections to export; make one with `knockon correct MENTION`.")
    rows = np.flatnonzero(pc.is_in(snapshot.mentions["sentence"], pa.array(list(labels))).to_numpy())
    for mention in source.mentions(rows.tolist()):
        label = _label(mention)
        labels[mention.sentence][label["cause"], label["effect"]] = label
    lines = [
        to_json({"text": sentence, "mentions": list(found.values())}) + "\n"
        for sentence, found in labels.items()
        if all(label["cue"].text for label in found.values())
    ]
    with written_atomically(output) as unfinished:
        unfinished.write_text("".join(lines), "utf-8")
    return len(lines)


def _label(mention: Mention) -> dict[str, Any]:
    """A mention keeps its cue's words but not their place, so take the place nearest to the gap between its spans."""
    cause, effect = (moved(span, -mention.sentence_start) for span in (mention.cause, mention.effect))
    sentence, cue = mention.sentence, between(mention.sentence, cause, effect)
    if mention.cue:
        starts = [at for at in range(len(sentence)) if sentence.startswith(mention.cue, at)]
        start = min(starts, key=lambda at: max(cue.start - at, at - cue.end), default=None)
        cue = cue if start is None else Span(mention.cue, start, start + len(mention.cue))
    return {"cause": cause, "effect": effect, "cue": cue, "relation": mention.relation, "stance": mention.stance}
