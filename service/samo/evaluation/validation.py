"""The one fold runner, and a candidate's cross-validation on the folds that all share."""

import math
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from samo.arrays import Fold, Ints
from samo.catalogue.candidate import Candidate
from samo.evaluation.results import CandidateResult, FoldScore
from samo.tables.dataset import Dataset
from samo.tasks.classification import CLASSIFICATION, class_scores, quality
from samo.tasks.metrics import QualityMetric
from samo.tasks.task import Prediction, Task


@dataclass(frozen=True)
class FoldRun:
    """A fitted model, what it said of the fold's test rows, and the CPU seconds that it took."""

    encoder: BaseEstimator
    model: BaseEstimator
    prediction: Prediction
    fit_seconds: float
    predict_seconds: float


def run_fold(
    candidate: Candidate,
    inputs: Any,
    target: Ints,
    fold: Fold,
    *,
    scored: bool = True,
    task: Task = CLASSIFICATION,
) -> FoldRun:
    """Fits encoder and model on the training rows alone. Times cover the model only.

    Class scores cost a second prediction, so they are left out unless `scored`.
    """
    (train, test), encoder, model = fold, candidate.encoder(), candidate.estimator()
    # Convergence and collinearity warnings describe the defaults that are being measured.
    with warnings.catch_warnings(action="ignore"):
        train_features = encoder.fit_transform(inputs[train], target[train])
        test_features = encoder.transform(inputs[test])
        if candidate.cost.compiles:
            model.compile(train_features, target[train])
        started = time.process_time()
        model.fit(train_features, target[train])
        fitted = time.process_time()
        predicted = model.predict(test_features)
        finished = time.process_time()
        prediction = task.predict(model, test_features, predicted, scored)
    return FoldRun(encoder, model, prediction, fitted - started, finished - fitted)


def cross_validate(
    dataset: Dataset, candidate: Candidate, task: Task = CLASSIFICATION
) -> CandidateResult:
    """Scores the candidate on every fold. Whatever it raises becomes a `failed` result."""

    def score(fold: Fold) -> FoldScore:
        run = run_fold(candidate, dataset.inputs, dataset.labels, fold, task=task)
        metrics = task.measure(dataset.labels[fold[1]], run.prediction)
        return FoldScore.model_validate(
            {name: None if math.isnan(score) else score for name, score in metrics.items()}
            | {"fit_seconds": run.fit_seconds, "predict_seconds": run.predict_seconds}
        )

    try:
        folds = tuple(map(score, task.folds(dataset.labels)))
    except Exception as error:
        reason = describe_failure(error)
        return CandidateResult(algorithm=candidate.name, status="failed", reason=reason)
    return CandidateResult(algorithm=candidate.name, status="measured", folds=folds)


def describe_failure(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]


def scorer(metric: QualityMetric) -> Callable[[BaseEstimator, Any, ArrayLike], float]:
    """The metric as samo measures it, for the `scoring` argument of scikit-learn."""

    def score(model: BaseEstimator, features: Any, labels: ArrayLike) -> float:
        encode = np.union1d(model.classes_, labels).searchsorted
        predicted, scores = encode(model.predict(features)), class_scores(model, features)
        prediction = Prediction(predicted, scores, encode(model.classes_))
        return quality(encode(np.asarray(labels)), prediction)[metric]

    return score
