"""The part of a table that is measured: capped, without gaps, and encoded as pymfe expects."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from samo.arrays import Bools, Floats, Ints
from samo.catalogue.encoders import commonest, filled
from samo.profiling.canonical import CanonicalTable
from samo.tables.sampling import stratified_sample

SEED = 0

Measures = dict[str, ArrayLike]
"""Values by measure, before those with many values are summarised."""

# scikit-learn's trees work in single precision and ignore differences below 1e-7.
_SMALLEST_WORKABLE, _LARGEST_WORKABLE = 1e-6, 1e30


@dataclass(frozen=True)
class Caps:
    """Bounds on the cost of extraction. `columns` counts a category by its dummies."""

    rows: int = 1000
    columns: int = 80
    cells: int = 24_000
    levels: int = 16
    classes: int = 16
    class_pairs: int = 15
    svm_passes: int = 1000


NO_CAPS = Caps(*[2**62] * 7)


@dataclass(frozen=True, eq=False)
class Sample:
    """Complete columns that vary. Levels and classes are numbered from 0, and all occur."""

    numbers: Floats
    levels: Ints
    labels: Ints

    @cached_property
    def encoded(self) -> Floats:
        """The numbers, then dummies: every level of the first category, all but one of the rest."""
        dummies = [
            column[:, None] == np.arange(min(position, 1), column.max() + 1)
            for position, column in enumerate(self.levels.T)
        ]
        return np.hstack([self.numbers, *dummies])

    @cached_property
    def workable(self) -> Floats:
        """`encoded`, with each column of extreme magnitude brought near 1 by a power of two."""
        magnitude = np.abs(self.encoded).max(axis=0)
        extreme = (magnitude < _SMALLEST_WORKABLE) | (magnitude > _LARGEST_WORKABLE)
        return np.ldexp(self.encoded, np.where(extreme, -np.frexp(magnitude)[1], 0))

    @cached_property
    def scaled(self) -> Floats:
        """`encoded`, with each column running from 0 to 1."""
        shifted = self.workable - self.workable.min(axis=0)
        spread = shifted.max(axis=0)
        return np.ascontiguousarray(shifted / np.where(spread > 0, spread, 1))

    @cached_property
    def two_valued(self) -> Bools:
        """Which encoded columns hold no more than two values."""
        return np.asarray(((self.scaled == 0) | (self.scaled == 1)).all(axis=0))

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.labels)

    @cached_property
    def members(self) -> Bools:
        """For each class, which rows belong to it."""
        return np.equal.outer(np.arange(len(self.class_sizes)), self.labels)


def draw_sample(table: CanonicalTable, caps: Caps) -> Sample:
    """A seeded sample within the caps. Whatever is kept stays in the table's order."""
    widths = np.minimum(encoded_widths(table), max(caps.levels - 1, 1))
    shuffled = np.random.default_rng(SEED).permutation(len(widths))
    fitting = np.count_nonzero(np.cumsum(widths[shuffled]) <= caps.columns)
    columns = np.sort(shuffled[: max(fitting, 1)])

    rows = np.flatnonzero(np.isin(table.labels, commonest(table.labels, caps.classes)))
    size = min(caps.rows, caps.cells // len(columns))
    rows = rows[stratified_sample(table.labels[rows], size, SEED)]

    cells, categorical = table.cells[np.ix_(rows, columns)], table.categorical[columns]
    numbers = filled(cells[:, ~categorical])
    levels = np.empty((len(rows), categorical.sum()), np.int64)
    for position, column in enumerate(cells[:, categorical].T):
        levels[:, position] = _pooled(renumbered(column), caps.levels)

    numbers = numbers[:, (numbers != numbers[0]).any(axis=0)]
    levels = levels[:, levels.any(axis=0)]
    if numbers.size + levels.size == 0:  # The measures need a column, even one that says nothing.
        numbers = np.zeros((len(rows), 1))
    return Sample(numbers, levels, renumbered(table.labels[rows]))


def encoded_widths(table: CanonicalTable) -> Ints:
    """One for a number, and one less than its levels for a category; a gap counts as a level."""
    widths = np.ones(len(table.categorical), np.int64)
    codes = table.cells[:, table.categorical]
    widths[table.categorical] = np.fmax.reduce(codes, initial=-1) + np.isnan(codes).any(axis=0)
    return widths


def renumbered(values: Floats | Ints) -> Ints:
    """Each value's rank among the distinct ones. Gaps share the last."""
    return np.unique(values, return_inverse=True)[1]


def _pooled(codes: Ints, levels: int) -> Ints:
    """At most `levels` levels: the rarest become one."""
    if codes.max() < levels:
        return codes
    return renumbered(np.where(np.isin(codes, commonest(codes, levels - 1)), codes, -1))
