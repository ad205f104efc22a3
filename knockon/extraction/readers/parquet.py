"""Parquet as rows."""

from collections.abc import Iterator
from pathlib import Path

from knockon.extraction.readers.json_rows import object_row
from knockon.extraction.readers.limits import LARGEST_STREAMED, check_unpacked_size
from knockon.extraction.readers.tables import Row

_BATCH_ROWS = 64


def parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow.parquet

    with path.open("rb") as stream:
        file = pyarrow.parquet.ParquetFile(stream)
        unpacked = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
        check_unpacked_size(path, unpacked, LARGEST_STREAMED)
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        batches = file.iter_batches(_BATCH_ROWS, columns=names)
        items = (item for batch in batches for item in batch.to_pylist(maps_as_pydicts="lossy"))
        yield from (object_row(number, item) for number, item in enumerate(items, 1))
