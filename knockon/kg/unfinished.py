"""Which builds were begun and have not finished. While any is noted, the parts that it left are kept for its rerun."""

import json
from collections.abc import Sequence
from pathlib import Path

from knockon.extraction.reserved import STANDARD_INPUT
from knockon.kg.catalogue import is_there
from knockon.kg.store import BEGUN, Manifest, sweep, written_atomically


def begin(folder: Path, manifest: Manifest, roots: Sequence[Path]) -> None:
    if manifest.version:
        sweep(folder, manifest)  # so that what an interrupted removal left is not taken for work to keep
    _note(folder, [*_noted(folder), *roots])


def finish(folder: Path, manifest: Manifest, roots: Sequence[Path]) -> None:
    """A build of `roots` has finished. Any text from them that it did not take is unwanted, and may be secret."""
    built = set(roots)
    waiting = [
        begun
        for begun in _noted(folder)
        if built.isdisjoint((begun, *begun.parents)) and (str(begun) == STANDARD_INPUT or is_there(begun))
    ]
    _note(folder, waiting)
    sweep(folder, manifest)


def abandon(folder: Path, but: Sequence[Path] = ()) -> None:
    """Before documents are taken out: another build's parts may hold a later draft of their text."""
    _note(folder, but)


def _noted(folder: Path) -> list[Path]:
    return list(map(Path, json.loads((folder / BEGUN).read_bytes()))) if (folder / BEGUN).exists() else []


def _note(folder: Path, roots: Sequence[Path]) -> None:
    if not roots:
        (folder / BEGUN).unlink(missing_ok=True)
        return
    with written_atomically(folder / BEGUN) as path:
        path.write_text(json.dumps(sorted(set(map(str, roots)))), "utf-8")
