"""The probe: a quick trial of the candidates on the table, and a fifth family of meta-features."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import sklearn

from samo.arrays import Floats, Ints
from samo.catalogue.candidate import Algorithm
from samo.profiling.canonical import CanonicalTable
from samo.profiling.probe import names
from samo.profiling.probe.folds import ProbeFold, draw_folds
from samo.profiling.probe.pooled import GuessPool
from samo.profiling.probe.scouts import Sighting, scout
from samo.tasks.classification import quality
from samo.tasks.task import Prediction


def run_probe(
    table: CanonicalTable, algorithms: Sequence[Algorithm] = names.SCOUTED
) -> dict[str, float]:
    """These scouts' values, which do not depend on the others; NaN for one that failed."""
    with (
        warnings.catch_warnings(action="ignore"),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        trials: dict[str, list[float]] = defaultdict(list)
        pools = {algorithm: GuessPool() for algorithm in algorithms}
        tested = []
        for fold in draw_folds(table):
            if fold.first_deal:
                tested.append(fold.test_labels)
            for algorithm in algorithms:
                # What libraries raise for too few rows, one class, or no variance in the classes.
                with suppress(ValueError, IndexError):
                    if sighting := scout(algorithm, fold):
                        pools[algorithm].add(sighting.guess, fold)
                        for name, value in _values(algorithm, sighting, fold).items():
                            trials[name].append(value)
        values = {name: float(np.nanmean(each)) for name, each in trials.items()}
        for algorithm, pool in pools.items():
            values |= pool.values(algorithm)
    values |= _of_chance(np.concatenate(tested), table)
    own = tuple(f"probe.{algorithm}." for algorithm in algorithms)
    return {name: values.get(name, np.nan) for name in names.PROBE_NAMES if name.startswith(own)}


def _values(algorithm: Algorithm, sighting: Sighting, fold: ProbeFold) -> dict[str, float]:
    def measure(guess: Prediction) -> Floats:
        return np.array([*quality(fold.test_labels, guess, fold.stakes, names.BY_FOLD).values()])

    scores = measure(sighting.guess)
    gains = scores - np.mean([*map(measure, sighting.lesser)] or [scores], axis=0)
    values = {names.effort_name(algorithm): min(sighting.effort, 1)}
    for metric, score, gain in zip(names.BY_FOLD, scores, gains, strict=True):
        values[names.score_name(algorithm, metric)] = score
        values[names.gain_name(algorithm, metric)] = gain
    return values


def _of_chance(tested: Ints, table: CanonicalTable) -> dict[str, float]:
    counts = np.unique(tested, return_counts=True)[1]
    variance = np.mean(1 / counts + 1 / (len(tested) - counts).clip(min=1)) / 12
    # Folds that train on each other's test rows share their luck, which about doubles it.
    variance *= (1 + len(tested) / len(table.labels)) / max(len(counts) - 1, 1)
    share = np.nan if table.positive is None else np.mean(table.labels == table.positive)
    return {names.AUC_NOISE: float(np.sqrt(variance)), names.POSITIVE_SHARE: float(share)}
