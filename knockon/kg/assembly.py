"""Make a catalogue the graph: extract what is new, derive the tables, and switch to them."""

import datetime
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from knockon.extraction.extractor import Extractor
from knockon.kg import store
from knockon.kg.catalogue import Catalogue, read_catalogue, write_catalogue
from knockon.kg.corrections import corrected_table, write_corrections
from knockon.kg.derive import concept_rules, derive_tables
from knockon.kg.index import write_index
from knockon.kg.lessons import corrections_in, placed, read_lessons
from knockon.kg.parts import TextParts, extract_part, mentions_path, texts_path
from knockon.kg.places import write_places
from knockon.kg.store import Extraction, Manifest
from knockon.kg.vectors import StoredVectors, embedder_hash, write_vectors
from knockon.kg.word_index import index_part, words_path, write_word_index
from knockon.kg.workers import Workers
from knockon.ontology.progress import Progress


def assemble(
    folder: Path,
    old: Manifest,
    catalogue: Catalogue,
    texts: TextParts,
    extraction: Extraction,
    workers: Workers,
    progress: Progress,
) -> Manifest:
    """The caller holds the folder for writing."""
    embedder = embedder_hash()  # before the long work, in case it cannot be had
    wanted = {entry.text_hash for file in catalogue.values() for entry in file.entries}
    parts = texts.holding(wanted, extraction.signature, workers, progress)
    _complete(folder, parts, extraction, workers, progress)

    version = store.new_version(folder)
    previous = folder / old.version if old.version else None
    progress("Linking", 0, 1)
    write_catalogue(catalogue, texts.part_of, version)
    known_phrases = previous / "phrases.arrow" if previous and old.concept_rules == concept_rules() else None
    on_file = read_lessons(folder)
    lessons, places = placed(on_file, folder, old, parts, wanted)
    write_places(places, version)
    mentions = [mentions_path(folder, part, extraction.signature) for part in parts]
    derive_tables(version, mentions, known_phrases, lessons.vocabulary, corrected_table(lessons.corrections, places))
    write_word_index(version, parts)
    progress("Linking", 1, 1)
    embedded = previous if old.embedder_hash == embedder else None
    old_rows = write_vectors(version, embedded, workers, progress)
    write_index(version, StoredVectors(version), embedded, old_rows)

    manifest = replace(
        old,
        version=version.name,
        parts=parts,
        extraction=extraction,
        embedder_hash=embedder,
        concept_rules=concept_rules(),
        lessons=lessons.hash,
        written=datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
    )
    if gone := {one.sentence for one in on_file.corrections} - {one.sentence for one in lessons.corrections}:
        # Before the switch, after which nothing would tell that these sentences were a removed document's.
        write_corrections(
            [one for one in corrections_in(folder) if one.sentence not in gone], folder / store.CORRECTIONS
        )
    store.commit(folder, manifest)
    return manifest


def take_in_lessons(folder: Path, old: Manifest, progress: Progress) -> Manifest:
    """Apply the terms and corrections as their files now stand. The caller holds the folder for writing."""
    if read_lessons(folder).hash == old.lessons:
        return old
    catalogue = read_catalogue(folder / str(old.version))
    return assemble(folder, old, catalogue, TextParts(folder, old), old.extraction, Workers(), progress)


def _complete(folder: Path, parts: list[str], extraction: Extraction, workers: Workers, progress: Progress) -> None:
    """Give each part of texts its words and its mentions."""
    unread = [part for part in parts if not mentions_path(folder, part, extraction.signature).exists()]
    if unread:
        extract = partial(_extract, folder, extraction.signature, workers.extractor(extraction))
        sized = [(part, texts_path(folder, part).stat().st_size) for part in unread]
        workers.run(extract, sized, "Finding mentions", progress)
    unindexed = [(part, 1) for part in parts if not words_path(folder, part).exists()]
    workers.run(partial(index_part, folder), unindexed, "Indexing words", progress)


def _extract(folder: Path, signature: str, extractor: Callable[[], Extractor], part: str) -> None:
    if not (mentions := mentions_path(folder, part, signature)).exists():  # an earlier attempt may have got this far
        extract_part(texts_path(folder, part), mentions, extractor())
    index_part(folder, part)  # plain Python, so it is best done while other threads run the models
