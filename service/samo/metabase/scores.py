"""Known datasets' scores by candidate's name, in any metric."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from samo.arrays import Bools, Floats
from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUES
from samo.metabase.snapshot import MIN_DATASETS, KnownDataset
from samo.tasks.metrics import METRICS, MetricName

_MIN_ACCURACY = 1e-6
_MIN_SECONDS = 1e-4
_MIN_TIME_FACTOR = 0.05


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """By (dataset, candidate). A score is NaN where the candidate failed or is `unmeasured`."""

    candidates: tuple[Algorithm, ...]
    scores: Floats
    unmeasured: Bools

    @classmethod
    def of(
        cls,
        datasets: Sequence[KnownDataset],
        read: Callable[[KnownDataset], Mapping[Algorithm, float]],
        candidates: Sequence[Algorithm],
    ) -> Self:
        rows = list(map(read, datasets))
        scores = np.array([[row.get(name, np.nan) for name in candidates] for row in rows])
        failed = [[n in d.tried and n not in d.seconds for n in candidates] for d in datasets]
        return cls(tuple(candidates), scores, np.isnan(scores) & ~np.array(failed))

    def filled(self) -> Floats:
        """To learn from: an unmeasured candidate stands to the others as it does elsewhere."""
        scores, known = self.scores.copy(), ~np.isnan(self.scores)
        for row in np.flatnonzero(self.unmeasured.any(axis=1) & known.any(axis=1)):
            levels = self.scores[:, known[row]].mean(axis=1)
            leads = np.ma.masked_invalid(self.scores - levels[:, None]).mean(axis=0).filled(np.nan)
            scores[row, self.unmeasured[row]] = (levels[row] + leads)[self.unmeasured[row]]
        return scores


def score_table(
    datasets: Sequence[KnownDataset], metric: MetricName, candidates: Sequence[Algorithm] = PAPER
) -> ScoreTable:
    """On the scale that rankers learn, on which higher is better."""
    table = ScoreTable.of(datasets, lambda dataset: metric_scores(dataset, metric), candidates)
    return replace(table, scores=METRICS[metric].as_quality(table.scores))


def metric_scores(dataset: KnownDataset, metric: MetricName) -> dict[Algorithm, float]:
    """Only the candidates that were measured."""
    scores, price = dataset.scores.get(METRICS[metric].measured_as, {}), METRICS[metric].time_price
    if price is None or len(scores) < 2:
        return scores if price is None else {}
    seconds = np.array([dataset.seconds[algorithm] for algorithm in scores])
    ratios = adjusted_ratio(np.array([*scores.values()]), seconds, price, np.isin([*scores], PAPER))
    return dict(zip(scores, ratios.tolist(), strict=True))


def measured_candidates(datasets: Sequence[KnownDataset]) -> tuple[Algorithm, ...]:
    """Those of the catalogue that enough datasets have tried for a ranker to learn them."""
    tries = Counter(name for dataset in datasets for name in dataset.tried)
    catalogue = CATALOGUES[datasets[0].task] if datasets else {}
    return tuple(name for name in catalogue if tries[name] >= min(MIN_DATASETS, len(datasets)))


def adjusted_ratio(
    accuracy: Floats, seconds: Floats, time_price: float, field: Bools | None = None
) -> Floats:
    """Brazdil and Soares's ARR: each candidate's mean advantage over the others (last axis).

    Only those in the `field` count as others, so that a new candidate changes no old score.
    """
    field = np.ones(accuracy.shape[-1], bool) if field is None or field.sum() < 2 else field
    accuracy = np.maximum(accuracy, _MIN_ACCURACY)
    magnitude = np.log10(np.maximum(seconds, _MIN_SECONDS))
    time_factor = 1 + time_price * (magnitude[..., :, None] - magnitude[..., None, :])
    advantage = accuracy[..., :, None] / accuracy[..., None, :]
    against_each = advantage / np.maximum(time_factor, _MIN_TIME_FACTOR)
    ratios: Floats = (against_each[..., field].sum(axis=-1) - field) / (field.sum() - field)
    return ratios
