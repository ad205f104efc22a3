"""What a build or a removal did."""

from dataclasses import dataclass

import duckdb

from knockon.kg.intake import Changes, Named
from knockon.kg.snapshot import Snapshot
from knockon.kg.store import Extraction
from knockon.ontology.concepts import is_vague
from knockon.ontology.records import Skipped

NEW_LINKS = 5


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
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        for name, snapshot in (("new", after), ("old", before or after)):
            edges = snapshot.concept_edges if name == "new" or before else snapshot.concept_edges.slice(0, 0)
            for side in ("start", "finish"):
                for column in ("key", "name"):
                    edges = edges.append_column(f"{side}_{column}", snapshot.concepts[column].take(edges[side]))
            database.register(f"{name}_edges", edges)
        rows = database.sql(
            """SELECT start_key, finish_key, start_name, finish_name, kind, sources, example
            FROM new_edges ANTI JOIN old_edges USING (start_key, finish_key, kind)
            WHERE kind <> 0 AND start <> finish ORDER BY weight DESC, start, finish LIMIT 100"""
        ).fetchall()
    links = [
        NewLink(cause, effect, sign, sources, after.mentions["sentence"][example].as_py())
        for cause_key, effect_key, cause, effect, sign, sources, example in rows
        if not is_vague(cause_key) and not is_vague(effect_key)
    ]
    return tuple(links[:NEW_LINKS])
