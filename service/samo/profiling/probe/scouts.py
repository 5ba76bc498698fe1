"""Light versions of the candidates, each trained as far as its share of the work allows.

A budget counts work (rows, columns, trees, steps), never time, so that one table has one answer.
The budgets give most of the time to `rf`, `mlp` and `svm`, which win most often.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import SVC

from samo.arrays import Floats, Ints
from samo.catalogue.candidate import Algorithm
from samo.catalogue.registry import CATALOGUE
from samo.catalogue.trees import grow_tree
from samo.profiling.probe.folds import Matrix, ProbeFold
from samo.profiling.probe.network import BATCH, Network
from samo.tasks.classification import class_scores
from samo.tasks.task import FOLDS, Prediction

_MIN_ROWS = 300
# Added to each split's share, so that a small table's many splits are each still trained well.
_LEAST_SHARE = 0.025
_FOREST_WORK = 650_000
_NETWORK_STEPS = 1_400
_KERNEL_CELLS = 3_000_000
_BOOSTED_COLUMNS = 48
_BOOSTING_WORK = 10_000_000


@dataclass(frozen=True, eq=False)
class Sighting:
    guess: Prediction
    effort: float
    lesser: tuple[Prediction, ...] = ()
    """The same scout's guesses with less training."""


def scout(algorithm: Algorithm, split: ProbeFold) -> Sighting | None:
    """None if the scout sits this fold out."""
    return _SCOUTS[algorithm](split)


def _affordable(split: ProbeFold, rows: float) -> int:
    return min(len(split.train), max(_MIN_ROWS, 4 * split.classes, int(rows)))


def _likeliest(scores: Floats, classes: Ints) -> Prediction:
    return Prediction(classes[scores.argmax(axis=1)], scores, classes)


def _guess(model: BaseEstimator, test: Matrix) -> Prediction:
    guess = _likeliest(class_scores(model, test), model.classes_)
    return replace(guess, margins=not hasattr(model, "predict_proba"))


def _on_fewer_rows(
    candidate: Algorithm,
    rows_affordable: Callable[[ProbeFold], float],
    precision: type[np.floating] = np.float32,
    **parameters: object,
) -> Callable[[ProbeFold], Sighting]:
    def run(split: ProbeFold) -> Sighting:
        rows = _affordable(split, split.share * rows_affordable(split))
        model = CATALOGUE[candidate].estimator().set_params(**parameters)
        model.fit(split.train[:rows].astype(precision, copy=False), split.train_labels[:rows])
        return Sighting(_guess(model, split.test), rows / split.full_rows)

    return run


def _forest(split: ProbeFold) -> Sighting:
    """Bags the trees itself: on small tables, a forest's set-up costs more than its trees."""
    row_cost = math.sqrt(split.width) + 1 + split.classes / 8
    work = (split.share + _LEAST_SHARE) * _FOREST_WORK / row_cost
    trees = 2 * int(np.clip(work / (len(split.train) + 120) / 2, 16, 40))
    draws = _affordable(split, 1.5 * work / trees)

    rng = np.random.RandomState(split.seed)
    grow = partial(
        grow_tree, criterion="gini", outputs=split.classes, columns=math.isqrt(split.width)
    )
    halves = np.zeros((2, len(split.test), split.classes))
    for number in range(trees):
        rows, times = np.unique(rng.randint(len(split.train), size=draws), return_counts=True)
        drawn = split.train[rows], split.train_labels[rows], times.astype(float)
        halves[number % 2] += grow(*drawn, random=rng).predict(split.test)

    seen = np.unique(split.train_labels)
    lesser = tuple(_likeliest(half[:, seen], seen) for half in halves)
    return Sighting(_likeliest(halves.sum(axis=0)[:, seen], seen), draws / split.full_rows, lesser)


def _support_vectors(split: ProbeFold) -> Sighting:
    """Hands libsvm a ready kernel, which a matrix product builds many times faster."""
    cost = 1 + split.width / 300 + split.classes / 30
    rows = _affordable(split, math.sqrt(split.share * _KERNEL_CELLS / cost))
    train = split.train[:rows]
    gamma = 1 / (split.width * train.var() or 1)
    within, across = _rbf(train, train, gamma), _rbf(split.test, train, gamma)

    def guess(size: int) -> Prediction:
        model = SVC(kernel="precomputed").fit(within[:size, :size], split.train_labels[:size])
        return _guess(model, across[:, :size])

    effort = rows / split.full_rows
    return Sighting(guess(rows), effort, (guess(rows // 3),) if effort < 0.75 else ())


def _rbf(left: Matrix, right: Matrix, gamma: float) -> Matrix:
    exponent = left @ (2 * gamma * right.T)
    exponent -= gamma * np.square(left).sum(axis=1)[:, None]
    exponent -= gamma * np.square(right).sum(axis=1)
    return np.exp(exponent, out=exponent)


def _network(split: ProbeFold) -> Sighting:
    """Takes fewer, longer steps, so as to travel about as far as the real network would."""
    real = CATALOGUE["mlp"].estimator()
    real_steps = real.max_iter * math.ceil(split.full_rows / BATCH)
    steps_per_epoch = math.ceil(len(split.train) / BATCH)
    batch_cost = 0.5 + 0.5 * min(len(split.train) / BATCH, 1)
    step_cost = batch_cost + (split.width + 3 * split.classes) / 120
    affordable = (split.share + 2 * _LEAST_SHARE) * _NETWORK_STEPS / step_cost
    epochs = max(4, round(min(real_steps, max(30, affordable)) / steps_per_epoch))
    effort = epochs * steps_per_epoch / real_steps

    seen, labels = np.unique(split.train_labels, return_inverse=True)
    network = Network(split.width, len(seen), split.seed)
    network.fit(split.train, labels, epochs, min(0.012, real.learning_rate_init / effort))
    return Sighting(_likeliest(network.probabilities(split.test).astype(float), seen), effort)


def _boosting(split: ProbeFold) -> Sighting | None:
    """A few long steps on the most telling columns. Starting one costs too much to repeat it."""
    if not split.first_deal:
        return None
    import lightgbm

    seen, labels = np.unique(split.train_labels, return_inverse=True)
    if len(seen) < 2:
        return None
    columns = _most_telling(split.train, labels)
    trees_a_round, share = 1 if len(seen) == 2 else len(seen), max(split.share, 1 / FOLDS)
    row_cost = len(columns) + 20
    rows = _affordable(split, share * _BOOSTING_WORK / row_cost / max(8 * trees_a_round, 30))
    rounds = int(np.clip(share * _BOOSTING_WORK / row_cost / (rows + 700) / trees_a_round, 3, 30))
    parameters = {
        "objective": "binary" if len(seen) == 2 else "multiclass",
        "num_class": trees_a_round,
        "learning_rate": min(5 / rounds, 0.5),
        "num_leaves": int(np.clip(rows // 150, 4, 24)),
        "min_data_in_leaf": int(np.clip(rows // 30, 2, 12)),
        "lambda_l2": 1,
        "max_delta_step": 3,
        "max_bin": 48,
        "bin_construct_sample_cnt": 600,
        "enable_bundle": False,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    data = lightgbm.Dataset(split.train[:rows, columns], labels[:rows])
    model = lightgbm.train(parameters, data, rounds, keep_training_booster=True)

    def guess(depth: int) -> Prediction:
        said = np.asarray(model.predict(split.test[:, columns], num_iteration=depth, num_threads=1))
        return _likeliest(np.column_stack([1 - said, said]) if said.ndim == 1 else said, seen)

    effort = rows / split.full_rows * rounds / 30
    return Sighting(guess(rounds), effort, (guess(rounds // 2),) if rows > _MIN_ROWS else ())


def _most_telling(train: Matrix, labels: Ints) -> Ints:
    if train.shape[1] <= _BOOSTED_COLUMNS:
        return np.arange(train.shape[1])
    members = (np.arange(labels.max() + 1)[:, None] == labels).astype(np.float32)
    gaps = members @ train - members.sum(axis=1, keepdims=True) * train.mean(axis=0)
    between = (gaps**2 / members.sum(axis=1, keepdims=True)).sum(axis=0) / (train.var(0) + 1e-9)
    return np.sort(np.argsort(-between, kind="stable")[:_BOOSTED_COLUMNS])


def _text(split: ProbeFold) -> Sighting | None:
    """Adds naive Bayes's evidence from the words to the linear scout's from the other columns."""
    if split.words is None or not split.first_deal:
        return None
    train, test = split.words()
    words = MultinomialNB(alpha=0.02, fit_prior=False).fit(train, split.train_labels)
    rest = _linear(split).guess
    odds = np.full((len(split.test), split.classes), 1e-3)
    odds[:, rest.classes] += rest.scores
    return Sighting(
        _likeliest(odds[:, words.classes_] * words.predict_proba(test), words.classes_), 1
    )


def _chance(split: ProbeFold) -> Sighting | None:
    if not split.first_deal:
        return None
    seen, counts = np.unique(split.train_labels, return_counts=True)
    return Sighting(_likeliest(np.tile(counts / counts.sum(), (len(split.test), 1)), seen), 1)


_linear = _on_fewer_rows("lr", lambda s: 1.2e6 / (s.width + 6 * s.classes), max_iter=40, tol=5e-4)
_SCOUTS: dict[Algorithm, Callable[[ProbeFold], Sighting | None]] = {
    "knn": _on_fewer_rows("knn", lambda s: 1e9 / len(s.test) / (s.width + 40), algorithm="brute"),
    "rf": _forest,
    "svm": _support_vectors,
    "lr": _linear,
    "nb": _on_fewer_rows("nb", lambda s: 2e6 / s.width, np.float64),
    "lda": _on_fewer_rows("lda", lambda s: 8e7 / s.width / min(s.width + 30, 300), np.float64),
    "id3": _on_fewer_rows("id3", lambda s: 1.5e5 / (s.width + 2 * s.classes)),
    "mlp": _network,
    "boosting": _boosting,
    "text": _text,
    "chance": _chance,
}
