"""Blocks as paragraphs, each whole even where a column, a page or a notice interrupts it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from knockon.extraction.readers.pdf.layout import Block, same_size
from knockon.extraction.readers.pdf.lines import BULLET, Line
from knockon.ontology.words import word_set

_ENDS_SENTENCE = re.compile(r"(?<!\b[A-Z]\.[A-Z])(?<!\bal)[.!?:][\"'”’)\]]*$")
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{2}[.!?]) (?=[A-Z])")
_MOST_INTERRUPTIONS = 60  # a chart's labels are many


@dataclass(frozen=True)
class _Paragraph:
    lines: list[Line]
    opens_block: bool
    is_cut_off: bool  # its block ends in the middle of a sentence


def paragraphs(blocks: list[Block]) -> Iterator[list[Line]]:
    """In page order. What interrupts a sentence is moved before or after it, on its own page."""
    waiting = [paragraph for block in blocks for paragraph in _split(block)][::-1]
    while waiting:
        paragraph = waiting.pop()
        ahead = waiting[: -_MOST_INTERRUPTIONS - 1 : -1] if paragraph.is_cut_off else []
        at = _continuation(paragraph.lines, ahead)
        if at is None:
            yield paragraph.lines
            continue
        lines, rest, between = paragraph.lines, ahead[at], ahead[:at]
        before = [aside for aside in between if aside.lines[-1].page < rest.lines[0].page]
        if before and lines[0].page < before[-1].lines[-1].page:
            finished, lines = _before_last_sentence(lines)
            yield finished
        yield from (aside.lines for aside in before)
        waiting[-at - 1 :] = [*reversed(between[len(before) :]), replace(rest, lines=lines + rest.lines)]


def _split(block: Block) -> Iterator[_Paragraph]:
    start = 0
    for at, (line, below) in enumerate(pairwise(block), 1):
        margin = max(near.right for near in block[max(0, at - 3) : at + 1])
        if _breaks(line, below, margin, in_bullet=bool(BULLET.match(block[start].text))):
            yield _Paragraph(block[start:at], start == 0, is_cut_off=False)
            start = at
    last = block[-1]
    is_cut_off = not _ENDS_SENTENCE.search(last.text) and not last.is_table_row and len(last.text) > 15
    yield _Paragraph(block[start:], start == 0, is_cut_off)


def _breaks(line: Line, below: Line, margin: float, in_bullet: bool) -> bool:
    has_ended = bool(_ENDS_SENTENCE.search(line.text))
    if bullet := BULLET.match(below.text):  # "30)" or "– and" may also be the middle of a sentence
        is_symbol = not (bullet[0][0].isascii() or bullet[0][0] == "–")
        if is_symbol or has_ended or in_bullet or not _is_full(line, below, margin):
            return True
    if not has_ended and (below.text[0].islower() or _dangles(line)) and not (line.is_table_row and below.is_table_row):
        return False
    if line.is_table_row or below.is_table_row or not _is_full(line, below, margin):
        return True
    is_indented = below.left > line.left + 0.8 * line.size and not BULLET.match(line.text)
    is_outdented = in_bullet and below.left < line.left - 0.8 * line.size
    return (has_ended and is_indented) or is_outdented or (line.bold != below.bold and (has_ended or line.bold))


def _is_full(line: Line, below: Line, margin: float) -> bool:
    """Whether the line ended for want of room for the next word."""
    word_width = (len(below.text.split()[0]) + 3) * 0.55 * below.size
    return line.right + word_width > margin and margin - line.left > 10 * line.size


def _dangles(line: Line) -> bool:
    return line.text[-1] in ",-\u00ad" or line.text.split()[-1] in word_set("function")


def _continuation(lines: list[Line], ahead: list[_Paragraph]) -> int | None:
    last = lines[-1]
    alike = [
        (at, other)
        for at, other in enumerate(ahead)
        if other.opens_block
        and same_size(last, first := other.lines[0])
        and not (first.is_table_row or BULLET.match(first.text))
    ]
    is_prose = len(lines) > 1 and last.right - last.left > 0.7 * (lines[-2].right - lines[-2].left)
    is_prose = is_prose or _dangles(last) or (len(last.text) > 60 and not last.bold)
    for at, other in alike[: 4 if is_prose else 1]:
        if other.lines[0].text[0].islower() and (is_prose or not last.bold):
            return at
    # It goes on with a name or a number, so only a jump to another column or page tells it from a new paragraph.
    for at, other in alike[:3] if is_prose else []:
        first = other.lines[0]
        has_jumped = first.page > last.page or first.baseline < last.baseline
        is_heading = len(other.lines) == 1 and not (_ENDS_SENTENCE.search(first.text) or len(first.text) > 60)
        if not is_heading and first.bold <= last.bold and (has_jumped or (at == 0 and _dangles(last))):
            return at
        if not has_jumped and not _dangles(last) and len(other.lines) > 3:
            break
    return None


def _before_last_sentence(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    for at in reversed(range(len(lines))):
        line = lines[at]
        if at < len(lines) - 1 and _ENDS_SENTENCE.search(line.text):
            return lines[: at + 1], lines[at + 1 :]
        if breaks := list(_SENTENCE_BREAK.finditer(line.text)):
            end, start = replace(line, text=line.text[: breaks[-1].start()]), line.text[breaks[-1].end() :]
            return [*lines[:at], end], [replace(line, text=start), *lines[at + 1 :]]
    return [], lines
