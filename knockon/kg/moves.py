"""Recognise files that have moved, so that they are not taken for new ones."""

from collections import defaultdict
from pathlib import Path

from knockon.kg.catalogue import STANDARD_INPUT, Catalogue


def moved_files(catalogue: Catalogue, content_hashes: dict[str, str]) -> dict[str, str]:
    """New path → old path. A file has moved when it is gone from its place and its content is in a new one.

    A file that was also edited is recognised by moving along with others of its folder.
    """
    new = [path for path in content_hashes if path not in catalogue and path != STANDARD_INPUT]
    if not new:
        return {}
    missing = {
        path for path in catalogue if path != STANDARD_INPUT and path not in content_hashes and not Path(path).exists()
    }
    by_content = defaultdict(list)
    for old in sorted(missing):
        by_content[catalogue[old].content_hash].append(old)
    moves = {}
    for path in new:
        if content_hashes[path] and (alike := by_content[content_hashes[path]]):
            moves[path] = max(alike, key=lambda old: _shared_ending(Path(old), Path(path)))
            alike.remove(moves[path])
    missing -= set(moves.values())
    # Innermost first: the folder of a moved file, then each folder above it that kept its name.
    folders = {
        Path(path).parents[level]: Path(old).parents[level]
        for path, old in moves.items()
        for level in range(min(_shared_ending(Path(old), Path(path)), len(Path(old).parents), len(Path(path).parents)))
    }
    for path in new:
        earlier = (
            str(folders[above] / Path(path).relative_to(above)) for above in Path(path).parents if above in folders
        )
        if path not in moves and (before := next((old for old in earlier if old in missing), None)):
            moves[path] = before
            missing.remove(before)
    return moves


def _shared_ending(one: Path, other: Path) -> int:
    pairs = list(zip(reversed(one.parts), reversed(other.parts), strict=False))
    return next((count for count, (mine, theirs) in enumerate(pairs) if mine != theirs), len(pairs))
