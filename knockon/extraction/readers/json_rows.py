"""JSON and JSON Lines as rows. Either may have the other's extension."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from knockon.extraction.readers.columns import Columns, roles, text_names
from knockon.extraction.readers.grids import as_text
from knockon.extraction.readers.limits import LARGEST_LOADED, Refused
from knockon.extraction.readers.streams import extension, read_lines, read_text
from knockon.extraction.readers.tables import Row, name_key

_parse = json.JSONDecoder(strict=False, parse_int=str).decode  # digits stay digits, however many


def json_rows(path: Path, columns: Columns) -> Iterator[Row]:
    lines = ((number, line) for number, line in enumerate(read_lines(path), 1) if line.strip())
    start = list(islice(lines, 2))
    if not start:
        return
    first = start[0][1].strip()
    if extension(path) == ".json":
        is_lines = len(start) > 1 and first[0] + first[-1] == "{}" and start[1][1].lstrip().startswith("{")
    else:
        is_lines = first != "{" and not (first.startswith("[") and (len(start) == 1 or not first.endswith("]")))
    if is_lines:
        yield from (_line_row(number, line) for number, line in chain(start, lines))
        return
    try:
        content = _parse(read_text(path, LARGEST_LOADED))
    except json.JSONDecodeError as error:
        raise Refused("corrupt", f"{path.name} is not valid JSON at line {error.lineno}: {error.msg}.") from error
    items = _items(content, text_names(columns))
    if isinstance(content, dict) and items == [content] and "id" not in roles(tuple(content), columns):
        content["id"] = path.name
    yield from (object_row(number, item) for number, item in enumerate(items, 1))


def object_row(number: int, item: object) -> Row:
    if not isinstance(item, dict):
        return Row(number, {}, 'It is not an object such as {"id": "a", "text": "…"}.')
    cells = {name: value if type(value) is str else as_text(value) for name, value in item.items()}
    for holder in ("meta", "metadata"):
        if isinstance(inner := item.get(holder), dict):
            cells = {name: as_text(value) for name, value in inner.items()} | cells
    return Row(number, cells)


def _line_row(number: int, line: str) -> Row:
    try:
        return object_row(number, _parse(line.rstrip(", \t")))
    except json.JSONDecodeError as error:
        return Row(number, {}, f"It is not valid JSON at character {error.pos + 1}: {error.msg}.")
    except RecursionError:
        return Row(number, {}, "It is nested too deeply.")


def _items(content: object, text_keys: set[str]) -> list[object]:
    """The documents of a list, of a wrapper such as {"articles": […]}, of a map from ids, or of one object."""
    if isinstance(content, list):
        return [{"text": item} if isinstance(item, str) else item for item in content]
    if not isinstance(content, dict) or _has_text(content, text_keys):
        return [content]
    lists = [value for value in content.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if lists := [items for items in lists if _has_text(items[0], text_keys)] or lists:
        return list(chain.from_iterable(lists))
    if content and all(isinstance(value, dict) for value in content.values()):
        if len(content) == 1 and not _has_text(inner := next(iter(content.values())), text_keys):
            return _items(inner, text_keys)
        return [{"id": key} | value for key, value in content.items()]
    return [content]


def _has_text(item: dict[str, object], text_keys: set[str]) -> bool:
    return any(isinstance(value, str) and name_key(name) in text_keys for name, value in item.items())
