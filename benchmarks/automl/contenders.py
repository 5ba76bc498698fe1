"""Each contender is a function that fits a table. It imports its own library, and no other."""

import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.automl.tasks import REGRESSION, TARGET, Task

AUTOGLUON_SECONDS = 120
FLAML_SECONDS = 10
CATBOOST_SECONDS = 60


@dataclass(frozen=True)
class Fitted:
    answer: Callable[[pd.DataFrame], Any]
    """Probabilities for classes, and values for regression."""
    note: str = ""
    interval: Callable[[], Any] | None = None
    """Its own 90% interval for the metric on new rows."""
    row_intervals: Callable[[pd.DataFrame], Any] | None = None
    """Its 90% interval for each row's amount."""


def autogluon(X: pd.DataFrame, y: pd.Series, task: Task) -> Fitted:
    from autogluon.tabular import TabularPredictor

    folder = tempfile.TemporaryDirectory()
    predictor = TabularPredictor(
        TARGET, problem_type=task.name, eval_metric=task.metric, path=folder.name, verbosity=1
    )
    predictor.fit(
        _strings_as(object, X).assign(**{TARGET: y}),
        time_limit=AUTOGLUON_SECONDS,
        num_cpus=1,
        num_gpus=0,
    )

    def answer(X: pd.DataFrame) -> pd.DataFrame:
        with folder:
            answers = _answering(predictor, task)(_strings_as(object, X))
            return answers if task is REGRESSION else answers.sort_index(axis=1)

    return Fitted(answer, " ".join(predictor.model_names()))


def flaml(X: pd.DataFrame, y: pd.Series, task: Task) -> Fitted:
    from flaml import AutoML

    def prepared(X: pd.DataFrame) -> pd.DataFrame:
        return _strings_as(object, _numbered(X))

    model = AutoML(metric=task.metric, time_budget=FLAML_SECONDS, n_jobs=1, seed=0, verbose=0)
    model.fit(prepared(X), y, task="regression" if task is REGRESSION else "classification")
    return Fitted(lambda X: _answering(model, task)(prepared(X)), model.best_estimator)


def lightgbm(X: pd.DataFrame, y: pd.Series, task: Task) -> Fitted:
    from lightgbm import LGBMClassifier, LGBMRegressor

    def prepared(X: pd.DataFrame) -> pd.DataFrame:
        return _strings_as("category", _numbered(X))

    kind = LGBMRegressor if task is REGRESSION else LGBMClassifier
    model = kind(n_jobs=1, verbose=-1).fit(prepared(X), y)
    return Fitted(lambda X: _answering(model, task)(prepared(X)))


def catboost(X: pd.DataFrame, y: pd.Series, task: Task) -> Fitted:
    from catboost import CatBoostClassifier, CatBoostRegressor

    def prepared(X: pd.DataFrame) -> pd.DataFrame:
        return _strings_as(object, X.fillna(dict.fromkeys(_strings(X), "")))

    kind = CatBoostRegressor if task is REGRESSION else CatBoostClassifier
    model = kind(thread_count=1, verbose=False, allow_writing_files=False)
    pace = _Pace()
    model.fit(prepared(X), y, cat_features=_strings(X), callbacks=[pace])
    if pace.too_slow:
        raise TimeoutError(f"on course for more than {CATBOOST_SECONDS} s")
    return Fitted(lambda X: _answering(model, task)(prepared(X), thread_count=1))


def samo(X: pd.DataFrame, y: pd.Series, task: Task, **arguments: Any) -> Fitted:
    import samo

    kind = samo.SamoRegressor if task is REGRESSION else samo.SamoClassifier
    model = kind(metric=task.metric, **arguments).fit(X, y)
    return Fitted(
        _answering(model, task),
        model.algorithm_,
        lambda: model.report_.estimate.interval,
        getattr(model, "predict_interval", None),
    )


CONTENDERS: dict[str, Callable[..., Fitted]] = {
    "autogluon": autogluon,
    "flaml": flaml,
    "catboost": catboost,
    "lightgbm": lightgbm,
    "samo": samo,
    "samo_alone": partial(samo, blend=False),
    "samo_equal_time": samo,
}


class _Pace:
    """Stops CatBoost once its 1,000 trees are on course to pass the cap, judged from the 100th."""

    def __init__(self) -> None:
        self.start = time.process_time()
        self.too_slow = False

    def after_iteration(self, progress: Any) -> bool:
        allowed = CATBOOST_SECONDS * max(progress.iteration, 100) / 1000
        self.too_slow = time.process_time() - self.start > allowed
        return not self.too_slow


def _answering(model: Any, task: Task) -> Callable[..., Any]:
    return model.predict if task is REGRESSION else model.predict_proba


def _strings(X: pd.DataFrame) -> list[str]:
    return list(X.select_dtypes(exclude=["number", "bool"]))


def _strings_as(dtype: Any, X: pd.DataFrame) -> pd.DataFrame:
    """Gaps become NaN, which every peer understands, where pandas' own NA is not."""
    columns = {name: X[name].to_numpy(object, na_value=np.nan) for name in _strings(X)}
    return X.assign(**columns).astype(dict.fromkeys(columns, dtype))


def _numbered(X: pd.DataFrame) -> pd.DataFrame:
    """LightGBM refuses punctuation in a column's name."""
    return X.set_axis([f"column_{number}" for number in range(X.shape[1])], axis=1)
