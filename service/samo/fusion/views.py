"""From a user's table to the rows that a network reads."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array

from samo.arrays import Floats
from samo.errors import InputError

Views = Sequence[Sequence[int] | Sequence[str]]
"""For each view, its columns: by position from 0, or by name in a DataFrame. Views may overlap."""

Rows = NDArray[np.float32]

# In standard deviations. One wild value must not decide a prediction, or overflow a product.
_FARTHEST = 10


def resolve_views(views: Any, count: int, names: Sequence[str], fewest: int) -> list[list[int]]:
    """Each view's positions in a table of `count` columns."""
    if not _is_list(views) or not all(_is_list(view) for view in views):
        raise InputError(
            f"views must hold a list of columns for each view, as in [[0, 1], [2]]. Got {views!r}."
        )
    if len(views) < fewest:
        raise InputError(f"At least {fewest} views are needed. Got {len(views)}.")
    places = {name: place for place, name in enumerate(names)}
    resolved = []
    for number, view in enumerate(views):
        columns = [_position(column, number, count, places) for column in view]
        if not columns:
            raise InputError(f"View {number} has no columns.")
        if len(set(columns)) < len(columns):
            raise InputError(f"View {number} lists a column twice.")
        resolved.append(columns)
    return resolved


def view_number(value: Any, name: str, count: int) -> int:
    """Checks an argument that names one of `count` views. As in a list, -1 is the last."""
    if not _is_integer(value) or not -count <= value < count:
        raise InputError(f"{name} must be the number of a view, 0 to {count - 1}. Got {value!r}.")
    return int(value) % count


def read_view(table: Any, columns: list[int], ignored: Any = False) -> Floats:
    """A view's numbers. The rows that are `ignored` become NaN, whatever they hold."""
    view = np.full((len(table), len(columns)), np.nan)
    rows = np.flatnonzero(~np.broadcast_to(ignored, len(table)))
    if len(rows):
        cells = table.iloc[rows, columns] if hasattr(table, "iloc") else table[:, columns][rows]
        cells = np.asarray(cells)
        if cells.dtype == object:  # pandas has gaps that float() refuses
            cells = np.where(pd.isna(cells), np.nan, cells)
        view[rows] = check_array(
            cells, dtype=np.float64, ensure_all_finite="allow-nan", input_name="X"
        )
    return view


class Scaling:
    """Standardises columns as in the training rows. A gap becomes their mean."""

    def __init__(self, rows: Floats) -> None:
        # No weight can be learned for a column that never varied, so it stays at zero.
        self.varying = np.fmax.reduce(rows) > np.fmin.reduce(rows)
        self.scaler = StandardScaler().fit(np.where(self.varying, rows, 0))

    def __call__(self, rows: Floats) -> Rows:
        scores = self.scaler.transform(np.where(self.varying, rows, 0))
        return np.asarray(np.nan_to_num(scores).clip(-_FARTHEST, _FARTHEST), dtype=np.float32)


def _position(column: Any, view: int, count: int, places: dict[str, int]) -> int:
    if isinstance(column, str):
        if column not in places:
            raise InputError(f"View {view} has the column {column!r}, but X has none of that name.")
        return places[column]
    if not _is_integer(column):
        raise InputError(f"View {view} has {column!r}, which is no column's position or name.")
    if not 0 <= column < count:
        raise InputError(
            f"View {view} has the column {column}, but X has {count} feature(s), numbered from 0."
        )
    return int(column)


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and hasattr(value, "__len__") and not isinstance(value, str)


def _is_integer(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
