"""The accuracy of seven simple learners in each fold of a cross-validation."""

from dataclasses import dataclass

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KDTree
from sklearn.tree import DecisionTreeClassifier

from samo.arrays import Floats, Ints
from samo.metafeatures.sample import SEED, Measures, Sample
from samo.metafeatures.tree import grow

_FOLDS = 10
_LEAF_SIZE = 30  # As in KNeighborsClassifier: the tree's layout decides among equally near rows.
_TOO_CLOSE_TO_CALL = 1e-12


@dataclass(frozen=True)
class _Fold:
    train: Floats
    labels: Ints
    test: Floats

    def only(self, column: int) -> "_Fold":
        return _Fold(self.train[:, [column]], self.labels, self.test[:, [column]])


def measure(sample: Sample) -> Measures:
    cells, labels = sample.workable, sample.labels
    folds = min(_FOLDS, sample.class_sizes.max())
    if folds < 2:
        return {}
    random_column = np.random.RandomState(SEED).randint(cells.shape[1])
    accuracies: dict[str, list[float]] = {}
    for train, test in StratifiedKFold(int(folds)).split(cells, labels):
        fold = _Fold(cells[train], labels[train], cells[test])
        for name, predicted in _predictions(fold, random_column).items():
            accuracy = np.nan if predicted is None else np.mean(predicted == labels[test])
            accuracies.setdefault(name, []).append(float(accuracy))
    return dict(accuracies)


def _predictions(fold: _Fold, random_column: int) -> dict[str, Ints | None]:
    tree = grow(fold.train, fold.labels)
    by_importance = np.argsort(tree.feature_importances_)
    return {
        "best_node": _by_first_split(tree, fold.test),
        "random_node": _by_stump(fold.only(random_column)),
        "worst_node": _by_stump(fold.only(by_importance[0])),
        "elite_nn": _by_kd_tree(fold.only(by_importance[-1])),
        "one_nn": _by_nearest_row(fold),
        "linear_discr": _by_discriminant(fold),
        "naive_bayes": GaussianNB().fit(fold.train, fold.labels).predict(fold.test),
    }


def _by_stump(fold: _Fold) -> Ints:
    return _by_first_split(grow(fold.train, fold.labels, depth=1), fold.test)


def _by_first_split(tree: DecisionTreeClassifier, test: Floats) -> Ints:
    """What the tree would say if it stopped at depth one."""
    nodes = tree.tree_
    reached = np.zeros(len(test), np.int64)
    if nodes.node_count > 1:
        left = test[:, nodes.feature[0]].astype(np.float32) <= nodes.threshold[0]
        reached = np.where(left, nodes.children_left[0], nodes.children_right[0])
    return np.asarray(tree.classes_[nodes.value[reached, 0].argmax(axis=1)])


def _by_kd_tree(fold: _Fold) -> Ints:
    nearest = KDTree(fold.train, _LEAF_SIZE).query(fold.test, return_distance=False)
    return np.asarray(fold.labels[nearest[:, 0]])


def _by_nearest_row(fold: _Fold) -> Ints:
    """One matrix product settles most rows; the exact but slow k-d tree gets the close calls."""
    centre = fold.train.mean(axis=0)
    train, test = fold.train - centre, fold.test - centre
    norms = np.square(train).sum(axis=1)
    remoteness = (-2 * test) @ train.T
    remoteness += norms
    predicted: Ints = fold.labels[remoteness.argmin(axis=1)]

    margin = _TOO_CLOSE_TO_CALL * (norms.max() + np.square(test).sum(axis=1))
    as_near = remoteness <= (remoteness.min(axis=1) + margin)[:, None]
    disputed = (as_near & (fold.labels != predicted[:, None])).any(axis=1)
    if disputed.any():
        predicted[disputed] = _by_kd_tree(_Fold(fold.train, fold.labels, fold.test[disputed]))
    return predicted


def _by_discriminant(fold: _Fold) -> Ints | None:
    try:
        model = LinearDiscriminantAnalysis().fit(fold.train, fold.labels)
    except (ValueError, IndexError):  # Nothing varies within any class.
        return None
    return np.asarray(model.predict(fold.test))
