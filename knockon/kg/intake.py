"""Read the given files into the catalogue, and note what that changes. No model runs here."""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from knockon.extraction.readers import Columns, FileMeta, MetaTable, meta_for
from knockon.extraction.reserved import STANDARD_INPUT
from knockon.kg.catalogue import Catalogue, Entry, File
from knockon.kg.column_options import options_by_file
from knockon.kg.moves import moved_files
from knockon.kg.pairing import predecessors
from knockon.kg.reading import Found, Reader, Request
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
    def __init__(self, catalogue: Catalogue, reader: Reader) -> None:
        self.catalogue = catalogue
        self.changes = Changes()
        self._reader = reader
        self._moved: dict[str, str] = {}
        self._now = datetime.datetime.now(datetime.UTC).replace(microsecond=0, tzinfo=None)

    def read(
        self,
        files: Sequence[Path],
        columns: Columns,
        meta: MetaTable,
        progress: Progress,
        meta_file: Path | None = None,
    ) -> None:
        """What the user said of a file holds until they say otherwise, so that a weekly job cannot lose it."""
        hashes = dict(zip(map(str, files), self._reader.content_hashes(files, progress), strict=True))
        self._moved = moved_files(self.catalogue, hashes)
        for path, old_path in self._moved.items():
            self.catalogue[path] = replace(self.catalogue.pop(old_path), settled=False)
            self.changes.moved_files += path in hashes
        for path in map(str, files):
            old = self.catalogue.get(path, File())
            if old.is_meta_table or path == str(meta_file):
                self.changes.removed += [Named(entry.id, path) for entry in old.entries]
                self.catalogue[path] = File(hashes.pop(path), is_meta_table=True)
        changed: dict[str, File] = {}
        for path, options in options_by_file(self.catalogue, hashes, columns).items():
            old = self.catalogue.get(path, File())
            described = (meta and _as_stored(meta_for(Path(path), meta))) or old.described
            if not old.settled or (old.content_hash, old.columns, old.described) != (hashes[path], options, described):
                changed[path] = File(hashes[path], columns=options, described=described)
        found = self._reader.read([self._request(path, new) for path, new in changed.items()], progress)
        for path in hashes:
            old = self.catalogue.get(path, File())
            if path in changed:
                self._take(path, old, changed[path], next(found))
            else:
                self.changes.unchanged += sum(not entry.gone for entry in old.entries)
                self.changes.skipped += old.skipped
        progress("Reading files", len(hashes), len(hashes))

    def pass_over(self, skipped: Skipped) -> None:
        """Note a file that cannot even be tried. Its documents, if it ever gave any, stay."""
        old = self.catalogue.get(skipped.file, File())
        self.catalogue[skipped.file] = replace(old, settled=False, skipped=[skipped])
        self._note_skipped([skipped], old)

    def _request(self, path: str, new: File) -> Request:
        columns = Columns(**new.columns)  # type: ignore[arg-type]
        return Request(Path(path), columns, _from_stored(new.described), self._now)

    def _take(self, path: str, old: File, new: File, found: Found) -> None:
        read: dict[Entry, None] = {}
        for item in found:
            if isinstance(item, Skipped):
                new.skipped.append(item)
            else:
                read[item] = None
        failed = any(skipped.row is None and skipped.reason != "no text" for skipped in new.skipped)
        new.settled = not failed and path != STANDARD_INPUT
        new.entries = self._merged(path, old, new, list(read))
        if failed:  # its entries are not of this content, and options that gave nothing are not remembered
            new.content_hash, new.columns = ("", new.columns) if read else (old.content_hash, old.columns)
        self.catalogue[path] = new
        self._note_skipped(new.skipped, old)

    def _merged(self, path: str, old: File, new: File, read: list[Entry]) -> list[Entry]:
        """The entries read, then those that the file no longer has, which only a prune takes out."""
        is_same_content = new.settled and old.content_hash == new.content_hash
        has_only_moved = is_same_content and path in self._moved and old.described == new.described
        paired, entries = predecessors(old.entries, read, new.settled, is_same_content), []
        for entry in read:
            before = paired.get(entry)
            is_same_text = before is not None and before.text_hash == entry.text_hash
            entries.append(replace(entry, added=before.added) if before and is_same_text else entry)
            if before == entry or (has_only_moved and is_same_text):
                self.changes.unchanged += 1
            else:
                (self.changes.replaced if before else self.changes.added).append(Named(entry.id, path))
        ids, succeeded = Counter(entry.id for entry in read), set(paired.values())
        self.changes.repeated_ids += [Named(name, path) for name, count in ids.items() if count > 1]
        for entry in old.entries:
            if entry in succeeded:
                continue
            # Its id now names another text, or it came of reading this very content in another way.
            if (new.settled and entry.id in ids) or (is_same_content and read and not entry.gone):
                self.changes.removed.append(Named(entry.id, path))
            else:
                entries.append(replace(entry, gone=entry.gone or new.settled))
        return entries

    def _note_skipped(self, skipped: list[Skipped], old: File) -> None:
        self.changes.skipped += skipped
        known = Counter((one.reason, one.row is None) for one in old.skipped)  # rows shift, so only their count tells
        for one in skipped:
            known[one.reason, one.row is None] -= 1
            if known[one.reason, one.row is None] < 0:
                self.changes.newly_skipped.append(one)


def _as_stored(described: FileMeta | None) -> dict[str, object]:
    return asdict(described) | {"date": described.date and described.date.isoformat()} if described else {}


def _from_stored(stored: dict[str, Any]) -> FileMeta | None:
    if not stored:
        return None
    return replace(FileMeta(**stored), date=datetime.date.fromisoformat(stored["date"]) if stored["date"] else None)
