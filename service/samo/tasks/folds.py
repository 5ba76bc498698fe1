"""A table with its folds: shuffled, grouped or time-ordered."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

from samo.arrays import Floats, Fold, Ints, Target
from samo.errors import InputError
from samo.tables.dataset import Dataset
from samo.tables.options import Limits, ReadOptions
from samo.tables.reading import Table, read_table
from samo.tables.wording import counted, quoted
from samo.tasks.classification import stratified_folds
from samo.tasks.options import Scheme, SplitOptions
from samo.tasks.task import FOLDS, SEED

# Stratifying takes a Python step for each group, and this many balance the classes by chance.
_MOST_STRATIFIED_GROUPS = 1000
_PERIODS_PER_FOLD = 20
_LEAST_FOLD_SHARE = 0.2
_LIMITS = Limits()

Reader = Callable[[ReadOptions], Table]


@dataclass(frozen=True, eq=False)
class FoldedTable:
    """`units` numbers what was sampled independently: each row, group or period of time."""

    dataset: Dataset
    scheme: Scheme
    folds: list[Fold]
    units: Ints

    @property
    def X(self) -> pd.DataFrame:
        return self.dataset.features

    @property
    def y(self) -> np.ndarray:
        """The classes by name, or the amounts."""
        if self.dataset.amounts is not None:
            return self.dataset.amounts
        return np.asarray(np.array(self.dataset.classes, object)[self.dataset.labels])


def read_split(path: Path | str, options: SplitOptions, limits: Limits = _LIMITS) -> FoldedTable:
    read = partial(read_table, Path(path), limits=limits)
    return split_table(read(options.reading()), options, read)


def split_table(table: Table, options: SplitOptions, read: Reader) -> FoldedTable:
    """`table` is what `read` makes of `options.reading()`."""
    if (name := options.fold_column) is None:
        return shuffled(table.dataset)
    column = _fold_column(name, table, options, read)
    if options.group is not None:
        # Rows without a group may well belong together, so they are kept together.
        return grouped(table.dataset, pd.factorize(column, use_na_sentinel=False)[0])
    if isinstance(column.dtype, pd.CategoricalDtype):
        raise InputError(
            f"The time column {quoted(name)} holds neither dates nor numbers, so it gives no "
            "order. Write its dates like 2024-01-31."
        )
    if gaps := int(column.isna().sum()):
        raise InputError(
            f"The time column {quoted(name)} has no time in {counted(gaps, 'row')}. "
            "Fill them in, or remove those rows."
        )
    return time_ordered(table.dataset, column.to_numpy())


def shuffled(dataset: Dataset) -> FoldedTable:
    """The folds of the meta-base."""
    units = np.random.default_rng(SEED).permutation(dataset.rows)
    return FoldedTable(dataset, "shuffled", stratified_folds(dataset.labels), units)


def grouped(dataset: Dataset, groups: Ints) -> FoldedTable:
    """`groups` numbers the groups from 0. There are at least two."""
    count = int(groups.max()) + 1
    kind = StratifiedGroupKFold if count <= _MOST_STRATIFIED_GROUPS else GroupKFold
    folds = min(FOLDS, count, int(np.bincount(dataset.labels).max()))
    splitter = kind(folds, shuffle=True, random_state=SEED)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about rare classes
        parts = list(splitter.split(groups, dataset.labels, groups))
    return FoldedTable(dataset, "grouped", _learnable(parts, dataset.target), groups)


def time_ordered(dataset: Dataset, times: Floats) -> FoldedTable:
    """Each fold tests a sixth of the rows after training on all before; the latest comes first.

    Rows of one moment are never parted.
    """
    earlier = np.searchsorted(np.sort(times), times)
    periods = earlier * (FOLDS + 1) * _PERIODS_PER_FOLD // dataset.rows
    spans = periods // _PERIODS_PER_FOLD
    if not spans.any():  # the last moment holds nearly all the rows
        spans = (times == times.max()).astype(np.int64)
    parts = [
        (np.flatnonzero(spans < span), np.flatnonzero(spans == span))
        for span in np.unique(spans)[:0:-1]
    ]
    return FoldedTable(dataset, "time_ordered", _learnable(parts, dataset.target), periods)


def _learnable(folds: list[Fold], target: Target) -> list[Fold]:
    """Folds count equally, so one that tests only a stray row or two would swamp the mean."""
    fewest = _LEAST_FOLD_SHARE * np.median([len(test) for _, test in folds])
    if kept := [f for f in folds if len(f[1]) > fewest and np.ptp(target[f[0]])]:
        return kept
    raise InputError(
        "With this group or time column, no fold has two different targets to train on. "
        "Is it the right column?"
    )


def _fold_column(name: str, table: Table, options: SplitOptions, read: Reader) -> pd.Series:
    """Reads the table again with the column in use, so that it is cleaned like any other."""
    changes = {
        "target": options.target or table.report.target,
        "exclude": tuple(excluded for excluded in options.exclude if excluded != name),
        "keep": (*options.keep, name),
        "categorical": (*options.categorical, *filter(None, [options.group])),
    }
    features = read(options.model_copy(update=changes)).dataset.features
    for found in features.columns.difference(table.dataset.features.columns):
        return features[found]
    raise InputError(f"The column {quoted(name)} is constant or empty, so it cannot make folds.")
