"""A small network that trains in a few hundred steps. In NumPy, since JAX compiles for longer.

As in RealMLP (arXiv 2407.04491), each input has a learned scale, which fades useless columns.
On large tables the steps are orthogonalised, as Muon's are. Small tables overfit with that.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samo.catalogue.learner import Classifier, Deadline, Learner, Regressor
from samo.catalogue.rows import Loss, Rows, Singles

_CHECKS = 16
_PATIENCE = 5
_MOST_EPOCHS = 80
_WARM_UP = 0.08
_SCALE_PACE = 4
_MANY_ROWS = 4000


@dataclass(eq=False, repr=False, kw_only=True)
class _Network(Learner):
    """AdamW on a rate that rises and then falls to zero. Keeps the best running mean of weights."""

    width: int = 96
    depth: int = 2
    rate: float = 0.025
    decay: float = 0.2
    dropout: float = 0.1

    def _train(self, rows: Rows, held: Rows, deadline: Deadline) -> None:
        random = np.random.default_rng(self.random_state)
        width = int(self.width * np.clip(len(rows) / 8000, 0.2, 8) ** 0.25) // 8 * 8
        sizes = [rows.X.shape[1], *[width] * self.depth, rows.outputs]
        weights = _Weights(sizes).initialised(random, rows.start)
        slopes, mean = _Weights(sizes), _Weights(sizes)
        many = len(rows) >= _MANY_ROWS
        batch = min(len(rows), int(np.clip(2 * math.sqrt(len(rows)), 32, 512)) * (2 if many else 1))
        per_weight = 0.004 + 0.00015 * batch + 0.0002 * width * many
        affordable = self._budget(rows) / (100 + weights.all.size * per_weight + 0.8 * batch)
        steps = max(int(min(affordable, _MOST_EPOCHS * max(len(rows) / batch, 2))), 100)
        # Masks are windows on one long draw: drawing each would cost more than the step.
        kept = random.random((4 * batch, width)) >= self.dropout
        masks = np.asarray(kept / (1 - self.dropout), np.float32)
        optimizer = _Adam(sizes, self.decay, orthogonal=many)
        order = np.empty(0, np.int64)
        least, stale, best = math.inf, 0, weights.layers()
        for step in range(1, steps + 1):
            if len(order) < batch:
                order = random.permutation(len(rows))
            part, order = rows[order[:batch]], order[batch:]
            windows = [masks[at : at + batch] for at in random.integers(3 * batch, size=self.depth)]
            weights.differentiate(part, windows, slopes)
            # Against a deadline the schedule speeds up, so that it still ends at a low rate.
            progress = min(max(step / steps, deadline.spent), 1)
            pace = min(progress / _WARM_UP, (1.02 - progress) / (1 - _WARM_UP))
            optimizer.step(weights, slopes.all, self.rate * pace)
            mean.all += (weights.all - mean.all) * max(1 / step, min(_CHECKS / steps, 1))
            if step % (steps // _CHECKS) == 0 or progress == 1:
                layers, stale = mean.layers(), stale + 1
                if (loss := held.loss(_forward(layers, held.X))) < least:
                    least, stale, best = loss, 0, layers
                if stale > _PATIENCE or progress == 1:
                    break
        self.layers_ = best

    def _outputs(self, X: Any) -> NDArray[Any]:
        return _forward(self.layers_, X)


class Network(Classifier, _Network):
    pass


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkRegressor(Regressor, _Network):
    loss: Loss = "squared"


def _forward(layers: list[tuple[Singles, Singles]], X: Singles) -> Singles:
    for matrix, bias in layers[:-1]:
        X = np.maximum(X @ matrix + bias, 0)
    return X @ layers[-1][0] + layers[-1][1]


class _Weights:
    """Views on one array, so that the optimizer moves them all in a few operations."""

    def __init__(self, sizes: list[int]) -> None:
        shapes = list(pairwise(sizes))
        ends = np.cumsum([sizes[0], *sizes[1:], *map(math.prod, shapes)])
        self.all = np.zeros(ends[-1], np.float32)
        self.scales, *parts = np.split(self.all, ends[:-1])
        self.biases, flat = parts[: len(shapes)], parts[len(shapes) :]
        self.matrices = [part.reshape(shape) for part, shape in zip(flat, shapes, strict=True)]
        self.decaying = self.all[ends[len(shapes)] :]

    def initialised(self, random: np.random.Generator, start: NDArray[Any]) -> "_Weights":
        self.scales[:] = 1
        for matrix in self.matrices:
            matrix[:] = random.standard_normal(matrix.shape) / math.sqrt(len(matrix))
        self.matrices[-1] *= 0.2
        self.biases[0][:] = random.uniform(-0.5, 0.5, len(self.biases[0]))
        self.biases[-1][:] = start
        return self

    def layers(self) -> list[tuple[Singles, Singles]]:
        """A copy, with the scales folded into the first matrix."""
        matrices = [self.matrices[0] * self.scales[:, None], *map(np.copy, self.matrices[1:])]
        return list(zip(matrices, map(np.copy, self.biases), strict=True))

    def differentiate(self, rows: Rows, masks: list[Singles], slopes: "_Weights") -> None:
        """Writes the gradient of the rows' mean loss into `slopes`."""
        matrices = [self.matrices[0] * self.scales[:, None], *self.matrices[1:]]
        signals, gates = [rows.X], []
        for matrix, bias, mask in zip(matrices, self.biases, masks, strict=False):
            signal = signals[-1] @ matrix
            signal += bias
            gates.append(mask * (signal > 0))
            signal *= gates[-1]
            signals.append(signal)
        error = rows.slopes(signals[-1] @ matrices[-1] + self.biases[-1])
        error *= (rows.weights / len(rows)).astype(np.float32)[:, None]
        for layer in reversed(range(len(matrices))):
            np.matmul(signals[layer].T, error, out=slopes.matrices[layer])
            error.sum(axis=0, out=slopes.biases[layer])
            if layer:
                error = error @ matrices[layer].T
                error *= gates[layer - 1]
        np.einsum("ij,ij->i", slopes.matrices[0], self.matrices[0], out=slopes.scales)
        slopes.matrices[0] *= self.scales[:, None]


class _Adam:
    def __init__(self, sizes: list[int], decay: float, orthogonal: bool) -> None:
        self.move, self.decay, self.orthogonal, self.steps = _Weights(sizes), decay, orthogonal, 0
        self.first, self.second = np.zeros_like(self.move.all), np.zeros_like(self.move.all)

    def step(self, weights: _Weights, slopes: Singles, rate: float) -> None:
        self.steps += 1
        # The moments of dead units would otherwise fade into subnormal numbers, which are slow.
        slopes += 1e-12
        self.first *= 0.9
        self.first += slopes
        self.second *= 0.97
        self.second += np.square(slopes)
        move = np.divide(self.first, np.sqrt(self.second) + 1e-6, out=self.move.all)
        move *= rate * 0.1 / (1 - 0.9**self.steps) * math.sqrt((1 - 0.97**self.steps) / 0.03)
        self.move.scales *= _SCALE_PACE
        if self.orthogonal:
            for matrix in self.move.matrices[:-1]:
                matrix[:] = _orthogonalised(matrix) * (0.35 * rate * math.sqrt(max(matrix.shape)))
        weights.decaying *= 1 - rate * self.decay * (1.75 if self.orthogonal else 1)
        weights.all -= move


def _orthogonalised(matrix: Singles) -> Singles:
    """With its larger singular values brought near 1, by three Newton-Schulz steps."""
    if matrix.shape[0] > matrix.shape[1]:
        return np.asarray(_orthogonalised(matrix.T).T)
    matrix = matrix / (np.linalg.norm(matrix) + 1e-20)
    for _ in range(3):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return np.asarray(matrix)
