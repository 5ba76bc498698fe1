"""Clean rows as encoders take them: plain arrays, which cost nothing to slice."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

UNSEEN = -1
"""The cell of a category that the training rows did not have."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """Indexed by rows like an array, so that scikit-learn's cross-validation can split it."""

    cells: NDArray[np.float64]
    """A number, a date as days since 1899-12-30, or a level's position. NaN is a gap."""
    categorical: NDArray[np.bool_]
    dates: NDArray[np.bool_]
    texts: NDArray[np.object_]
    """By (row, column of free text). A gap is the empty text."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cells), self.cells.shape[1] + self.texts.shape[1]

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, rows: Any) -> "Inputs":
        return replace(self, cells=self.cells[rows], texts=self.texts[rows])
