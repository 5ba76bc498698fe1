"""What the workers do. A task takes one method through every fold, and so compiles it once."""

import pickle
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier

from samo.app.views.folding import MOST_CELLS, Folded
from samo.arrays import Floats, Ints
from samo.errors import LimitError
from samo.execution.backlog import Gauge
from samo.fusion import ViewBenefit, catalogue

MAJORITY = "majority"


@dataclass(frozen=True)
class Predictions:
    """Each row's class, from the fold that tested it, and the median fold's CPU seconds."""

    classes: Ints
    seconds: float


@dataclass(frozen=True)
class Benefits:
    """For every row, from the held views alone. Rows outside the folds get the folds' mean."""

    benefit: Floats
    predicted: Ints
    confidence: Floats
    fused: Ints
    """The class with the costly view, for the rows in the folds."""


def put(folded: Folded, path: Path) -> Path:
    """`path` must be in a private folder."""
    with path.open("wb") as file:
        pickle.dump(folded, file, pickle.HIGHEST_PROTOCOL)
    return path


def cross_predict(path: Path, method: str, gauge: Gauge) -> Predictions:
    folded = _get(path)
    classes, seconds = np.empty_like(folded.labels), []
    for fold, (train, test) in enumerate(folded.folds):
        model, cells = _model(method, folded), folded.matrix(fold, np.arange(len(classes)))
        started = time.process_time()
        classes[test] = model.fit(cells[train], folded.labels[train]).predict(cells[test])
        seconds.append(time.process_time() - started)
        gauge.set((fold + 1) / len(folded.folds))
    return Predictions(classes, median_low(seconds))


def cross_benefit(path: Path, costly: int, gauge: Gauge) -> Benefits:
    folded = _get(path)
    rows, tested = len(folded.present), len(folded.labels)
    seen, labels = np.unique(folded.labels, return_inverse=True)
    benefit, chances = np.zeros(rows), np.zeros((rows, len(seen)))
    fused = np.empty_like(labels)
    step = MOST_CELLS // max(folded.width, len(seen))
    rest = [np.arange(start, min(start + step, rows)) for start in range(tested, rows, step)]
    for fold, (train, test) in enumerate(folded.folds):
        views = [list(positions) for positions in folded.positions.values()]
        model = ViewBenefit(views, costly=costly, random_state=folded.seed)
        model.fit(folded.matrix(fold, train), labels[train])
        fused[test] = model.predict(folded.matrix(fold, test), acquired=True)
        for part in (test, *rest):
            cells, weight = folded.matrix(fold, part), 1 if part is test else 1 / len(folded.folds)
            benefit[part] += weight * model.benefit(cells)
            chances[np.ix_(part, model.classes_)] += weight * model.predict_proba(cells, False)
        gauge.set((fold + 1) / len(folded.folds))
    return Benefits(benefit, seen[chances.argmax(axis=1)], chances.max(axis=1), seen[fused])


def _model(method: str, folded: Folded) -> BaseEstimator:
    models = {MAJORITY: DummyClassifier(), **catalogue(folded.positions, folded.seed)}
    if method not in models:
        raise LimitError(f"It would be too large for {len(folded.views)} views.")
    return models[method]


def _get(path: Path) -> Folded:
    with path.open("rb") as file:
        folded: Folded = pickle.load(file)
    return folded
