"""Extra trees, as many as the budget buys."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor

from samo.catalogue.learner import Classifier, Deadline, Learner, Regressor
from samo.catalogue.rows import Rows

_FEWEST_TREES = 12
_MOST_TREES = 500
_MOST_ROWS_PER_TREE = 100_000
# A tree stores a number for each node and class.
_MOST_LEAVES_TIMES_CLASSES = 40_000


@dataclass(eq=False, repr=False, kw_only=True)
class _Forest(Learner):
    """Each split looks at the width to the power of `column_power` columns."""

    leaf_rows: int = 1
    column_power: float = 0.7

    validates: ClassVar[bool] = False
    allowance: ClassVar[float] = 0.55

    def _train(self, rows: Rows, held: Rows, deadline: Deadline) -> None:
        count, width = min(len(rows), _MOST_ROWS_PER_TREE), rows.X.shape[1]
        columns = math.ceil(width**self.column_power)
        microseconds = 400 + count * math.log2(count) * (0.03 + 0.008 * columns)
        trees = int(np.clip(self._budget(rows) / microseconds, _FEWEST_TREES, _MOST_TREES))
        split_rows = 2 + count * max(rows.outputs, 2) // _MOST_LEAVES_TIMES_CLASSES
        random = np.random.RandomState(self.random_state)
        self.prior_ = rows.prior
        self.trees_, self.seen_ = list[Any](), list[Any]()
        for index in range(trees):
            part = rows.sample(count, self.random_state + index)
            tree = self._tree(
                rows,
                max_features=columns,
                min_samples_leaf=self.leaf_rows if count >= 100 else 1,
                min_samples_split=split_rows,
                random_state=random,
            )
            with config_context(skip_parameter_validation=True):
                tree.fit(np.asarray(part.X), part.y, part.weights, check_input=False)
            self.trees_.append(tree.tree_)
            self.seen_.append(getattr(tree, "classes_", ()))
            if deadline.passed:
                break

    def _tree(self, rows: Rows, **settings: Any) -> Any:
        raise NotImplementedError


class ExtraTrees(Classifier, _Forest):
    def _tree(self, rows: Rows, **settings: Any) -> Any:
        criterion = "entropy" if rows.outputs <= 10 else "gini"
        return ExtraTreeClassifier(criterion=criterion, **settings)

    def _outputs(self, X: Any) -> NDArray[Any]:
        X = np.ascontiguousarray(X)
        # Half a tree votes for the classes' shares, since a few dozen trees rule nothing out.
        votes = np.tile(self.prior_ / 2, (len(X), 1))
        for tree, seen in zip(self.trees_, self.seen_, strict=True):
            votes[:, slice(None) if len(seen) == len(self.prior_) else seen] += tree.predict(X)
        return np.asarray(np.log(votes))


class ExtraTreesRegressor(Regressor, _Forest):
    def _tree(self, rows: Rows, **settings: Any) -> Any:
        return ExtraTreeRegressor(**settings)

    def _outputs(self, X: Any) -> NDArray[Any]:
        X = np.ascontiguousarray(X)
        return np.asarray(sum(tree.predict(X) for tree in self.trees_) / len(self.trees_))
