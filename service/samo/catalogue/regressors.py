"""The candidates for regression. `benchmarks/presets` checked their settings."""

from dataclasses import replace
from functools import partial

from samo.catalogue.candidate import Candidate, Cost, Spec
from samo.catalogue.modern import EMBEDDED, MEANS, NARROW, NATIVE, PLAIN, SPARSE
from samo.catalogue.paper import NINE

lightgbm = partial(Spec, "samo.catalogue.boosters.LightGBMRegressor")
xgboost = partial(Spec, "samo.catalogue.boosters.XGBoostRegressor")
forest = partial(Spec, "samo.catalogue.forest.ExtraTreesRegressor")
linear = partial(Spec, "samo.catalogue.linear.LinearRegressor")
network = partial(Spec, "samo.catalogue.network.NetworkRegressor")
kernel = partial(Spec, "samo.catalogue.kernel.KernelRegressor")

_modern = partial(Candidate, tuned=True, reads_text=True, task="regression")
_CLASSIFIERS = {each.name: each for each in NINE}


def _plain(name: str, estimator: Spec, scouts: dict[str, float], title: str = "") -> Candidate:
    twin = replace(_CLASSIFIERS[name], version=None, task="regression")
    return replace(twin, estimator=estimator, scouts=scouts, title=title or twin.title)


REGRESSORS = (
    _plain("knn", Spec("sklearn.neighbors.KNeighborsRegressor"), {"extra_trees": 1}),
    _plain(
        "rf",
        Spec(
            "sklearn.ensemble.RandomForestRegressor",
            max_features=0.34,
            min_samples_leaf=3,
            random_state=0,
        ),
        {"extra_trees": 2, "lightgbm": 1},
    ),
    _plain(
        "lr",
        Spec("sklearn.linear_model.LinearRegression"),
        {},
        "linear regression",
    ),
    _modern(
        "lightgbm", "boosting", lightgbm(leaves=32, leaf_rows=5, reach=20), MEANS, title="LightGBM"
    ),
    _modern(
        "lightgbm_poisson",
        "boosting",
        lightgbm(loss="poisson", leaves=12, leaf_rows=15, reach=40),
        MEANS,
        {"lightgbm": 1},
        title="LightGBM for counts",
    ),
    _modern(
        "lightgbm_median",
        "boosting",
        lightgbm(loss="absolute", reach=20),
        NATIVE,
        title="LightGBM for the median",
    ),
    _modern(
        "xgboost",
        "boosting",
        xgboost(leaves=32, leaf_rows=4),
        MEANS,
        {"lightgbm": 1},
        title="XGBoost",
    ),
    _modern(
        "extra_trees", "forest", forest(leaf_rows=1, column_power=0.9), NARROW, cost=Cost(0.55)
    ),
    _modern("regularised_linear", "linear", linear(), PLAIN, cost=Cost(0.5)),
    _modern("spline_linear", "linear", linear(), EMBEDDED, cost=Cost(0.5)),
    _modern("text_linear", "linear", linear(), SPARSE, {"spline_linear": 1}, Cost(0.5)),
    _modern("embedding_network", "network", network(dropout=0, rate=0.015), EMBEDDED),
    _modern(
        "median_network",
        "network",
        network(loss="absolute", dropout=0.03),
        EMBEDDED,
    ),
    _modern(
        "laplace_kernel",
        "kernel",
        kernel(metric_rounds=3),
        EMBEDDED,
        cost=Cost(0.8),
        title="Laplace kernel",
    ),
    _modern(
        "matern_kernel",
        "kernel",
        kernel(smooth=True, bandwidth=1, metric_rounds=3),
        PLAIN,
        cost=Cost(0.8),
        title="Matérn kernel",
    ),
)
