"""What the readers of laid-out formats share: clean blocks of prose, and titles worth keeping."""

import re
from collections.abc import Iterable, Iterator

from knockon.ontology.words import word_set

LINE_BREAK = "\u2028"  # one that the author forced, as with <br>

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_PLACEHOLDER_TITLE = re.compile(
    r"(untitled|unknown|title|home|(word |new )?document|powerpoint presentation|slide|layout|none)[\s\d_-]*"
    r"|microsoft \w+ - .*|.*\.(docx?|pdf|rtf|txt|indd|qxd|pptx?|xlsx?|tex|dvi|html?)|[\W\d]*",
    re.IGNORECASE,
)


def one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def joined_blocks(blocks: Iterable[str]) -> str:
    """A blank line ends a sentence, so no heading or bullet runs into what follows it."""
    return "\n\n".join(filter(None, (part for block in blocks for part in _parts(block))))


def table_row(cells: Iterable[str]) -> str:
    return " | ".join(filter(None, map(one_line, cells)))


def sensible_title(title: str | None) -> str | None:
    title = one_line(title or "")
    return None if len(title) > 300 or _PLACEHOLDER_TITLE.fullmatch(title) else title


def _parts(block: str) -> Iterator[str]:
    """A forced line break ends a block, as after a bold heading, unless the sentence plainly goes on."""
    lines: list[str] = []
    for line in map(one_line, block.split(LINE_BREAK)):
        last = lines[-1] if lines else ""
        runs_on = last and line and (line[0].islower() or last[-1] == "," or last.split()[-1] in word_set("function"))
        if not runs_on:
            yield " ".join(lines)
            lines = []
        lines.append(line)
    yield " ".join(lines)
