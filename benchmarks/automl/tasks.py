"""What depends on the kind of target: how a table is split, and how predictions are judged."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score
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


def task_of(y: pd.Series) -> Task:
    return BINARY if y.nunique() == 2 else MULTICLASS


def training_rows(rows: int) -> int:
    return min(2 * rows // 3, MOST_ROWS)


def split(table: pd.DataFrame) -> list[pd.DataFrame]:
    """Stratified training and test rows, with the classes numbered from 0.

    Classes too rare to appear on both sides are left out first, for every contender alike.
    """
    share = table[TARGET].map(table[TARGET].value_counts(normalize=True))
    table = table[share * training_rows(len(table)) >= FEWEST_TRAINING_ROWS_OF_A_CLASS]
    table = table.assign(**{TARGET: pd.factorize(table[TARGET], sort=True)[0]})
    training = training_rows(len(table))
    return train_test_split(
        table,
        train_size=training,
        test_size=min(len(table) - training, MOST_ROWS),
        stratify=table[TARGET],
        random_state=0,
    )
