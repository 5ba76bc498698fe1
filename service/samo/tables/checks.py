"""Warnings about tables on which a good score would mislead."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samo.arrays import Floats, Ints, Target, is_amounts
from samo.notices import Notice
from samo.tables.columns import Column, Values
from samo.tables.dataset import bit_patterns
from samo.tables.wording import listed, quoted

_RARE_CLASS_ROWS = 5
_FEW_ROWS = 100
_LOPSIDED = 0.8
_DUPLICATE_SHARE = 0.02
_LEAK_ROWS = 5_000
_LEAK_ERRORS = 0.05
_RARE_LEAK_ERRORS = 0.15
_NEAR_PERFECT = 0.01
_MIRRORED_ROWS = (30, 300)
_MIRRORED = 0.9999

# What to say about the columns with each finding. The others are only in the columns' report.
_ADVICE = {
    "identifier": "Left out as identifiers: {}. Name a column in `keep` to use it.",
    "free_text": "Read as free text, which the paper's nine candidates do not use: {}.",
    "constant_column": "Left out as constant or empty: {}.",
    "unusable_column": "Left out because their cells are not single plain values: {}.",
    "possible_identifier": "Used, but possibly identifiers: {}. If so, name them in `exclude`.",
    "infinite_values": "Infinite values were read as missing in {}.",
    "unreadable_values": "Cells that are not numbers or dates were read as missing in {}.",
    "merged_spellings": "Rare spellings were merged with the usual ones in {}.",
    "similar_spellings": "Values that are spelt almost alike were kept apart in {}.",
    "doubtful_labels": (
        "A usual spelling of a gap is a class in {}. If those rows have no label, leave it blank."
    ),
    "time_column": (
        "Dates are used as time in {}. Shuffled folds ignore time, so the scores may be too "
        "high for a model that is to predict the future."
    ),
}


def column_notices(columns: Sequence[Column]) -> Iterator[Notice]:
    for code, advice in _ADVICE.items():
        if found := [column for column in columns if code in column.findings]:
            subject = listed([column.name for column in found])
            if len(found) == 1 and code.endswith(("_values", "_spellings", "_labels")):
                subject += f" ({found[0].findings[code]})"
            yield Notice(code=code, message=advice.format(subject))


def class_notices(counts: dict[str, int]) -> Iterator[Notice]:
    rows = sum(counts.values())
    if rare := [label for label, count in counts.items() if count < _RARE_CLASS_ROWS]:
        message = (
            f"Classes with fewer than {_RARE_CLASS_ROWS} rows: {listed(rare)}. They are kept, "
            "but some test folds lack them."
        )
        if single := [label for label in rare if counts[label] == 1]:
            message += f" A class of one row ({listed(single)}) is never predicted correctly."
        yield Notice(code="rare_classes", message=message)
    largest = max(counts, key=counts.__getitem__, default="")
    if counts and counts[largest] >= _LOPSIDED * rows:
        message = (
            f"Always answering {quoted(largest)} has an accuracy of {counts[largest] / rows:.1%}. "
            "The metrics `average_precision`, `f1` and `roc_auc` say more about the other classes."
        )
        yield Notice(code="imbalance", message=message)


def size_notices(rows: int) -> Iterator[Notice]:
    if rows < _FEW_ROWS:
        message = f"With {rows} rows, chance can outweigh the differences between candidates."
        yield Notice(code="few_rows", message=message)


def leak_notices(used: dict[str, Values], labels: Target) -> Iterator[Notice]:
    """The two ways in which a test fold's answers reach the model: by row and by column."""
    hashes = _row_hashes(used.values(), labels)
    repeats = np.count_nonzero(np.diff(np.sort(hashes)) == 0)
    if repeats >= _DUPLICATE_SHARE * len(labels):
        message = (
            f"Rows that are duplicates of another: {repeats:,} of {len(labels):,}. Unless they "
            "are separate observations, they flatter cross-validation; remove them."
        )
        yield Notice(code="duplicate_rows", message=message)
    # The rows with the lowest hashes are a sample that does not depend on their order.
    sample = np.argpartition(hashes, min(_LEAK_ROWS, len(labels) - 1))[:_LEAK_ROWS]
    sampled, gives_away = labels[sample], _mirrors if is_amounts(labels) else _gives_away
    if leaks := [name for name, values in used.items() if gives_away(values[sample], sampled)]:
        message = (
            f"Possible leak: the target can be read off {listed(leaks)}. Name a column in "
            "`exclude` if it is not known at the time of prediction."
        )
        yield Notice(code="leak", message=message)


def _row_hashes(columns: Iterable[Values], labels: Target) -> NDArray[np.uint64]:
    hashes = bit_patterns(labels) if is_amounts(labels) else labels.astype(np.uint64)
    for values in columns:
        hashes += bit_patterns(values.codes + 0.5 if isinstance(values, pd.Categorical) else values)
        hashes ^= hashes >> 32
        hashes *= 0x9E3779B97F4A7C15
    return hashes


def _mirrors(values: Values, amounts: Floats) -> bool:
    """Whether a number is the target in another unit, or on another scale."""
    if isinstance(values, pd.Categorical):
        return False
    known = np.flatnonzero(~np.isnan(values))[: _MIRRORED_ROWS[1]]
    if len(known) < _MIRRORED_ROWS[0]:
        return False
    ranks = [np.unique(each[known], return_inverse=True)[1] for each in (values, amounts)]
    return bool(all(map(np.any, ranks)) and abs(np.corrcoef(ranks).flat[1]) > _MIRRORED)


def _gives_away(values: Values, labels: Ints) -> bool:
    """Whether a few values, or a number's being absent, all but settle the class.

    A measurement that separates the classes is no leak: some problems are easy.
    """
    sizes = np.bincount(labels)
    guessing_errors = len(labels) - sizes.max()
    if guessing_errors < _RARE_CLASS_ROWS:
        return False
    if isinstance(values, pd.Categorical):
        groups = values.codes.astype(np.int64) + 1
        few = groups.max() <= len(labels) / 5
    else:
        groups, distinct = pd.factorize(values, use_na_sentinel=False)
        few = len(distinct) <= min(2 * len(sizes), len(labels) / 5 + 1)
    if not few:
        # Among many values, one may stand for something else, as a gap or a 999 does.
        usual = np.bincount(groups[labels != sizes.argmax()]).argmax()
        groups = np.where(pd.isna(values), 2, groups == usual).astype(np.int64)
    pairs = np.bincount(groups * len(sizes) + labels, minlength=(groups.max() + 1) * len(sizes))
    errors = len(labels) - pairs.reshape(-1, len(sizes)).max(axis=1).sum()
    # A rare class is given away long before all but a twentieth of it is.
    for_rare = min(_RARE_LEAK_ERRORS * guessing_errors, _NEAR_PERFECT * len(labels))
    return bool(errors <= max(_LEAK_ERRORS * guessing_errors, for_rare))
