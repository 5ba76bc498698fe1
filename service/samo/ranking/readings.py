"""The probe's values as arrays by (table, candidate)."""

from collections.abc import Mapping, Sequence

import numpy as np

from samo.arrays import Floats
from samo.catalogue.candidate import Algorithm
from samo.catalogue.registry import CATALOGUE
from samo.metabase.snapshot import Values
from samo.profiling.probe.names import SCOUTED, effort_name, gain_name, score_name


def matrix_of(tables: Sequence[Values], names: Sequence[str]) -> Floats:
    """By (table, name), with NaN for whatever is undefined or absent."""
    return np.array([[values.get(name) for name in names] for values in tables], float)


class ProbeReadings:
    """A candidate without a scout of its own takes the weighted mean of those that speak for it."""

    def __init__(self, candidates: Sequence[Algorithm]) -> None:
        self._candidates = candidates
        shares = [_speakers(name) for name in candidates]
        self.scouts = [scout for scout in SCOUTED if any(scout in each for each in shares)]
        weights = np.array([[each.get(scout, 0) for each in shares] for scout in self.scouts])
        self._weights, self._chief = weights, weights.argmax(axis=0)
        self._borrows = ~np.isin(candidates, self.scouts)

    def of_scouts(self, probes: Sequence[Values], metric: str) -> Floats:
        """A scout that failed scores as the worst."""
        scores = matrix_of(probes, [score_name(name, metric) for name in self.scouts])
        scores = np.where(np.isnan(scores), np.fmin.reduce(scores, axis=1)[:, None], scores)
        return np.nan_to_num(scores, nan=0.5)

    def scores(self, probes: Sequence[Values], metric: str) -> Floats:
        scores = self.of_scouts(probes, metric)
        # Just below its chief at best, so that a guess never outranks the measurement behind it.
        ceiling = scores[:, self._chief] - 1e-5 * self._borrows
        return np.asarray(np.minimum(scores @ self._weights / self._weights.sum(axis=0), ceiling))

    def gains(self, probes: Sequence[Values], metric: str) -> Floats:
        gains = matrix_of(probes, [gain_name(name, metric) for name in self.scouts])
        return np.nan_to_num(gains[:, self._chief])

    def shortfalls(self, probes: Sequence[Values]) -> Floats:
        """The logarithm of how much more the real candidate trains than its scout did."""
        efforts = matrix_of(probes, [effort_name(name) for name in self.scouts])[:, self._chief]
        return np.asarray(-np.log(np.nan_to_num(efforts, nan=1).clip(1e-3, 1)))


def _speakers(name: Algorithm) -> Mapping[str, float]:
    if name in SCOUTED:
        return {name: 1}
    return (name in CATALOGUE and CATALOGUE[name].scouts) or dict.fromkeys(("rf", "mlp", "lr"), 1)
