"""The encoded training and test rows that the probe's scouts share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samo.arrays import Floats, Ints
from samo.catalogue.encoders import MAX_LEVELS, commonest, filled
from samo.profiling.canonical import CanonicalTable
from samo.tables.sampling import stratified_order
from samo.tasks.task import FOLDS, Stakes

Matrix = NDArray[np.float32]

_SEED = 100  # never the meta-base's folds
_MAX_CLASSES = 200
_MAX_WIDTH = 4_000
_MAX_CELLS = 3_000_000
_MAX_CHARACTERS = 600_000
# The SVM scores every test row for every pair of classes.
_MAX_PAIR_SCORES = 6_000_000
# Up to so many rows: the folds to cut, and the splits to run. Noise needs repeats; size needs time.
_SCHEDULE = (
    (150, 5, 25),
    (300, 5, 15),
    (600, 5, 10),
    (1_200, 5, 5),
    (3_000, 3, 3),
    (5_000, 3, 2),
    (math.inf, 3, 1),
)


@dataclass(frozen=True, eq=False)
class ProbeFold:
    """Any leading part of the training rows is a stratified sample of them."""

    train: Matrix
    train_labels: Ints
    test: Matrix
    test_labels: Ints
    seed: int
    share: float
    """This split's part of the probe's work."""
    full_rows: float
    """How many rows the real cross-validation trains on."""
    classes: int
    stakes: Stakes
    first_deal: bool
    """Whether no earlier fold has tested these rows."""
    words: Callable[[], tuple[Any, Any]] | None
    """Gives the hashed words of the training and the test rows, if there is free text."""

    @property
    def width(self) -> int:
        return int(self.train.shape[1])


def draw_folds(table: CanonicalTable) -> Iterator[ProbeFold]:
    rows = rows_of_largest_classes(table.labels)[
        : _MAX_CELLS // min(table.cells.shape[1], _MAX_WIDTH)
    ]
    present, labels = np.unique(table.labels[rows], return_inverse=True)
    classes = len(present)
    stakes = Stakes(
        {label: at for at, label in enumerate(present.tolist())}.get(table.positive),
        None if table.weights is None else table.weights[present],
        int(np.bincount(labels).argmin()) if classes == 2 else None,
    )
    words = cache(lambda: _hashed_words([table.texts[row] for row in rows]))
    numbers, indicators = _encode(table, rows)

    # Wide and many-class tables cost as much as longer ones, so they repeat as little.
    load = (numbers.shape[1] + indicators.shape[1]) / 200 + classes / 20
    folds, count = next((f, c) for limit, f, c in _SCHEDULE if len(rows) <= limit)
    folds = min(folds, len(rows))
    count = max(min(count, folds), folds * int(count / folds / max(load, 1)))

    for seed in range(count):
        train, test = dealt_fold(labels, folds, seed)
        test = test[: _MAX_PAIR_SCORES // (classes**2 // 2 * count)]
        features = np.hstack([_standardised(numbers, train), indicators])
        yield ProbeFold(
            features[train],
            labels[train],
            features[test],
            labels[test],
            seed,
            share=1 / count,
            full_rows=len(table.labels) * (1 - 1 / FOLDS),
            classes=classes,
            stakes=stakes,
            first_deal=seed < folds,
            words=partial(_both, words, train, test) if table.texts else None,
        )


def _hashed_words(texts: list[str]) -> Any:
    from sklearn.feature_extraction.text import HashingVectorizer

    vectorizer = HashingVectorizer(n_features=2**14, alternate_sign=False, binary=True)
    return vectorizer.transform([text[: _MAX_CHARACTERS // len(texts)] for text in texts])


def _both(words: Callable[[], Any], train: Ints, test: Ints) -> tuple[Any, Any]:
    return words()[train], words()[test]


def rows_of_largest_classes(labels: Ints) -> Ints:
    order = stratified_order(labels, _SEED)
    return order[np.isin(labels[order], commonest(labels, _MAX_CLASSES))]


def dealt_fold(labels: Ints, folds: int, number: int) -> tuple[Ints, Ints]:
    """Deals each class's rows round the folds; each `folds` numbers in a row share one deal."""
    order = stratified_order(labels, _SEED + number // folds)
    fold_of_row = np.argsort(np.argsort(labels[order], kind="stable")) % folds
    tested = fold_of_row == number % folds
    return order[~tested], order[tested]


def _encode(table: CanonicalTable, rows: Ints) -> tuple[Matrix, Matrix]:
    """The candidates' preprocessing, less the per-column overhead that would outlast the fits."""
    cells, categorical = table.cells[rows, :_MAX_WIDTH], table.categorical[:_MAX_WIDTH]
    numbers = filled(cells[:, ~categorical])
    # Into [-1, 1] around the first row, where single precision loses nothing that matters.
    numbers = numbers / 2 - numbers[0] / 2
    numbers /= np.abs(numbers).max(axis=0).clip(min=np.finfo(float).tiny)

    blocks, room = [np.empty((len(rows), 0), np.float32)], _MAX_WIDTH - numbers.shape[1]
    for column in cells[:, categorical].T:
        blocks.append(_one_hot(column))
        if (room := room - blocks[-1].shape[1]) <= 0:
            break
    return numbers.astype(np.float32), np.hstack(blocks)


def _one_hot(column: Floats) -> Matrix:
    """A gap is a level like any other; rare levels share the last indicator."""
    levels = np.nan_to_num(column + 1).astype(np.int64)
    counts = np.bincount(levels)
    frequent = commonest(levels, min(MAX_LEVELS - 1, int(np.sum(counts > 1))))
    indicator = np.full(len(counts), len(frequent))
    indicator[frequent] = np.arange(len(frequent))
    ones: Matrix = np.eye(indicator[levels].max() + 1, dtype=np.float32)[indicator[levels]]
    return ones


def _standardised(numbers: Matrix, train: Ints) -> Matrix:
    mean, spread = numbers[train].mean(axis=0), numbers[train].std(axis=0)
    scaled: Matrix = (numbers - mean) / np.where(spread > 1e-6, spread, np.float32(1))
    return scaled
