"""Hashes for the rows, columns and levels of a table that ignore order and spelling.

Each gets a "colour": a hash of the colours that it touches, added up so that order cannot matter
(colour refinement, as in the Weisfeiler-Leman graph test). Sorting by colour is canonical.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from samo.arrays import Ints
from samo.tables.dataset import Dataset, bit_patterns

Colours = NDArray[np.uint64]

_BLOCK_CELLS = 2**16
# Symmetric tables, such as factorial designs, need more rounds for each tie that is broken.
_TIE_BREAKING_CELLS = 2_000_000
_MAX_TIES_BROKEN = 64


class Colouring:
    """Colours for one table. The label counts as a last, categorical column.

    `symbols` numbers the levels of all categorical columns in one series; row `i` of
    `cell_symbols` spells column `symbolic[i]` in them. Each column's first symbol is its gap.
    """

    def __init__(self, dataset: Dataset) -> None:
        features, categorical = dataset.features, dataset.categorical
        self.numeric = np.flatnonzero(~categorical)
        self.numbers = features.iloc[:, self.numeric].to_numpy(np.float64).T

        self.symbolic = np.append(np.flatnonzero(categorical), len(categorical))
        columns = [column.array for _, column in features.iloc[:, categorical].items()]
        sizes = np.array([*(len(c.categories) for c in columns), len(dataset.classes)]) + 1
        self.gaps = np.cumsum(sizes) - sizes
        self.cell_symbols = np.array([*(c.codes for c in columns), dataset.labels], np.int32)
        self.cell_symbols += self.gaps[:, None] + 1
        self.column_of_symbol = np.repeat(self.symbolic, sizes)

        self.rows: Colours = np.zeros(dataset.rows, np.uint64)
        self.columns: Colours = np.append(categorical, 2).astype(np.uint64)
        self.symbols: Colours = np.ones(sizes.sum(), np.uint64)
        self.symbols[self.gaps] = 2
        self._occurring = np.flatnonzero(np.bincount(self.cell_symbols.ravel()))

        self._refine()
        affordable = _TIE_BREAKING_CELLS // (dataset.rows * len(self.columns) * 4)
        for _ in range(min(affordable, _MAX_TIES_BROKEN)):
            if not self._break_one_tie():
                break
            self._refine()

    def _refine(self) -> None:
        """Recolours until no columns or symbols tie, or a round tells nothing more apart."""
        previous = None
        while True:
            self._recolour()
            ties = len(_tied(self.columns)) + len(self._tied_symbols())
            if ties == 0 or previous == (previous := (ties, len(_tied(self.rows)))):
                return

    def _recolour(self) -> None:
        rows = np.zeros_like(self.rows)
        for block in self._blocks(len(self.numeric)):
            cells = _mix(bit_patterns(self.numbers[block]))
            rows += self._recolour_columns(self.numeric[block], cells)
        for block in self._blocks(len(self.symbolic)):
            symbols = self.cell_symbols[block]
            neighbours = _mix(self.symbols[symbols] + self.rows)
            np.add.at(self.symbols, symbols.ravel(), neighbours.ravel())
            rows += self._recolour_columns(self.symbolic[block], _mix(self.symbols[symbols]))
        self.rows = _mix(rows)

    def _recolour_columns(self, columns: Ints, cells: Colours) -> Colours:
        """Updates these columns from their cells, and returns their share of each row's colour."""
        self.columns[columns] = _mix(self.columns[columns] + _mix(cells + self.rows).sum(axis=1))
        share: Colours = _mix(cells + self.columns[columns, None]).sum(axis=0)
        return share

    def _blocks(self, columns: int) -> Iterator[slice]:
        step = max(1, _BLOCK_CELLS // len(self.rows))
        return (slice(start, start + step) for start in range(0, columns, step))

    def _tied_symbols(self) -> Ints:
        within_column = self.symbols + self.columns[self.column_of_symbol]
        return self._occurring[_tied(within_column[self._occurring])]

    def _break_one_tie(self) -> bool:
        """Singles out one of several interchangeable members; which one makes no difference."""
        if len(tied := _tied(self.columns)):
            self.columns[tied[:1]] += np.uint64(1)
        elif len(tied := self._tied_symbols()):
            self.symbols[tied[:1]] += np.uint64(1)
        return len(tied) > 0


def _tied(colours: Colours) -> Ints:
    """The positions that repeat another's colour, lowest colour first."""
    order = np.argsort(colours)
    tied: Ints = order[1:][np.diff(colours[order]) == 0]
    return tied


def _mix(values: Colours) -> Colours:
    """Scrambles in place, with the constants of the SplitMix64 generator."""
    values += np.uint64(0x9E3779B97F4A7C15)
    values ^= values >> np.uint64(30)
    values *= np.uint64(0xBF58476D1CE4E5B9)
    values ^= values >> np.uint64(27)
    values *= np.uint64(0x94D049BB133111EB)
    values ^= values >> np.uint64(31)
    return values
