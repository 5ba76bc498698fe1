"""The presets that the search chooses among: the catalogue's own, and their rivals."""

from samo.catalogue.candidate import Candidate, Spec
from samo.catalogue.modern import (
    MEANS,
    MODERN,
    NATIVE,
    lightgbm,
)

_RIVALS = [
    (lightgbm(leaves=4, reach=25), MEANS),
    (lightgbm(leaves=48, leaf_rows=5, column_share=0.5, penalty=0.3), NATIVE),
    (lightgbm(leaves=24, leaf_rows=4, random_splits=True, column_share=0.9, reach=30), MEANS),
]


def _described(spec: Spec) -> str:
    arguments = " ".join(f"{name}={value}" for name, value in spec.arguments.items())
    return f"{spec.path.rpartition('.')[2]}({arguments})"


POOL = MODERN + tuple(
    Candidate(f"{_described(estimator)} {_described(encoder)}", "rival", estimator, encoder)
    for estimator, encoder in _RIVALS
)
