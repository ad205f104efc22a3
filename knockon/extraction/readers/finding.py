"""The files to read, from the paths that the user gave."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from knockon.extraction.readers.documents import unsupported
from knockon.extraction.reserved import MANIFEST, STANDARD_INPUT
from knockon.ontology.errors import UsageError
from knockon.ontology.records import Skipped

_HIDDEN_PREFIXES = (".", "~$")  # the second marks Office's lock files
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def find_files(paths: Sequence[str | Path], exclude: Sequence[str] = ()) -> tuple[list[Path], list[Skipped]]:
    """Readable files, resolved, sorted and each once, and those that cannot be read."""
    found: set[Path | Skipped] = set()
    visited: set[Path] = set()
    for given in paths:
        path = Path(os.path.expanduser(given))  # noqa: PTH111 - Path.expanduser raises on a name like ~$report.docx
        if str(path) == STANDARD_INPUT:
            found.add(path)
        elif given == "" or not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on some names
            raise UsageError(f"There is no file or folder {str(given)!r}: check the path.")
        elif path.is_dir():
            found.update(_walk(path.resolve(), path, exclude, visited))
        elif not _is_excluded(path, path.resolve(), exclude):
            found.add(_classified(path.resolve(), path.is_file()))
    files = sorted((item for item in found if isinstance(item, Path)), key=str)
    return files, sorted((item for item in found if isinstance(item, Skipped)), key=lambda item: item.file)


def _walk(folder: Path, spelt: Path, exclude: Sequence[str], visited: set[Path]) -> Iterator[Path | Skipped]:
    if folder in visited:
        return
    visited.add(folder)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Skipped(str(folder), "cannot be opened", f"{folder} cannot be opened: {error.strerror}.")
        return
    names = {entry.name for entry in entries}
    if MANIFEST in names:
        return
    for entry in entries:
        path = folder / entry.name
        if _is_clutter(entry.name, names) or (exclude and _is_excluded(spelt / entry.name, path, exclude)):
            continue
        if entry.is_symlink():
            path = Path(os.path.realpath(path))
            is_folder, is_file = os.path.isdir(path), os.path.isfile(path)  # noqa: PTH112, PTH113 - never raise
            if is_folder and path in folder.parents:
                continue
        else:
            is_folder, is_file = entry.is_dir(), entry.is_file()
        if is_folder:
            yield from _walk(path, spelt / entry.name, exclude, visited)
        else:
            yield _classified(path, is_file)


def _classified(path: Path, is_file: bool) -> Path | Skipped:
    if not is_file:
        return Skipped(str(path), "cannot be opened", f"{path} is a broken link, a pipe or a device, not a file.")
    return unsupported(path) or path


def _is_clutter(name: str, siblings: set[str]) -> bool:
    # A browser saves a page's scripts, frames and adverts in a folder beside it.
    page = name.removesuffix("_files")
    is_page_parts = page != name and not siblings.isdisjoint([f"{page}.html", f"{page}.htm"])
    return is_page_parts or name.startswith(_HIDDEN_PREFIXES) or name.lower() in _SYSTEM_FILES


def _is_excluded(spelt: Path, resolved: Path, exclude: Sequence[str]) -> bool:
    """A glob may match the whole path or any ending of it as the user spelt it: `*.pdf`, `drafts`, `2023/old-*`."""
    endings = ["/".join(spelt.parts[start:]) for start in range(len(spelt.parts))]
    globs = [Path(glob).as_posix().removeprefix("**/") for glob in exclude]
    return any(
        fnmatch(resolved.as_posix(), glob) if Path(glob).is_absolute() else any(fnmatch(end, glob) for end in endings)
        for glob in globs
    )
