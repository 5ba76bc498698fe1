"""The clean table that everything after the reader works on."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samo.arrays import Bools, Floats, Ints, Target, is_amounts
from samo.tables.inputs import Inputs
from samo.tables.options import TaskName

_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled rows with usable columns only.

    Each column of `features` is float64 (finite or NaN) or categorical with its levels in sorted
    order. `labels` holds positions in `classes`, and every class has at least one row. For
    regression the classes are quantile groups of the `amounts`, which stratify folds and samples.
    """

    features: pd.DataFrame
    labels: Ints
    classes: tuple[str, ...]
    dates: frozenset[str] = frozenset()
    """The numeric columns that count days."""
    texts: NDArray[np.object_] | None = None
    """By (row, column of free text). Only the candidates that read text see it."""
    positive: int | None = None
    """The class that matters, if the user has named one."""
    weights: Floats | None = None
    """For each class of a sample with extra rare rows, what gives back the table's shares."""
    amounts: Floats | None = None
    """The numbers to predict."""

    @property
    def task(self) -> TaskName:
        return "classification" if self.amounts is None else "regression"

    @property
    def target(self) -> Target:
        return self.labels if self.amounts is None else self.amounts

    @property
    def rows(self) -> int:
        return len(self.labels)

    @cached_property
    def categorical(self) -> Bools:
        """Which columns are categorical."""
        return np.array([isinstance(kind, pd.CategoricalDtype) for kind in self.features.dtypes])

    def matrix(self) -> Floats:
        """All cells as numbers: a category is its level's position, and a gap is NaN."""
        cells = np.empty(self.features.shape, order="F")
        numeric, step = np.flatnonzero(~self.categorical), _CELLS_AT_ONCE // self.rows + 1
        for start in range(0, len(numeric), step):
            columns = numeric[start : start + step]
            cells[:, columns] = self.features.iloc[:, columns].to_numpy()
        for position in np.flatnonzero(self.categorical):
            codes = self.features.iloc[:, position].array.codes
            cells[:, position] = np.where(codes < 0, np.nan, codes)
        return cells

    @cached_property
    def inputs(self) -> Inputs:
        texts = np.empty((self.rows, 0), object) if self.texts is None else self.texts
        dates = self.features.columns.isin(self.dates)
        return Inputs(self.matrix(), self.categorical, dates, texts)

    def take(self, rows: Ints) -> "Dataset":
        """These rows, in this order, without the classes that none of them has."""
        present, labels = np.unique(self.labels[rows], return_inverse=True)
        return Dataset(
            self.features.take(rows).reset_index(drop=True),
            labels,
            tuple(self.classes[label] for label in present),
            self.dates,
            None if self.texts is None else self.texts[rows],
            next((at for at, label in enumerate(present) if label == self.positive), None),
            None if self.weights is None else self.weights[present],
            None if self.amounts is None else self.amounts[rows],
        )

    def digest(self) -> str:
        """Changes with any cell, kind or order, but not with the names of columns."""
        return digest_of(self.matrix(), self.categorical, self.target)


def digest_of(cells: Floats, categorical: Bools, target: Target) -> str:
    digest = hashlib.sha256(categorical.tobytes())
    digest.update(target.astype("<f8" if is_amounts(target) else "<i8").tobytes())
    for column in cells.T:
        digest.update(bit_patterns(column).data)
    return digest.hexdigest()[:32]


def bit_patterns(numbers: Floats) -> NDArray[np.uint64]:
    """A copy as integers, with one pattern each for NaN and zero however they were produced."""
    copy = numbers + 0.0
    copy[np.isnan(copy)] = np.nan
    return copy.view(np.uint64)
