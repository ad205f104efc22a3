"""Getting our own N-Triples through Oxigraph's parser, which refuses a literal over 16 MiB."""

import json
from collections.abc import Iterator
from io import BytesIO

from pyoxigraph import Literal, NamedNode, Quad

LONGEST_LINE = 8_000_000  # bytes


class Parsable:
    """Blocks of lines, less the overlong ones, which gather in `aside`. It can also be read as a file."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self.aside: list[Quad] = []
        self.blocks = filter(None, map(self._without_overlong, blocks))
        self._block = BytesIO()

    def read(self, size: int) -> bytes:
        if not (some := self._block.read(size)):
            self._block = BytesIO(next(self.blocks, b""))
        return some or self._block.read(size)

    def _without_overlong(self, block: bytes) -> bytes:
        if max(map(len, BytesIO(block)), default=0) <= LONGEST_LINE:
            return block
        self.aside += [_with_text(line) for line in BytesIO(block) if len(line) > LONGEST_LINE]
        return b"".join(line for line in BytesIO(block) if len(line) <= LONGEST_LINE)


def _with_text(line: bytes) -> Quad:
    subject, predicate, text = line.decode().removesuffix(" .\n").split(" ", 2)
    return Quad(NamedNode(subject[1:-1]), NamedNode(predicate[1:-1]), Literal(json.loads(text, strict=False)))
