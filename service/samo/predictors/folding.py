"""The folds of a fit, which are the same in whatever order the rows arrive."""

import math

import numpy as np
import pandas as pd

from samo.arrays import Floats, Fold, Ints, Target, is_amounts
from samo.predictors.planning import Layout
from samo.profiling.hashing import mix
from samo.tables.dataset import bit_patterns
from samo.tables.inputs import Inputs
from samo.tables.sampling import stratified_order
from samo.tasks.folds import FoldedTable
from samo.tasks.task import SEED


def rows_by_content(inputs: Inputs, target: Target, weights: Floats | None) -> Ints:
    """The rows that count, in an order that only their cells decide, and no unit of the target."""
    ranks = np.unique(target, return_inverse=True)[1] if is_amounts(target) else target
    hashes = mix(ranks.astype(np.uint64))
    for numbers in (*inputs.cells.T, *([] if weights is None else [weights])):
        hashes = mix(hashes ^ bit_patterns(numbers))
    for texts in inputs.texts.T:
        hashes = mix(hashes ^ pd.util.hash_array(texts))
    rows = np.argsort(hashes)
    return rows if weights is None else rows[weights[rows] > 0]


def make_folds(rows: Ints, strata: Ints, layout: Layout, split: FoldedTable | None) -> list[Fold]:
    """A `split` by groups or time brings its own folds, of which the first are taken."""
    if split is None:
        folds = _shuffled(rows, strata, layout)
    else:
        folds = [
            (rows[np.isin(rows, train)], rows[np.isin(rows, test)]) for train, test in split.folds
        ]
    folds = [(train, test) for train, test in folds if len(test) and len(train)][: layout.folds]
    if layout.share == 1:
        return folds
    return [(_part(train, strata, layout), _part(test, strata, layout)) for train, test in folds]


def _shuffled(rows: Ints, strata: Ints, layout: Layout) -> list[Fold]:
    """Each class is dealt round the parts like cards. A class of one row is always trained on."""
    labels, folds = strata[rows], []
    testable = np.bincount(labels)[labels] > 1
    for repeat in range(math.ceil(layout.folds / layout.parts)):
        shuffled = np.random.default_rng(SEED + repeat).permutation(len(rows))
        parts = np.empty(len(rows), np.int64)
        parts[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(rows))
        for part in range(min(layout.parts, layout.folds)):
            tested = (parts % layout.parts == part) & testable
            folds.append((rows[~tested], rows[tested]))
    return folds or [(rows, rows)]


def _part(rows: Ints, strata: Ints, layout: Layout) -> Ints:
    size = max(math.ceil(len(rows) * layout.share), 500)
    return rows[np.sort(stratified_order(strata[rows], SEED)[:size])]
