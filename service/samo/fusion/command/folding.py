"""Rows with their folds, and each fold's encoding, which is learnt from its training rows."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.preprocessing import FunctionTransformer

from samo.arrays import Bools, Floats, Fold, Ints
from samo.catalogue.candidate import Candidate
from samo.catalogue.encoders import MAX_LEVELS, Standard
from samo.errors import LimitError
from samo.evaluation.validation import FoldRun, run_fold
from samo.fusion.command.table import ViewTable
from samo.tables.dataset import Dataset
from samo.tables.inputs import Inputs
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

    views: dict[str, Inputs]
    present: Bools
    labels: Ints
    folds: list[Fold]
    encoders: list[list[Standard]]
    """By fold, and then by view."""
    positions: dict[str, range]
    """Of each view in a matrix. They are the same in every fold, or each would compile anew."""
    seed: int

    @classmethod
    def of(cls, table: ViewTable, rows: Ints, rest: Ints, count: int, seed: int) -> Self:
        labels, everything = table.labels[rows], np.append(rows, rest)
        folds = stratified_folds(labels, count, seed)
        views = {name: _inputs(table, name)[everything] for name in table.views}
        encoders = [[Standard().fit(view[train]) for view in views.values()] for train, _ in folds]
        widths = np.max([[len(encoder.order_) for encoder in fold] for fold in encoders], axis=0)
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
            encoded = self.encoders[fold][at].transform(view[rows])
            block[:, : encoded.shape[1]] = encoded
            block[~self.present[rows, at]] = np.nan
        return cells

    def run(self, model: BaseEstimator, fold: int) -> FoldRun:
        """All methods share the fold's encoding, so the runner's inputs are only row numbers."""
        encoder = partial(FunctionTransformer, partial(self.matrix, fold))
        candidate = Candidate(type(model).__name__, "fusion", lambda: model, encoder)
        rows = np.arange(len(self.labels))
        return run_fold(candidate, rows, self.labels, self.folds[fold], scored=False)


def _inputs(table: ViewTable, view: str) -> Inputs:
    """Its numbers, and then its categories."""
    columns = sorted(table.views[view], key=lambda name: table.features[name].dtype == "category")
    return Dataset(table.features[columns], table.labels, table.classes).inputs
