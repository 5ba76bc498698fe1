"""Cross-validation of one candidate, on the folds that all nine share."""

import math
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.model_selection import StratifiedKFold

from samo.arrays import Floats, Fold, Ints
from samo.catalogue.cnn import ConvolutionalClassifier
from samo.catalogue.paper import SEED, make_classifier, make_preprocessor
from samo.evaluation.results import CandidateResult, FoldScore
from samo.names import Algorithm, QualityMetric
from samo.tables.dataset import Dataset
from samo.tasks.scoring import class_scores, quality

FOLDS = 5


@dataclass(frozen=True)
class FoldRun:
    """What a model said of a fold's test rows, and the CPU seconds that it took."""

    predicted: Ints
    scores: Floats
    fit_seconds: float
    predict_seconds: float


def stratified_folds(labels: Ints, count: int = FOLDS, seed: int = SEED) -> list[Fold]:
    """Shuffled (train, test) rows; fewer folds when even the largest class cannot fill them."""
    splitter = StratifiedKFold(
        min(count, int(np.bincount(labels).max())), shuffle=True, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about rare classes
        return list(splitter.split(labels, labels))


def cross_validate(dataset: Dataset, algorithm: Algorithm) -> CandidateResult:
    """Scores the candidate on every fold. Whatever it raises becomes a `failed` result."""
    try:
        folds = tuple(
            score_fold(make_classifier(algorithm), dataset, fold)
            for fold in stratified_folds(dataset.labels)
        )
    except Exception as error:
        return CandidateResult(algorithm=algorithm, status="failed", reason=describe_failure(error))
    return CandidateResult(algorithm=algorithm, status="measured", folds=folds)


def describe_failure(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]


def score_fold(model: BaseEstimator, dataset: Dataset, fold: Fold) -> FoldScore:
    run = run_fold(model, dataset, fold)
    metrics = quality(dataset.labels[fold[1]], run.predicted, run.scores, model.classes_)
    return FoldScore.model_validate(
        {name: None if math.isnan(score) else score for name, score in metrics.items()}
        | {"fit_seconds": run.fit_seconds, "predict_seconds": run.predict_seconds}
    )


def run_fold(model: BaseEstimator, dataset: Dataset, fold: Fold, *, scored: bool = True) -> FoldRun:
    """Fits preprocessing and model on the training rows alone. Times cover the model only.

    Only AUC needs class scores, and they cost a second prediction; without them there are no
    columns in `scores`.
    """
    train, test = fold
    # Convergence and collinearity warnings describe the defaults that are being measured.
    with warnings.catch_warnings(action="ignore"):
        preprocessor = make_preprocessor(dataset.categorical)
        train_features = preprocessor.fit_transform(dataset.features.take(train))
        test_features = preprocessor.transform(dataset.features.take(test))
        if isinstance(model, ConvolutionalClassifier):
            model.compile(train_features, dataset.labels[train])

        started = time.process_time()
        model.fit(train_features, dataset.labels[train])
        fitted = time.process_time()
        predicted = model.predict(test_features)
        finished = time.process_time()
        scores = class_scores(model, test_features) if scored else np.empty((len(test), 0))
    return FoldRun(predicted, scores, fitted - started, finished - fitted)


def scorer(metric: QualityMetric) -> Callable[[BaseEstimator, ArrayLike, ArrayLike], float]:
    """The metric as samo measures it, for the `scoring` argument of scikit-learn."""

    def score(model: BaseEstimator, features: ArrayLike, labels: ArrayLike) -> float:
        encode = np.union1d(model.classes_, labels).searchsorted
        truth, predicted = encode(np.asarray(labels)), encode(model.predict(features))
        scores = class_scores(model, features)
        return quality(truth, predicted, scores, encode(model.classes_))[metric]

    return score
