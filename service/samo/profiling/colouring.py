"""Hashes for the rows, columns and levels of a table that ignore order and spelling.

Each gets a "colour": a hash of the colours that it touches, added up so that order cannot matter
(colour refinement, as in the Weisfeiler-Leman graph test). Symmetric tables leave ties,
which `symmetry` breaks. Sorting by colour is then canonical.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from samo.arrays import Ints
from samo.profiling.hashing import Colours, count_repeats, mix, repeated
from samo.profiling.symmetry import Column, separate
from samo.tables.dataset import Dataset, bit_patterns

_BLOCK_CELLS = 2**16
# Tables settle in a few rounds, unless their levels link the rows into one long chain.
_ROUNDS_ALWAYS_ALLOWED = 12
_CELLS_FOR_MORE_ROUNDS = 10_000_000


class Colouring:
    """Colours for one table. The label counts as a last, categorical column.

    `symbols` numbers the levels of all categorical columns in one series; row `i` of
    `cell_symbols` spells column `symbolic[i]` in them. Each column's first symbol is its gap.
    """

    def __init__(self, dataset: Dataset) -> None:
        features, categorical = dataset.features, dataset.categorical
        self.numeric = np.flatnonzero(~categorical)
        arrays = [column.array for _, column in features.items()]
        self.numbers = [np.asarray(arrays[position], np.float64) for position in self.numeric]

        self.symbolic = np.append(np.flatnonzero(categorical), len(categorical))
        columns = [arrays[position] for position in self.symbolic[:-1]]
        sizes = np.array([*(len(c.categories) for c in columns), len(dataset.classes)]) + 1
        self.gaps = np.cumsum(sizes) - sizes
        self.cell_symbols = np.array([*(c.codes for c in columns), dataset.labels], np.int32)
        self.cell_symbols += self.gaps[:, None] + 1
        self.column_of_symbol = np.repeat(self.symbolic, sizes)

        self.rows: Colours = np.zeros(dataset.rows, np.uint64)
        self._amounts = self.rows.copy()
        if dataset.amounts is not None:  # by their order, so that their unit changes nothing
            self._amounts = mix(
                np.unique(dataset.amounts, return_inverse=True)[1].astype(np.uint64)
            )
        self.columns: Colours = np.append(categorical, 2).astype(np.uint64)
        self.symbols: Colours = np.ones(sizes.sum(), np.uint64)
        self.symbols[self.gaps] = 2
        self._occurring = np.flatnonzero(np.bincount(self.cell_symbols.ravel()))

        if self._refine():
            self._break_ties()

    def _refine(self) -> bool:
        """Recolours until a round tells nothing more apart. True if columns or symbols tie."""
        previous = None
        cells = len(self.rows) * len(self.columns)
        for _ in range(_ROUNDS_ALWAYS_ALLOWED + _CELLS_FOR_MORE_ROUNDS // cells):
            self._recolour()
            within_column = (self.symbols + self.columns[self.column_of_symbol])[self._occurring]
            ties = count_repeats(self.columns) + count_repeats(within_column)
            if ties == 0 or previous == (previous := (ties, count_repeats(self.rows))):
                break
        return ties > 0

    def _recolour(self) -> None:
        rows = self._amounts.copy()
        for block in self._blocks(len(self.numeric)):
            cells = mix(bit_patterns(np.array(self.numbers[block])))
            rows += self._recolour_columns(self.numeric[block], cells)
        for block in self._blocks(len(self.symbolic)):
            symbols = self.cell_symbols[block]
            neighbours = mix(self.symbols[symbols] + self.rows)
            np.add.at(self.symbols, symbols.ravel(), neighbours.ravel())
            rows += self._recolour_columns(self.symbolic[block], mix(self.symbols[symbols]))
        self.rows = mix(rows)

    def _recolour_columns(self, columns: Ints, cells: Colours) -> Colours:
        """Updates these columns from their cells, and returns their share of each row's colour."""
        self.columns[columns] = mix(self.columns[columns] + mix(cells + self.rows).sum(axis=1))
        share: Colours = mix(cells + self.columns[columns, None]).sum(axis=0)
        return share

    def _blocks(self, columns: int) -> Iterator[slice]:
        step = max(1, _BLOCK_CELLS // len(self.rows))
        return (slice(start, start + step) for start in range(0, columns, step))

    def _break_ties(self) -> None:
        """Once the rows are told apart, one more round does the same for columns and symbols."""
        tied = np.flatnonzero(repeated(self.rows))
        if len(tied) == 0:
            return
        separated = separate(self.rows[tied], self._ambiguous_columns(tied))
        if (separated != self.rows[tied]).any():
            self.rows[tied] = separated
            self._recolour()

    def _ambiguous_columns(self, rows: Ints) -> Iterator[Column]:
        """The columns, on these rows, in which a row's colour may not settle its value."""
        tied = repeated(self.columns)
        for position in np.flatnonzero(tied[self.numeric]):
            codes, values = pd.factorize(bit_patterns(self.numbers[position][rows]))
            yield int(self.columns[self.numeric[position]]), codes, mix(values)
        for column, symbols in zip(self.symbolic, self.cell_symbols, strict=True):
            codes, values = pd.factorize(symbols[rows])
            if tied[column] or count_repeats(self.symbols[values]):
                yield int(self.columns[column]), codes, self.symbols[values]
