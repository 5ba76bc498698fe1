"""Extra trees, as many as the budget buys."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from samo.arrays import Floats
from samo.catalogue.learner import Classifier, Deadline, Learner, Regressor
from samo.catalogue.rows import Rows
from samo.catalogue.trees import grow_tree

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
        self.trees_ = list[Any]()
        for index in range(trees):
            part = rows.sample(count, self.random_state + index)
            tree = grow_tree(
                np.asarray(part.X),
                part.y,
                part.weights,
                criterion=self._criterion(rows),
                outputs=rows.outputs,
                columns=columns,
                random=random,
                splitter="random",
                leaf_rows=self.leaf_rows if count >= 100 else 1,
                split_rows=split_rows,
            )
            self.trees_.append(tree)
            if deadline.passed:
                break

    def _criterion(self, rows: Rows) -> str:
        raise NotImplementedError

    def _votes(self, X: Any) -> Floats:
        X = np.ascontiguousarray(X)
        return np.asarray(sum(tree.predict(X) for tree in self.trees_))


class ExtraTrees(Classifier, _Forest):
    def _criterion(self, rows: Rows) -> str:
        return "entropy" if rows.outputs <= 10 else "gini"

    def _outputs(self, X: Any) -> NDArray[Any]:
        # Half a tree votes for the classes' shares, since a few dozen trees rule nothing out.
        return np.log(self._votes(X) + self.prior_ / 2)


class ExtraTreesRegressor(Regressor, _Forest):
    def _criterion(self, rows: Rows) -> str:
        return "squared_error"

    def _outputs(self, X: Any) -> NDArray[Any]:
        return self._votes(X) / len(self.trees_)
