"""What the workers do. A step takes one method through every fold, and so compiles it once."""

from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier

from samo.arrays import Floats, Ints
from samo.errors import LimitError
from samo.execution.backlog import Gauge
from samo.execution.scratch import get
from samo.fusion import ViewBenefit, catalogue
from samo.fusion.command.folding import MOST_CELLS, Folded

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


def cross_predict(path: Path, method: str, gauge: Gauge) -> Predictions:
    folded: Folded = get(path)
    classes, seconds = np.empty_like(folded.labels), []
    for fold, (_, test) in enumerate(folded.folds):
        run = folded.run(_model(method, folded), fold)
        classes[test] = run.prediction.predicted
        seconds.append(run.fit_seconds + run.predict_seconds)
        gauge.set((fold + 1) / len(folded.folds))
    return Predictions(classes, median_low(seconds))


def cross_benefit(path: Path, costly: int, gauge: Gauge) -> Benefits:
    folded: Folded = get(path)
    rows, tested = len(folded.present), len(folded.labels)
    seen = np.unique(folded.labels)
    benefit, chances = np.zeros(rows), np.zeros((rows, len(seen)))
    fused = np.empty_like(folded.labels)
    batch = MOST_CELLS // max(folded.width, len(seen))
    rest = [np.arange(start, min(start + batch, rows)) for start in range(tested, rows, batch)]
    views = [list(positions) for positions in folded.positions.values()]
    for fold, (_, test) in enumerate(folded.folds):
        model = ViewBenefit(views, costly=costly, random_state=folded.seed)
        # Every row in the folds has the costly view, so its prediction is the fused one.
        fused[test] = folded.run(model, fold).prediction.predicted
        known = seen.searchsorted(model.classes_)
        for part in (test, *rest):
            cells, weight = folded.matrix(fold, part), 1 if part is test else 1 / len(folded.folds)
            benefit[part] += weight * model.benefit(cells)
            chances[np.ix_(part, known)] += weight * model.predict_proba(cells, False)
        gauge.set((fold + 1) / len(folded.folds))
    return Benefits(benefit, seen[chances.argmax(axis=1)], chances.max(axis=1), fused)


def _model(method: str, folded: Folded) -> BaseEstimator:
    models = {MAJORITY: DummyClassifier(), **catalogue(folded.positions, folded.seed)}
    if method not in models:
        raise LimitError(f"It would be too large for {len(folded.views)} views.")
    return models[method]
