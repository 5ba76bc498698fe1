"""Looking around: the example table, the meta-base as a whole, and a model's inside."""

from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from samo.app.service import Service
from samo.catalogue.candidate import Algorithm
from samo.ensemble.selection import FrontPoint, MemberSpec
from samo.metabase.snapshot import KnownDataset
from samo.profiling.metafeatures.names import NAMES
from samo.store import rankers
from samo.tasks.fields import AnyMetric
from samo.tasks.metrics import METRICS, MetricName

if TYPE_CHECKING:
    from samo.arrays import Floats


class OverviewQuery(BaseModel, frozen=True, extra="forbid"):
    metric: AnyMetric = "accuracy"


class CandidateRecord(BaseModel, frozen=True):
    algorithm: Algorithm
    wins: float = Field(description="Datasets on which it scored best; tied winners share one")
    mean_regret: float = Field(description="How far behind the best it is, on average")


class MappedDataset(BaseModel, frozen=True):
    name: str
    rows: int = Field(description="Those that were benchmarked")
    columns: int
    classes: int
    winners: list[Algorithm]
    best_score: float
    position: tuple[float, float] = Field(
        description="On the first two principal components of the scaled meta-features"
    )


class Overview(BaseModel, frozen=True):
    metric: MetricName
    candidates: list[CandidateRecord] = Field(description="Most wins first")
    datasets: list[MappedDataset]


class ModelDetail(rankers.ModelVersion, frozen=True):
    pool: list[MemberSpec]
    front: list[FrontPoint]


def describe_model(service: Service, version_id: str) -> ModelDetail:
    with service.database.reading() as connection:
        version = rankers.find(connection, version_id)
        blueprint = rankers.load(connection, version_id).blueprint
    return ModelDetail(**dict(version), pool=blueprint.pool, front=blueprint.front)


def survey(service: Service, metric: MetricName) -> Overview:
    import numpy as np

    from samo.ensemble.cases import regret_of
    from samo.metabase.scores import measured_candidates, score_table
    from samo.ranking.fitted import usable_datasets

    datasets = usable_datasets(service.snapshot(), metric)
    if not datasets:
        return Overview(metric=metric, candidates=[], datasets=[])
    table = score_table(datasets, metric, measured_candidates(datasets))
    names, scores, shown = table.candidates, table.scores, METRICS[metric]
    best = np.nanmax(scores, axis=1)
    won = scores == best[:, None]
    wins, regrets = (
        (won / won.sum(axis=1, keepdims=True)).sum(axis=0),
        regret_of(shown.sign * shown.from_quality(table.filled())).mean(0),
    )
    return Overview(
        metric=metric,
        candidates=[
            CandidateRecord(algorithm=names[at], wins=wins[at], mean_regret=regrets[at])
            for at in np.argsort(-wins, kind="stable")
        ],
        datasets=[
            MappedDataset(
                name=dataset.name,
                rows=dataset.features["nr_inst"],
                columns=dataset.features["nr_attr"],
                classes=dataset.features["nr_class"],
                winners=[names[at] for at in np.flatnonzero(won[row])],
                best_score=shown.from_quality(best[row]),
                position=position,
            )
            for row, (dataset, position) in enumerate(zip(datasets, _map(datasets), strict=True))
        ],
    )


def _map(datasets: list[KnownDataset]) -> "Floats":
    import numpy as np

    from samo.ensemble.scaling import Scaling

    features = np.array([[each.features[name] for name in NAMES] for each in datasets], float)
    scaled = Scaling(features, np.zeros(len(NAMES), bool))(features)
    scaled -= scaled.mean(axis=0)
    axes = np.linalg.eigh(scaled.T @ scaled).eigenvectors[:, :-3:-1]
    # An axis has no direction of its own, and the map should not flip between visits.
    return np.asarray((scaled @ (axes * np.sign(axes.sum(axis=0)))).round(3))
