"""The probe's values as arrays by (table, candidate)."""

from collections.abc import Mapping, Sequence

import numpy as np

from samo.arrays import Floats
from samo.catalogue.candidate import Algorithm
from samo.catalogue.registry import CATALOGUES
from samo.metabase.ranker import Plan
from samo.metabase.snapshot import Values
from samo.profiling.probe.names import (
    AUC_NOISE,
    ROSTERS,
    SCOUTED,
    TESTED_ROWS,
    TUNED,
    effort_name,
    gain_name,
    score_name,
    scouts_of,
    tuned_name,
)
from samo.tables.options import TaskName
from samo.tasks.metrics import METRICS, QualityMetric


def matrix_of(tables: Sequence[Values], names: Sequence[str]) -> Floats:
    """By (table, name), with NaN for whatever is undefined or absent."""
    return np.array([[*map(values.get, names)] for values in tables], float)


def read_scores(
    probes: Sequence[Values], scouts: Sequence[str], metric: QualityMetric, tuned: bool = False
) -> Floats:
    """On the scale that rankers learn."""
    # A rehearsed candidate is tuned as it is.
    tunable = SCOUTED if tuned and metric in TUNED else ()
    names = [(tuned_name if scout in tunable else score_name)(scout, metric) for scout in scouts]
    return np.asarray(METRICS[metric].as_quality(matrix_of(probes, names)))


def signal(probes: Sequence[Values], task: TaskName) -> Floats:
    """By how many standard errors the best scout beats chance; NaN if that is unknown."""
    if task == "regression":
        errors = matrix_of(
            probes, [score_name(scout, "rmse") for scout in scouts_of(task, "probe")]
        )
        chance, rows = matrix_of(probes, [score_name("chance", "rmse"), TESTED_ROWS]).T
        # A correlation's standard error is 1 over the root of the rows.
        explained = 1 - (np.fmin.reduce(errors, axis=1) / chance) ** 2
        return np.asarray(np.sqrt(explained.clip(min=0) * rows))
    best = np.fmax.reduce(read_scores(probes, SCOUTED, "roc_auc"), axis=1)
    return np.asarray((best - 0.5) / matrix_of(probes, [AUC_NOISE])[:, 0])


class ProbeReadings:
    """A candidate without a scout of its own takes the weighted mean of those that speak for it."""

    def __init__(self, plan: Plan) -> None:
        candidates, catalogue = plan.candidates, CATALOGUES[plan.task]
        self.offered = (
            scouts_of(plan.task, "probe") + scouts_of(plan.task, "rehearsal") * plan.rehearsed
        )
        shares = [{n: 1.0} if n in self.offered else _speakers(n, plan.task) for n in candidates]
        self.scouts = [scout for scout in self.offered if any(scout in each for each in shares)]
        self._weights = np.array([[each.get(s, 0) for each in shares] for s in self.scouts])
        self._chief = self._weights.argmax(axis=0)
        self._borrows = ~np.isin(candidates, self.scouts)
        self._tuned = np.isin(candidates, [name for name, c in catalogue.items() if c.tuned])
        self._reads = np.isin(candidates, [name for name, c in catalogue.items() if c.reads_text])

    def of_scouts(self, probes: Sequence[Values], metric: QualityMetric, tuned: bool) -> Floats:
        """A scout that failed scores as the worst."""
        scores = read_scores(probes, self.scouts, metric, tuned)
        scores = np.where(np.isnan(scores), np.fmin.reduce(scores, axis=1)[:, None], scores)
        return np.nan_to_num(scores, nan=0.5)

    def scores(
        self, probes: Sequence[Values], metric: QualityMetric, tuned: bool = False
    ) -> Floats:
        """`tuned` reads every scout as if calibrated, and not only for candidates that are."""
        scores = self._spoken_for(probes, metric, tuned)
        if metric in TUNED and self._tuned.any() and not tuned:
            return np.where(self._tuned, self._spoken_for(probes, metric, True), scores)
        return scores

    def _spoken_for(self, probes: Sequence[Values], metric: QualityMetric, tuned: bool) -> Floats:
        scouts = self.of_scouts(probes, metric, tuned)
        # Just below its chief at best, so that a guess never outranks the measurement behind it.
        ceiling = scouts[:, self._chief] - 1e-5 * self._borrows
        scores = np.minimum(scouts @ self._weights / self._weights.sum(axis=0), ceiling)
        with_text = np.fmax(scores, read_scores(probes, ["text"], metric, tuned))
        return np.asarray(np.where(self._reads, with_text, scores))

    def gains(self, probes: Sequence[Values], metric: str) -> Floats:
        gains = matrix_of(probes, [gain_name(name, metric) for name in self.scouts])
        return np.nan_to_num(gains[:, self._chief])

    def shortfalls(self, probes: Sequence[Values]) -> Floats:
        """The logarithm of how much more the real candidate trains than its scout did."""
        efforts = matrix_of(probes, [effort_name(name) for name in self.scouts])[:, self._chief]
        return np.asarray(-np.log(np.nan_to_num(efforts, nan=1).clip(1e-3, 1)))


def _speakers(name: Algorithm, task: TaskName) -> Mapping[str, float]:
    candidate = CATALOGUES[task].get(name)
    return (candidate and candidate.scouts) or dict.fromkeys(ROSTERS[task].generalists, 1)
