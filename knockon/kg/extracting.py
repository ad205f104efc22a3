"""`extract`: mentions as a build would find them, with no graph."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from knockon.extraction.extractor import Extractor
from knockon.extraction.readers import Columns, find_files, read_documents
from knockon.kg.catalogue import document_key, mention_id
from knockon.kg.column_options import Options, options_by_file
from knockon.kg.parts import CHARACTERS_PER_PART
from knockon.kg.workers import cores
from knockon.ontology.errors import KnockonError
from knockon.ontology.hashing import short_hash
from knockon.ontology.records import Document, Mention, Skipped, Statement

Batch = list[tuple[Path, Document]]


def extract(
    paths: Sequence[str | Path], extractor: Extractor, columns: Columns, workers: int | None
) -> Iterator[Mention | Skipped]:
    """Streams mentions in the order of the documents."""
    files, skipped = find_files(paths)
    if not files and not skipped:
        raise KnockonError(
            f"There are no files to read in {', '.join(map(str, paths))}; name a file or folder of documents."
        )
    options = options_by_file({}, dict.fromkeys(map(str, files), ""), columns)
    yield from skipped
    workers = workers or cores()
    pending: deque[Future[list[Mention]]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for item in _batches(options):
            if isinstance(item, Skipped):
                yield item
                continue
            pending.append(pool.submit(mentions_in, item, extractor))
            while len(pending) > workers + 1:
                yield from pending.popleft().result()
        for running in pending:
            yield from running.result()


def _batches(options_of: dict[str, Options]) -> Iterator[Batch | Skipped]:
    batch: Batch = []
    characters = 0
    for file, options in options_of.items():
        path = Path(file)
        for item in read_documents(path, Columns(**options)):  # type: ignore[arg-type]
            if isinstance(item, Skipped):
                yield item
                continue
            batch.append((path, item))
            characters += len(item.text)
            if characters >= CHARACTERS_PER_PART // 3:
                yield batch
                batch, characters = [], 0
    yield batch


def mentions_in(batch: Batch, extractor: Extractor) -> list[Mention]:
    found = extractor.statements([document.text for _, document in batch])
    mentions = []
    for (path, document), statements in zip(batch, found, strict=True):
        key = document_key(path.name, document.id, short_hash(document.text))
        mentions += [_mention(statement, document, key, path.name) for statement in statements]
    return mentions


def _mention(found: Statement, document: Document, key: str, file: str) -> Mention:
    """Its page is the one that sql/mentions.sql gives it in a graph."""
    return Mention(
        **vars(found),
        id=mention_id(key, found.cause, found.effect),
        document=document.id,
        document_key=key,
        page=bisect_right(document.pages, min(found.cause.start, found.effect.start)) or None,
        title=document.title,
        date=document.date,
        url=document.url,
        source=document.source,
        file=file,
    )
