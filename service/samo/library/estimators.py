"""Selection and fitting as one scikit-learn estimator."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import FitFailedWarning
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from samo.arrays import Floats, Ints
from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from samo.errors import InputError
from samo.evaluation.validation import describe_failure
from samo.library.functions import as_a_guest, question_of, rank, read
from samo.settings import load_settings
from samo.tables.inputs import Inputs
from samo.tasks.classification import stratified_folds

_CALIBRATION_FOLDS = 3
# The reader's warnings about cells that the model never sees.
_LOSSES = {"free_text", "identifier", "unusable_column", "unreadable_values", "infinite_values"}


class SamoClassifier(ClassifierMixin, BaseEstimator):
    """Ranks the candidates for the training rows, then fits the first on all of them.

    `X` may hold numbers, categories, dates and gaps. The arguments are those of `samo.recommend`.
    After `fit`, `algorithm_` names the winner, `recommendation_` is the whole answer, and
    `pipeline_` is the winner behind its preprocessing.
    """

    def __init__(
        self,
        metric: str = "accuracy",
        *,
        probe: bool = True,
        candidates: Sequence[str] = PAPER,
        exclude: Sequence[str] = (),
        keep: Sequence[str] = (),
        categorical: Sequence[str] = (),
        day_first: bool | None = None,
    ) -> None:
        self.metric = metric
        self.probe = probe
        self.candidates = candidates
        self.exclude = exclude
        self.keep = keep
        self.categorical = categorical
        self.day_first = day_first

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        accepted = tags.input_tags
        accepted.allow_nan = accepted.sparse = accepted.string = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        frame = self._frame(X, y=y, reset=True)
        classes, labels = _encoded(y)
        # As declared categories, the labels are taken as they are.
        named = pd.Series(
            classes.astype(str)[labels], dtype="category", name=getattr(y, "name", None)
        )
        reading = self.get_params()
        asking = [reading.pop(name) for name in ("metric", "probe", "candidates")]
        with as_a_guest():
            question, table = question_of(*asking), read(frame, named, reading)
            if (table.report.rows, table.report.classes) != (len(labels), len(classes)):
                raise InputError(
                    "y has labels that are blank or '?', or that differ only in the spaces around "
                    "them. Leave out the rows that have no label, and trim the others."
                )
            recommendation = rank(question, table)
        for notice in table.warnings:
            if notice.code in _LOSSES:
                warnings.warn(notice.message, stacklevel=2)
        order = [ranked.algorithm for ranked in recommendation.ranking]
        self.algorithm_, self.pipeline_ = _first_that_fits(order, table.dataset.inputs, labels)
        self.classes_, self.recommendation_, self.schema_ = classes, recommendation, table.schema
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self, "pipeline_")
        records = isinstance(X, list) and X and isinstance(X[0], dict)
        named = records or hasattr(X, "columns")
        inputs = self.schema_.transform(X if named else self._frame(X, reset=False))
        return np.asarray(self.pipeline_.predict_proba(inputs))

    def predict(self, X: Any) -> np.ndarray:
        most_likely = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[most_likely])

    def _frame(self, X: Any, **validation: Any) -> pd.DataFrame:
        if hasattr(X, "to_pandas"):
            X = X.to_pandas()
        if not isinstance(X, pd.DataFrame):
            # Without this, NumPy would turn the numbers of a mixed list into text.
            kind = object if isinstance(X, list | tuple) else None
            X = check_array(X, accept_sparse="csr", dtype=kind, ensure_all_finite=False)
            if issparse(X):
                load_settings().limits.enforce(rows=X.shape[0], columns=X.shape[1])
                X = X.toarray()
        validate_data(self, X, skip_check_array=True, **validation)
        if isinstance(X, pd.DataFrame):
            return X
        return pd.DataFrame(X, columns=[""] * X.shape[1], copy=False)


def _encoded(y: Any) -> tuple[np.ndarray, Ints]:
    labels = column_or_1d(y, warn=True)
    # That conversion turns a NaN among strings into "nan", and nullable types into floats.
    given = np.asarray(y, dtype=object).ravel()
    if gaps := np.count_nonzero(pd.isna(given)):
        raise InputError(f"y has no label in {gaps:,} of its rows. Leave those rows out.")
    if labels.dtype.kind in "fO" and infer_dtype(given) in ("boolean", "integer"):
        labels = np.array(given.tolist())
    check_classification_targets(labels)
    return np.unique(labels, return_inverse=True)


def _first_that_fits(
    order: Sequence[Algorithm], inputs: Inputs, labels: Ints
) -> tuple[Algorithm, Pipeline]:
    for algorithm in order:
        steps = {"prepare": CATALOGUE[algorithm].encoder(), "classify": _model(algorithm, labels)}
        pipeline = Pipeline(list(steps.items()))
        try:
            # Convergence and collinearity warnings describe the defaults that were ranked.
            with warnings.catch_warnings(action="ignore"):
                pipeline.fit(inputs, labels).predict_proba(inputs[:1])
        except (ValueError, IndexError) as error:
            message = f"{algorithm} cannot be fitted to this table. {describe_failure(error)}"
            warnings.warn(message, FitFailedWarning, stacklevel=3)
        else:
            return algorithm, pipeline
    raise InputError("No candidate can be fitted to this table. Allow more `candidates`.")


def _model(algorithm: Algorithm, labels: Ints) -> BaseEstimator:
    """One temperature turns the SVM's margins into probabilities, and changes no decision."""
    model = CATALOGUE[algorithm].estimator()
    if hasattr(model, "predict_proba"):
        return model
    rows = np.arange(len(labels))
    divisible = np.bincount(labels).min() >= _CALIBRATION_FOLDS
    folds = stratified_folds(labels, _CALIBRATION_FOLDS) if divisible else [(rows, rows)]
    return CalibratedClassifierCV(model, method="temperature", cv=folds, ensemble=False)
