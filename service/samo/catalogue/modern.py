"""The candidates beyond the paper's nine. `benchmarks/presets` found their settings."""

from functools import partial

from samo.catalogue.candidate import Candidate, Cost, Spec

NATIVE = Spec("samo.catalogue.encodings.ForBoosters")
MEANS = Spec("samo.catalogue.encodings.ForBoosters", native_levels=0, many_levels=3)
NARROW = Spec("samo.catalogue.encodings.Dense", most_columns=256, flags=8)
PLAIN = Spec("samo.catalogue.encodings.Dense")
EMBEDDED = Spec("samo.catalogue.encodings.Dense", most_columns=512, pieces=6)
SPARSE = Spec("samo.catalogue.encodings.Sparse")

lightgbm = partial(Spec, "samo.catalogue.boosters.LightGBM")
xgboost = partial(Spec, "samo.catalogue.boosters.XGBoost")
forest = partial(Spec, "samo.catalogue.forest.ExtraTrees")
linear = partial(Spec, "samo.catalogue.linear.Linear")
network = partial(Spec, "samo.catalogue.network.Network")
kernel = partial(Spec, "samo.catalogue.kernel.KernelRidge")

MODERN = (
    Candidate("lightgbm", "boosting", lightgbm(), NATIVE, {"boosting": 1}, title="LightGBM"),
    Candidate(
        "xgboost", "boosting", xgboost(leaves=32), MEANS, {"boosting": 3, "rf": 1}, title="XGBoost"
    ),
    Candidate("extra_trees", "forest", forest(), NARROW, {"rf": 1}, Cost(0.55)),
    Candidate("regularised_linear", "linear", linear(), PLAIN, {"lr": 3, "lda": 1}, Cost(0.5)),
    Candidate("spline_linear", "linear", linear(), EMBEDDED, {"lr": 2, "boosting": 1}, Cost(0.5)),
    Candidate(
        "text_linear", "linear", linear(first_c=0.3), SPARSE, {"lr": 3, "boosting": 1}, Cost(0.5)
    ),
    Candidate(
        "embedding_network", "network", network(), EMBEDDED, {"mlp": 2, "svm": 1, "boosting": 1}
    ),
    Candidate(
        "laplace_kernel",
        "kernel",
        kernel(metric_rounds=3),
        EMBEDDED,
        {"svm": 1, "rf": 1},
        Cost(0.8),
        title="Laplace kernel",
    ),
    Candidate(
        "matern_kernel",
        "kernel",
        kernel(smooth=True, bandwidth=0.5, metric_rounds=1),
        PLAIN,
        {"svm": 3, "knn": 1},
        Cost(0.8),
        title="Matérn kernel",
    ),
)
