"""Kernel ridge regression of classes or amounts, in a metric that it learns.

The metric stretches the columns along which the fitted function changes most, as in recursive
feature machines (arXiv 2212.13881). All classes share one factorisation, so many cost no more.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize

from samo.arrays import Floats
from samo.catalogue.learner import Classifier, Deadline, Learner, Regressor
from samo.catalogue.rows import Rows, Singles, softmax

_METRIC_RIDGE = 0.1
_MOST_ROWS = 100_000
_BATCH = 256
_PLAIN_LINK = np.array([1.0, 0.7, 0.0])


@dataclass(frozen=True, eq=False)
class Expansion:
    """A sum of kernels around `centres`. `metric` weighs the columns."""

    metric: Singles
    smooth: bool
    centres: Singles
    norms: Singles
    coefficients: Any = None
    offsets: Any = None

    def distances(self, X: Singles) -> Singles:
        points = X * self.metric
        squares = (-2 * points) @ self.centres.T
        squares += self.norms
        squares += np.square(points).sum(axis=1, keepdims=True)
        return np.asarray(np.sqrt(np.abs(squares, out=squares), out=squares))

    def kernel(self, X: Singles) -> Singles:
        """Laplace's, or if `smooth` Matérn's of order 3/2."""
        distances = self.distances(X)
        decay = np.exp(-distances)
        return np.asarray(decay * (1 + distances) if self.smooth else decay)

    def __call__(self, X: Singles) -> Singles:
        parts = [self.kernel(X[at : at + _BATCH]) @ self.coefficients for at in _starts(X)]
        return np.asarray(np.concatenate(parts) + self.offsets)


@dataclass(eq=False, repr=False, kw_only=True)
class _Kernel(Learner):
    """Large tables get a sample of their rows as centres (Nyström's method).

    `bandwidth` is in typical distances between rows.
    """

    smooth: bool = False
    metric_rounds: int = 2
    bandwidth: float = 2.0

    ridges: ClassVar[tuple[float, ...]] = (0.01, 0.15, 1.5)

    def _train(self, rows: Rows, held: Rows, deadline: Deadline) -> None:
        held = held.sample(2000, self.random_state)
        metric = self._learn_metric(rows, held.sample(600, self.random_state), deadline)
        if deadline.passed:
            rows = rows.sample(500, self.random_state)
        fits = list(self._fits(rows, metric, self.ridges))
        kernel = fits[0].kernel(held.X)
        scores = [kernel @ fit.coefficients + fit.offsets for fit in fits]
        best = int(np.argmin([self._error(held, each) for each in scores]))
        self.ridge_, self.expansion_, self.prior_ = self.ridges[best], fits[best], rows.prior
        self._finish(scores[best], held)

    def _retrain(self, rows: Rows) -> None:
        if len(rows) <= self._most_exact_rows:
            self.expansion_ = next(self._fits(rows, self.expansion_.metric, [self.ridge_]))

    def _error(self, held: Rows, scores: Singles) -> float:
        return held.loss(scores)

    def _finish(self, scores: Singles, held: Rows) -> None:
        """Given what the chosen fit says of the held-out rows."""

    @property
    def _most_exact_rows(self) -> int:
        return int(1500 * self.effort ** (1 / 3))

    def _learn_metric(self, rows: Rows, held: Rows, deadline: Deadline) -> Singles:
        count = int(np.clip(len(rows) / 7, 600, 1500) * self.effort ** (1 / 3))
        rows = rows.sample(count, self.random_state)
        metric = best = self._scaled(rows.X, np.ones(rows.X.shape[1], np.float32))
        least = math.inf
        for done in range(self.metric_rounds + 1 if self.metric_rounds else 0):
            fit = next(self._fits(rows, metric, [_METRIC_RIDGE]))
            if (error := self._error(held, fit(held.X))) >= least:
                break
            least, best = error, metric
            if done == self.metric_rounds or deadline.passed:
                break
            metric = self._scaled(rows.X, self._steepness(fit, rows))
        return best

    def _steepness(self, fit: Expansion, rows: Rows) -> Singles:
        """The size of each column's gradients, each taken along a random mix of classes."""
        distances = fit.distances(rows.X)
        slopes = np.exp(-distances)
        if not self.smooth:
            # A row's own kernel has a cusp there, and no slope.
            slopes *= (distances > 0.01) / (distances + 1e-6)
        random = np.random.default_rng(self.random_state)
        mixes = random.choice(np.array([-1, 1], np.float32), (len(rows), rows.outputs))
        slopes *= (
            mixes if rows.outputs > 2 else np.eye(rows.outputs, dtype=np.float32)[0]
        ) @ fit.coefficients.T
        pulls = slopes @ fit.centres - slopes.sum(axis=1)[:, None] * rows.X * fit.metric
        gradients = (pulls * fit.metric).astype(np.float64)
        gradients /= np.abs(gradients).max() + 1e-30
        return np.asarray(np.sqrt(np.square(gradients).sum(axis=0) + 1e-6), np.float32)

    def _scaled(self, X: Singles, metric: Singles) -> Singles:
        typical = math.sqrt(2 * (X * metric).var(axis=0).sum())
        return metric / np.float32(self.bandwidth * (typical if typical > 1e-6 else 1))

    def _fits(self, rows: Rows, metric: Singles, ridges: Sequence[float]) -> Iterator[Expansion]:
        rows = rows.sample(int(_MOST_ROWS * self.effort), self.random_state)
        exact = len(rows) <= self._most_exact_rows
        count = len(rows) if exact else int(0.55 * self._most_exact_rows)
        around = rows.sample(count, self.random_state).X
        centres = around * metric
        basis = Expansion(metric, self.smooth, centres, np.square(centres).sum(axis=1))
        prior = rows.prior.astype(np.float32)
        targets, weights = rows.targets - prior, rows.weights.astype(np.float32)
        inner = basis.kernel(around)
        if exact:
            for ridge in ridges:
                system = inner.copy()
                system.flat[:: count + 1] += ridge / np.maximum(weights, 1e-6)
                yield replace(basis, coefficients=_solve(system, targets), offsets=prior)
            return
        # Centring the kernels keeps their products within single precision.
        means = inner.mean(axis=0)
        products, moments = np.zeros((count, count)), np.zeros((count, rows.outputs))
        for at in range(0, len(rows), 8 * _BATCH):
            part = slice(at, at + 8 * _BATCH)
            roots = np.sqrt(weights[part, None])
            kernel = (basis.kernel(rows.X[part]) - means) * roots
            products += kernel.T @ kernel
            moments += kernel.T @ (targets[part] * roots)
        for ridge in ridges:
            coefficients = _solve(products + ridge * inner, moments)
            yield replace(basis, coefficients=coefficients, offsets=prior - means @ coefficients)


class KernelRidge(Classifier, _Kernel):
    def _error(self, held: Rows, scores: Singles) -> float:
        return float(np.square(scores.clip(0, 1) - held.targets).sum(axis=1) @ held.weights)

    def _finish(self, scores: Singles, held: Rows) -> None:
        self.link_ = _fit_link(self._terms(scores), held)

    def _outputs(self, X: Any) -> NDArray[Any]:
        return np.asarray(self._terms(self.expansion_(X)) @ self.link_)

    def _terms(self, scores: Singles) -> Floats:
        """Least squares gives rough shares of the classes. Logits are a mix of these terms."""
        terms = np.empty((*scores.shape, 3))
        terms[..., 0] = 2 * scores
        floor = np.minimum(self.prior_ / 4, 0.03)
        terms[..., 1] = np.log((scores + np.hypot(scores, 2 * floor)) / 2)
        terms[..., 2] = np.log(self.prior_)
        return terms


class KernelRegressor(Regressor, _Kernel):
    ridges: ClassVar[tuple[float, ...]] = (0.002, 0.03, 0.25, 1.5)

    def _outputs(self, X: Any) -> NDArray[Any]:
        return self.expansion_(X)


def _starts(X: Singles) -> range:
    return range(0, max(len(X), 1), _BATCH)


def _solve(system: NDArray[Any], targets: NDArray[Any]) -> Singles:
    """Rounding can leave a kernel matrix short of positive, so its diagonal grows until it is."""
    for jitter in system.diagonal().mean() * np.logspace(-6, 2, 9):
        system.flat[:: len(system) + 1] += jitter
        try:
            factor = cho_factor(system.T, lower=True, check_finite=False)
        except np.linalg.LinAlgError:
            continue
        return np.ascontiguousarray(cho_solve(factor, targets, check_finite=False), np.float32)
    raise ValueError("The kernel model needs finite numbers.")


def _fit_link(terms: Floats, held: Rows) -> Floats:
    """The mix of terms with the least log loss, kept near a plain one where rows are few."""
    flat, targets = terms.reshape(-1, 3), held.targets

    def loss(link: Floats) -> tuple[float, Floats]:
        chances, away = softmax((flat @ link).reshape(targets.shape)), link - _PLAIN_LINK
        value = -np.log(chances[np.arange(len(held)), held.y] + 1e-300) @ held.weights
        slope = ((chances - targets) * held.weights[:, None]).ravel() @ flat
        return (value + away @ away / 2) / len(held), (slope + away) / len(held)

    bounds = [(0, None), (0, None), (None, None)]
    return np.asarray(minimize(loss, _PLAIN_LINK, jac=True, bounds=bounds, tol=1e-5).x)
