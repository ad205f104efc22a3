"""A text's sentences, with where each starts."""

import re
from collections.abc import Iterator

import sentencex

from knockon.extraction.wrapping import BULLET, unwrapped

# The splitter gets a long line in pieces, and text with no sentence ends at all is cut here, between words.
LONGEST_PIECE = 20_000

_LINE = re.compile(r"[^\n]+")
# An entry of a reference list ends on pages or a DOI, and sets off its year. Its title claims nothing.
LONGEST_REFERENCE = 500
_CITED_PLACE = re.compile(r"(?:(?:[\d)][,:]|\bpp\.) ?\d+[-–]\d+|\bdoi[:.]\S+)\.?\s*$", re.IGNORECASE)
_CITED_YEAR = re.compile(r"[.,(] ?(?:19|20)\d\d[a-z]?[.,;)]")
_JOINED_ABBREVIATION = re.compile(r"[-/](?=(?:St|Ft|Mt)\.)")  # the splitter knows these only after a space
_SENTENCE_END = re.compile(r"[.!?][\"'”’)\]]?\s")


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence with its offset. It equals the text there, but for line breaks that became spaces."""
    for line in _LINE.finditer(unwrapped(text)):
        if len(line[0]) < LONGEST_REFERENCE and _CITED_PLACE.search(line[0][-150:]) and _CITED_YEAR.search(line[0]):
            continue
        bullet = BULLET.match(line[0])
        for start, piece in _pieces(line[0], bullet.end() if bullet else 0):
            for found in sentencex.get_sentence_boundaries("en", _JOINED_ABBREVIATION.sub(" ", piece)):
                sentence = piece[found["start_index"] : found["end_index"]]
                if stripped := sentence.strip():
                    yield line.start() + start + found["start_index"] + sentence.index(stripped[0]), stripped


def _pieces(line: str, start: int) -> Iterator[tuple[int, str]]:
    while len(line) - start > LONGEST_PIECE:
        limit = start + LONGEST_PIECE
        ends = [end.end() for end in _SENTENCE_END.finditer(line, start, limit)]
        cut = ends[-1] if ends else line.rfind(" ", start + 1, limit) + 1 or limit
        yield start, line[start:cut]
        start = cut
    yield start, line[start:]
