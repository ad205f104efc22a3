"""A file's bytes, unpacked and within limits, and their text."""

import codecs
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from knockon.extraction.readers.limits import (
    LARGEST_DOCUMENT,
    LARGEST_LOADED,
    LARGEST_STREAMED,
    MB,
    Refused,
    check_size,
    check_unpacked_size,
)
from knockon.ontology.errors import KnockonError

COMPRESSIONS = {".gz": "gzip", ".zst": "zstd", ".bz2": "bz2"}
_CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(14, 26), *range(28, 32)])
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def extension(path: Path) -> str:
    """The extension that names the format: `.jsonl` for `news.JSONL.gz`."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in COMPRESSIONS else suffix


def read_text(path: str | Path, limit: int = LARGEST_DOCUMENT) -> str:
    """A whole text file, with `\\n` for every kind of line end. Raises `Unreadable`."""
    path = Path(path)
    with refusing_failures(path):
        text = _decode(read_bytes(path, limit))
    _check_not_binary(text, path)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")


def read_lines(path: Path) -> Iterator[str]:
    """A text file of any length line by line, without the line ends."""
    with _open(path, LARGEST_STREAMED) as stream:
        start = stream.read(4096)
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # its bytes cannot be cut at line ends
            yield from read_text(path, LARGEST_LOADED).split("\n")
            return
        _check_not_binary(start.decode("latin-1"), path)
        while lines := start + stream.readline(LARGEST_DOCUMENT + 1):
            check_size(len(lines) - len(start), LARGEST_DOCUMENT, f"A line of {path.name}")
            yield from map(_decode, lines.splitlines())
            start = b""


def read_bytes(path: Path, limit: int) -> bytes:
    with _open(path, limit) as stream:
        content = stream.read()
    check_size(len(content), limit, path.name)
    return content


def open_office_file(path: Path) -> BinaryIO:
    """A DOCX or XLSX file, once it is known to be a ZIP archive of modest contents."""
    content = io.BytesIO(read_bytes(path, LARGEST_LOADED))
    if content.read(4) == _OLE_SIGNATURE:
        raise Refused("encrypted", f"{path.name} has a password or an old Office format: save a copy without either.")
    check_unpacked_size(path, sum(member.file_size for member in zipfile.ZipFile(content).infolist()), LARGEST_LOADED)
    return content


@contextmanager
def refusing_failures(path: Path) -> Iterator[None]:
    """Whatever a format's library raises on a damaged file becomes one sentence."""
    try:
        yield
    except (KnockonError, ImportError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise Refused("cannot be opened", f"{path} cannot be opened: {error.strerror}.") from error
        cause = str(error).partition("\n")[0][:120].rstrip(".") or type(error).__name__
        detail = f"{path.name} is damaged or is not what its name says ({cause}): save or fetch it again."
        raise Refused("corrupt", detail) from error


def _decode(content: bytes) -> str:
    import bs4

    return bs4.UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _check_not_binary(text: str, path: Path) -> None:
    sample = text[:4096]
    if len(sample) - len(sample.translate(_CONTROL_CHARACTERS)) > 2 + len(sample) / 25:
        raise Refused("binary", f"{path.name} holds binary data, not text: save it as UTF-8 text.")


def _open(path: Path, limit: int) -> BinaryIO:
    check_size(path.stat().st_size, limit, path.name)
    compression = COMPRESSIONS.get(path.suffix.lower())
    if not compression:
        return path.open("rb")
    import pyarrow

    # A dry run, so that a bomb or a cut-off download is refused before any of it is used.
    with pyarrow.CompressedInputStream(path.open("rb"), compression) as stream:
        unpacked = 0
        while chunk := stream.read(8 * MB):
            unpacked += len(chunk)
            check_unpacked_size(path, unpacked, limit)
    return io.BufferedReader(pyarrow.CompressedInputStream(path.open("rb"), compression), MB)
