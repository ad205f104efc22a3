"""Recognise files that have moved, so that they are not taken for new ones."""

from collections import Counter, defaultdict
from pathlib import Path

from knockon.extraction.reserved import STANDARD_INPUT
from knockon.kg.catalogue import Catalogue, is_there


def moved_files(catalogue: Catalogue, content_hashes: dict[str, str]) -> dict[str, str]:
    """New path → old path. A file has moved when it is gone from its place and its content is in a new one.

    When a whole folder has moved, so have its files that were also edited, or deleted, which a prune must find.
    """
    new = [path for path in content_hashes if path not in catalogue and path != STANDARD_INPUT]
    if not new:
        return {}
    missing = sorted(
        path for path in catalogue if path != STANDARD_INPUT and path not in content_hashes and not is_there(path)
    )
    if not missing:
        return {}
    moves = _by_content(catalogue, missing, {path: content_hashes[path] for path in new if content_hashes[path]})
    folders, found = _moved_folders(catalogue, moves), set(moves.values())
    for old in missing:
        above = next((above for above in Path(old).parents if above in folders), None)
        if above and old not in found:
            path = str(folders[above] / Path(old).relative_to(above))
            if path not in catalogue and (path in content_hashes or not is_there(above)):
                moves.setdefault(path, old)
    return moves


def _by_content(catalogue: Catalogue, missing: list[str], new: dict[str, str]) -> dict[str, str]:
    """Of files with the same content, those whose paths end alike are paired first."""
    moves: dict[str, str] = {}
    for shared in (3, 2, 1, 0):
        waiting, found = defaultdict(list), set(moves.values())
        for old in missing:
            if old not in found:
                waiting[catalogue[old].content_hash, Path(old).parts[::-1][:shared]].append(old)
        for path, content_hash in new.items():
            if path not in moves and (alike := waiting[content_hash, Path(path).parts[::-1][:shared]]):
                moves[path] = alike.pop()
    return moves


def _moved_folders(catalogue: Catalogue, moves: dict[str, str]) -> dict[Path, Path]:
    """Old folder → new, where most of its files went. One file that every week's folder has must not pass for that."""
    went: Counter[tuple[Path, Path]] = Counter()
    for path, old in moves.items():
        before, after = Path(old), Path(path)
        while before.name and before.name == after.name:
            before, after = before.parent, after.parent
            went[before, after] += 1
    readable = (path for path, file in catalogue.items() if file.content_hash) if went else ()
    held = Counter(above for path in readable for above in Path(path).parents)
    return {
        before: after
        for (before, after), count in went.items()
        if 2 * count + (before.name == after.name) > held[before]
    }
