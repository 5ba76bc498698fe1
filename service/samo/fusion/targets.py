"""What a network is asked to predict, and which rows are kept back to judge it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from samo.arrays import Bools, Floats, Ints
from samo.errors import InputError

_FEWEST_VALIDATION_ROWS = 10


@dataclass(frozen=True)
class Targets:
    values: Floats
    """(rows, outputs): probabilities, judged by cross-entropy, or numbers, by squared error."""
    probabilities: bool
    classes: Ints
    """They stratify the validation rows, and tell CoAdMu which rows are alike."""
    weights: Floats

    def of(self, rows: Bools) -> "Targets":
        return Targets(
            self.values[rows], self.probabilities, self.classes[rows], self.weights[rows]
        )

    def smoothed(self, share: float) -> "Targets":
        return replace(self, values=self.values * (1 - share) + share / self.values.shape[1])


def encode_labels(y: Any, sample_weight: Any = None) -> tuple[np.ndarray, Targets]:
    """The sorted classes, and the labels as one-hot targets."""
    labels = column_or_1d(y, warn=True)
    if gaps := np.count_nonzero(pd.isna(np.asarray(y, dtype=object))):
        raise InputError(f"y has no label (NaN) in {gaps:,} of its rows. Leave those rows out.")
    if labels.dtype.kind == "O":  # as pandas holds integers or booleans that once had gaps
        labels = pd.Series(labels).infer_objects().to_numpy()
    check_classification_targets(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    one_hot = (codes[:, None] == np.arange(len(classes))).astype(float)
    return classes, Targets(one_hot, True, codes, row_weights(sample_weight, len(codes)))


def row_weights(sample_weight: Any, rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(rows)
    weights: Floats = check_array(
        sample_weight, dtype=np.float64, ensure_2d=False, input_name="sample_weight"
    )
    if weights.shape != (rows,):
        raise InputError(f"sample_weight must have the shape {(rows,)}. Got {weights.shape}.")
    if weights.min() < 0 or not weights.any():
        raise InputError("sample_weight must not be negative, or all zero.")
    return weights


def shuffled_by_class(classes: Ints, rng: np.random.Generator) -> Ints:
    """Row numbers in an order in which every n-th row makes a stratified sample."""
    return np.lexsort((rng.random(len(classes)), classes))


def validation_split(classes: Ints, fraction: float, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Rows to train on, with every class among them, and rows to validate on.

    Where too few could be spared to judge anything, all the rows do both.
    """
    order = shuffled_by_class(classes, rng)
    sampled = np.diff(np.floor(np.arange(len(order) + 1) * fraction)) > 0
    sampled[np.unique(classes[order], return_index=True)[1]] = False
    if sampled.sum() < _FEWEST_VALIDATION_ROWS:
        return order, order
    return order[~sampled], order[sampled]
