"""Read the given files into the catalogue, and note what that changes. No model runs here."""

import datetime
import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from knockon.extraction.readers import Columns, FileMeta, MetaTable, meta_for, read_documents, with_meta
from knockon.kg.catalogue import STANDARD_INPUT, Catalogue, Entry, File
from knockon.kg.moves import moved_files
from knockon.ontology.progress import Progress
from knockon.ontology.records import Skipped


@dataclass(frozen=True)
class Named:
    """A document as a report names it."""

    id: str
    file: str


@dataclass
class Changes:
    added: list[Named] = field(default_factory=list)
    replaced: list[Named] = field(default_factory=list)
    removed: list[Named] = field(default_factory=list)
    repeated_ids: list[Named] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    newly_skipped: list[Skipped] = field(default_factory=list)
    unchanged: int = 0
    moved_files: int = 0


class Intake:
    """`keep` is handed each text that is read, with its hash."""

    def __init__(self, catalogue: Catalogue, keep: Callable[[str, str], None]) -> None:
        self.catalogue = catalogue
        self.changes = Changes()
        self._keep = keep
        self._now = datetime.datetime.now(datetime.UTC).replace(microsecond=0, tzinfo=None)

    def read(self, files: Sequence[Path], columns: Columns, meta: MetaTable, progress: Progress) -> None:
        hashes = {str(path): _content_hash(path) for path in files}
        for path, old_path in moved_files(self.catalogue, hashes).items():
            self.catalogue[path] = replace(self.catalogue.pop(old_path), settled=False)
            self.changes.moved_files += 1
        for done, path in enumerate(files):
            progress("Reading files", done, len(files))
            old = self.catalogue.get(str(path), File())
            # What the user said of a file holds until they say otherwise, so a weekly job cannot lose it.
            named = {name: value for name, value in asdict(columns).items() if value is not None}
            described = _as_stored(meta_for(path, meta)) if meta else {}
            remembered = {} if str(path) == STANDARD_INPUT else old.columns
            new = File(hashes[str(path)], columns=remembered | named, described=described or old.described)
            if old.settled and (old.content_hash, old.columns, old.described) == (
                new.content_hash,
                new.columns,
                new.described,
            ):
                self.changes.unchanged += sum(not entry.gone for entry in old.entries)
                self.changes.skipped += old.skipped
            else:
                self._read_again(path, old, new)
        progress("Reading files", len(files), len(files))

    def pass_over(self, skipped: Skipped) -> None:
        """Note a file that cannot even be tried. Its documents, if it ever gave any, stay."""
        old = self.catalogue.get(skipped.file, File())
        self.catalogue[skipped.file] = replace(old, settled=False, skipped=[skipped])
        self._note_skipped([skipped], old)

    def _read_again(self, path: Path, old: File, new: File) -> None:
        read: dict[Entry, None] = {}
        described = _from_stored(new.described)
        for item in read_documents(path, Columns(**new.columns)):
            if isinstance(item, Skipped):
                new.skipped.append(item)
            else:
                entry = Entry.of(with_meta(item, path, described), self._now)
                self._keep(entry.text_hash, item.text)
                read[entry] = None
        failed = any(skipped.row is None for skipped in new.skipped)
        new.settled = not failed and str(path) != STANDARD_INPUT
        new.entries = self._merged(str(path), old.entries, list(read), is_whole=new.settled)
        if failed and not read:  # options that did not fit this file are not remembered for it
            new.columns = old.columns
        self.catalogue[str(path)] = new
        self._note_skipped(new.skipped, old)

    def _merged(self, path: str, old: list[Entry], read: list[Entry], is_whole: bool) -> list[Entry]:
        """The entries read, then those whose ids the file no longer has, which only a prune takes out."""
        before = {entry: entry for entry in old}
        ids = Counter(entry.id for entry in read)
        # A renamed file is known by its content, though its document's id changes with the name.
        texts = {entry.text_hash for entry in read if entry.id == Path(path).name}
        superseded = Counter(entry.id for entry in old if entry.id in ids) - Counter(
            entry.id for entry in read if entry in before
        )
        superseded[Path(path).name] += sum(entry.text_hash in texts and entry.id not in ids for entry in old)
        entries = []
        for entry in read:
            entries.append(replace(before[entry], gone=False) if entry in before else entry)
            if entry in before:
                self.changes.unchanged += 1
            else:
                (self.changes.replaced if superseded[entry.id] > 0 else self.changes.added).append(
                    Named(entry.id, path)
                )
                superseded[entry.id] -= 1
        self.changes.removed += [Named(name, path) for name in superseded.elements()]
        self.changes.repeated_ids += [Named(name, path) for name, count in ids.items() if count > 1]
        absent = [entry for entry in old if entry.id not in ids and entry.text_hash not in texts]
        return entries + [replace(entry, gone=entry.gone or is_whole) for entry in absent]

    def _note_skipped(self, skipped: list[Skipped], old: File) -> None:
        self.changes.skipped += skipped
        known = Counter((one.reason, one.row is None) for one in old.skipped)  # rows shift, so only their count tells
        for one in skipped:
            known[one.reason, one.row is None] -= 1
            if known[one.reason, one.row is None] < 0:
                self.changes.newly_skipped.append(one)


def _content_hash(path: Path) -> str:
    if str(path) == STANDARD_INPUT:
        return ""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        return ""  # reading it will name the reason


def _as_stored(described: FileMeta | None) -> dict[str, object]:
    return asdict(described) | {"date": described.date and described.date.isoformat()} if described else {}


def _from_stored(stored: dict) -> FileMeta | None:
    return (
        FileMeta(**stored | {"date": stored["date"] and datetime.date.fromisoformat(stored["date"])})
        if stored
        else None
    )
