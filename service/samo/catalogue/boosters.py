"""LightGBM and XGBoost, stopped early. Where few rounds are affordable, the steps are longer."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from samo.catalogue.learner import Classifier, Deadline, Learner, Regressor, both_sides
from samo.catalogue.rows import Loss, Rows

_FEWEST_ROUNDS = 8
_MOST_ROUNDS = 2000
_LONGEST_STEP = 0.35
_COLUMNS_PER_TREE = 40
# Without a bound, the leaves of rare classes diverge.
_BOUNDED = {"max_delta_step": 4}


@dataclass(frozen=True)
class _Plan:
    leaves: int
    leaf_rows: int
    bins: int
    column_share: float
    rounds: int
    rate: float


@dataclass(eq=False, repr=False, kw_only=True)
class _Booster(Learner):
    """`leaves` and `leaf_rows` shrink on small tables. `reach` is the rounds times the rate."""

    leaves: int = 16
    leaf_rows: int = 10
    column_share: float = 0.6
    row_share: float = 0.8
    penalty: float = 1.0
    reach: float = 12.0

    def __getstate__(self) -> dict[str, Any]:
        """The trees are kept in `model_`, in the library's own format."""
        return {name: kept for name, kept in super().__getstate__().items() if name != "_booster"}

    def _objective(self, rows: Rows) -> dict[str, Any]:
        raise NotImplementedError

    def _completed(self, margins: NDArray[Any]) -> NDArray[Any]:
        """The outputs, from what the library gives."""
        raise NotImplementedError

    def _plan(self, rows: Rows, overhead: float, most_bins: int = 255) -> _Plan:
        count, width = rows.X.shape
        leaf_rows = int(np.clip(count / max(rows.outputs, 2) / 8, 1, self.leaf_rows))
        leaves = int(np.clip(count / (3 * leaf_rows), 2, self.leaves * max(1, count / 2e4) ** 0.4))
        bins = int(np.clip(count / 30, 32, most_bins))
        columns = min(math.ceil(self.column_share * width), _COLUMNS_PER_TREE)
        columns = max(columns, min(width, 3))
        # Microseconds for a tree: gradients, histograms, and the search for splits.
        tree = overhead + count * (0.04 + 0.0004 * (columns + 8) * math.log2(leaves))
        tree += leaves * (4 + 0.008 * columns * bins)
        trees = rows.free_outputs
        rounds = int(np.clip(self._budget(rows) / (tree * trees), _FEWEST_ROUNDS, _MOST_ROUNDS))
        rate = min(self.reach / rounds, _LONGEST_STEP)
        return _Plan(leaves, leaf_rows, bins, columns / width, rounds, rate)

    def _best_round(self, plan: _Plan, step: Callable[[int], float], deadline: Deadline) -> int:
        """`step` adds a round and returns the held-out loss."""
        best, least, patience = 0, math.inf, 4 + 1.2 / plan.rate
        for done in range(2 * plan.rounds):
            loss = step(done)
            if loss < least - 1e-5:
                best, least = done, loss
            # Many tables stop well short of the plan, so those that still gain may pass it.
            if done - best > (patience if done < plan.rounds else 2) or deadline.passed:
                break
        return best + 1


@dataclass(eq=False, repr=False, kw_only=True)
class _LightGBM(_Booster):
    """`random_splits` tries one random threshold for each column, as extra trees do."""

    random_splits: bool = False

    def _train(self, rows: Rows, held: Rows, deadline: Deadline) -> None:
        import lightgbm

        plan = self._plan(rows, overhead=50)
        settings = {
            **self._objective(rows),
            "learning_rate": plan.rate,
            "num_leaves": plan.leaves,
            "min_data_in_leaf": plan.leaf_rows,
            "max_bin": plan.bins,
            "min_data_in_bin": 1 if len(rows) < 200 else 3,
            "feature_fraction": plan.column_share,
            "bagging_fraction": self.row_share if len(rows) >= 30 else 1,
            "bagging_freq": 1,
            "lambda_l2": self.penalty,
            "extra_trees": self.random_splits,
            "min_data_per_group": 2 * plan.leaf_rows,
            "cat_smooth": 10,
            "max_cat_to_onehot": 8,
            "force_col_wise": True,
            "deterministic": True,
            "num_threads": self.n_jobs,
            "seed": self.random_state,
            "verbose": -1,
        }
        training = lightgbm.Dataset(
            np.asarray(rows.X),
            rows.y,
            weight=rows.weights,
            categorical_feature=list(range(getattr(rows.X, "categories", 0))),
            params=settings,
        )
        booster = lightgbm.Booster(settings, training)
        # A count below the least that was trained on would be refused.
        truth = held.y.clip(min=0) if settings["objective"] == "poisson" else held.y
        watched = training.create_valid(np.asarray(held.X), truth, held.weights, params=settings)
        booster.add_valid(watched, "held")

        def step(_: int) -> float:
            booster.update()
            return float(booster.eval_valid()[0][2])

        self.rounds_ = self._best_round(plan, step, deadline)
        self.model_ = booster.model_to_string(self.rounds_)
        self.__dict__.pop("_booster", None)

    @cached_property
    def _booster(self) -> Any:
        import lightgbm

        return lightgbm.Booster(model_str=self.model_)

    def _outputs(self, X: Any) -> NDArray[Any]:
        margins = self._booster.predict(np.asarray(X), raw_score=True, num_threads=self.n_jobs)
        return self._completed(margins)


class LightGBM(Classifier, _LightGBM):
    def _objective(self, rows: Rows) -> dict[str, Any]:
        objective = "binary" if rows.outputs == 2 else "multiclass"
        return {"objective": objective, "num_class": rows.free_outputs, **_BOUNDED}

    def _completed(self, margins: NDArray[Any]) -> NDArray[Any]:
        return both_sides(margins)


@dataclass(eq=False, repr=False, kw_only=True)
class LightGBMRegressor(Regressor, _LightGBM):
    loss: Loss = "squared"

    def _objective(self, rows: Rows) -> dict[str, Any]:
        if self.loss == "absolute":
            return {"objective": "l1"}
        return {"objective": "poisson" if self.loss == "poisson" else "l2", "metric": "l2"}

    def _completed(self, margins: NDArray[Any]) -> NDArray[Any]:
        return (np.exp(margins) if self.loss == "poisson" else margins)[:, None]


@dataclass(eq=False, repr=False, kw_only=True)
class _XGBoost(_Booster):
    """Trees grow level by level, to the depth that `leaves` fill."""

    allowance: ClassVar[float] = 0.6
    rows_per_weight: ClassVar[float] = 30
    """XGBoost measures a leaf by the curvature of its rows' losses."""

    def _train(self, rows: Rows, held: Rows, deadline: Deadline) -> None:
        import xgboost

        plan = self._plan(rows, overhead=250)
        settings: dict[str, Any] = {
            **self._objective(rows),
            "eta": plan.rate,
            "max_depth": math.ceil(math.log2(plan.leaves)),
            "min_child_weight": plan.leaf_rows / self.rows_per_weight,
            "colsample_bytree": plan.column_share,
            "subsample": self.row_share if len(rows) >= 30 else 1,
            "lambda": self.penalty,
            "max_bin": plan.bins,
            "nthread": self.n_jobs,
            "seed": self.random_state,
        }
        training = xgboost.QuantileDMatrix(
            np.asarray(rows.X), rows.y, weight=rows.weights, max_bin=plan.bins, nthread=self.n_jobs
        )
        watched = xgboost.DMatrix(np.asarray(held.X), nthread=self.n_jobs)
        booster = xgboost.Booster(settings, [training, watched])

        def step(done: int) -> float:
            booster.update(training, done)
            margins = booster.predict(watched, output_margin=True, validate_features=False)
            return held.loss(self._completed(margins))

        self.rounds_ = self._best_round(plan, step, deadline)
        self.model_ = np.frombuffer(booster[: self.rounds_].save_raw(), np.uint8)
        self.__dict__.pop("_booster", None)

    @cached_property
    def _booster(self) -> Any:
        import xgboost

        return xgboost.Booster({"nthread": self.n_jobs}, model_file=bytearray(self.model_))

    def _outputs(self, X: Any) -> NDArray[Any]:
        margins = self._booster.inplace_predict(
            np.asarray(X), predict_type="margin", validate_features=False
        )
        return self._completed(margins)


class XGBoost(Classifier, _XGBoost):
    def _objective(self, rows: Rows) -> dict[str, Any]:
        if rows.outputs == 2:
            return {"objective": "binary:logistic", **_BOUNDED}
        return {"objective": "multi:softprob", "num_class": rows.outputs, **_BOUNDED}

    def _completed(self, margins: NDArray[Any]) -> NDArray[Any]:
        return both_sides(margins)


class XGBoostRegressor(Regressor, _XGBoost):
    rows_per_weight: ClassVar[float] = 1

    def _objective(self, rows: Rows) -> dict[str, Any]:
        return {"objective": "reg:squarederror"}

    def _completed(self, margins: NDArray[Any]) -> NDArray[Any]:
        return margins[:, None]
