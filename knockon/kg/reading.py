"""From files to their content hashes, their entries and their texts."""

import datetime
import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from knockon.extraction.readers import Columns, FileMeta, read_documents, with_meta
from knockon.extraction.reserved import STANDARD_INPUT
from knockon.kg.catalogue import Entry
from knockon.ontology.progress import Progress
from knockon.ontology.records import Skipped

Found = Iterable[Entry | Skipped]


@dataclass(frozen=True)
class Request:
    """A file to read, and all that the user said of it."""

    path: Path
    columns: Columns
    described: FileMeta | None
    added: datetime.datetime


def read_file(request: Request) -> Iterator[tuple[Entry, str] | Skipped]:
    """The unit of work of reading. Beside each entry stands its text."""
    for item in read_documents(request.path, request.columns):
        if isinstance(item, Skipped):
            yield item
        else:
            yield Entry.of(with_meta(item, request.path, request.described), request.added), item.text


def content_hash(path: Path) -> str:
    if str(path) == STANDARD_INPUT:
        return ""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        return ""  # reading it will name the reason


class Reader:
    """Reads in this process; `spark.reading.SparkReader` does on executors. `keep` gets each text's hash, and it."""

    def __init__(self, keep: Callable[[str, str], None]) -> None:
        self._keep = keep

    def content_hashes(self, files: Sequence[Path], progress: Progress) -> list[str]:
        return list(map(content_hash, files))

    def read(self, requests: Sequence[Request], progress: Progress) -> Iterator[Found]:
        """What each file holds, in the order asked for."""
        for done, request in enumerate(requests):
            progress("Reading files", done, len(requests))
            yield self._found(request)

    def _found(self, request: Request) -> Found:
        for item in read_file(request):
            if isinstance(item, Skipped):
                yield item
            else:
                self._keep(item[0].text_hash, item[1])
                yield item[0]
