"""Trained models as one: from clean rows to answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator

from samo.arrays import Floats
from samo.catalogue.candidate import Algorithm
from samo.predictors.goal import Head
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
    head: Head

    def answers(self, inputs: Inputs) -> Floats:
        """The probabilities, or one column of amounts."""
        step = max(_CELLS_AT_ONCE // (inputs.shape[1] + self.head.width), 100)
        parts = [self._of_few(inputs[at : at + step]) for at in range(0, len(inputs), step)]
        return np.concatenate(parts) if parts else np.empty((0, self.head.width))

    def _of_few(self, inputs: Inputs) -> Floats:
        encoded: dict[int, Any] = {}

        def outputs(model: Model) -> Floats:
            if (key := id(model.encoder)) not in encoded:
                encoded[key] = model.encoder.transform(inputs)
            scores = self.head.scores_of(model.estimator, encoded[key])
            return self.head.outputs_of(model.estimator, scores)

        means = {name: sum(map(outputs, own)) / len(own) for name, own in self.members.items()}
        return self.head.answers(self.mixture(means))
