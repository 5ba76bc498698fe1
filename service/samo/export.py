"""What exported scripts import. These names are documented, and stay."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from samo.catalogue.candidate import Candidate
from samo.catalogue.registry import find_candidate
from samo.catalogue.rules import Tilted
from samo.evaluation.validation import run_fold
from samo.predictors.portable import PortablePipeline, PortableRegression
from samo.tables.options import TaskName
from samo.tables.reading import read_table
from samo.tasks.folds import read_split
from samo.tasks.metrics import METRICS, parse_metric
from samo.tasks.options import SplitOptions
from samo.tasks.registry import TASKS
from samo.tasks.task import Stakes

__all__ = ["Tilted", "cross_validate", "encoder_of", "estimator_of", "train"]


def encoder_of(candidate: str, task: TaskName = "classification") -> Any:
    return find_candidate(candidate, task).encoder()


def estimator_of(candidate: str, task: TaskName = "classification") -> Any:
    return find_candidate(candidate, task).estimator()


def cross_validate(
    encoder: BaseEstimator, estimator: BaseEstimator, path: Path | str, metric: str, **options: Any
) -> float:
    """The mean score on the folds of a verification with these options."""
    table = read_split(path, SplitOptions(**options))
    data, name = table.dataset, METRICS[parse_metric(metric)].measured_as
    candidate = Candidate(
        "", "", partial(clone, estimator), partial(clone, encoder), task=data.task
    )
    scores, measure = [], TASKS[data.task].measure
    for fold in table.folds:
        said = run_fold(candidate, data.inputs, data.target, fold).prediction
        scores.append(measure(data.target[fold[1]], said, Stakes.of(data), [name])[name])
    return float(np.nanmean(scores))


def train(
    encoder: BaseEstimator, estimator: BaseEstimator, path: Path | str, **options: Any
) -> Pipeline:
    """A pipeline fitted on every row, which reads new rows as the file was read."""
    table = read_table(Path(path), SplitOptions(**options).reading())
    pipeline: Pipeline
    if (target := table.dataset.amounts) is None:
        target = np.array(table.schema.labels)[table.dataset.labels]
        pipeline = PortablePipeline([("prepare", clone(encoder)), ("classify", clone(estimator))])
    else:
        pipeline = PortableRegression([("prepare", clone(encoder)), ("regress", clone(estimator))])
    reader = FunctionTransformer(table.schema.transform, kw_args={"strict": True})
    pipeline.fit(table.dataset.inputs, target).steps.insert(0, ("read", reader))
    return pipeline
