"""A blueprint refitted on its datasets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samo.arrays import Floats
from samo.catalogue.candidate import Algorithm
from samo.ensemble.calibration import Forecast
from samo.ensemble.cases import Cases
from samo.ensemble.selection import Selection
from samo.ensemble.selector import Selector
from samo.metabase.scores import metric_scores
from samo.metabase.snapshot import KnownDataset, Snapshot
from samo.ranking.inputs import Describer
from samo.tasks.metrics import MetricName

_REFERENCE_DATASETS = 3


class FittedEnsemble:
    def __init__(self, describer: Describer, blueprint: Selection) -> None:
        self.describer = describer
        self.blueprint = blueprint
        self.selector = Selector(describer.scored, blueprint)

    def forecast(self, cases: Cases) -> Forecast:
        """With scores and intervals in the metric's own unit, and held to its range."""
        raw, shown = self.selector.forecast(cases), self.describer.metric.from_quality
        low, high = np.sort([shown(raw.low), shown(raw.high)], axis=0)
        return replace(raw, expected=shown(raw.expected), low=low, high=high)

    def forecast_known(self, datasets: Sequence[KnownDataset]) -> Forecast:
        return self.forecast(self.describer.known_cases(datasets))


def usable_datasets(
    snapshot: Snapshot, metric: MetricName, among: Sequence[Algorithm] = ()
) -> list[KnownDataset]:
    """Those on which at least two candidates can be compared; if given, two `among` these."""

    def compared(dataset: KnownDataset) -> int:
        return sum(name in among or not among for name in metric_scores(dataset, metric))

    return [dataset for dataset in snapshot.datasets if compared(dataset) >= 2]


def reference_merits(*parts: FittedEnsemble) -> Floats:
    """A few predictions to store, which tell whether a later refit is still the same model."""
    first = np.arange(_REFERENCE_DATASETS)
    return np.concatenate(
        [part.selector.merits(part.describer.scored.cases.take(first)) for part in parts]
    )
