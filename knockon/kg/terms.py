"""The terms file, and what its rows do to the meanings of a graph's phrases."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from knockon.kg.store import written_atomically
from knockon.ontology.cells import safe_cell
from knockon.ontology.errors import UsageError
from knockon.ontology.terms import TERM_RELATIONS, Term, has_words
from knockon.ontology.vocabulary import Vocabulary

if TYPE_CHECKING:
    from knockon.extraction.readers import Row

COLUMNS = ("term", "relation", "concept")
MOST_TERMS, LONGEST_TERM = 5000, 200  # rows; characters
TERM_ROWS = pa.schema([(name, pa.string()) for name in ("id", *COLUMNS)] + [("line", pa.int64())])
# A row for each term that covers a phrase, with the meaning that the phrase then has.
COVERED = pa.schema([(name, pa.string()) for name in ("text", "term", "name", "key")] + [("trend", pa.int8())])


def read_rows(path: Path) -> "list[Row]":
    from knockon.extraction.readers import read_table

    rows = []
    for row in read_table(path, COLUMNS, headerless=True):
        rows.append(row)
        if len(rows) > MOST_TERMS:
            raise UsageError(f"{path} has more than {MOST_TERMS:,} terms; keep those that your documents use.")
    return rows


def vocabulary_of(rows: "Sequence[Row]", path: Path) -> Vocabulary:
    try:
        terms = {term.id: term for term in map(_term, reversed(rows))}
        return Vocabulary(sorted(terms.values(), key=lambda term: term.line))
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def _term(row: "Row") -> Term:
    term, relation, concept = (" ".join(row.cells[name].split()) for name in COLUMNS)
    known = next((known for known in TERM_RELATIONS if known == relation.lower()), None)
    if known is None:
        raise UsageError(f"Line {row.line} has the relation {relation[:40]!r}; use {', '.join(TERM_RELATIONS)}.")
    for name, text in (("term", term), ("concept", concept)):
        if len(text) > LONGEST_TERM or not any(map(str.isalnum, text)) or not has_words(text):
            raise UsageError(f"Line {row.line} needs a {name} in words, of up to {LONGEST_TERM} characters.")
    return Term(term, known, concept, row.line)


def write_rows(rows: "Sequence[Row]", path: Path) -> None:
    """As plain CSV, whatever they were read from. Other columns, such as notes, are kept."""
    names = list(dict.fromkeys([*COLUMNS, *(name for row in rows for name in row.cells if name)]))
    with written_atomically(path) as unfinished, unfinished.open("w", encoding="utf-8", newline="") as file:
        lines = [names, *([row.cells.get(name, "") for name in names] for row in rows)]
        csv.writer(file, lineterminator="\n").writerows([list(map(safe_cell, cells)) for cells in lines])


def term_table(vocabulary: Vocabulary) -> pa.Table:
    return pa.Table.from_pylist([vars(term) | {"id": term.id} for term in vocabulary.rules.terms], TERM_ROWS)


def covered_table(vocabulary: Vocabulary, phrases: Iterable[str]) -> pa.Table:
    readings = ((text, reading) for text in phrases if (reading := vocabulary.read(text)))
    rows = [{"text": text, "term": row.id, **vars(read.meaning)} for text, read in readings for row in read.rows]
    return pa.Table.from_pylist(rows, COVERED)
