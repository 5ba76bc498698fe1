"""scikit-learn's compiled tree builder, without the estimator around it.

On a small table the estimator's checks cost several times what growing the tree does. The tests
hold these trees equal to the estimators'.
"""

from typing import Any

import numpy as np
from sklearn.tree._classes import CRITERIA_CLF, CRITERIA_REG, DENSE_SPLITTERS
from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

from samo.arrays import Floats, Target
from samo.catalogue.rows import Singles

_NO_LIMIT = np.iinfo(np.int32).max


def grow_tree(
    X: Singles,
    y: Target,
    weights: Floats,
    *,
    criterion: str,
    outputs: int,
    columns: int,
    random: np.random.RandomState,
    splitter: str = "best",
    leaf_rows: int = 1,
    split_rows: int = 2,
) -> Any:
    """Rows without weight are left out. Its `predict` gives each class's share, or the amount."""
    sizes = np.array([outputs], np.intp)
    if criterion in CRITERIA_CLF:
        impurity = CRITERIA_CLF[criterion](1, sizes)
    else:
        impurity = CRITERIA_REG[criterion](1, len(y))
    splits = DENSE_SPLITTERS[splitter](impurity, columns, leaf_rows, 0.0, random, None)
    split_rows = max(split_rows, 2 * leaf_rows)
    builder = DepthFirstTreeBuilder(splits, split_rows, leaf_rows, 0.0, _NO_LIMIT, 0.0)
    tree, target = Tree(X.shape[1], sizes, 1), np.array(y, np.float64)[:, None]
    builder.build(tree, X, target, np.ascontiguousarray(weights, np.float64), None)
    return tree
