"""Filters applied to the table of documents."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knockon.ontology.filters import DOCUMENT_FIELDS, Filters


def fields_of(documents: pa.Table) -> tuple[str, ...]:
    names = pc.unique(documents["meta"].combine_chunks().keys).to_pylist()
    return (*DOCUMENT_FIELDS, *sorted({name.lower() for name in names} - set(DOCUMENT_FIELDS)))


def fitting(documents: pa.Table, filters: Filters) -> NDArray[np.bool_]:
    """Whether each document may be drawn on."""
    filters.check_fields(fields_of(documents))
    fits = np.ones(len(documents), bool)
    for day, compare in ((filters.since, pc.greater_equal), (filters.until, pc.less_equal)):
        if day:
            fits &= compare(documents["date"], day).fill_null(False).to_numpy()
    meta = documents["meta"].combine_chunks()
    owners = np.repeat(np.arange(len(meta)), np.diff(meta.offsets))
    for key, values in filters.where:
        has_value = np.zeros(len(documents), bool)
        has_value[owners[_is_among(meta.keys, (key,)) & _is_among(meta.items, values)]] = True
        if key in DOCUMENT_FIELDS:
            has_value |= _is_among(documents[key].combine_chunks().cast(pa.string()), values)
        fits &= has_value
    return fits


def _is_among(column: pa.Array, values: tuple[str, ...]) -> NDArray[np.bool_]:
    return pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(column)), pa.array(values)).to_numpy(zero_copy_only=False)
