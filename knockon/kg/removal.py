"""Take documents out of the catalogue: those named, or those that have gone from their place."""

from collections.abc import Callable, Sequence
from pathlib import Path

from knockon.kg.catalogue import STANDARD_INPUT, Catalogue, Entry
from knockon.kg.intake import Named
from knockon.ontology.errors import KnockonError, UsageError

# A prune of more than this share, and more than a handful, looks like a drive that is half mounted.
LARGE_SHARE, HANDFUL = 0.25, 2


def gone(catalogue: Catalogue, roots: Sequence[Path]) -> dict[str, list[Entry]]:
    """The documents under `roots` whose file or row is no longer there, by path."""
    found = {
        path: [entry for entry in file.entries if entry.gone] if Path(path).exists() else file.entries
        for path, file in _under(catalogue, roots).items()
    }
    return {path: entries for path, entries in found.items() if entries or not Path(path).exists()}


def prune(catalogue: Catalogue, roots: Sequence[Path], held_before: int, force: bool) -> list[Named]:
    """`held_before` counts the documents that the graph had from `roots` before this build."""
    doomed = gone(catalogue, roots)
    count = sum(map(len, doomed.values()))
    if not force and count > LARGE_SHARE * held_before and (count > HANDFUL or count == held_before):
        raise KnockonError(
            f"--prune would remove {count:,} of the {held_before:,} documents from these paths, so nothing was changed; "
            "check that they are all there, or add --force."
        )
    return _take_out(catalogue, doomed)


def count_under(catalogue: Catalogue, roots: Sequence[Path]) -> int:
    return sum(len(file.entries) for file in _under(catalogue, roots).values())


def remove(catalogue: Catalogue, names: Sequence[str], keyed: Callable[[str], tuple[str, Entry] | None]) -> list[Named]:
    """Each name is a document's id or key, a file or folder, or FILE#ID. Nothing is removed unless all are clear."""
    doomed: dict[str, list[Entry]] = {}
    for name in names:
        found = {one[0]: [one[1]]} if (one := keyed(name)) else _named(catalogue, name)
        for path, entries in found.items():
            doomed[path] = list(dict.fromkeys(doomed.get(path, []) + entries))
    removed = _take_out(catalogue, doomed)
    for path in doomed.keys() & catalogue.keys():
        catalogue[path].settled = False  # a later build of the file brings back all that it holds
    return removed


def _named(catalogue: Catalogue, name: str) -> dict[str, list[Entry]]:
    if not name.strip():
        raise UsageError("Name the document to remove by its id or its file.")
    by_id = _with_id(catalogue, name)
    by_path = {path: file.entries for path, file in _under(catalogue, [Path(name).resolve()]).items()}
    # A file's own document has its name as id: there the path settles which of several namesakes is meant.
    if by_path and (not by_id or by_path.keys() & by_id.keys()):
        return by_path
    if by_path:
        raise UsageError(
            f"{name!r} is both an id and a path; write {next(iter(by_id))}#{name} or {Path(name).resolve()}."
        )
    file_name, _, document_id = name.rpartition("#")
    found = (
        by_id
        or _in_files(catalogue, name)
        or (_with_id(_files_named(catalogue, file_name), document_id) if file_name else {})
    )
    if not found:
        raise KnockonError(f"The graph has no document or file {name!r}, so nothing was removed.")
    if len(found) > 1:
        choices = [path if not by_id or Path(path).name == name else f"{path}#{name}" for path in sorted(found)]
        raise UsageError(
            f"{name!r} is in {len(found)} files, so nothing was removed; name one: {', '.join(choices[:5])}."
        )
    return found


def _with_id(catalogue: Catalogue, document_id: str) -> dict[str, list[Entry]]:
    found = {path: [entry for entry in file.entries if entry.id == document_id] for path, file in catalogue.items()}
    return {path: entries for path, entries in found.items() if entries}


def _in_files(catalogue: Catalogue, name: str) -> dict[str, list[Entry]]:
    return {path: file.entries for path, file in _files_named(catalogue, name).items()}


def _files_named(catalogue: Catalogue, name: str) -> Catalogue:
    """The file at this path, else those whose paths end so."""
    if (exact := str(Path(name).resolve())) in catalogue:
        return {exact: catalogue[exact]}
    ending = Path(name).parts
    return {path: file for path, file in catalogue.items() if Path(path).parts[-len(ending) :] == ending}


def _under(catalogue: Catalogue, roots: Sequence[Path]) -> Catalogue:
    files, folders = {str(root) for root in roots}, tuple(str(root / "_")[:-1] for root in roots)
    return {
        path: file
        for path, file in catalogue.items()
        if path != STANDARD_INPUT and (path in files or path.startswith(folders))
    }


def _take_out(catalogue: Catalogue, doomed: dict[str, list[Entry]]) -> list[Named]:
    for path, entries in doomed.items():
        leaving = set(entries)
        catalogue[path].entries = [entry for entry in catalogue[path].entries if entry not in leaving]
        if not catalogue[path].entries:
            del catalogue[path]
    return [Named(entry.id, path) for path, entries in doomed.items() for entry in entries]
