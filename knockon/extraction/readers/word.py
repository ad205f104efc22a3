"""A Word file as one document, read as if its tracked changes were accepted."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from knockon.extraction.readers.dates import sensible_date
from knockon.extraction.readers.prose import LINE_BREAK, joined_blocks, sensible_title, table_row
from knockon.extraction.readers.streams import open_office_file
from knockon.ontology.records import Document

_PARAGRAPH, _ROW, _TEXT, _TEXT_BOX = map(qn, ["w:p", "w:tr", "w:t", "w:txbxContent"])
_SIGNS = {qn("w:tab"): " ", qn("w:br"): LINE_BREAK, qn("w:cr"): LINE_BREAK, qn("w:noBreakHyphen"): "-"}
# A text box is stored twice, the second time as a fallback for old programs.
_LEFT_OUT = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_NOTES = ("/footnotes", "/endnotes")
_TEMPLATE_CREATED = "2013-12-23T23:15:00"  # of every file that python-docx writes
_LONGEST_CELL_OF_DATA = 200  # longer ones mean that the table only lays out prose


def read_word(path: Path) -> Document:
    file = docx.Document(open_office_file(path))
    notes = [parse_xml(link.target_part.blob) for link in file.part.rels.values() if link.reltype.endswith(_NOTES)]
    # Asked for properties that the file lacks, the library makes some up.
    has_properties = any(link.reltype.endswith("/core-properties") for link in file.part.package.rels.values())
    created = file.core_properties.created if has_properties else None
    written = created.isoformat() if created else ""
    return Document(
        id="",
        text=joined_blocks(block for root in [file.element.body, *notes] for block in _blocks(root)),
        title=sensible_title(file.core_properties.title) or sensible_title(_styled_title(file.element.body)),
        date=None if written.startswith(_TEMPLATE_CREATED) else sensible_date(written),
    )


def _blocks(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == _PARAGRAPH:
            boxes: list[Any] = []
            yield "".join(_pieces(child, boxes))
            for box in boxes:
                yield from _blocks(box)
        elif child.tag == _ROW:
            cells = [block for block in _blocks(child) if block.strip()]
            is_data = all(len(cell) <= _LONGEST_CELL_OF_DATA and not cell.endswith(".") for cell in cells)
            yield from [table_row(cells)] if is_data else cells
        elif child.tag not in _LEFT_OUT:
            yield from _blocks(child)


def _pieces(element: Any, boxes: list[Any]) -> Iterator[str]:
    for child in element:
        if child.tag == _TEXT:
            yield child.text or ""
        elif child.tag == _TEXT_BOX:
            boxes.append(child)
        elif child.tag in _SIGNS:
            yield _SIGNS[child.tag]
        elif child.tag not in _LEFT_OUT:
            yield from _pieces(child, boxes)


def _styled_title(body: Any) -> str | None:
    opening = (paragraph for paragraph in body.findall(_PARAGRAPH)[:20] if paragraph.style in ("Title", "Heading1"))
    return next(("".join(_pieces(paragraph, [])) for paragraph in opening), None)
