"""How long each candidate takes to train, learnt from the meta-base's CPU times."""

from collections.abc import Callable, Sequence
from dataclasses import replace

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

        def fit(read: Callable[[KnownDataset], dict[Algorithm, float]]) -> Ridge:
            table = ScoreTable.of(datasets, read, candidates)
            logs = replace(table, scores=np.log(table.scores.clip(min=_MIN_SECONDS))).filled()
            # A candidate that failed counts as the slowest.
            logs = np.where(np.isnan(logs), np.nanmax(logs, axis=1, keepdims=True), logs)
            return Ridge(alpha=0.5).fit(terms, logs)

        self._whole = fit(lambda dataset: dataset.seconds)
        apart = all(dataset.predict_seconds for dataset in datasets)
        self._predicting = fit(lambda dataset: dataset.predict_seconds) if apart else None

    def seconds(self, features: Sequence[Values], rows: int | None = None) -> Floats:
        """CPU seconds by (table, candidate) for one fit and prediction, on `rows` rows if given."""
        return np.asarray(np.exp(self._whole.predict(_terms(features, rows))))

    def predict_seconds(self, features: Values, rows: int) -> Floats | None:
        """The prediction's part of that, unless the snapshot did not record it."""
        if self._predicting is None:
            return None
        predicting = np.exp(self._predicting.predict(_terms([features], rows)))
        return np.asarray(np.minimum(predicting, 0.9 * self.seconds([features], rows))[0])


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
