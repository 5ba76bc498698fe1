"""The probe: a quick trial of the candidates on the table, and a fifth family of meta-features."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import sklearn

from samo.arrays import Floats
from samo.catalogue.candidate import Algorithm
from samo.profiling.canonical import CanonicalTable
from samo.profiling.probe.folds import ProbeFold, draw_folds
from samo.profiling.probe.names import SCOUTED, WITH_GAINS, effort_name, gain_name, score_name
from samo.profiling.probe.scouts import scout
from samo.tasks.classification import quality
from samo.tasks.metrics import QUALITY_METRICS
from samo.tasks.task import Prediction


def run_probe(table: CanonicalTable, algorithms: Sequence[Algorithm] = SCOUTED) -> dict[str, float]:
    """These algorithms' values, which do not depend on the others; NaN for one that failed."""
    with (
        warnings.catch_warnings(action="ignore"),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        trials: dict[str, list[float]] = defaultdict(list)
        for split in draw_folds(table):
            for algorithm in algorithms:
                for name, value in _trial(algorithm, split).items():
                    trials[name].append(value)
        return {name: float(np.nanmean(values)) for name, values in trials.items()}


def _trial(algorithm: Algorithm, split: ProbeFold) -> dict[str, float]:
    scores = gains = np.full(len(QUALITY_METRICS), np.nan)
    effort = np.nan
    # What scikit-learn raises for too few rows, one class, or no variance within the classes.
    with suppress(ValueError, IndexError):
        sighting = scout(algorithm, split)
        scores, effort = _quality(sighting.guess, split), min(sighting.effort, 1)
        lesser = [_quality(guess, split) for guess in sighting.lesser]
        gains = scores - np.mean(lesser or [scores], axis=0)

    values = {effort_name(algorithm): effort}
    for metric, score, gain in zip(QUALITY_METRICS, scores, gains, strict=True):
        values[score_name(algorithm, metric)] = score
        if algorithm in WITH_GAINS:
            values[gain_name(algorithm, metric)] = gain
    return values


def _quality(guess: Prediction, split: ProbeFold) -> Floats:
    measured = quality(split.test_labels, guess)
    return np.array([measured[metric] for metric in QUALITY_METRICS])
