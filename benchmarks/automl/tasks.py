"""What depends on the kind of target: how a table is split, and how predictions are judged."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import train_test_split

TARGET = "target"
MOST_ROWS = 10_000
FEWEST_TRAINING_ROWS_OF_A_CLASS = 3


@dataclass(frozen=True)
class Task:
    """`name` and `metric` are spelled as AutoGluon, FLAML and samo take them."""

    name: str
    metric: str
    loss: Callable[[pd.Series, np.ndarray], float]


BINARY = Task("binary", "roc_auc", lambda y, p: 1 - roc_auc_score(y, p[:, 1]))
MULTICLASS = Task("multiclass", "log_loss", lambda y, p: log_loss(y, p / p.sum(1, keepdims=True)))
REGRESSION = Task("regression", "rmse", root_mean_squared_error)


def task_of(y: pd.Series) -> Task:
    """Of a split's target, in which classes are integers and amounts are floats."""
    if pd.api.types.is_float_dtype(y):
        return REGRESSION
    return BINARY if y.nunique() == 2 else MULTICLASS


def training_rows(rows: int) -> int:
    return min(2 * rows // 3, MOST_ROWS)


def split(table: pd.DataFrame, regression: bool) -> list[pd.DataFrame]:
    """Training and test rows. Classes are stratified, and numbered from 0.

    Classes too rare to appear on both sides are left out first, for every contender alike.
    """
    if regression:
        table = table.astype({TARGET: float})
    else:
        share = table[TARGET].map(table[TARGET].value_counts(normalize=True))
        table = table[share * training_rows(len(table)) >= FEWEST_TRAINING_ROWS_OF_A_CLASS]
        table = table.assign(**{TARGET: pd.factorize(table[TARGET], sort=True)[0]})
    training = training_rows(len(table))
    return train_test_split(
        table,
        train_size=training,
        test_size=min(len(table) - training, MOST_ROWS),
        stratify=None if regression else table[TARGET],
        random_state=0,
    )
