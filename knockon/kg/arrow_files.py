"""Derived tables as uncompressed Arrow files, which open at once whatever their size."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike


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


def taken(table: pa.Table, numbers: ArrayLike) -> pa.Table:
    """These rows, batch by batch, since `Table.take` first copies a table of several batches into one."""
    wanted, batches = np.asarray(numbers, np.int64), table.to_batches()
    if len(batches) < 2:
        return table.take(wanted)
    order, bounds = np.argsort(wanted), np.cumsum([0, *map(len, batches)])
    shares = zip(batches, np.split(wanted[order], np.searchsorted(wanted[order], bounds[1:-1])), bounds, strict=False)
    pieces = [batch.take(rows - first) for batch, rows, first in shares if len(rows)]
    return pa.Table.from_batches(pieces, table.schema).take(np.argsort(order))
