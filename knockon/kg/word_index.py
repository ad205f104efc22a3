"""Where words occur together in the stored texts.

Each stretch of a few sentences has a Bloom filter of its words. The filters are stored bit by bit, so a search is
the AND of three short rows a word, and an update only lays the parts' rows side by side.
"""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from knockon.kg.arrow_files import mapped, read_arrow, write_arrow
from knockon.kg.parts import read_table, texts_path, write_table
from knockon.kg.store import PARTS
from knockon.ontology.concepts import base_form
from knockon.ontology.words import word_set

BITS = 1024
PARTS_AT_ONCE = 200
WORD = re.compile(r"\w+")
STRETCH = re.compile(r".{1,600}(?:[.!?]\s|\n|\Z)|.{1,600}\s|.{1,600}", re.DOTALL)
PLACES = pa.schema([("part", pa.int32()), ("row", pa.int32()), ("start", pa.int32()), ("end", pa.int32())])


def words_path(folder: Path, part: str) -> Path:
    return folder / PARTS / f"{part}.words.parquet"


@lru_cache(200_000)
def _hash(word: str) -> int:
    return 0 if word in word_set("function") else zlib.crc32(base_form(word).encode())


def _bits(hashes: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.stack([hashes, hashes >> 10, hashes >> 20]) % BITS


def index_part(folder: Path, part: str) -> None:
    places, hashes = [], []
    for row, text in enumerate(read_table(texts_path(folder, part))["text"].to_pylist()):
        for stretch in STRETCH.finditer(text):
            places.append((row, *stretch.span()))
            hashes.append(np.fromiter(map(_hash, set(WORD.findall(stretch[0].lower()))), np.int64))
    places += [(0, 0, 0)] * (-len(places) % 8)  # whole bytes
    filters = np.zeros((BITS, len(places)), bool)
    if hashes:
        filters[_bits(np.concatenate(hashes)), np.repeat(np.arange(len(hashes)), list(map(len, hashes)))] = True
    blobs = {"places": [np.array(places, np.int32).tobytes()], "filters": [np.packbits(filters, axis=1).tobytes()]}
    write_table(pa.table(blobs), words_path(folder, part))


def write_word_index(version: Path, parts: list[str]) -> None:
    def blob(part: str, column: str) -> bytes:
        return read_table(words_path(version.parent, part), [column])[column][0].as_py()

    places = [np.empty((0, 4), np.int32)]
    for number, part in enumerate(parts):
        places.append(np.insert(np.frombuffer(blob(part, "places"), np.int32).reshape(-1, 3), 0, number, axis=1))
    write_arrow(version / "stretches.arrow", PLACES, [pa.record_batch(list(np.concatenate(places).T), PLACES)])
    width, written = sum(map(len, places)) // 8, 0
    with (version / "stretches.bits").open("wb") as file:
        for first in range(0, len(parts), PARTS_AT_ONCE):
            blobs = (blob(part, "filters") for part in parts[first : first + PARTS_AT_ONCE])
            filters = np.hstack([np.frombuffer(one, np.uint8).reshape(BITS, -1) for one in blobs])
            for bit, row in enumerate(filters):
                file.seek(bit * width + written)
                file.write(row.data)
            written += filters.shape[1]


class WordIndex:
    def __init__(self, version: Path) -> None:
        self._places = read_arrow(version / "stretches.arrow")
        self._filters = np.frombuffer(mapped(version / "stretches.bits"), np.uint8).reshape(
            BITS, len(self._places) // 8
        )

    def places(self, words: Sequence[str]) -> pa.Table:
        """Every stretch with all the words, and a few without."""
        rows = _bits(np.array([_hash(word) for word in words], np.int64)).ravel()
        held = np.bitwise_and.reduce(self._filters[rows])
        octets = np.flatnonzero(held != 0)  # few, so only these are unpacked
        bits = np.flatnonzero(np.unpackbits(held[octets]))
        return self._places.take(8 * octets[bits // 8] + bits % 8)
