"""How long each candidate takes to train, learnt from the meta-base's CPU times."""

import math
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge

from samo.arrays import Floats
from samo.catalogue.candidate import Algorithm
from samo.metabase.scores import ScoreTable
from samo.metabase.snapshot import KnownDataset, Values

# Below about this many rows, fixed overheads outweigh the rows.
_OVERHEAD_ROWS = 300
_MIN_SECONDS = 1e-4


class Timing:
    """A power law in rows, encoded columns, classes and class overlap, for each candidate."""

    def __init__(self, datasets: Sequence[KnownDataset], candidates: Sequence[Algorithm]) -> None:
        terms = _terms([dataset.features for dataset in datasets])
        seconds = ScoreTable.of(datasets, _log_seconds, candidates).filled()
        # A candidate that failed counts as the slowest.
        seconds = np.where(np.isnan(seconds), np.nanmax(seconds, axis=1, keepdims=True), seconds)
        self._model = Ridge(alpha=0.5).fit(terms, seconds)

    def seconds(self, features: Sequence[Values], rows: int | None = None) -> Floats:
        """CPU seconds by (table, candidate) for one fit and prediction, on `rows` rows if given."""
        return np.asarray(np.exp(self._model.predict(_terms(features, rows))))


def _log_seconds(dataset: KnownDataset) -> dict[Algorithm, float]:
    return {name: math.log(max(took, _MIN_SECONDS)) for name, took in dataset.seconds.items()}


def _terms(features: Sequence[Values], rows: int | None = None) -> Floats:
    def column(name: str, otherwise: float = 1) -> Floats:
        return np.array([values.get(name) or otherwise for values in features], float).clip(min=0)

    width = column("t2") * column("nr_inst")
    size = np.full(len(features), rows) if rows else column("nr_inst")
    return np.column_stack(
        [
            np.log1p(size / _OVERHEAD_ROWS),
            np.log1p(width / 20),
            np.log1p(size * width / _OVERHEAD_ROWS / 50),
            np.log(column("nr_class")),
            np.log(0.02 + column("n3.mean", 0)),
            np.log1p(column("nr_num", 0)),
        ]
    )
