"""A pandas column as Arrow cells."""

import pandas as pd
import pyarrow as pa

_USUAL_TYPES = {
    pa.string_view(): pa.large_string(),
    pa.binary_view(): pa.large_binary(),
    pa.float16(): pa.float32(),
}


def cells_of(cells: pd.Series) -> pa.ChunkedArray:
    if isinstance(cells.dtype, pd.SparseDtype):
        cells = cells.sparse.to_dense()
    elif isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    elif isinstance(cells.dtype, pd.CategoricalDtype):
        return pa.chunked_array(cells_of(cells.astype(object).astype(str))).dictionary_encode()
    try:
        array = pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        array = pa.array(cells.astype(str), from_pandas=True)
    return plain(array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array]))


def plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """In a type that Arrow's own functions take."""
    kind = cells.type
    if isinstance(kind, pa.UuidType):
        return pa.chunked_array([[code and str(code) for code in cells.to_pylist()]], pa.string())
    if isinstance(kind, pa.BaseExtensionType):
        return plain(pa.chunked_array([chunk.storage for chunk in cells.chunks], kind.storage_type))
    return cells.cast(_USUAL_TYPES[kind]) if kind in _USUAL_TYPES else cells
