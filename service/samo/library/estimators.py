"""Ranking, training and blending as scikit-learn estimators."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import FitFailedWarning
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from samo.app.answers import Question
from samo.app.fitting import fit_table
from samo.arrays import Floats, Ints
from samo.catalogue.registry import CATALOGUES, chosen
from samo.errors import InputError
from samo.library.functions import as_a_guest, rank
from samo.predictors.options import FitOptions
from samo.predictors.report import Report
from samo.settings import load_settings
from samo.tables.options import Limits, ReadOptions, TaskName
from samo.tables.reading import Table, table_from_arrays
from samo.tables.schema import Parser
from samo.tasks.folds import Reader, split_table
from samo.tasks.metrics import METRICS, metrics_of
from samo.tasks.options import SplitOptions

# The reader's warnings about cells that the model never sees.
_LOSSES = {"identifier", "unusable_column", "unreadable_values", "infinite_values"}
_OTHER = {"classification": "SamoRegressor", "regression": "SamoClassifier"}


class _Estimator(BaseEstimator):
    _task: ClassVar[TaskName]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        accepted = tags.input_tags
        accepted.allow_nan = accepted.sparse = accepted.string = True
        tags.non_deterministic = self.seconds is not None or self.max_latency_ms is not None
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        started = time.monotonic()
        frame = self._frame(X, y=y, reset=True)
        weights = None if sample_weight is None else _weights(sample_weight, len(frame))
        with as_a_guest():
            settings, candidates = load_settings(), chosen(self.candidates, self._task)
            if not candidates:
                raise InputError("`candidates` is empty. Name some, or leave it out.")
            names = [each.name for each in candidates if each.name in CATALOGUES[self._task]]
            question = Question.model_validate(
                {"metric": self.metric, "probe": self.probe, "candidates": names or "all"}
            )
            if question.metric and METRICS[question.metric].task != self._task:
                raise InputError(
                    f"{question.metric} is no metric of {self._task}. Choose among "
                    f"{', '.join(metrics_of(self._task))}, or use {_OTHER[self._task]}."
                )
            wish, options = (self._given(kind) for kind in (FitOptions, SplitOptions))
            options = options.model_copy(update={"task": self._task})
            read = self._reader(frame, y, settings.limits)
            table = read(options.reading())
            split = None if options.fold_column is None else split_table(table, options, read)
            predictor, self.recommendation_ = fit_table(
                table,
                question,
                candidates,
                wish,
                settings,
                rank,
                started=started,
                weights=weights,
                split=split,
            )
        reads_text = any(c.reads_text and c.name in predictor.blend.members for c in candidates)
        losses = _LOSSES if reads_text else {*_LOSSES, "free_text"}
        for notice in (*table.warnings, *predictor.warnings):
            if notice.code in (*losses, "extreme_target", "candidate_failed"):
                kind = FitFailedWarning if notice.code == "candidate_failed" else UserWarning
                warnings.warn(notice.message, kind, stacklevel=2)
        self.algorithm_, (model, *_) = next(iter(predictor.blend.members.items()))
        self._describe(y)
        last = "regress" if self._task == "regression" else "classify"
        self.pipeline_ = Pipeline([("prepare", model.encoder), (last, model.estimator)])
        self.schema_, self.predictor_ = table.schema, predictor
        return self

    def _reader(self, frame: pd.DataFrame, y: Any, limits: Limits) -> Reader:
        raise NotImplementedError

    def _describe(self, y: Any) -> None:
        """Sets what scikit-learn expects to know of the target, once the fit has succeeded."""

    def _answers(self, X: Any) -> Floats:
        check_is_fitted(self, "predictor_")
        records = isinstance(X, list) and X and isinstance(X[0], dict)
        named = records or hasattr(X, "columns")
        inputs = self.schema_.transform(X if named else self._frame(X, reset=False))
        return self.predictor_.blend.answers(inputs)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes one file for `samo.load` and `samo predict`."""
        check_is_fitted(self, "predictor_")
        self.predictor_.save(path)

    @property
    def report_(self) -> Report:
        """Made on first use."""
        check_is_fitted(self, "predictor_")
        return self.predictor_.report

    @property
    def leaderboard_(self) -> pd.DataFrame:
        return self.report_.to_frame()

    @property
    def importances_(self) -> pd.Series:
        return pd.Series(self.report_.importances, name="importance")

    def _given(self, kind: Any) -> Any:
        arguments = self.get_params(deep=False).items()
        return kind(**{name: value for name, value in arguments if name in kind.model_fields})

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


class SamoClassifier(ClassifierMixin, _Estimator):
    """Ranks the candidates for the training rows, trains the most promising, and blends them.

    `X` may hold numbers, categories, dates, text and gaps. `candidates` takes names, the groups
    "paper" and "all", and (name, estimator) pairs. `seconds` is a deadline; without one, the same
    table always gives the same model. The other arguments are those of `samo.recommend`.
    """

    _task = "classification"

    def __init__(
        self,
        metric: str = "accuracy",
        *,
        candidates: str | Sequence[Any] = "all",
        seconds: float | None = None,
        blend: bool = True,
        max_latency_ms: float | None = None,
        positive: Any = None,
        group: str | None = None,
        time: str | None = None,
        probe: bool = True,
        exclude: Sequence[str] = (),
        keep: Sequence[str] = (),
        categorical: Sequence[str] = (),
        text: Sequence[str] = (),
        day_first: bool | None = None,
    ) -> None:
        self.metric = metric
        self.candidates = candidates
        self.seconds = seconds
        self.blend = blend
        self.max_latency_ms = max_latency_ms
        self.positive = positive
        self.group = group
        self.time = time
        self.probe = probe
        self.exclude = exclude
        self.keep = keep
        self.categorical = categorical
        self.text = text
        self.day_first = day_first

    def predict_proba(self, X: Any) -> Floats:
        return self._answers(X)

    def predict(self, X: Any) -> np.ndarray:
        probabilities = self._answers(X)
        return np.asarray(self.classes_[self.predictor_.blend.head.decide(probabilities)])

    def _describe(self, y: Any) -> None:
        self.classes_, _ = _encoded(y)

    def _reader(self, frame: pd.DataFrame, y: Any, limits: Limits) -> Reader:
        classes, labels = _encoded(y)
        # As declared categories, the labels are taken as they are.
        named = pd.Series(pd.Categorical.from_codes(labels, classes.astype(str)), name=_name(y))
        read = partial(table_from_arrays, frame, named, limits=limits)
        return lambda options: _with_labels(read(options), classes, labels)


class SamoRegressor(RegressorMixin, _Estimator):
    """`SamoClassifier`'s counterpart for a number to predict, with the same arguments."""

    _task = "regression"

    def __init__(
        self,
        metric: str = "rmse",
        *,
        candidates: str | Sequence[Any] = "all",
        seconds: float | None = None,
        blend: bool = True,
        max_latency_ms: float | None = None,
        group: str | None = None,
        time: str | None = None,
        probe: bool = True,
        exclude: Sequence[str] = (),
        keep: Sequence[str] = (),
        categorical: Sequence[str] = (),
        text: Sequence[str] = (),
        day_first: bool | None = None,
    ) -> None:
        self.metric = metric
        self.candidates = candidates
        self.seconds = seconds
        self.blend = blend
        self.max_latency_ms = max_latency_ms
        self.group = group
        self.time = time
        self.probe = probe
        self.exclude = exclude
        self.keep = keep
        self.categorical = categorical
        self.text = text
        self.day_first = day_first

    def predict(self, X: Any) -> Floats:
        return self._answers(X)[:, 0]

    def predict_interval(self, X: Any) -> Floats:
        """For each row, two ends that hold the true value 9 times in 10."""
        answers = self._answers(X)
        return self.predictor_.blend.head.details(answers)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², with amounts such as "$1,200" read as in `fit`."""
        check_is_fitted(self, "predictor_")
        if infer_dtype(np.ravel(y)) == "string":
            cells = pa.chunked_array([pa.array(np.ravel(y), pa.string())])
            y = Parser("y", self.schema_.amount).read(cells, ".", True, [])
        return float(super().score(X, y, sample_weight))

    def _reader(self, frame: pd.DataFrame, y: Any, limits: Limits) -> Reader:
        amounts = pd.Series(column_or_1d(y, warn=True), name=_name(y))
        _refuse_gaps(y)

        def read(options: ReadOptions) -> Table:
            table = table_from_arrays(frame, amounts, options, limits)
            if left_out := table.report.dropped_rows:
                raise InputError(
                    f"Row {left_out[0].first[0]} is no example ({left_out[0].reason}). "
                    "Leave such rows out."
                )
            return table

        return read


def _name(y: Any) -> Any:
    return getattr(y, "name", None)


def _refuse_gaps(y: Any) -> None:
    if gaps := np.count_nonzero(pd.isna(np.asarray(y, dtype=object))):
        raise InputError(f"y has no label in {gaps:,} of its rows. Leave those rows out.")


def _encoded(y: Any) -> tuple[np.ndarray, Ints]:
    labels = column_or_1d(y, warn=True)
    # That conversion turns a NaN among strings into "nan", and nullable types into floats.
    given = np.asarray(y, dtype=object).ravel()
    _refuse_gaps(y)
    if labels.dtype.kind in "fO" and infer_dtype(given) in ("boolean", "integer"):
        labels = np.array(given.tolist())
    check_classification_targets(labels)
    return np.unique(labels, return_inverse=True)


def _weights(given: Any, rows: int) -> Floats:
    weights = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (rows,):
        raise InputError(f"sample_weight has the shape {weights.shape}, but y has {rows:,} rows.")
    if weights.min() < 0 or not weights.any():
        raise InputError("No sample weight may be negative, and not all may be zero.")
    return np.asarray(weights / weights[weights > 0].mean())


def _with_labels(table: Table, classes: np.ndarray, labels: Ints) -> Table:
    """The reader saw the labels as texts. A saved model is to answer with the user's own."""
    if (table.report.rows, table.report.classes) != (len(labels), len(classes)):
        raise InputError(
            "y has labels that are blank or '?', or that differ only in the spaces around "
            "them. Leave out the rows that have no label, and trim the others."
        )
    plain = classes if classes.dtype.kind in "biuf" else classes.astype(str)
    examples = np.unique(table.dataset.labels, return_index=True)[1]
    own = tuple(plain[labels[examples]].tolist())
    return replace(table, schema=replace(table.schema, labels=own))
