"""A pandas column as Arrow cells."""

import pandas as pd
import pyarrow as pa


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
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])
