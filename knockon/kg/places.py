"""Where sentences stand in the stored texts, whether or not the extractor found anything in them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa

from knockon.extraction.extractor import LONGEST_QUOTE
from knockon.extraction.sentences import sentences
from knockon.kg.arrow_files import read_arrow, write_arrow
from knockon.kg.parts import read_table, texts_path

Place = tuple[str, int]  # a text's hash, and an offset in it
Places = dict[str, set[Place]]  # by sentence
FILE = "places.arrow"
_ROWS = pa.schema([("sentence", pa.string()), ("text_hash", pa.string()), ("start", pa.int64())])


def stored_texts(folder: Path, parts: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each with its hash first."""
    for part in parts:
        table = read_table(texts_path(folder, part))
        yield from zip(table["text_hash"].to_pylist(), table["text"].to_pylist(), strict=True)


def find_places(wanted: set[str], texts: Iterable[tuple[str, str]], places: Places) -> None:
    """Add to `places`. Only a whole sentence counts, or a stretch of one that is too long to be quoted whole."""
    for text_hash, text in texts if wanted else ():
        flat = text.replace("\n", " ").replace("\r", " ").replace("\f", " ")
        held = {quote for quote in wanted if quote in flat}
        for start, sentence in sentences(text) if held else ():
            for quote in held if len(sentence) > LONGEST_QUOTE else held & {sentence}:
                if quote in sentence:
                    places.setdefault(quote, set()).add((text_hash, start + sentence.index(quote)))


def read_places(version: Path) -> Places:
    places = defaultdict(set)
    for row in read_arrow(version / FILE).to_pylist():
        places[row["sentence"]].add((row["text_hash"], row["start"]))
    return dict(places)


def write_places(places: Places, version: Path) -> None:
    rows = [dict(zip(_ROWS.names, (key, *place), strict=True)) for key, found in places.items() for place in found]
    write_arrow(version / FILE, _ROWS, pa.Table.from_pylist(rows, _ROWS).to_batches())
