"""The simple learners behind the landmarks. Each predicts what its scikit-learn namesake would.

On folds this small, scikit-learn spends far longer checking its input than learning from it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.neighbors import KDTree

from samo.arrays import Floats, Ints

# scikit-learn's constants.
_SMALLEST_STEP = np.float32(1e-7)
_LEAF_SIZE = 30
_VARIANCE_SMOOTHING = 1e-9
_RANK_TOLERANCE = 1e-4

_TOO_CLOSE_TO_CALL = 1e-12


@dataclass(frozen=True)
class LandmarkFold:
    train: Floats
    labels: Ints
    test: Floats

    def only(self, column: int) -> "LandmarkFold":
        return LandmarkFold(self.train[:, [column]], self.labels, self.test[:, [column]])

    @cached_property
    def classes(self) -> Ints:
        return np.flatnonzero(np.bincount(self.labels))

    @cached_property
    def by_class(self) -> list[Floats]:
        return [self.train[self.labels == label] for label in self.classes]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)[self.classes]

    @cached_property
    def priors(self) -> Floats:
        return self.sizes / len(self.labels)

    @cached_property
    def means(self) -> Floats:
        return np.array([rows.mean(axis=0) for rows in self.by_class])

    @cached_property
    def residuals(self) -> list[Floats]:
        return [rows - mean for rows, mean in zip(self.by_class, self.means, strict=True)]


def stump(fold: LandmarkFold) -> Ints:
    """The one cut of the first column that leaves the least Gini impurity."""
    values = fold.train[:, 0].astype(np.float32)
    order = np.argsort(values)
    values = values[order]
    so_far = np.cumsum(fold.classes[:, None] == fold.labels[order], axis=1)
    cuts = np.flatnonzero(values[1:] > values[:-1] + _SMALLEST_STEP)
    if len(cuts) == 0:
        return np.full(len(fold.test), fold.classes[fold.sizes.argmax()])
    sides = np.stack([so_far[:, cuts], so_far[:, -1:] - so_far[:, cuts]])
    sizes = sides.sum(axis=1)
    best = (sizes * (1 - (sides**2).sum(axis=1) / sizes**2)).sum(axis=0).argmin()
    threshold = values[cuts[best] : cuts[best] + 2].mean(dtype=np.float64)
    below, above = fold.classes[sides[:, :, best].argmax(axis=1)]
    return np.asarray(np.where(fold.test[:, 0].astype(np.float32) <= threshold, below, above))


def nearest_by_tree(fold: LandmarkFold) -> Ints:
    """The label of the nearest row. The k-d tree's layout decides among equally near ones."""
    # A query is slow among many equal rows, so each distinct row asks only once.
    as_bytes = np.ascontiguousarray(fold.test).view(f"V{fold.test[0].nbytes}").ravel()
    _, distinct, copy_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    nearest = KDTree(fold.train, _LEAF_SIZE).query(fold.test[distinct], return_distance=False)
    return np.asarray(fold.labels[nearest[copy_of, 0]])


def nearest_by_product(fold: LandmarkFold) -> Ints:
    """The same for many columns, where the tree is slow and gets only the close calls."""
    centre = fold.priors @ fold.means
    train, test = np.vstack(fold.by_class) - centre, fold.test - centre
    norms = np.square(train).sum(axis=1)
    # The squared distances, less a constant for each test row.
    remoteness = np.column_stack([-2 * test, np.ones(len(test))]) @ np.vstack([train.T, norms])
    to_class = np.minimum.reduceat(remoteness, np.cumsum(fold.sizes) - fold.sizes, axis=1)
    predicted: Ints = fold.classes[to_class.argmin(axis=1)]

    margin = _TOO_CLOSE_TO_CALL * (norms.max() + np.square(test).sum(axis=1))
    disputed = (to_class <= (to_class.min(axis=1) + margin)[:, None]).sum(axis=1) > 1
    if disputed.any():
        predicted[disputed] = nearest_by_tree(
            LandmarkFold(fold.train, fold.labels, fold.test[disputed])
        )
    return predicted


def naive_bayes(fold: LandmarkFold) -> Ints:
    variances = np.array([np.square(rows).mean(axis=0) for rows in fold.residuals])
    variances += _VARIANCE_SMOOTHING * fold.train.var(axis=0).max()
    distances = (np.square(fold.test[:, None] - fold.means) / variances).sum(axis=2)
    likelihoods = -0.5 * np.log(2 * np.pi * variances).sum(axis=1) - 0.5 * distances
    return np.asarray(fold.classes[(np.log(fold.priors) + likelihoods).argmax(axis=1)])


def linear_discriminant(fold: LandmarkFold) -> Ints:
    """The nearest class mean, given the priors, once the spread within classes is made round."""
    residuals = np.vstack(fold.residuals)
    covariances = residuals.T @ residuals / len(residuals)
    deviations = np.sqrt(np.diag(covariances))
    deviations[deviations == 0] = 1
    variances, directions = np.linalg.eigh(covariances / deviations / deviations[:, None])
    varying = variances > _RANK_TOLERANCE**2
    whitening = directions[:, varying] / np.sqrt(variances[varying]) / deviations[:, None]

    centre = fold.priors @ fold.means
    means = (fold.means - centre) @ whitening
    scores = (fold.test - centre) @ whitening @ means.T - 0.5 * np.square(means).sum(axis=1)
    return np.asarray(fold.classes[(scores + np.log(fold.priors)).argmax(axis=1)])
