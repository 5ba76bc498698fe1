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
# A value is wild if it lies this many times as far beyond a column's tails as they lie apart.
_TAIL, _WILD = 0.05, 20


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
    if not len(rows):
        return view
    framed = hasattr(table, "iloc")
    cells = table.iloc[rows, columns] if framed else table[:, columns][rows]
    try:
        view[rows] = _numbers(cells)
    except ValueError:
        for at, column in enumerate(columns):
            try:
                _numbers(cells.iloc[:, [at]] if framed else cells[:, [at]])
            except ValueError as error:
                name = table.columns.tolist()[column] if framed else column
                raise InputError(
                    f"Column {name!r} must hold finite numbers and gaps ({error}). "
                    "Encode categories and dates first, and make any other value NaN."
                ) from error
        raise
    return view


def check_labels_are_positions(table: Any) -> None:
    """A view's integers are positions, which a frame's own integers could be mistaken for."""
    for position, label in enumerate(getattr(table, "columns", ())):
        if _is_integer(label) and label != position and 0 <= label < len(table.columns):
            raise InputError(
                f"The column labelled {label} is at position {position}, so a view's {label} could "
                "mean two columns. For labels, use X.rename(columns=str) and give the views as "
                "strings. For positions, use X.to_numpy()."
            )


class Scaling:
    """Standardises columns as in the training rows. A gap becomes their mean."""

    def __init__(self, rows: Floats) -> None:
        # No weight can be learned for a column that never varied, so it stays at zero.
        self.varying = np.fmax.reduce(rows) > np.fmin.reduce(rows)
        usual = _without_wild_values(np.where(self.varying, rows, 0))
        # Dividing by a power of two is exact, and keeps the squares within a float's range.
        self.exponents = np.frexp(np.fmax.reduce(np.abs(usual)))[1]
        self.scaler = StandardScaler().fit(np.ldexp(usual, -self.exponents))

    @np.errstate(over="ignore")
    def __call__(self, rows: Floats) -> Rows:
        shrunk = np.ldexp(np.where(self.varying, rows, 0), -self.exponents)
        scores = (shrunk - self.scaler.mean_) / self.scaler.scale_
        return np.asarray(np.nan_to_num(scores).clip(-_FARTHEST, _FARTHEST), dtype=np.float32)


@np.errstate(over="ignore")
def _without_wild_values(rows: Floats) -> Floats:
    """One -9999 among the training rows would otherwise flatten the rest of its column."""
    low = np.nanquantile(rows, _TAIL, axis=0, method="higher")
    high = np.nanquantile(rows, 1 - _TAIL, axis=0, method="lower")
    reach = np.where(high > low, _WILD * (high - low), np.inf)
    return np.where((rows < low - reach) | (rows > high + reach), np.nan, rows)


def _numbers(cells: Any) -> Floats:
    # As numbers, dates would depend on their unit, and a gap among them would be -9e18.
    kinds = cells.dtypes if hasattr(cells, "iloc") else [cells.dtype]
    if any(kind.kind in "mM" for kind in kinds):
        raise ValueError("it has dates or durations")
    cells = np.asarray(cells)
    if cells.dtype == object:  # pandas has gaps that float() refuses
        cells = np.where(pd.isna(cells), np.nan, cells)
    numbers: Floats = check_array(cells, dtype=np.float64, ensure_all_finite=False)
    if np.isinf(numbers).any():
        raise ValueError("it has an infinity")
    return numbers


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
