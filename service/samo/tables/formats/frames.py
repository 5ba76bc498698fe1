"""Sources that already have typed columns: DataFrames and arrays."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from samo.errors import InputError
from samo.tables.cells.arrow import cells_of
from samo.tables.cells.values import is_untyped
from samo.tables.formats.raw import RawTable
from samo.tables.options import Limits


def declared(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Where a file has types, its strings are categories, even if they are spelt as digits."""
    return cells.dictionary_encode() if is_untyped(cells) else cells


def read_frame(frame: pd.DataFrame, limits: Limits) -> RawTable:
    """The index is not a column. Strings are interpreted as in a CSV file; categoricals are not."""
    limits.enforce(rows=len(frame), columns=frame.shape[1])
    columns = [cells_of(cells) for _, cells in frame.items()]
    return RawTable(
        list(map(str, frame.columns)),
        columns,
        np.arange(len(frame)) + 1,
        decimal=".",
        from_file=False,
    )


def read_features(X: Any, limits: Limits) -> RawTable:
    features = _frame(X, "X", limits)
    table = read_frame(features, limits)
    if isinstance(features.columns, pd.RangeIndex) and not isinstance(X, pd.DataFrame):
        table.names = [""] * len(table.names)
    return table


def read_arrays(X: Any, y: Any, limits: Limits) -> RawTable:
    """Rows are paired by position, as in scikit-learn."""
    table, labels = read_features(X, limits), _frame(y, "y", limits)
    if labels.shape[1] != 1:
        raise InputError(f"y must hold one label for each row, but its shape is {labels.shape}.")
    if (rows := len(table.row_numbers)) != len(labels):
        raise InputError(f"X has {rows:,} rows but y has {len(labels):,}.")
    table.target = len(table.names)
    table.names.append(name if isinstance(name := labels.columns[0], str) else "target")
    table.columns.append(cells_of(labels.iloc[:, 0]))
    return table


def _frame(data: Any, name: str, limits: Limits) -> pd.DataFrame:
    if hasattr(data, "toarray"):
        limits.enforce(rows=data.shape[0], columns=data.shape[-1])
        data = data.toarray()
    elif hasattr(data, "to_pandas"):
        data = data.to_pandas()
    elif isinstance(data, list | tuple) and len({np.shape(row) for row in data}) > 1:
        raise InputError(f"The rows of {name} differ in length.")
    try:
        return pd.DataFrame(data, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a DataFrame, an array or a list: {error}") from error
