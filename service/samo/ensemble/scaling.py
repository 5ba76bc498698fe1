"""Cases as members see them: scaled by one training set, and narrowed by a mask."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samo.arrays import Bools, Floats, Ints
from samo.ensemble.cases import Cases, ScoredCases

_MAX_DEVIATIONS = 4
_KEY_EMPHASIS = 2.5


class Scaling:
    """Median imputation, a signed logarithm and standardisation, learnt from training cases."""

    def __init__(self, features: Floats, key_features: Bools) -> None:
        self.emphasis = np.where(key_features, _KEY_EMPHASIS, 1)
        known = np.isfinite(features)
        # An empty column gets a median of 0.
        self.medians = np.nanmedian(
            np.where(known, features, np.where(known.any(axis=0), np.nan, 0)), axis=0
        )
        compressed = self._compressed(features)
        self.mean, spread = compressed.mean(axis=0), compressed.std(axis=0)
        self.spread = np.where(spread > 1e-12, spread, 1)

    def __call__(self, features: Floats) -> Floats:
        deviations = (self._compressed(features) - self.mean) / self.spread
        return np.asarray(deviations.clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS) * self.emphasis)

    def _compressed(self, features: Floats) -> Floats:
        filled = np.where(np.isfinite(features), features, self.medians)
        return np.asarray(np.sign(filled) * np.log1p(np.abs(filled)))


@dataclass(frozen=True, eq=False)
class ScaledCases:
    """Scaled cases beside the scaled training cases. Members share what it derives from them."""

    cases: Cases
    scaled: Floats
    training: Floats
    baseline: Floats
    mask: Bools

    def under(self, mask: Bools) -> "ScaledCases":
        return replace(self, mask=mask)

    @cached_property
    def selected(self) -> Floats:
        return self.scaled[:, self.mask]

    @cached_property
    def distances(self) -> Floats:
        """From each case to each training case: squared, in units of the training variance."""
        training = self.training[:, self.mask]
        distances = self.selected @ (-2 * training.T)
        distances += np.square(self.selected).sum(axis=1)[:, None]
        distances += (lengths := np.square(training).sum(axis=1))
        distances /= lengths.mean() or 1
        return np.asarray(distances.clip(min=0, out=distances))

    @cached_property
    def kernel(self) -> Floats:
        return np.exp(-self.distances)

    @cached_property
    def by_algorithm(self) -> Floats:
        """A row for each case and algorithm, so that one model can learn what all of them share."""
        cases, algorithms = self.baseline.shape
        return np.column_stack(
            [
                np.tile(np.eye(algorithms), (cases, 1)),
                (self.baseline - self.baseline.max(axis=1, keepdims=True)).ravel(),
                self.cases.evidence.reshape(cases * algorithms, self.cases.evidence.shape[2]),
                np.repeat(self.selected, algorithms, axis=0),
            ]
        )


Member = Callable[[ScaledCases], Floats]


@dataclass(frozen=True, eq=False)
class MemberTraining:
    """The training cases, as one member sees them."""

    scored: ScoredCases
    view: ScaledCases

    @property
    def residuals(self) -> Floats:
        return self.scored.merit - self.view.baseline


def nearest(distances: Floats, count: int) -> Ints:
    count = min(count, distances.shape[1])
    return np.argpartition(distances, count - 1, axis=1)[:, :count]
