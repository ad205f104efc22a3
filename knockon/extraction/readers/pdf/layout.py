"""Lines as blocks in reading order, without running headers and footers."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from knockon.extraction.readers.pdf.lines import CELL_SEPARATOR, Line

Block = list[Line]  # evenly spaced lines of one size, one below the other

_PAGE_NUMBER = re.compile(r"\W*(page\W*)?(\d{1,4}|[ivxl]{1,6})(\W*(of\W*)?\d{1,4})?\W*", re.IGNORECASE)
_OPEN_BLOCKS = 40  # how far back a line looks for the one above it
_DEEPEST_CUT = 30


def ordered_blocks(pages: list[list[Line]]) -> list[Block]:
    leading = _usual_leading(pages)
    blocks_by_page = _without_furniture([_blocks(lines, leading) for lines in pages])
    return [
        block
        for blocks in blocks_by_page
        for turn, _ in Counter(line.turn for block in blocks for line in block).most_common()
        for block in _in_order([block for block in blocks if block[0].turn == turn], _DEEPEST_CUT)
    ]


def same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.08 * max(one.size, other.size)


def _usual_leading(pages: list[list[Line]]) -> float:
    """The step from line to line inside a sentence."""
    steps = Counter(
        round(step, 1)
        for lines in pages
        for line, below in pairwise(lines)
        if below.text[:1].islower() and 0.8 < (step := (below.baseline - line.baseline) / line.size) < 3
    )
    return max(1.3, steps.most_common(1)[0][0]) if steps else 1.5


def _blocks(lines: list[Line], leading: float) -> list[Block]:
    blocks: list[Block] = []
    for line in lines:
        above = (block for block in reversed(blocks[-_OPEN_BLOCKS:]) if _is_above(block[-1], line, leading))
        if block := next(above, None):
            block.append(line)
        else:
            blocks.append([line])
    return blocks


def _is_above(above: Line, line: Line, leading: float) -> bool:
    smaller, larger = sorted([above.size, line.size])
    step = (line.baseline - above.baseline) / larger
    # A whole line inside a paragraph may be in the smaller type of code.
    is_alike = same_size(above, line) or (
        smaller > 0.85 * larger and abs(above.left - line.left) < 1 and not above.bold
    )
    overlaps = above.left < line.right and line.left < above.right
    return 0.6 < step < leading * 1.2 and overlaps and above.turn == line.turn and is_alike


def _without_furniture(pages: list[list[Block]]) -> list[list[Block]]:
    """Drop page numbers, and short blocks that stand at the top or foot of several pages."""
    edges = [_edge_blocks(blocks) for blocks in pages]
    seen = Counter(mark for blocks in edges for mark in {_mark(block) for block in blocks})
    kept = []
    for blocks, edge in zip(pages, edges, strict=True):
        furniture = [b for b in edge if seen[_mark(b)] > 1 or _is_page_number(b)]
        kept.append([block for block in blocks if block not in furniture])
    return kept if any(kept) else pages


def _is_page_number(block: Block) -> bool:
    line = block[0]
    is_in_footer = line.is_table_row and str(line.page + 1) in line.text.split(CELL_SEPARATOR)
    return len(block) == 1 and (is_in_footer or bool(_PAGE_NUMBER.fullmatch(line.text)))


def _edge_blocks(blocks: list[Block]) -> list[Block]:
    if not blocks:
        return []
    top, foot = min(block[0].baseline for block in blocks), max(block[-1].baseline for block in blocks)
    return [
        block
        for block in blocks
        if len(block) <= 3 and min(block[0].baseline - top, foot - block[-1].baseline) < 3 * block[0].size
    ]


def _mark(block: Block) -> tuple[str, int]:
    """What a running header has in common from page to page. Sentences that differ in a number are not one."""
    text = " ".join(line.text for line in block)
    return text if text.endswith(".") else re.sub(r"[\d\W]+", "", text), round(block[0].baseline / 6)


def _in_order(blocks: list[Block], depth: int) -> list[Block]:
    """Columns from left to right where a gutter runs all the way down, else bands from top to bottom."""
    parts = _cut(blocks, _across)
    if len(parts) == 1:
        parts = []
        for band in _cut(blocks, _down):
            # Paragraphs of two columns may end at the same height by chance.
            if parts and len(_cut(parts[-1] + band, _across)) > 1:
                parts[-1] += band
            else:
                parts.append(band)
    if len(parts) == 1 or not depth:
        return sorted(blocks, key=_down)
    return [block for part in parts for block in _in_order(part, depth - 1)]


def _cut(blocks: list[Block], extent: Callable[[Block], tuple[float, float]]) -> list[list[Block]]:
    parts: list[list[Block]] = []
    reach = float("-inf")
    for block in sorted(blocks, key=extent):
        start, end = extent(block)
        if start > reach:
            parts.append([])
        parts[-1].append(block)
        reach = max(reach, end)
    return parts


def _across(block: Block) -> tuple[float, float]:
    return min(line.left for line in block), max(line.right for line in block)


def _down(block: Block) -> tuple[float, float]:
    return block[0].baseline - 0.7 * block[0].size, block[-1].baseline
