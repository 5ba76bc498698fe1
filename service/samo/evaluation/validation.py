"""The one fold runner, and a candidate's cross-validation on the folds that all share."""

import math
import time
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from samo.arrays import Floats, Fold, Ints, Target, is_amounts
from samo.catalogue.candidate import Candidate
from samo.evaluation.results import CandidateResult, FoldScore
from samo.tables.amounts import summarise
from samo.tables.dataset import Dataset
from samo.tables.sampling import in_proportion
from samo.tasks.classification import stratified_folds
from samo.tasks.metrics import METRICS
from samo.tasks.registry import TASKS
from samo.tasks.task import Prediction, Stakes


@dataclass(frozen=True)
class FoldRun:
    """A fitted model, what it said of the fold's test rows, and the CPU seconds that it took."""

    encoder: BaseEstimator
    model: BaseEstimator
    prediction: Prediction
    fit_seconds: float
    predict_seconds: float


class Encoded(NamedTuple):
    """A fitted encoder, and the fold's rows as it gives them."""

    encoder: BaseEstimator
    train: Any
    test: Any


@dataclass(frozen=True, eq=False)
class Terms:
    """How a fit departs from a plain one. An estimator gets the parts that it can take."""

    weights: Floats | None = None
    """Of all rows. An estimator that takes none is given rows drawn in proportion to them."""
    stop_on_test: bool = False
    """The test rows decide when training stops, which flatters the score on them."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """Such as `max_seconds`."""


_PLAIN = Terms()


def encode_fold(candidate: Candidate, inputs: Any, target: Target, fold: Fold) -> Encoded:
    (train, test), encoder = fold, candidate.encoder()
    features = encoder.fit_transform(inputs[train], target[train])
    return Encoded(encoder, features, encoder.transform(inputs[test]))


def run_fold(
    candidate: Candidate,
    inputs: Any,
    target: Target,
    fold: Fold,
    *,
    scored: bool = True,
    labelled: bool = True,
    terms: Terms = _PLAIN,
    encoded: Encoded | None = None,
) -> FoldRun:
    """Fits encoder and model on the training rows alone. Times cover the model only.

    Labels and class scores cost a prediction each, so they are left out unless wanted.
    Candidates with the same encoder can share the fold as it is `encoded`.
    """
    model = candidate.estimator()
    # Convergence and collinearity warnings describe the defaults that are being measured.
    with warnings.catch_warnings(action="ignore"):
        encoded = encoded or encode_fold(candidate, inputs, target, fold)
        if candidate.cost.compiles:
            model.compile(encoded.train, target[fold[0]])
        started = time.process_time()
        _fit(model, encoded, target, fold, terms)
        fitted = time.process_time()
        predicted = model.predict(encoded.test) if labelled else None
        finished = time.process_time()
        complete = TASKS[candidate.task].predict
        prediction = complete(model, encoded.test, predicted, scored or candidate.tuned)
    if candidate.tuned and len(prediction.classes):
        priors = np.bincount(target[fold[0]])[prediction.classes] / len(fold[0])
        prediction = replace(prediction, priors=priors)
    return FoldRun(encoded.encoder, model, prediction, fitted - started, finished - fitted)


def stops_early(model: BaseEstimator) -> bool:
    """Whether it is one of ours that chooses something, such as when to stop, by held-out rows."""
    return bool(getattr(model, "validates", False))


def _fit(model: BaseEstimator, encoded: Encoded, target: Target, fold: Fold, terms: Terms) -> None:
    train, test = fold
    features, truth = encoded.train, target[train]
    extras: dict[str, Any] = {}
    if terms.weights is not None and has_fit_parameter(model, "sample_weight"):
        extras["sample_weight"] = terms.weights[train]
    elif terms.weights is not None:
        drawn = in_proportion(terms.weights[train], len(train))
        features, truth = _safe_indexing(features, drawn), truth[drawn]
    if terms.stop_on_test and stops_early(model) and len(rows := _foreseeable(target[test], truth)):
        extras |= {"X_val": _safe_indexing(encoded.test, rows), "y_val": target[test][rows]}
        if terms.weights is not None:
            extras["sample_weight_val"] = terms.weights[test][rows]
    if terms.parameters:
        taken = terms.parameters.keys() & model.get_params(deep=False).keys()
        model.set_params(**{name: terms.parameters[name] for name in taken})
    model.fit(features, truth, **extras)


def _foreseeable(tested: Target, trained: Target) -> Ints:
    return (
        np.arange(len(tested)) if is_amounts(tested) else np.flatnonzero(np.isin(tested, trained))
    )


def cross_validate(
    dataset: Dataset, candidate: Candidate, keep: Path | None = None
) -> CandidateResult:
    """Scores the candidate on every fold. Whatever it raises becomes a `failed` result.

    With `keep`, its out-of-fold probabilities or amounts are saved to that file, beside the target.
    """
    target, stakes, scores = dataset.target, Stakes.of(dataset), []
    summary = None if dataset.amounts is None else summarise(dataset.amounts)
    said = np.zeros((dataset.rows, 1 if summary else len(dataset.classes)), np.float32)
    try:
        for train, test in stratified_folds(dataset.labels):
            run = run_fold(candidate, dataset.inputs, target, (train, test))
            metrics = TASKS[dataset.task].measure(target[test], run.prediction, stakes)
            seconds = {"fit_seconds": run.fit_seconds, "predict_seconds": run.predict_seconds}
            defined = {
                name: None if math.isnan(score) else score / METRICS[name].unit(summary)
                for name, score in metrics.items()
            }
            scores.append(FoldScore.model_validate(defined | seconds))
            if keep and summary:
                said[test] = run.prediction.scores
            elif keep:
                said[np.ix_(test, run.prediction.classes)] = run.prediction.probabilities()
    except Exception as error:
        reason = describe_failure(error)
        return CandidateResult(algorithm=candidate.name, status="failed", reason=reason)
    if keep:
        keep.parent.mkdir(parents=True, exist_ok=True)
        np.savez(keep, probabilities=said, labels=target)
    return CandidateResult(algorithm=candidate.name, status="measured", folds=tuple(scores))


def describe_failure(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]
