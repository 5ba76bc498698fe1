"""One form for a table, whatever the order of its rows and columns or the spelling of its names."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samo.arrays import Bools, Floats, Ints
from samo.profiling.colouring import Colouring
from samo.tables.dataset import Dataset, digest_of
from samo.tables.sampling import stratified_sample

REFERENCE_ROWS = 10_000
"""The meta-base reaches this many rows; a sample stands in for any larger table."""

_SAMPLE_SEED = 0


@dataclass(frozen=True, eq=False)
class CanonicalTable:
    """A table without names, its rows, columns, levels and classes in canonical order.

    A categorical column of `cells` numbers its levels from 0, and NaN is a gap in any column.
    """

    cells: Floats
    categorical: Bools
    labels: Ints

    def digest(self) -> str:
        """Identifies the content: every presentation of one table has the same digest."""
        return digest_of(self.cells, self.categorical, self.labels)


def reference_sample(dataset: Dataset) -> Dataset:
    """The table itself, or a sample of a large one that does not depend on its presentation."""
    if dataset.rows <= REFERENCE_ROWS:
        return dataset
    rows = np.argsort(Colouring(dataset).rows)
    labels = _by_first_appearance(dataset.labels[rows])
    return dataset.take(rows[stratified_sample(labels, REFERENCE_ROWS, _SAMPLE_SEED)])


def canonical(dataset: Dataset) -> CanonicalTable:
    colouring = Colouring(dataset)
    rows = np.argsort(colouring.rows)
    columns = np.argsort(colouring.columns[:-1])
    places = np.argsort(columns)
    # A column at a time, each straight into its place: a wide table is copied only once.
    cells = np.empty(dataset.features.shape[::-1])
    for place, numbers in zip(places[colouring.numeric], colouring.numbers, strict=True):
        np.add(numbers[rows], 0.0, out=cells[place])  # which turns -0.0 into 0.0
    for place, gap, symbols in zip(
        places[colouring.symbolic[:-1]], colouring.gaps, colouring.cell_symbols, strict=False
    ):
        known = (ordered := symbols[rows]) != gap
        cells[place] = np.nan
        cells[place, known] = _by_first_appearance(ordered[known])
    labels = _by_first_appearance(dataset.labels[rows])
    return CanonicalTable(cells.T, dataset.categorical[columns], labels)


def _by_first_appearance(codes: Ints) -> Ints:
    return np.asarray(pd.factorize(codes)[0], np.int64)
