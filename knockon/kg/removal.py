"""Take documents out of the catalogue: those named, or those that have gone from their place."""

import os
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from knockon.extraction.reserved import STANDARD_INPUT
from knockon.kg.catalogue import Catalogue, Entry, is_there
from knockon.kg.intake import Named
from knockon.ontology.errors import KnockonError, UsageError

# A prune of more than this share, and more than a handful, looks like a drive that is half mounted.
LARGE_SHARE, HANDFUL = 0.25, 2


def gone(catalogue: Catalogue, roots: Sequence[Path]) -> dict[str, list[Entry]]:
    """The documents under `roots` whose file or row is no longer there, by path."""
    found = {}
    for path in _under(sorted(catalogue), roots):
        if not is_there(path):
            found[path] = catalogue[path].entries
        elif entries := [entry for entry in catalogue[path].entries if entry.gone]:
            found[path] = entries
    return found


def prune(catalogue: Catalogue, roots: Sequence[Path], held_before: int, force: bool) -> list[Named]:
    """`held_before` counts the documents that the graph had from `roots` before this build."""
    doomed = gone(catalogue, roots)
    count = sum(map(len, doomed.values()))
    if not force and count > LARGE_SHARE * held_before and (count > HANDFUL or count == held_before):
        raise KnockonError(
            f"--prune would remove {count:,} of the {held_before:,} documents from these paths, so nothing was "
            "changed; check that they are all there, or add --force."
        )
    return _take_out(catalogue, doomed)


def count_under(catalogue: Catalogue, roots: Sequence[Path]) -> int:
    return sum(len(catalogue[path].entries) for path in _under(sorted(catalogue), roots))


def remove(catalogue: Catalogue, names: Sequence[str], keyed: Callable[[str], tuple[str, Entry] | None]) -> list[Named]:
    """Each name is a document's id or key, a file or folder, or FILE#ID. Nothing is removed unless all are clear."""
    ids: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for path, file in catalogue.items():
        for entry in file.entries:
            ids[entry.id][path].append(entry)
    doomed: dict[str, dict[Entry, None]] = defaultdict(dict)
    paths = sorted(catalogue)
    for name in names:
        found = {one[0]: [one[1]]} if (one := keyed(name)) else _named(catalogue, paths, ids, name)
        for path, entries in found.items():
            doomed[path] |= dict.fromkeys(entries)
    removed = _take_out(catalogue, {path: list(entries) for path, entries in doomed.items()})
    for path in doomed.keys() & catalogue.keys():
        catalogue[path].settled = False  # a later build of the file brings back all that it holds
    return removed


def resolved(name: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111 - Path's own methods raise on some names


def _named(
    catalogue: Catalogue, paths: list[str], ids: dict[str, dict[str, list[Entry]]], name: str
) -> dict[str, list[Entry]]:
    if not name.strip() or "\0" in name:
        raise UsageError("Name the document to remove by its id or its file.")
    by_id, place = ids.get(name, {}), resolved(name)
    by_path = {path: catalogue[path].entries for path in _under(paths, [place])}
    # A file's own document has its name as id: there the path settles which of several namesakes is meant.
    if by_path and (not by_id or str(place) in by_id):
        return by_path
    if by_path:
        raise UsageError(f"{name!r} is both an id and a path; write {next(iter(by_id))}#{name} or {place}.")
    found = by_id or _in_files(catalogue, name) or _file_and_id(catalogue, ids, name)
    if not found:
        raise KnockonError(f"The graph has no document or file {name!r}, so nothing was removed.")
    if len(found) > 1:
        choices = [
            path if Path(name).name == Path(path).name else f"{path}#{entries[0].id}"
            for path, entries in sorted(found.items())
        ]
        raise UsageError(
            f"{name!r} is in {len(found)} files, so nothing was removed; name one: {', '.join(choices[:5])}."
        )
    return found


def _file_and_id(catalogue: Catalogue, ids: dict[str, dict[str, list[Entry]]], name: str) -> dict[str, list[Entry]]:
    """FILE#ID, where either may hold a # of its own."""
    return {
        path: entries
        for at, character in enumerate(name)
        if character == "#" and at and name[at + 1 :] in ids
        for path in _files_named(catalogue, name[:at])
        if (entries := ids[name[at + 1 :]].get(path))
    }


def _in_files(catalogue: Catalogue, name: str) -> dict[str, list[Entry]]:
    return {path: file.entries for path, file in _files_named(catalogue, name).items()}


def _files_named(catalogue: Catalogue, name: str) -> Catalogue:
    """The file at this path, else those whose paths end so."""
    if (exact := str(resolved(name))) in catalogue:
        return {exact: catalogue[exact]}
    ending = Path(name).parts
    return {path: file for path, file in catalogue.items() if Path(path).parts[-len(ending) :] == ending}


def _under(paths: list[str], roots: Sequence[Path]) -> list[str]:
    """Those of the sorted `paths` that are a root or lie in one. Bisected, since a shell may give thousands."""
    found: set[str] = set()
    for root in roots:
        folder = str(root / "_")[:-1]
        for first, last in ((str(root), str(root)), (folder, folder + chr(sys.maxunicode))):
            found.update(paths[bisect_left(paths, first) : bisect_right(paths, last)])
    return sorted(found - {STANDARD_INPUT})


def _take_out(catalogue: Catalogue, doomed: dict[str, list[Entry]]) -> list[Named]:
    for path, entries in doomed.items():
        leaving = set(entries)
        catalogue[path].entries = [entry for entry in catalogue[path].entries if entry not in leaving]
        if not catalogue[path].entries:
            del catalogue[path]
    return [Named(entry.id, path) for path, entries in doomed.items() for entry in entries]
