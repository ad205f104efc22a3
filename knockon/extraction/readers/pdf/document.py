"""A PDF file as one document."""

import re
import statistics
from contextlib import closing
from pathlib import Path

import pypdfium2
from pypdfium2 import raw as pdfium

from knockon.extraction.readers.dates import sensible_date
from knockon.extraction.readers.limits import LARGEST_LOADED, MOST_PAGES, Refused
from knockon.extraction.readers.pdf.layout import ordered_blocks
from knockon.extraction.readers.pdf.lines import Line, page_lines
from knockon.extraction.readers.pdf.paragraphs import paragraphs
from knockon.extraction.readers.prose import one_line, sensible_title
from knockon.extraction.readers.streams import read_bytes
from knockon.ontology.records import Document

_FEWEST_CHARACTERS_A_PAGE = 40  # a scan may carry a stamp or a page number as text
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_SYMBOL_BULLET = re.compile(r"^[•◦▪▫■□●○‣⁃∙·➢➤►✓\ue000-\uf8ff]\s*|^[-–*] ")
_UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd\ufffe\ue000-\uf8ff]")
_COMPOUND_STARTS = {"high", "low", "long", "short", "well", "self", "non", "cross", "large", "small", "year", "mid"}
_COMPOUND_ENDS = {"based", "related", "driven", "induced", "term", "income", "scale", "wide", "borne", "year"}


def read_pdf(path: Path) -> Document:
    with closing(_opened(path)) as pdf:
        pages = _pages(pdf, path)
        title, created = pdf.get_metadata_value("Title"), pdf.get_metadata_value("CreationDate")
    found = [lines for lines in paragraphs(ordered_blocks(pages)) if lines]
    text, starts = _text(found, len(pages))
    if len(_UNMAPPED.findall(text)) > len(text) / 4:
        raise Refused("scanned", f"The fonts of {path.name} do not say which letters they draw: run OCR on it first.")
    is_file_name = " " not in title.strip() and re.search(r"[\d_-]", title)
    return Document(
        id="",
        text=_UNMAPPED.sub(" ", text),
        title=sensible_title(None if is_file_name else title) or _printed_title(found),
        date=sensible_date(re.sub(r"^(?:D:)?(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", created)),
        pages=starts,
    )


def _opened(path: Path) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(read_bytes(path, LARGEST_LOADED))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Refused("encrypted", f"{path.name} needs a password: save a copy without one.") from error
        raise


def _pages(pdf: pypdfium2.PdfDocument, path: Path) -> list[list[Line]]:
    if len(pdf) > MOST_PAGES:
        raise Refused("too large", f"{path.name} is over the limit of {MOST_PAGES:,} pages: split it.")
    pages, scans = [], 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as text_page:
            pages.append(page_lines(text_page, number))
            if text_page.count_chars() < _FEWEST_CHARACTERS_A_PAGE:
                scans += any(True for _ in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    if scans == len(pages) or (scans and not any(pages)):
        raise Refused("scanned", f"{path.name} holds pictures of pages, not text: run OCR on it first.")
    return pages


def _text(found: list[list[Line]], page_count: int) -> tuple[str, tuple[int, ...]]:
    vocabulary = {word for lines in found for line in lines for word in _WORD.findall(line.text.lower())}
    pieces: list[str] = []
    starts: list[int] = []
    length = 0
    for lines in found:
        texts = [_SYMBOL_BULLET.sub("", lines[0].text), *(line.text for line in lines[1:])]
        for line, text, following in zip(lines, texts, [*texts[1:], ""], strict=True):
            starts += [length] * (line.page + 1 - len(starts))
            if text:
                pieces.append(_run_on(text, following, vocabulary) if following else one_line(text) + "\n\n")
                length += len(pieces[-1])
    whole = "".join(pieces).rstrip()
    return whole, (*starts, *[len(whole)] * (page_count - len(starts)))


def _run_on(text: str, following: str, vocabulary: set[str]) -> str:
    """The line as it stands before the next: with a space, with its hyphen, or with neither."""
    if text.endswith("\u00ad"):
        return one_line(text)
    text = one_line(text)
    if not re.search(r"\S[-‐–—]$", text) or (text[-1] == "-" and re.match(r"(and|or)\b", following)):
        return text + " "
    start, end = re.search(r"[^\W\d_]+(?=[-‐]$)", text[-40:]), re.match(r"[^\W\d_]+", following)
    if not start or not end:
        return text
    first, second = start[0].lower(), end[0].lower()
    if first + second in vocabulary:
        return text[:-1]
    is_compound = (
        f"{first}-{second}" in vocabulary
        or (end[0][0].isupper() and not start[0].isupper())
        or (start[0].isupper() and end[0].islower())
        or first in _COMPOUND_STARTS
        or (second in _COMPOUND_ENDS and len(first) > 2)
        or (len(first) <= 3 and text[: -len(first) - 1].endswith("-"))
        or (len(second) <= 2 and following[len(second) :].startswith("-"))
    )
    return text if is_compound else text[:-1]


def _printed_title(found: list[list[Line]]) -> str | None:
    """The first page's largest paragraph, if it is larger than the body."""
    first_page = [lines for lines in found if lines[0].page == 0 and len(lines[0].text) > 3]
    if not first_page:
        return None
    largest = max(first_page, key=lambda lines: round(lines[0].size))
    body_size = statistics.median_low(line.size for lines in found for line in lines)
    return sensible_title(" ".join(line.text for line in largest)) if largest[0].size > 1.15 * body_size else None
