"""Tells numbers that name the rows from numbers that measure them, whatever the rows' order."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from samo.arrays import Floats, Ints

_FEWEST = 10
_FEWEST_WITH_GAPS = 30
# Measurements would repeat this often by chance; that none does happens once in a thousand times.
_EXPECTED_REPEATS = 7
_TIGHT = 1.2
_BLOCKY = 0.2
_LONG_CODE = 10**7
_CALLED_ID = re.compile(r"(?:^|[\W_])(?i:id)$|[a-z]I[Dd]$")


def is_index(values: Floats) -> bool:
    """Whether a nameless first column is a data frame's index, even a filtered or joined one."""
    if not (values == np.round(values)).all() or values.min() < 0:
        return False
    distinct = len(pd.unique(values))
    return distinct > len(values) / 2 or _FEWEST <= distinct >= values.max()


def serial_verdict(
    values: Floats, labels: Ints, dropped_rows: int, name: str, ordered: bool = False
) -> Literal["certain", "possible"] | None:
    """Serials are whole numbers that never repeat, with a second sign that they measure nothing.

    That is a name such as RespondentID, a range in which measurements would repeat, or many
    digits that were given out one class after another. Where the labels are `ordered`, a year or
    a day that they follow is a trend, unless the table was simply sorted by them.
    """
    known = ~np.isnan(values)
    rows = int(known.sum())
    lowest = float(np.fmin.reduce(values))
    span = float(np.fmax.reduce(values)) - lowest + 1
    close = rows <= span <= max(2 * rows, rows**2 / (2 * _EXPECTED_REPEATS))
    long = lowest >= max(_LONG_CODE, span)
    called = bool(_CALLED_ID.search(name))
    if rows < max(_FEWEST, 0.9 * len(values)) or not (close or long or called):
        return None
    values, labels = values[known], labels[known]
    if not (values == np.round(values)).all() or len(pd.unique(values)) < rows:
        return None
    if called or (long and _in_blocks(values, labels)):
        return "certain"
    if ordered and _predicts(values, labels) and not _sorted_by(values, labels):
        return "possible"
    if known.all() and span <= rows + dropped_rows:
        ranks = values.min() <= 1 + dropped_rows and _predicts(values, labels)
        return "possible" if ranks and not _in_blocks(values, labels) else "certain"
    tight = rows >= _FEWEST_WITH_GAPS and span <= _TIGHT * rows
    return "certain" if tight and _in_blocks(values, labels) else "possible"


def _in_blocks(values: Floats, labels: Ints) -> bool:
    """Whether the rows were numbered while the table was sorted by class, or nearly so."""
    sizes = np.bincount(labels)
    changes = np.count_nonzero(np.diff(labels[np.argsort(values)]))
    by_chance = len(labels) - (sizes**2).sum() / len(labels)
    return bool(changes < min(by_chance / 2, max(2 * len(sizes), _BLOCKY * by_chance)))


def _sorted_by(values: Floats, labels: Ints) -> bool:
    return bool(np.count_nonzero(np.diff(labels[np.argsort(values)])) <= labels.max())


def _predicts(values: Floats, labels: Ints) -> bool:
    """Kruskal and Wallis's statistic, against a level that chance passes once in thousands."""
    sizes = np.bincount(labels)
    scores = (values - values.mean()) / values.std()
    statistic = (np.bincount(labels, scores) ** 2 / np.maximum(sizes, 1)).sum()
    return bool(statistic > len(sizes) + 4 * np.sqrt(2 * len(sizes)) + 3)
