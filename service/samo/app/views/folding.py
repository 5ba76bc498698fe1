"""Rows with their folds, and each fold's encoding, which is learnt from its training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer

from samo.app.views.table import ViewTable
from samo.arrays import Bools, Floats, Fold, Ints
from samo.catalogue.encoders import MAX_LEVELS
from samo.catalogue.frames import make_preprocessor
from samo.errors import LimitError
from samo.tables.sampling import stratified_sample
from samo.tasks.classification import stratified_folds

MOST_ROWS = 5_000
MOST_INPUTS = 10_000
MOST_CELLS = 10_000_000


def sample(table: ViewTable, rows: Ints, seed: int) -> Ints:
    """As many of these labelled rows as the limits allow."""
    inputs = sum(
        min(len(kind.categories), MAX_LEVELS) if isinstance(kind, pd.CategoricalDtype) else 1
        for kind in table.features.dtypes
    )
    if inputs > MOST_INPUTS:
        raise LimitError(
            f"The views have {inputs:,} columns, counting one for each level of a category, and "
            f"the limit is {MOST_INPUTS:,}. Leave some out."
        )
    return rows[stratified_sample(table.labels[rows], min(MOST_ROWS, MOST_CELLS // inputs), seed)]


@dataclass(frozen=True, eq=False)
class Folded:
    """The folds cover the first rows, which `labels` belong to. No model trains on the rest."""

    views: dict[str, pd.DataFrame]
    present: Bools
    labels: Ints
    folds: list[Fold]
    encoders: list[list[ColumnTransformer]]
    """By fold, and then by view."""
    positions: dict[str, range]
    """Of each view in a matrix. They are the same in every fold, or each would compile anew."""
    seed: int

    @classmethod
    def of(cls, table: ViewTable, rows: Ints, rest: Ints, count: int, seed: int) -> Self:
        labels, everything = table.labels[rows], np.append(rows, rest)
        folds = stratified_folds(labels, count, seed)
        views = {name: _by_kind(table.features[of], everything) for name, of in table.views.items()}
        encoders = [[_fitted(view.take(train)) for view in views.values()] for train, _ in folds]
        widths = np.max([[len(e.get_feature_names_out()) for e in fold] for fold in encoders], 0)
        positions = dict(
            zip(views, map(range, widths.cumsum() - widths, widths.cumsum()), strict=True)
        )
        return cls(views, table.present[everything], labels, folds, encoders, positions, seed)

    @property
    def width(self) -> int:
        return sum(map(len, self.positions.values()))

    def matrix(self, fold: int, rows: Ints) -> Floats:
        """A view that a row lacks is all NaN. Single gaps are filled in."""
        cells = np.zeros((len(rows), self.width))
        for at, (name, view) in enumerate(self.views.items()):
            block = cells[:, self.positions[name].start : self.positions[name].stop]
            encoded = self.encoders[fold][at].transform(view.take(rows))
            block[:, : encoded.shape[1]] = encoded
            block[~self.present[rows, at]] = np.nan
        return cells


def _by_kind(view: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    """Numbers first, since the preprocessor takes a step for each run of one kind."""
    return view.iloc[rows, np.argsort(_categorical(view), kind="stable")]


def _fitted(view: pd.DataFrame) -> ColumnTransformer:
    return make_preprocessor(_categorical(view)).fit(view)


def _categorical(view: pd.DataFrame) -> Bools:
    return np.asarray(view.dtypes == "category")
