"""A saved web page as one document: the article, not the menus."""

import datetime
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import lxml.html
from lxml import etree

from knockon.extraction.readers.dates import sensible_date
from knockon.extraction.readers.prose import LINE_BREAK, joined_blocks, one_line, sensible_title, table_row
from knockon.extraction.readers.streams import read_text
from knockon.ontology.records import Document

with warnings.catch_warnings(action="ignore"):  # about proxies for downloads, which knockon never asks of it
    import trafilatura

# The article finder fuses the blocks of very short pages and takes minutes over very long ones.
_SHORTEST_SEARCHED, _LONGEST_SEARCHED = 600, 2_000_000
_NEVER_PROSE = ("script", "style", "svg", "template", "noscript", "nav", "button", "select", "pre", "iframe")
_AROUND_ARTICLE = "//head|//footer|//aside|//header[not(ancestor::article or ancestor::main)]"
# HTML's names, then the article finder's.
_BLOCKS = {"p", "div", "li", "ul", "ol", "dt", "dd", "blockquote", "section", "article", "main", "header", "table"}
_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6", "hr", "figcaption", "caption", "head", "item", "list", "quote"}
_NOTE_MARK = re.compile(r"[\[(]?[\d,–*†‡ -]+[\])]?|\[[\w ]{1,20}\]|↩\ufe0e?|\^|¶|#|(?i:(return|back) to (text|top))")
_BOUNDARY = "\0"


def read_web_page(path: Path, day_first: bool | None) -> Document:
    source = read_text(path)
    if not source.strip():
        return Document("", "")
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = lxml.html.document_fromstring(source.encode(), parser)
    is_searched = len(page.text_content()) < _LONGEST_SEARCHED
    about = trafilatura.extract_metadata(page if is_searched else source[:100_000], extensive=False)
    etree.strip_elements(page, *_NEVER_PROSE, with_tail=False)
    _drop_note_marks(page)
    length = len(one_line(page.text_content()))
    article = None
    if _SHORTEST_SEARCHED < length < _LONGEST_SEARCHED:
        article = trafilatura.bare_extraction(page, include_comments=False)
    body = article.body if isinstance(article, trafilatura.settings.Document) else _without_menus(page)
    return Document(
        id="",
        text=joined_blocks("".join(_pieces(body)).split(_BOUNDARY)),
        title=sensible_title(about.title),
        date=_date(about.date, source, day_first),
        url=about.url,
        source=about.sitename,
    )


def _drop_note_marks(page: lxml.html.HtmlElement) -> None:
    for element in page.xpath("//sup[.//a]|//a[contains(@href, '#')]"):
        text = one_line(element.text_content())
        is_plain_number = element.tag == "a" and text.isdigit() and element.find("sup") is None  # as in "figure 1"
        if _NOTE_MARK.fullmatch(text) and not is_plain_number:
            _drop_mark(element)
    for element in list(page.iter("sup")):  # unlinked, a mark differs from an exponent by what it follows
        before = element.getprevious().tail if element.getprevious() is not None else element.getparent().text
        if _NOTE_MARK.fullmatch(element.text_content()) and re.search(r"([.,;”)]|[a-z]{4})$", (before or "")[-4:]):
            _drop_mark(element)


def _drop_mark(element: lxml.html.HtmlElement) -> None:
    if not element.tail or element.tail[0].isalnum():  # the mark may be all that parts two sentences
        element.tail = " " + (element.tail or "")
    element.drop_tree()


def _without_menus(page: lxml.html.HtmlElement) -> lxml.html.HtmlElement:
    for element in page.xpath(_AROUND_ARTICLE):
        element.drop_tree()
    for element in page.xpath("//li[a]|//div[a]"):
        linked = sum(len(one_line(link.text_content())) for link in element.iter("a"))
        if linked > 0.7 * len(one_line(element.text_content())):
            element.drop_tree()
    return page


def _pieces(element: etree._Element) -> Iterator[str]:
    if element.tag in ("tr", "row"):
        cells = ["".join(_pieces(cell)).strip(_BOUNDARY + " \n") for cell in element]
        is_layout = any(_BOUNDARY in cell or LINE_BREAK in cell for cell in cells)
        yield _BOUNDARY + (_BOUNDARY.join(cells) if is_layout else table_row(cells)) + _BOUNDARY
        return
    edge = _BOUNDARY if element.tag in _BLOCKS else ""
    yield LINE_BREAK if element.tag in ("br", "lb") else edge
    yield element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
    yield edge


def _date(found: str | None, source: str, day_first: bool | None) -> datetime.date | None:
    """The finder guesses at 03/04/2024. If that is the page's only spelling of the date, it is read anew."""
    date = sensible_date(found or "")
    if date is None or date.isoformat() in source:
        return date
    either = f"0?(?:{date.day}|{date.month})"
    written = re.search(rf"\b{either}[-/.]{either}[-/.](?:{date.year}|{date:%y})\b", source)
    return sensible_date(written[0], day_first) if written else date
