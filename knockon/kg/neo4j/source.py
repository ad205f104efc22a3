"""The scorer's view of a graph on Neo4j."""

import datetime
import json
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from knockon.extraction.embedder import DIMENSIONS
from knockon.kg.neo4j.connection import Server, statements
from knockon.kg.neo4j.state import overtaken
from knockon.kg.neo4j.stored import PACKED_LINK, hex_key, hex_numbers, meta_of, meta_property
from knockon.kg.source import LINK, Concepts, Ids, Info, Links
from knockon.kg.word_index import STRETCH, WORD
from knockon.ontology.concepts import base_form
from knockon.ontology.errors import KnockonError
from knockon.ontology.filters import DOCUMENT_FIELDS, Filters
from knockon.ontology.records import Document, Mention, mention_of
from knockon.ontology.vocabulary import Vocabulary, vocabulary_from

Item = TypeVar("Item")
REMEMBERED = 30_000  # concepts, and as many mentions
WORDS_APART = 50  # at most, in a passage
DOCUMENTS_SEARCHED, DOCUMENTS_FILTERED = 6, 5000


class Neo4jSource:
    """The graph as one push left it. Its ids are hashes of keys."""

    def __init__(self, server: Server, state: dict[str, Any]) -> None:
        self.server = server
        self.push = state["push"]
        described = json.loads(state["info"])
        for name in ("first_date", "last_date"):
            described[name] = described[name] and datetime.date.fromisoformat(described[name])
        described |= {name: tuple(one) for name, one in described.items() if isinstance(one, list)}
        self._info = Info(**described)
        self._concepts, self._mentions = _Remembered(self._read_concepts), _Remembered(self._read_mentions)
        self._fitting, self._commonest = lru_cache(16)(self._read_fitting), lru_cache(4)(self._read_commonest)

    def near(self, vector: NDArray[np.float32], key: str, limit: int) -> tuple[Ids, NDArray[np.float32]]:
        numbers, scores, own = self._read("near", vector=vector.tolist(), key=key, limit=limit)
        ids = np.array(numbers, np.int64)
        cosines = np.minimum(2 * np.array(scores) - 1, 0.9999)  # the index scores (1 + cosine) / 2, unquantised
        if own is not None:
            ids, cosines = np.append(own, ids[ids != own]), np.append(1, cosines[ids != own])
        order = np.lexsort((ids, -cosines))
        return ids[order], cosines[order].astype(np.float32)

    def concepts(self, ids: Ids) -> Concepts:
        found: list[Any] = self._concepts.get(ids.tolist())
        keys, names, mentions, vectors = ([row[column] for row in found] for column in range(4))
        stacked = np.array(vectors, np.float32).reshape(-1, DIMENSIONS)
        return Concepts(ids, keys, names, np.array(mentions, np.int64), stacked)

    def commonest(self, limit: int) -> Ids:
        return np.array(self._commonest(limit), np.int64)

    def completing(self, text: str, limit: int) -> Ids:
        return np.array(self._read("completing", text=text, limit=limit), np.int64)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_from(self._read("terms"))

    def covered(self, terms: Sequence[str]) -> Ids:
        return np.array(self._read("covered", terms=list(terms)), np.int64)

    def links(self, causes: Ids | None, effects: Ids | None, filters: Filters) -> Links:
        ends = {name: ids.tolist() for name, ids in (("causes", causes), ("effects", effects)) if ids is not None}
        statement = "links_to" if causes is None else "links_from" if effects is None else "links_between"
        links = np.frombuffer(b"".join(self._read(statement, **ends) if all(ends.values()) else ()), PACKED_LINK)
        if filters:
            links = links[np.isin(links["document"], self._fitting(filters)[0])]
        return links[np.argsort(links["mention"])][list(LINK.names or ())].astype(LINK)

    def mentions(self, ids: Sequence[int]) -> list[Mention]:
        return self._mentions.get(ids)

    def stretches(self, words: Sequence[str], filters: Filters) -> Iterator[tuple[str, Document, int, int]]:
        close_together = '"{}"~{}'.format(" ".join(WORD.findall(" ".join(words))), WORDS_APART)
        keys = self._read(
            "documents_with", words=close_together, limit=DOCUMENTS_FILTERED if filters else DOCUMENTS_SEARCHED
        )
        if filters:
            keys = np.array(keys)[np.isin(hex_numbers(keys), self._fitting(filters)[0])].tolist()
        wanted = {base_form(word) for word in words}
        for key in keys[:DOCUMENTS_SEARCHED]:
            for document in map(_document, self._read("document", key=key)):
                for stretch in STRETCH.finditer(document.text):
                    if wanted.issubset(map(base_form, set(WORD.findall(stretch[0].lower())))):
                        yield key, document, *stretch.span()

    def document(self, key: str) -> tuple[Document, list[Mention]] | None:
        if not (found := self._read("document", key=key)):
            return None
        mentions = self.mentions(hex_numbers(self._read("mentions_in", key=key)).tolist())
        return _document(found[0]), sorted(mentions, key=lambda mention: (mention.cause.start, mention.effect.start))

    def undated(self, filters: Filters) -> int:
        return self._fitting(Filters(where=filters.where))[1] if filters.where else self._info.undated

    def info(self) -> Info:
        return self._info

    def _read(self, name: str, **parameters: Any) -> Any:
        reads = statements("reads")
        ((found, push),) = self.server.run(reads["checked"].replace("<read>", reads[name]), **parameters)
        if push != self.push:
            raise overtaken(self.server)
        return found

    def _read_concepts(self, numbers: list[int]) -> dict[int, tuple[str, str, int, NDArray[np.float32]]]:
        found = self._read("concepts", numbers=numbers)
        return {number: (key, name, uses, np.array(vector, np.float32)) for number, key, name, uses, vector in found}

    def _read_mentions(self, numbers: list[int]) -> dict[int, Mention]:
        found = self._read("mentions", ids=[hex_key(number) for number in numbers])
        mentions = [mention_of(stored, document | {"date": _date(document)}) for stored, document in found]
        return dict(zip(hex_numbers([mention.id for mention in mentions]).tolist(), mentions, strict=True))

    def _read_commonest(self, limit: int) -> list[int]:
        return self._read("commonest", limit=limit)

    def _read_fitting(self, filters: Filters) -> tuple[Ids, int]:
        """The documents that may be drawn on, and how many of them are undated."""
        filters.check_fields(self._info.fields)
        where = [{"names": [key, meta_property(key)], "values": values} for key, values in filters.where]
        keys, undated = self._read(
            "fitting", since=filters.since, until=filters.until, where=where, fields=DOCUMENT_FIELDS
        )
        return hex_numbers(keys), undated


class _Remembered(Generic[Item]):
    """Reads what it has not seen in one round trip. The scorer asks for the same ones many times a question."""

    def __init__(self, read: Callable[[list[int]], dict[int, Item]]) -> None:
        self._read = read
        self._known: dict[int, Item] = {}
        self._lock = threading.Lock()

    def get(self, ids: Sequence[int]) -> list[Item]:
        found = {number: item for number in ids if (item := self._known.get(number)) is not None}
        if new := list(set(ids) - found.keys()):
            found |= self._read(new)
            if not found.keys() >= set(new):
                raise KnockonError("Part of the graph has been deleted from Neo4j; `knockon push` puts it back.")
            with self._lock:
                if len(self._known) > REMEMBERED:
                    self._known = {}
                self._known.update(found)
        return [found[number] for number in ids]


def _date(stored: dict[str, Any]) -> datetime.date | None:
    return stored["date"].to_native() if stored.get("date") else None


def _document(stored: dict[str, Any]) -> Document:
    described = stored.get("title"), _date(stored), stored.get("url"), stored.get("source")
    return Document(stored["id"], stored["text"], *described, meta_of(stored), tuple(stored["_pages"]))
