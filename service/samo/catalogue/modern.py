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

_boosting = partial(Candidate, family="boosting", scouts={"boosting": 3, "rf": 1})
_linear = partial(Candidate, family="linear")
_network = partial(Candidate, family="network")
_kernel = partial(Candidate, family="kernel", cost=Cost(0.8))

MODERN = (
    _boosting("lightgbm", estimator=lightgbm(), encoder=NATIVE),
    _boosting("lightgbm_shallow", estimator=lightgbm(leaves=4, reach=25), encoder=MEANS),
    _boosting("xgboost", estimator=xgboost(leaves=32), encoder=MEANS),
    Candidate("extra_trees", "forest", forest(), NARROW, scouts={"rf": 1}),
    _linear("regularised_linear", estimator=linear(), encoder=PLAIN, scouts={"lr": 3, "lda": 1}),
    _linear("spline_linear", estimator=linear(), encoder=EMBEDDED, scouts={"lr": 2, "boosting": 1}),
    _linear("text_linear", estimator=linear(first_c=0.3), encoder=SPARSE, scouts={"lr": 1}),
    _network(
        "embedding_network",
        estimator=network(rate=0.025, decay=0.2),
        encoder=EMBEDDED,
        scouts={"mlp": 2, "boosting": 1},
    ),
    _kernel(
        "laplace_kernel",
        estimator=kernel(metric_rounds=3),
        encoder=EMBEDDED,
        scouts={"svm": 2, "rf": 1},
    ),
)
