"""The race's course, a list of ever larger stages, and one runner's trial on one of them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from samo.arrays import Bools, Fold, Ints, Target, is_amounts
from samo.catalogue.candidate import Candidate
from samo.catalogue.registry import REFERENCES
from samo.errors import InputError
from samo.evaluation.evidence import BLOCKS, Course, Stage, Trial
from samo.evaluation.validation import run_fold
from samo.execution.scratch import get, put
from samo.tables.inputs import Inputs
from samo.tables.sampling import stratified_order
from samo.tasks.classification import quality
from samo.tasks.folds import FoldedTable
from samo.tasks.metrics import METRICS, QualityMetric
from samo.tasks.registry import TASKS
from samo.tasks.task import SEED, Prediction, Stakes

_GROWTH = 4
_SMALLEST_SAMPLE = 300
_SAMPLE_ROWS_PER_CLASS = 5
_SAMPLE_TEST_ROWS = 4000
_FEWEST_UNITS = 8


@dataclass(frozen=True)
class _Track:
    inputs: Inputs
    target: Target
    stakes: Stakes
    folds: list[Fold]
    blocks: Ints


_load: Callable[[Path], _Track] = lru_cache(maxsize=1)(get)


def lay_out(split: FoldedTable, metric: QualityMetric, folder: Path) -> Course:
    """Leaves the rows in `folder`, which must be private, so that tasks need not carry them."""
    target, stakes = split.dataset.target, Stakes.of(split.dataset)
    scorable = partial(_is_scorable, target, metric, stakes)
    if not (folds := list(filter(scorable, split.folds))):
        raise InputError(
            f"No test fold has the different targets that `{metric}` needs. Use another metric."
        )
    samples = list(filter(scorable, _samples(split, folds[0])))
    # A fold of a few groups says little about the next fold, and nothing about its own noise.
    many_units = split.scheme == "shuffled" or all(
        len(np.unique(split.units[test])) >= _FEWEST_UNITS for _, test in folds
    )
    units = split.units if many_units else np.random.default_rng(SEED).permutation(len(target))
    # Nor does what wins one period say much about the next.
    decisive = many_units and split.scheme != "time_ordered"
    track = _Track(split.dataset.inputs, target, stakes, samples + folds, units % BLOCKS)
    stages = [
        Stage(len(train), len(test), sampled=number < len(samples))
        for number, (train, test) in enumerate(track.folds)
    ]
    course = Course(put(folder / "track", track), metric, split.scheme, tuple(stages), decisive)
    low, high = METRICS[metric].bounds
    if math.isfinite(high - low):
        return replace(course, span=high - low)
    guessing = next(iter(REFERENCES[split.dataset.task].values()))
    return replace(course, span=course.loss(run_trial(course, guessing, 0)) or 1)


def run_trial(course: Course, runner: Candidate, stage: int) -> Trial:
    track = _load(course.path)
    fold = track.folds[stage]
    metric = METRICS[course.metric]
    run = run_fold(runner, track.inputs, track.target, fold, scored=metric.needs != "labels")
    truth, blocks = track.target[fold[1]], track.blocks[fold[1]]
    trial = jackknife(truth, run.prediction, blocks, course.metric, track.stakes)
    return replace(trial, fit_seconds=run.fit_seconds, predict_seconds=run.predict_seconds)


def jackknife(
    truth: Target,
    prediction: Prediction,
    blocks: Ints,
    metric: QualityMetric,
    stakes: Stakes | None = None,
) -> Trial:
    """Scores the test rows, and then scores them without each block in turn."""
    measure = TASKS[METRICS[metric].task].measure

    def score(rows: Bools) -> float:
        if not rows.any():
            return math.nan
        return (
            METRICS[metric].sign * measure(truth[rows], prediction[rows], stakes, [metric])[metric]
        )

    whole = score(np.ones(len(truth), bool))
    if not math.isfinite(whole):
        raise ValueError("Its predictions are not numbers")
    without = np.array([score(blocks != block) for block in range(BLOCKS)])
    return Trial(whole, np.nan_to_num(whole - without))


def _is_scorable(labels: Target, metric: QualityMetric, stakes: Stakes, fold: Fold) -> bool:
    """Whether the metric is defined on it, which a guess shows as well as any model."""
    if is_amounts(labels):
        return bool(metric != "r2" or np.ptp(labels[fold[1]]))
    if METRICS[metric].needs == "labels":
        return True
    classes, truth = np.unique(labels[fold[0]]), labels[fold[1]]
    guess = Prediction(
        np.full(len(truth), classes[0]), np.ones((len(truth), len(classes))), classes
    )
    return math.isfinite(quality(truth, guess, stakes, [metric])[metric])


def _samples(split: FoldedTable, fold: Fold) -> list[Fold]:
    """Nested parts of the fold's training rows, smallest first, each with its test rows."""
    labels = split.dataset.labels
    train, test = (rows[stratified_order(labels[rows], SEED)] for rows in fold)
    smallest = max(_SMALLEST_SAMPLE, _SAMPLE_ROWS_PER_CLASS * len(split.dataset.classes))
    samples: list[Fold] = []
    size = len(train)
    while (size := size // _GROWTH) >= smallest:
        # Testing is cheap, and shuffled rows that a sample leaves out are as good as any for it.
        spare = np.concatenate([test, train[size:]]) if split.scheme == "shuffled" else test
        tested = min(2 * size + 1000, max(_SAMPLE_TEST_ROWS, size // _GROWTH))
        samples.insert(0, (np.sort(train[:size]), spare[:tested]))
    return samples
