"""The accuracy of seven simple learners in each fold of a cross-validation."""

import numpy as np
from sklearn.model_selection import StratifiedKFold

from samo.arrays import Ints
from samo.profiling.metafeatures import learners
from samo.profiling.metafeatures.sample import SEED, Measures, Sample
from samo.profiling.metafeatures.tree import grow

_FOLDS = 10


def measure(sample: Sample) -> Measures:
    cells, labels = sample.workable, sample.labels
    folds = min(_FOLDS, int(sample.class_sizes.max()))
    if folds < 2:
        return {}
    random_column = np.random.RandomState(SEED).randint(cells.shape[1])
    accuracies: dict[str, list[float]] = {}
    for train, test in StratifiedKFold(folds).split(cells, labels):
        fold = learners.LandmarkFold(cells[train], labels[train], cells[test])
        for name, predicted in _predictions(fold, random_column).items():
            accuracies.setdefault(name, []).append(np.mean(predicted == labels[test]))
    return dict(accuracies)


def _predictions(fold: learners.LandmarkFold, random_column: int) -> dict[str, Ints]:
    tree = grow(fold.train, fold.labels)
    best_column = max(tree.tree_.feature[0], 0)  # Negative if the root is a leaf.
    by_importance = np.argsort(tree.feature_importances_)
    return {
        "best_node": learners.stump(fold.only(best_column)),
        "random_node": learners.stump(fold.only(random_column)),
        "worst_node": learners.stump(fold.only(by_importance[0])),
        "elite_nn": learners.nearest_by_tree(fold.only(by_importance[-1])),
        "one_nn": learners.nearest_by_product(fold),
        "linear_discr": learners.linear_discriminant(fold),
        "naive_bayes": learners.naive_bayes(fold),
    }
