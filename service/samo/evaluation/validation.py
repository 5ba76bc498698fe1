"""The one fold runner, and a candidate's cross-validation on the folds that all share."""

import math
import time
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from samo.arrays import Fold, Ints
from samo.catalogue.candidate import Candidate
from samo.evaluation.results import CandidateResult, FoldScore
from samo.tables.dataset import Dataset
from samo.tasks.classification import CLASSIFICATION
from samo.tasks.task import Prediction, Stakes, Task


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
        prediction = task.predict(model, test_features, predicted, scored or candidate.tuned)
    if candidate.tuned:
        priors = np.bincount(target[train])[prediction.classes] / len(train)
        prediction = replace(prediction, priors=priors)
    return FoldRun(encoder, model, prediction, fitted - started, finished - fitted)


def cross_validate(
    dataset: Dataset, candidate: Candidate, keep: Path | None = None, task: Task = CLASSIFICATION
) -> CandidateResult:
    """Scores the candidate on every fold. Whatever it raises becomes a `failed` result.

    With `keep`, its out-of-fold probabilities are saved to that file, beside the labels.
    """
    labels, stakes, scores = dataset.labels, Stakes.of(dataset), []
    probabilities = np.zeros((dataset.rows, len(dataset.classes)), np.float32)
    try:
        for fold in task.folds(labels):
            run = run_fold(candidate, dataset.inputs, labels, fold, task=task)
            metrics = task.measure(labels[fold[1]], run.prediction, stakes)
            seconds = {"fit_seconds": run.fit_seconds, "predict_seconds": run.predict_seconds}
            defined = {name: None if math.isnan(each) else each for name, each in metrics.items()}
            scores.append(FoldScore.model_validate(defined | seconds))
            probabilities[np.ix_(fold[1], run.prediction.classes)] = run.prediction.probabilities()
    except Exception as error:
        reason = describe_failure(error)
        return CandidateResult(algorithm=candidate.name, status="failed", reason=reason)
    if keep:
        keep.parent.mkdir(parents=True, exist_ok=True)
        np.savez(keep, probabilities=probabilities, labels=labels)
    return CandidateResult(algorithm=candidate.name, status="measured", folds=tuple(scores))


def describe_failure(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]
