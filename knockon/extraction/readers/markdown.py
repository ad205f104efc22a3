"""Markdown as prose."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from knockon.extraction.readers.dates import sensible_date
from knockon.extraction.readers.prose import LINE_BREAK, joined_blocks, sensible_title, table_row
from knockon.ontology.records import Document

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:#.*\n|[ \t]*\n)*[\w-]+ *[:=](?s:.*?))\n(?:\1|\.\.\.) *(?:\n|$)")
_FIELD = re.compile(r"^([\w-]+) *[:=][ \t]*(?:[>|]-?\n)?(.*(?:\n[ \t]+[^-\s].*)*)", re.MULTILINE)
# Attribute lists, template tags, footnote marks and labels, task boxes, callout labels, display maths, ::: fences.
_EXTENSIONS = re.compile(
    r"\{[:#%<][^{}]{0,500}\}|\{\.[a-z][^{}]{0,500}\}|\[\^[\w-]+\]:?"
    r"|^\[[ xX]\] |^\[![A-Z]+\]|\$\$[^$]{1,2000}\$\$|^:::.*"
)
_NOT_PROSE = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|pre|math)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:p|div|li|[uo]l|h\d|tr|table|section|fig\w+|blockquote|summary|details)\b[^<>]*>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_BOLD_HEADING = re.compile(r"\A(\*\*[^*\n]+\*\*)\n")
_INLINE_MARKUP = re.compile(r"[\\`*_~\[<&]")


def read_markdown(source: str, day_first: bool | None) -> Document:
    front = _FRONT_MATTER.match(source)
    fields = {name.lower(): _unquoted(value) for name, value in _FIELD.findall(front[2])} if front else {}
    body = source[front.end() :] if front else source
    blocks = list(_blocks(body))
    heading = blocks[0] if blocks and re.match(r"\s*(# |.+\n=+\n)", body[:1000]) else None
    return Document(
        id="",
        text=joined_blocks(blocks),
        title=sensible_title(fields.get("title") or heading),
        date=sensible_date(fields.get("date", ""), day_first),
        url=fields.get("url") or None,
        source=fields.get("source") or None,
    )


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Inline markup is parsed a block at a time, since the tokens of a whole book fill gigabytes.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.core.ruler.disable(["inline", "text_join"])
    return parser


def _blocks(source: str, inside_html: bool = False) -> Iterator[str]:
    links: dict[str, Any] = {}
    cells: list[str] | None = None
    for token in _parser().parse(source, links):
        if token.type == "tr_open":
            cells = []
        elif token.type == "tr_close":
            yield table_row(cells or [])
            cells = None
        elif token.type == "inline" and cells is not None:
            cells.append(_inline(token.content, links))
        elif token.type == "inline":
            yield _inline(token.content, links)
        elif token.type == "html_block" and not inside_html:
            inner = _BLOCK_TAG.sub("\n\n", _NOT_PROSE.sub("", token.content))
            inner = _TAG.sub("", re.sub(r"</t[dh]>|<br ?/?>", " ", inner))
            yield from _blocks(re.sub(r"(?m)^[ \t]+", "", inner), inside_html=True)


def _inline(source: str, links: dict[str, Any]) -> str:
    source = _BOLD_HEADING.sub(r"\1<br>", _EXTENSIONS.sub("", source)).replace("  \n", "<br>").replace("\n: ", ": ")
    if not _INLINE_MARKUP.search(source):
        return source
    tokens: list[Token] = []
    _parser().inline.parse(source, _parser(), links, tokens)
    pieces, struck = [], False
    for token in tokens:
        if token.type in ("s_open", "s_close"):
            struck = token.type == "s_open"
        elif token.type in ("text", "text_special", "code_inline") and not struck:
            pieces.append(token.content)
        elif token.type == "softbreak":
            pieces.append(" ")
        elif token.type == "hardbreak" or token.content.startswith("<br"):
            pieces.append(LINE_BREAK)
    return "".join(pieces)


def _unquoted(value: str) -> str:
    value = " ".join(value.split())
    if quoted := re.match(r"""(["'])(.*)\1""", value):
        return quoted[2].replace('\\"', '"').replace("''", "'")
    return value.partition(" #")[0]
