"""The Python API. It ranks in the caller's process, and answers from the shipped folder."""

import random
import threading
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from samo.app.answers import (
    MetaFeatures,
    Question,
    Recommendation,
    ServingRanker,
    no_model,
    recommendation,
)
from samo.app.measuring import features_alone, profile_here
from samo.app.verifying import VerifyOptions, VerifyRequest, run_race
from samo.app.workers import load_classifiers
from samo.catalogue.candidate import Candidate
from samo.catalogue.registry import chosen
from samo.errors import InputError, describe_invalid
from samo.execution.threads import native_pools
from samo.metabase.folder import read_folder
from samo.settings import load_settings
from samo.store.verifications import Verification
from samo.tables.options import ReadOptions
from samo.tasks.metrics import METRICS, MetricName
from samo.tasks.options import SplitOptions

if TYPE_CHECKING:
    from samo.predictors.predictor import Predictor
    from samo.tables.reading import Table
    from samo.tasks.folds import FoldedTable

_LOCK = threading.Lock()
_shipped = cache(read_folder)


def recommend(
    X: Any,
    y: Any,
    metric: str | None = None,
    *,
    probe: bool = True,
    candidates: Sequence[str | tuple[str, Any]] | None = None,
    verify_seconds: float | None = None,
    exhaustive: bool = False,
    group: str | None = None,
    time: str | None = None,
    **reading: Any,
) -> Recommendation:
    """Ranks the candidates for features `X`, an array or a DataFrame, and a target `y`.

    A continuous target is regression, unless `task` or `metric` says otherwise.
    `exclude`, `keep` and `categorical` each take a list of columns, and `day_first` settles dates
    such as 01/02/2024. With `verify_seconds` the candidates are then raced, on folds that keep the
    column `group` together or follow the column `time`. Among `candidates` may be
    (name, estimator) pairs, which are raced but not ranked. Nothing is stored.
    """
    with as_a_guest():
        from samo.tables.reading import table_from_arrays
        from samo.tasks.folds import split_table

        settings, question = load_settings(), question_of(metric, probe, None)
        options = question.applied_to(SplitOptions(**reading, group=group, time=time))
        wish = VerifyOptions(verify_seconds=verify_seconds, exhaustive=exhaustive)
        seconds = wish.budget(settings)
        read_as = partial(table_from_arrays, X, y, limits=settings.limits)
        table = read_as(options.reading())
        entered = () if candidates is None else chosen(candidates, table.report.task)
        if candidates is not None and not entered:
            raise InputError("`candidates` is empty. Name at least one.")
        names = tuple(each.name for each in entered) or None
        question = question.model_copy(update={"candidates": names})
        if not seconds and options.fold_column is None:
            return rank(question, table)
        split = split_table(table, options, read_as)
        answer = rank(question, table).with_folds(options)
        if not seconds:
            return answer
        request = VerifyRequest.of(answer, options, seconds, exhaustive)
        return answer.verified_by(_verify(split, request, entered, settings.workers))


def meta_features(X: Any, y: Any, **reading: Any) -> dict[str, float | None]:
    """The 150 meta-features by name; None where one is undefined for this table."""
    with as_a_guest():
        profile = profile_here(read(X, y, reading), features_alone, load_settings().workers)
        return MetaFeatures.of(profile).meta_features


def question_of(metric: str | None, probe: bool, candidates: Sequence[str] | None) -> Question:
    return Question.model_validate({"metric": metric, "probe": probe, "candidates": candidates})


def read(X: Any, y: Any, reading: Mapping[str, Any]) -> "Table":
    from samo.tables.reading import table_from_arrays

    return table_from_arrays(X, y, ReadOptions.model_validate(reading), load_settings().limits)


def rank(question: Question, table: "Table") -> Recommendation:
    settings = load_settings()
    active = partial(_fitted, settings.metabase)
    return recommendation(question, active, partial(profile_here, table, threads=settings.workers))


def _verify(
    split: "FoldedTable", request: VerifyRequest, own: Sequence[Candidate], workers: int | None
) -> Verification:
    """In processes of its own, since only those can be stopped at the deadline."""
    from samo.evaluation.trials import lay_out
    from samo.execution.guest import GuestPool

    pool = GuestPool(workers, load_classifiers)
    standings = run_race(pool, partial(lay_out, split), request, own=own)
    return Verification.of(None, "succeeded", standings, None)


def load(path: str | PathLike[str], trusted: Collection[str | type] = ()) -> "Predictor":
    """Opens a model that `samo fit` or `save` wrote. No code from the file is run.

    A model with an estimator of your own opens only if its types are among `trusted`.
    """
    with as_a_guest():
        from samo.predictors import archive

        predictor = archive.load(Path(path), trusted)
    for notice in predictor.warnings:
        warnings.warn(notice.message, stacklevel=2)
    return predictor


@cache
def _fitted(folder: Path, metric: MetricName, probe: bool) -> ServingRanker:
    metabase = _shipped(folder, (METRICS[metric].task,))
    for model in metabase.models:
        if (model.plan.metric, model.plan.probe) == (metric, probe):
            return ServingRanker.refit(model.id, model, metabase.snapshots[model.snapshot_id])
    raise no_model(metric, probe)


@contextmanager
def as_a_guest() -> Iterator[None]:
    """One call at a time, and the global state that libraries touch is put back afterwards.

    Importing them changes warning filters too, so they are imported only inside this block.
    """
    with _LOCK, warnings.catch_warnings():
        import numpy as np

        python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
        try:
            with native_pools().limit(limits=1):
                yield
        except ValidationError as error:
            raise InputError(describe_invalid(error.errors())) from None
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002
