"""The Python API. It runs in the caller's process, and answers from the shipped folder."""

import random
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from threadpoolctl import threadpool_limits

from samo.app.answers import MetaFeatures, Question, Recommendation, ServingModel, no_model
from samo.app.pipeline import Profile, kinds_for, profile_here
from samo.errors import InputError, describe_invalid
from samo.names import ALGORITHMS, Metric
from samo.settings import load_settings
from samo.store.folder import read_folder
from samo.tables.options import ReadOptions

_LOCK = threading.Lock()
_shipped = cache(read_folder)


def recommend(
    X: Any,
    y: Any,
    metric: str = "accuracy",
    *,
    probe: bool = True,
    candidates: Sequence[str] = ALGORITHMS,
    **columns: Sequence[str],
) -> Recommendation:
    """Ranks the candidates for features `X`, an array or a DataFrame, and labels `y`.

    `exclude`, `keep` and `categorical` each take a list of columns. Nothing is stored.
    """
    with _as_a_guest():
        question = Question.model_validate(
            {"metric": metric, "probe": probe, "candidates": candidates}
        )
        model = _fitted(load_settings().metabase, question.metric, question.probe)
        return model.answer(question, _profile(X, y, columns, probe=question.probe))


def meta_features(X: Any, y: Any, **columns: Sequence[str]) -> dict[str, float | None]:
    """The 150 meta-features by name; None where one is undefined for this table."""
    with _as_a_guest():
        return MetaFeatures.of(_profile(X, y, columns, probe=False)).meta_features


def _profile(X: Any, y: Any, columns: dict[str, Sequence[str]], *, probe: bool) -> Profile:
    from samo.tables.reading import table_from_arrays

    table = table_from_arrays(X, y, ReadOptions.model_validate(columns), load_settings().limits)
    return profile_here(table, kinds_for(probe=probe))


@cache
def _fitted(folder: Path, metric: Metric, probe: bool) -> ServingModel:
    metabase = _shipped(folder)
    for model in metabase.models:
        if (model.plan.metric, model.plan.probe) == (metric, probe):
            return ServingModel.refit(model.id, model, metabase.snapshots[model.snapshot_id])
    raise no_model(metric, probe)


@contextmanager
def _as_a_guest() -> Iterator[None]:
    """One call at a time, and the global state that libraries touch is put back afterwards.

    Importing them changes warning filters too, so they are imported only inside this block.
    """
    with _LOCK, warnings.catch_warnings():
        import numpy as np
        import sklearn  # noqa: F401  (loads the native libraries that are limited below)

        python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
        try:
            with threadpool_limits(1):
                yield
        except ValidationError as error:
            raise InputError(describe_invalid(error.errors())) from None
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002
