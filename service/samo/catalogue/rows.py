"""Encoded rows with their target, and the loss that learners minimise on them."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from samo.arrays import Floats, Target

Singles = NDArray[np.float32]
Loss = Literal["squared", "absolute", "poisson"]
"""`absolute` aims at the median. `poisson` aims at the mean, with effects that multiply."""

SMOOTH_WITHIN = 0.1
"""Smaller misses count as squared ones even in the absolute loss, so that its steps can settle."""


@dataclass(frozen=True, eq=False)
class Rows:
    """The weights average 1. A model gives `outputs` numbers for each row."""

    X: Any
    y: Target
    weights: Floats
    outputs: int

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, X=self.X[rows], y=self.y[rows], weights=self.weights[rows])

    def sample(self, most: int, seed: int) -> Self:
        if len(self) <= most:
            return self
        return self[np.random.default_rng(seed).choice(len(self), most, replace=False)]

    @property
    def free_outputs(self) -> int:
        """One of two classes says it all."""
        return 1 if self.outputs == 2 else self.outputs

    @property
    def targets(self) -> Singles:
        """By (row, output): what least squares aims at."""
        raise NotImplementedError

    @property
    def prior(self) -> Floats:
        """The mean of those."""
        raise NotImplementedError

    @property
    def start(self) -> Floats:
        """The outputs of a model that knows nothing of the columns."""
        raise NotImplementedError

    def loss(self, outputs: Any) -> float:
        raise NotImplementedError

    def slopes(self, outputs: Singles) -> Singles:
        """Of each row's loss, by its outputs."""
        raise NotImplementedError


class ClassRows(Rows):
    """`y` numbers the classes from 0, and the outputs are their logits."""

    @property
    def targets(self) -> Singles:
        return np.asarray(self.y[:, None] == np.arange(self.outputs), np.float32)

    @property
    def prior(self) -> Floats:
        totals = np.bincount(self.y, self.weights, self.outputs) + 0.01
        return np.asarray(totals / totals.sum())

    @property
    def start(self) -> Floats:
        return np.log(self.prior)

    def loss(self, outputs: Any) -> float:
        chances = softmax(outputs)[np.arange(len(self)), self.y]
        return float(-np.log(chances + 1e-5) @ self.weights / len(self))

    def slopes(self, outputs: Singles) -> Singles:
        return np.asarray(softmax(outputs) - self.targets)


@dataclass(frozen=True, eq=False)
class AmountRows(Rows):
    """`y` is in standard units."""

    kind: Loss

    @property
    def targets(self) -> Singles:
        return self.y[:, None]

    @property
    def prior(self) -> Floats:
        return np.array([self.y @ self.weights / self.weights.sum()])

    @property
    def start(self) -> Floats:
        return np.zeros(1)

    def loss(self, outputs: Any) -> float:
        misses = np.abs(outputs.ravel() - self.y)
        return float((misses if self.kind == "absolute" else misses**2) @ self.weights / len(self))

    def slopes(self, outputs: Singles) -> Singles:
        misses = outputs - self.targets
        return np.asarray(
            (misses / SMOOTH_WITHIN).clip(-1, 1) if self.kind == "absolute" else misses
        )


def softmax(logits: NDArray[Any]) -> NDArray[Any]:
    """SciPy's takes ten times as long on one row."""
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
