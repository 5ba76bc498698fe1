"""The presets that the search chooses among: the catalogue's own, and their rivals."""

from samo.catalogue import regressors
from samo.catalogue.candidate import Candidate, Spec
from samo.catalogue.modern import (
    EMBEDDED,
    MEANS,
    MODERN,
    NARROW,
    NATIVE,
    PLAIN,
    lightgbm,
)
from samo.catalogue.regressors import REGRESSORS

_RIVALS = [
    (lightgbm(leaves=4, reach=25), MEANS),
    (lightgbm(leaves=48, leaf_rows=5, column_share=0.5, penalty=0.3), NATIVE),
    (lightgbm(leaves=24, leaf_rows=4, random_splits=True, column_share=0.9, reach=30), MEANS),
]
_RIVAL_REGRESSORS = [
    (regressors.lightgbm(), NATIVE),
    (regressors.lightgbm(leaves=6, reach=30), NATIVE),
    (
        regressors.lightgbm(leaves=24, leaf_rows=4, random_splits=True, column_share=0.9, reach=40),
        MEANS,
    ),
    (regressors.forest(leaf_rows=3, column_power=0.9), NARROW),
    (regressors.network(), EMBEDDED),
    (regressors.network(dropout=0.03), PLAIN),
    (regressors.kernel(metric_rounds=2), PLAIN),
    (regressors.kernel(smooth=True, bandwidth=0.5, metric_rounds=1), PLAIN),
]


def _described(spec: Spec) -> str:
    arguments = " ".join(f"{name}={value}" for name, value in spec.arguments.items())
    return f"{spec.path.rpartition('.')[2]}({arguments})"


def pool(regression: bool) -> tuple[Candidate, ...]:
    own, rivals = (REGRESSORS, _RIVAL_REGRESSORS) if regression else (MODERN, _RIVALS)
    return own + tuple(
        Candidate(f"{_described(estimator)} {_described(encoder)}", "rival", estimator, encoder)
        for estimator, encoder in rivals
    )
