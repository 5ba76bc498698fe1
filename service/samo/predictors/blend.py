"""Trained models as one: from clean rows to probabilities and a decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator

from samo.arrays import Floats, Ints
from samo.catalogue.candidate import Algorithm
from samo.predictors.classification import logits_of
from samo.predictors.mixing import Mixture
from samo.tables.inputs import Inputs

_CELLS_AT_ONCE = 400_000


class Model(NamedTuple):
    encoder: BaseEstimator
    estimator: BaseEstimator


@dataclass(frozen=True, eq=False)
class Blend:
    members: Mapping[Algorithm, Sequence[Model]]
    """A member is one model fitted on all rows, or the mean of its folds' models."""
    mixture: Mixture
    rule: Floats
    """The decision rule: a factor for each class's probability."""

    def probabilities(self, inputs: Inputs) -> Floats:
        step = max(_CELLS_AT_ONCE // (inputs.shape[1] + len(self.rule)), 100)
        parts = [self._of_few(inputs[at : at + step]) for at in range(0, len(inputs), step)]
        return np.concatenate(parts) if parts else np.empty((0, len(self.rule)))

    def decide(self, probabilities: Floats) -> Ints:
        return np.asarray((probabilities * self.rule).argmax(axis=1))

    def _of_few(self, inputs: Inputs) -> Floats:
        encoded: dict[int, Any] = {}

        def logits(model: Model) -> Floats:
            if (key := id(model.encoder)) not in encoded:
                encoded[key] = model.encoder.transform(inputs)
            return logits_of(model.estimator, encoded[key], len(self.rule))

        members = self.members.items()
        return self.mixture({name: np.mean([*map(logits, own)], 0) for name, own in members})
