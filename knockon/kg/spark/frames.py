"""A DataFrame as one file of rows. Spark saves it in pieces, which are then read like any Parquet file."""

import re
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow.parquet as pq

from knockon.extraction.readers import Columns, Row
from knockon.extraction.readers.columns import roles, with_text_column
from knockon.kg.catalogue import FRAMES
from knockon.ontology.errors import Unreadable, UsageError
from knockon.ontology.records import Skipped

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}")


@dataclass(frozen=True)
class Frame:
    rows: "DataFrame"
    path: Path  # in the catalogue
    columns: Columns

    @classmethod
    def of(cls, rows: "DataFrame", name: str, columns: Columns) -> "Frame":
        """The text's column is settled here, by the names alone, so that every piece is read alike."""
        if not hasattr(rows, "sparkSession"):
            raise UsageError("This takes a Spark DataFrame; save any other table as Parquet, and `build` that.")
        if not _NAME.fullmatch(name):
            raise UsageError(f"Name the DataFrame with up to 100 letters, digits, dots and dashes, not {name!r}.")
        path = FRAMES / name
        try:
            return cls(rows, path, with_text_column(columns, [Row(1, dict.fromkeys(rows.columns, ""))], path))
        except Unreadable as error:
            raise UsageError(str(error).replace("--text-column", "Columns(text=…)")) from error

    def save(self, scratch: Path) -> dict[Path, int]:
        """Returns the pieces, each with the number of rows before it."""
        rows, named = self.rows, roles(tuple(self.rows.columns), self.columns)
        # Parquet would hold a time in UTC, where it may be another day than in the session's zone.
        times = [name for name, kind in rows.dtypes if kind == "timestamp"]
        rows = rows.withColumns({name: rows[_quoted(name)].cast("timestamp_ntz") for name in times})
        if "id" not in named:  # rows with the same text are then told apart by their order, within one piece
            text, *others = map(_quoted, (named["text"], *rows.columns))
            rows = rows.repartition(text).sortWithinPartitions(text, _all_of(others))
        folder = scratch / "frames" / self.path.name  # its name becomes each document's `folder`
        rows.write.parquet(f"file://{folder}")
        sizes = {piece: pq.read_metadata(piece).num_rows for piece in sorted(folder.glob("part-*.parquet"))}
        pieces = [piece for piece, size in sizes.items() if size] or list(sizes)[:1]
        return dict(zip(pieces, accumulate((sizes[piece] for piece in pieces), initial=0), strict=False))

    def skipped(self, in_piece: Skipped, rows_before: int) -> Skipped:
        detail = in_piece.detail.replace(Path(in_piece.file).name, self.path.name)
        return replace(in_piece, file=str(self.path), detail=detail, row=in_piece.row and rows_before + in_piece.row)


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _all_of(names: list[str]) -> "Column":
    """Something to sort by, even for maps, which have no order."""
    from pyspark.sql.functions import struct, to_json

    return to_json(struct(*names))
