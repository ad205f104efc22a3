"""A page's lines of text, with where they stand."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import pypdfium2
from pypdfium2 import raw as pdfium

CELL_SEPARATOR = " | "
BULLET = re.compile(
    r"[•◦▪▫■□●○‣⁃∙·➢➤►✓\ue000-\uf8ff]\s*|(?:[-–*]|\(?(?:\d{1,2}(?:\.\d\d?)*|[a-z]|[ivx]+)[.)])(?:\s+|$)"
)

_WIDEST_SPACE = 1.2  # like every distance in this folder, in units of the font's size
_LINE_END_HYPHEN = "\x02"  # how PDFium gives it
_DOT_LEADER = re.compile(r"(?: ?\.){5,} ?(?=\w)")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NOTE_MARK = re.compile(r"(?:^|(?<=[^\W\d]{3})|(?<=[.,;:)”’%]))[\d*†‡][\d*†‡,–]*$")
_BOLD_FONT = re.compile(rb"bold|black|heavy|medi\b|cmbx", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    baseline: float  # grows downwards
    size: float
    bold: bool
    turn: int  # quarter turns of the text; positions are measured as it is read

    @property
    def is_table_row(self) -> bool:
        return CELL_SEPARATOR in self.text


def page_lines(text_page: pypdfium2.PdfTextPage, page: int) -> list[Line]:
    runs: list[list[Line]] = []
    for word in _words(text_page, page):
        last = runs[-1][-1] if runs else None
        if last and _follows(last, word) and word.left - last.right < _WIDEST_SPACE * last.size:
            if not _is_note_mark(word, last):
                runs[-1].append(word)
        else:
            runs.append([word])
    return _rejoined([_joined(run, " ") for run in runs])


def _rejoined(pieces: list[Line]) -> list[Line]:
    """A wide gap parts columns only where lines of prose start. Elsewhere it is a tab or a table's."""
    prose = [piece for piece in pieces if piece.text.count(" ") >= 3]
    columns = {left for left, count in Counter(round(piece.left) for piece in prose).items() if count >= 3}
    columns |= {round(b.left) for a, b in pairwise(prose) if _follows(a, b) and b.left - a.right > 2 * a.size}
    lines: list[Line] = []
    for piece in pieces:
        last = lines[-1] if lines else None
        if not last or not _follows(last, piece):
            lines.append(piece)
        elif BULLET.fullmatch(last.text):
            lines[-1] = _joined([last, piece], " ")
        elif any(-1 <= piece.left - left <= 3 * piece.size and left > last.right for left in columns):
            lines.append(piece)
        else:
            is_cell = piece.left - last.right > 2 * piece.size
            lines[-1] = _joined([last, piece], CELL_SEPARATOR if is_cell else " ")
    return lines


def _follows(last: Line, word: Line) -> bool:
    size = max(last.size, word.size)
    return last.turn == word.turn and abs(word.baseline - last.baseline) < 0.6 * size and word.left > last.left


def _is_note_mark(word: Line, last: Line) -> bool:
    is_raised = word.size < 0.9 * last.size and word.baseline < last.baseline - 0.15 * last.size
    return is_raised and bool(_NOTE_MARK.fullmatch(word.text))


def _joined(words: list[Line], separator: str) -> Line:
    typical = max(words, key=lambda word: (len(word.text) > 1, word.size))  # not a bullet, an initial or inline code
    text = _DOT_LEADER.sub(CELL_SEPARATOR, separator.join(word.text for word in words))
    return replace(typical, text=text, left=words[0].left, right=words[-1].right, bold=all(w.bold for w in words))


def _words(text_page: pypdfium2.PdfTextPage, page: int) -> Iterator[Line]:
    codes = (pdfium.FPDFText_GetUnicode(text_page.raw, at) for at in range(text_page.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
    for found in re.finditer(rf"[^\s{_LINE_END_HYPHEN}]+{_LINE_END_HYPHEN}?", text):
        word = _placed(text_page, found.start(), found.end() - 1, found[0], page)
        if word and (mark := _NOTE_MARK.search(word.text, 1)):
            ending = _placed(text_page, found.end() - 1, found.end() - 1, mark[0], page)
            if ending and _is_note_mark(ending, word):
                word = replace(word, text=word.text[: mark.start()])
        if word:
            yield word


def _placed(text_page: pypdfium2.PdfTextPage, first: int, last: int, text: str, page: int) -> Line | None:
    """A word as a line of its own. None for slanted text, which is a watermark or a chart's label."""
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(text_page.raw, first, matrix)
    pdfium.FPDFText_GetCharOrigin(text_page.raw, first, x, y)
    quarter_turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    if abs(quarter_turns - round(quarter_turns)) > 0.1:
        return None
    turn = round(quarter_turns) % 4
    upright = (-1j) ** turn
    origin = complex(x.value, y.value) * upright
    left, bottom, right, top = text_page.get_charbox(last, loose=True)
    end = max((complex(left, bottom) * upright).real, (complex(right, top) * upright).real)
    size = abs(pdfium.FPDFText_GetFontSize(text_page.raw, first)) * math.hypot(matrix.c, matrix.d) or 1.0
    font = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text_page.raw, first, font, len(font), None)
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text.replace(_LINE_END_HYPHEN, "-"))
    return Line(text, page, origin.real, end, -origin.imag, size, bool(_BOLD_FONT.search(font.value)), turn)
