"""Derived tables as uncompressed Arrow files, which open at once whatever their size."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa


def write_arrow(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with pa.ipc.new_file(path, schema) as file:
        for batch in batches:
            file.write_batch(batch)


def mapped(path: Path) -> pa.Buffer:
    """The file's bytes, still readable after it is deleted, and holding no file descriptor."""
    with pa.memory_map(str(path)) as file:
        return file.read_buffer()


def read_arrow(path: Path) -> pa.Table:
    return pa.ipc.open_file(mapped(path)).read_all()
