"""Files in, documents out."""

from knockon.extraction.readers.columns import Columns
from knockon.extraction.readers.documents import read_documents
from knockon.extraction.readers.finding import find_files
from knockon.extraction.readers.meta import FileMeta, MetaTable, meta_for, read_meta, with_meta
from knockon.extraction.readers.streams import read_text
from knockon.extraction.readers.tables import Row, read_table

__all__ = [
    "Columns",
    "FileMeta",
    "MetaTable",
    "Row",
    "find_files",
    "meta_for",
    "read_documents",
    "read_meta",
    "read_table",
    "read_text",
    "with_meta",
]
