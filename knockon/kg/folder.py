"""The scorer's view of a graph's folder."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knockon.kg.arrow_files import taken
from knockon.kg.index import VectorIndex
from knockon.kg.selection import fields_of, fitting
from knockon.kg.snapshot import Snapshot
from knockon.kg.source import LINK, Concepts, Ids, Info, Links
from knockon.ontology.filters import Filters
from knockon.ontology.records import Document, Mention, mention_of
from knockon.ontology.vocabulary import Vocabulary

KEPT_PARTS = 32


class FolderSource:
    """Its ids are row numbers in the snapshot's tables."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._column = {name: snapshot.mentions[name].to_numpy() for name in (*LINK.names[1:], "document")}  # type: ignore[index]
        self._effects, self._by_effect = (column.to_numpy() for column in snapshot.by_effect.columns)
        self._keys, self._names = (_whole(snapshot.concepts[name]) for name in ("key", "name"))
        self._uses = snapshot.concepts["mentions"].to_numpy()
        self._texts = lru_cache(KEPT_PARTS)(snapshot.texts)  # every search for passages starts in the first parts
        self._fitting = lru_cache(16)(lambda filters: fitting(snapshot.documents, filters))

    @cached_property
    def index(self) -> VectorIndex:
        return VectorIndex(self.snapshot.vectors, self.snapshot.index)

    def near(self, vector: NDArray[np.float32], key: str, limit: int) -> tuple[Ids, NDArray[np.float32]]:
        ids = self.index.nearest(vector, limit)
        own = self._place_of(key)
        exists = own < len(self._keys) and self._keys[own].as_py() == key
        ids = np.union1d(ids, [own]) if exists else np.sort(ids)
        cosines = np.minimum(self.snapshot.vectors[ids].astype(np.float32) @ vector, np.float32(0.9999))
        if exists:
            cosines[ids == own] = 1
        order = np.argsort(-cosines, kind="stable")
        return ids[order], cosines[order]

    def concepts(self, ids: Ids) -> Concepts:
        keys, names = (column.take(ids).to_pylist() for column in (self._keys, self._names))
        return Concepts(
            ids, keys, names, self._uses[ids].astype(np.int64), self.snapshot.vectors[ids].astype(np.float32)
        )

    def commonest(self, limit: int) -> Ids:
        return np.argsort(-self._uses, kind="stable")[:limit]

    def completing(self, text: str, limit: int) -> Ids:
        fits = pc.or_(pc.starts_with(self._names, text), pc.match_substring(self._names, f" {text}"))
        ids = np.flatnonzero(fits.to_numpy(zero_copy_only=False))
        return ids[np.argsort(-self._uses[ids], kind="stable")[:limit]]

    @property
    def vocabulary(self) -> Vocabulary:
        return self.snapshot.vocabulary

    def covered(self, terms: Sequence[str]) -> Ids:
        keys = self.snapshot.covered.filter(pc.field("term").isin(terms))["key"].unique().to_pylist()
        return np.array([self._place_of(key) for key in keys], np.int64)

    def links(self, causes: Ids | None, effects: Ids | None, filters: Filters) -> Links:
        if causes is None:
            assert effects is not None
            rows = self._by_effect[_rows_with(self._effects, effects)]
        else:
            rows = _rows_with(self._column["cause"], causes)
            if effects is not None:
                rows = rows[np.isin(self._column["effect"][rows], effects, kind="table")]
        if filters:
            rows = rows[self._fitting(filters)[self._column["document"][rows]]]
        links = np.empty(len(rows), LINK)
        links["mention"] = rows
        for name in LINK.names[1:]:  # type: ignore[index]
            links[name] = self._column[name][rows]
        return links

    def mentions(self, ids: Sequence[int]) -> list[Mention]:
        documents, cited = np.unique(self._column["document"][list(ids)], return_inverse=True)
        described, rows = taken(self._cited, documents).to_pylist(), taken(self._quoted, ids).to_pylist()
        return [mention_of(row, described[at]) for row, at in zip(rows, cited, strict=True)]

    def stretches(self, words: Sequence[str], filters: Filters) -> Iterator[tuple[str, Document, int, int]]:
        places, documents = self.snapshot.words.places(words), self.snapshot.documents
        parts, fits = places["part"].to_numpy(), self._fitting(filters) if filters else np.True_
        for part in (np.intersect1d(parts, self._part_of[fits]) if filters else np.unique(parts)).tolist():
            numbers = np.flatnonzero((self._part_of == part) & fits)[::-1]  # so that the earliest has the last word
            holders = dict(zip(self._text_hashes.take(numbers).to_pylist(), numbers.tolist(), strict=True))
            texts, (first, end) = self._texts(self.snapshot.manifest.parts[part]), parts.searchsorted([part, part + 1])
            for place in places[first:end].to_pylist():
                if (number := holders.get(texts["text_hash"][place["row"]].as_py())) is not None:
                    row = _row(documents, number)
                    yield row["key"], _document(row, texts["text"][place["row"]].as_py()), place["start"], place["end"]

    def document(self, key: str) -> tuple[Document, list[Mention]] | None:
        number = self.snapshot.documents["key"].index(key).as_py()
        if number < 0:
            return None
        row = _row(self.snapshot.documents, number)
        texts = self.snapshot.texts(row["part"])
        text = texts["text"][texts["text_hash"].index(row["text_hash"]).as_py()].as_py()
        mentions = self.mentions(np.flatnonzero(self._column["document"] == number).tolist())
        return _document(row, text), sorted(mentions, key=lambda mention: (mention.cause.start, mention.effect.start))

    def undated(self, filters: Filters) -> int:
        dateless = self.snapshot.documents["date"].is_null().to_numpy()
        return int((dateless & self._fitting(Filters(where=filters.where))).sum())

    def info(self) -> Info:
        snapshot, extraction = self.snapshot, self.snapshot.manifest.extraction
        dates = snapshot.documents["date"].drop_null()  # in order
        first, last = (dates[0].as_py(), dates[-1].as_py()) if len(dates) else (None, None)
        tables = snapshot.documents, snapshot.mentions, snapshot.phrases, snapshot.concepts, snapshot.phrase_edges
        documents, mentions, phrases, concepts, edges = map(len, tables)
        return Info(
            *(documents, mentions, phrases, concepts, edges, first, last, documents - len(dates)),
            fields=fields_of(snapshot.documents),
            extractor=extraction.model_hash,
            thorough=extraction.thorough,
            events=len(extraction.events),
            written=snapshot.manifest.written,
            format=snapshot.manifest.format,
        )

    @cached_property
    def _quoted(self) -> pa.Table:
        return self.snapshot.mentions.drop_columns([*self._column, "date", "cause_phrase", "effect_phrase"])

    @cached_property
    def _cited(self) -> pa.Table:
        return self.snapshot.documents.select(["key", "id", "title", "date", "url", "source", "file"])

    @cached_property
    def _text_hashes(self) -> pa.Array:
        return _whole(self.snapshot.documents["text_hash"])

    @cached_property
    def _part_of(self) -> NDArray[np.int32]:
        """Each document's part, by its place in the manifest."""
        return pc.index_in(self.snapshot.documents["part"], pa.array(self.snapshot.manifest.parts, "string")).to_numpy()

    def _place_of(self, key: str) -> int:
        return bisect_left(self._keys, key, key=lambda stored: stored.as_py())


def _whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _row(table: pa.Table, number: int) -> dict[str, Any]:
    return table.slice(number, 1).to_pylist()[0]


def _document(row: dict[str, Any], text: str) -> Document:
    described = row["title"], row["date"], row["url"], row["source"]
    return Document(row["id"], text, *described, dict(row["meta"]), tuple(row["pages"]))


def _rows_with(ordered: NDArray[np.int32], values: Ids) -> Ids:
    """The positions in a sorted column of all these values."""
    wanted = np.unique(values).astype(ordered.dtype)
    starts, ends = np.searchsorted(ordered, wanted), np.searchsorted(ordered, wanted, "right")
    counts = ends - starts
    return np.repeat(ends - np.cumsum(counts), counts) + np.arange(counts.sum())
