"""What a build or a removal did."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knockon.kg.arrow_files import taken
from knockon.kg.intake import Changes, Named
from knockon.kg.snapshot import Snapshot
from knockon.kg.store import Extraction
from knockon.ontology.concepts import is_vague
from knockon.ontology.records import Skipped

NEW_LINKS, TRIED = 5, 100


@dataclass(frozen=True)
class NewLink:
    cause: str
    effect: str
    sign: int
    sources: int
    example: str


@dataclass(frozen=True)
class Report:
    added: int
    replaced: int
    removed: int
    skipped: int
    unchanged: int
    gone: int  # from the paths given, but kept for want of a prune
    moved_files: int
    documents: int  # these four describe the graph as it now stands
    mentions: int
    phrases: int
    edges: int
    extracted_again: bool  # the extractor changed, so every stored text went through the new one
    dry_run: bool
    new_links: tuple[NewLink, ...]
    added_documents: tuple[Named, ...]
    replaced_documents: tuple[Named, ...]
    removed_documents: tuple[Named, ...]
    repeated_ids: tuple[Named, ...]
    skipped_input: tuple[Skipped, ...]
    newly_skipped: tuple[Skipped, ...]


def report(
    changes: Changes,
    before: Snapshot | None,
    after: Snapshot | None,
    gone: int,
    extraction: Extraction,
    dry_run: bool = False,
) -> Report:
    is_new_version = after is not None and (before is None or before.manifest != after.manifest)
    return Report(
        added=len(changes.added),
        replaced=len(changes.replaced),
        removed=len(changes.removed),
        skipped=len(changes.skipped),
        unchanged=changes.unchanged,
        gone=gone,
        moved_files=changes.moved_files,
        documents=len(after.documents) if after else 0,
        mentions=len(after.mentions) if after else 0,
        phrases=len(after.phrases) if after else 0,
        edges=len(after.phrase_edges) if after else 0,
        extracted_again=before is not None and before.manifest.extraction.signature != extraction.signature,
        dry_run=dry_run,
        new_links=_new_links(before, after) if after and is_new_version else (),
        added_documents=tuple(changes.added),
        replaced_documents=tuple(changes.replaced),
        removed_documents=tuple(changes.removed),
        repeated_ids=tuple(changes.repeated_ids),
        skipped_input=tuple(changes.skipped),
        newly_skipped=tuple(changes.newly_skipped),
    )


def _new_links(before: Snapshot | None, after: Snapshot) -> tuple[NewLink, ...]:
    """The best-supported signed links between concepts that the graph did not have before."""
    edges, size = after.concept_edges, len(after.concepts)
    codes = _link_codes(edges, np.arange(size), size)
    is_new = (codes >= 0) & (edges["start"].to_numpy() != edges["finish"].to_numpy())
    if before:
        numbers = pc.index_in(before.concepts["key"], after.concepts["key"].combine_chunks()).fill_null(-1).to_numpy()
        is_new &= ~np.isin(codes, _link_codes(before.concept_edges, numbers, size))
    rows = np.flatnonzero(is_new)
    best = taken(edges, rows[np.argsort(-edges["weight"].to_numpy()[rows], kind="stable")[:TRIED]])
    causes, effects = (taken(after.concepts, best[end]).to_pylist() for end in ("start", "finish"))
    sentences = after.mentions["sentence"]
    links = [
        NewLink(cause["name"], effect["name"], edge["kind"], edge["sources"], sentences[edge["example"]].as_py())
        for edge, cause, effect in zip(best.to_pylist(), causes, effects, strict=True)
        if not is_vague(cause["key"]) and not is_vague(effect["key"])
    ]
    return tuple(links[:NEW_LINKS])


def _link_codes(edges: pa.Table, numbers: NDArray[np.integer], size: int) -> NDArray[np.int64]:
    """One number for each edge, with its concepts renumbered; -1 if it has no sign, or a concept has no number."""
    start, finish = (numbers[edges[end].to_numpy()].astype(np.int64) for end in ("start", "finish"))
    sign = edges["kind"].to_numpy()
    return np.where((sign != 0) & (start >= 0) & (finish >= 0), 2 * (start * size + finish) + (sign > 0), -1)
