"""The `mlp` candidate's network and optimizer, for the probe.

scikit-learn spends three times as long around each step as in it, which made this scout the
slowest part of a request. The tests hold its learning to that of `MLPClassifier`.
"""

import math

import numpy as np
from scipy.special import expit

from samo.arrays import Ints
from samo.profiling.probe.folds import Matrix

# scikit-learn's defaults.
BATCH = 200
_HIDDEN = 100
_MOMENTUM_DECAY, _VARIANCE_DECAY, _EPSILON = 0.9, 0.999, 1e-8


class Network:
    """One ReLU layer, then a softmax, or a single logistic output for two classes.

    Activations have a column for each row of the table, and a last row of ones for the biases.
    """

    def __init__(self, width: int, classes: int, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._classes = classes
        self._shapes = [(_HIDDEN, width + 1), (1 if classes == 2 else classes, _HIDDEN + 1)]
        limits = [math.sqrt(6 / (sum(shape) - 1)) for shape in self._shapes]
        bounds = np.repeat(limits, [math.prod(shape) for shape in self._shapes])
        # One flat array, so that an Adam step is a handful of calls.
        self._weights = self._rng.uniform(-bounds, bounds).astype(np.float32)
        self._first, self._second = self._layers(self._weights)

    def fit(self, rows: Matrix, labels: Ints, epochs: int, learning_rate: float) -> None:
        rows = _with_ones(rows)
        targets = np.eye(self._classes, dtype=np.float32)[-len(self._second) :]
        gradient, momentum, variance = np.zeros((3, len(self._weights)), np.float32)
        first_gradient, second_gradient = self._layers(gradient)
        orders = (self._rng.permutation(len(rows)) for _ in range(epochs))
        batches = (order[at : at + BATCH] for order in orders for at in range(0, len(rows), BATCH))
        for step, batch in enumerate(batches, start=1):
            inputs = rows.take(batch, axis=0)
            hidden, outputs = self._forward(inputs)
            errors = (outputs - targets.take(labels[batch], axis=1)) / len(batch)
            np.dot(errors, hidden.T, out=second_gradient)
            blame = np.dot(self._second[:, :-1].T, errors)
            blame *= hidden[:-1] > 0
            np.dot(blame, inputs, out=first_gradient)

            momentum += (1 - _MOMENTUM_DECAY) * (gradient - momentum)
            variance += (1 - _VARIANCE_DECAY) * (gradient * gradient - variance)
            unbiasing = math.sqrt(1 - _VARIANCE_DECAY**step) / (1 - _MOMENTUM_DECAY**step)
            self._weights -= learning_rate * unbiasing * momentum / (np.sqrt(variance) + _EPSILON)

    def probabilities(self, rows: Matrix) -> Matrix:
        outputs = self._forward(_with_ones(rows))[1]
        return (np.vstack([1 - outputs, outputs]) if self._classes == 2 else outputs).T

    def _forward(self, inputs: Matrix) -> tuple[Matrix, Matrix]:
        hidden = np.empty((_HIDDEN + 1, len(inputs)), np.float32)
        np.dot(self._first, inputs.T, out=hidden[:-1])
        hidden[-1] = 1
        hidden *= hidden > 0
        logits = np.dot(self._second, hidden)
        if self._classes == 2:
            return hidden, expit(logits)
        odds = np.exp(logits - logits.max(axis=0))
        return hidden, odds / odds.sum(axis=0)

    def _layers(self, flat: Matrix) -> tuple[Matrix, Matrix]:
        first, second = np.split(flat, [math.prod(self._shapes[0])])
        return first.reshape(self._shapes[0]), second.reshape(self._shapes[1])


def _with_ones(rows: Matrix) -> Matrix:
    return np.pad(rows, ((0, 0), (0, 1)), constant_values=1)
