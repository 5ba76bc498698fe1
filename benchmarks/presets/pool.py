"""The presets that the search chooses among: the catalogue's own, and their rivals."""

from functools import partial

from samo.catalogue.candidate import Candidate, Spec
from samo.catalogue.modern import (
    EMBEDDED,
    MEANS,
    MODERN,
    NARROW,
    NATIVE,
    PLAIN,
    forest,
    kernel,
    lightgbm,
    network,
)

dense = partial(Spec, "samo.catalogue.encodings.Dense")

_RIVALS = [
    (lightgbm(leaves=48, leaf_rows=5, column_share=0.5, penalty=0.3), NATIVE),
    (lightgbm(leaves=24, leaf_rows=4, random_splits=True, column_share=0.9, reach=30), MEANS),
    (lightgbm(leaves=10, leaf_rows=20, column_share=0.3, penalty=0.1), MEANS),
    (forest(leaf_rows=4, column_power=0.9), NARROW),
    (network(), PLAIN),
    (network(rate=0.025, decay=0.2), EMBEDDED),
    (network(depth=3, dropout=0.0, width=64, rate=0.02), EMBEDDED),
    (network(depth=1, dropout=0.25, width=160, rate=0.02), EMBEDDED),
    (kernel(rotates=True, smooth=True, bandwidth=0.7), PLAIN),
    (kernel(smooth=True, bandwidth=0.5, metric_rounds=1), PLAIN),
    (kernel(rotates=True), EMBEDDED),
    (kernel(metric_rounds=3), EMBEDDED),
]


def _described(spec: Spec) -> str:
    arguments = " ".join(f"{name}={value}" for name, value in spec.arguments.items())
    return f"{spec.path.rpartition('.')[2]}({arguments})"


POOL = MODERN + tuple(
    Candidate(f"{_described(estimator)} {_described(encoder)}", "rival", estimator, encoder)
    for estimator, encoder in _RIVALS
)
