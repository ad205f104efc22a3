"""A text's sentences, with where each starts."""

import re
from collections.abc import Iterator

import sentencex

from knockon.ontology.words import word_set

# The splitter gets a long line in pieces, and text with no sentence ends at all is cut here, between words.
LONGEST_PIECE = 20_000
# Lines of hard-wrapped prose are about this wide.
NARROWEST_WRAP, WIDEST_WRAP = 50, 135

_LINE = re.compile(r"[^\n]+")
_BULLET = re.compile(r"\s*(?:[-*+•▪◦‣·–>]|#{1,6}|\(?\d{1,2}[.)]|\(?[a-z]\))\s+")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)\]]?\s")


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence with its offset. It equals the text there, but for line breaks that became spaces."""
    for line in _LINE.finditer(_unwrapped(text)):
        bullet = _BULLET.match(line[0])
        for start, piece in _pieces(line[0], bullet.end() if bullet else 0):
            for found in sentencex.get_sentence_boundaries("en", piece):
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


def _unwrapped(text: str) -> str:
    """Turn each line break inside a sentence into a space, so that no offset moves."""
    text = text.replace("\r\n", " \n").replace("\r", "\n").replace("\f", "\n")
    parts, previous = [], ""
    for line in text.split("\n"):
        parts += [" " if _runs_on(previous.strip(), line.strip()) else "\n", line]
        previous = line
    return "".join(parts[1:])


def _runs_on(line: str, following: str) -> bool:
    if not line or not following or _BULLET.match(following) or line.startswith("#") or line[-1] in ":=":
        return False
    words = line[-WIDEST_WRAP:].split()
    if line[-1] == "," or words[-1] in word_set("function"):
        return True
    if following[0].islower():
        return len(words) > 2
    is_heading = sum(word[0].islower() for word in words) < len(words) / 2
    would_not_fit = len(line) + len(following[:WIDEST_WRAP].split()[0]) >= NARROWEST_WRAP
    return would_not_fit and len(following) - 15 <= len(line) <= WIDEST_WRAP and not is_heading
