"""Looking around: the meta-base as a whole, and each model's origin and inside."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from samo.app.retraining import RetrainResult, TrainedModel
from samo.app.service import Service
from samo.catalogue.candidate import Algorithm
from samo.ensemble.selection import FrontPoint, MemberSpec
from samo.jobs import queue
from samo.metabase.folder import read_rankers
from samo.metabase.snapshot import KnownDataset
from samo.profiling.metafeatures.names import NAMES
from samo.store import rankers
from samo.store.paging import Page, PageQuery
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
    scores: dict[Algorithm, float] = Field(description="Of those that were measured, best first")
    position: tuple[float, float] = Field(
        description="On the first two principal components of the scaled meta-features"
    )


class Overview(BaseModel, frozen=True):
    metric: MetricName
    candidates: list[CandidateRecord] = Field(description="Most wins first")
    datasets: list[MappedDataset]


class ExplainedVersion(rankers.ModelVersion, frozen=True):
    shipped: bool = Field(description="Whether it came with this release")
    training: TrainedModel | None = Field(description="The outcome of its retrain here, if any")


class ModelDetail(ExplainedVersion, frozen=True):
    pool: list[MemberSpec]
    front: list[FrontPoint]


def list_versions(service: Service, query: PageQuery) -> Page[ExplainedVersion]:
    page = service.list_models(query)
    return Page(items=_explained(service, page.items), next_cursor=page.next_cursor)


def describe_model(service: Service, version_id: str) -> ModelDetail:
    with service.database.reading() as connection:
        version = rankers.find(connection, version_id)
        blueprint = rankers.load(connection, version_id).blueprint
    [explained] = _explained(service, [version])
    return ModelDetail(**dict(explained), pool=blueprint.pool, front=blueprint.front)


def _explained(
    service: Service, versions: Iterable[rankers.ModelVersion]
) -> list[ExplainedVersion]:
    with service.database.reading() as connection:
        retrains = map(RetrainResult.model_validate, queue.results(connection, "retrain"))
    trained = {model.id: model for retrain in retrains for model in retrain.models}
    shipped = _ids_in(service.settings.metabase)
    return [
        ExplainedVersion(**dict(each), shipped=each.id in shipped, training=trained.get(each.id))
        for each in versions
    ]


@cache
def _ids_in(folder: Path) -> frozenset[str]:
    return frozenset(ranker.id for ranker in read_rankers(folder))


def survey(service: Service, metric: MetricName) -> Overview:
    import numpy as np

    from samo.ensemble.cases import regret_of
    from samo.metabase.scores import measured_candidates, score_table
    from samo.ranking.fitted import usable_datasets

    datasets = usable_datasets(service.snapshot(METRICS[metric].task), metric)
    if not datasets:
        return Overview(metric=metric, candidates=[], datasets=[])
    table = score_table(datasets, metric, measured_candidates(datasets))
    names, shown = table.candidates, METRICS[metric]
    scores = shown.from_quality(table.scores)
    orders = np.argsort(-table.scores, axis=1, kind="stable")
    won = (regret_of(table.scores) == 0) & ~np.isnan(scores)
    wins = (won / won.sum(axis=1, keepdims=True)).sum(axis=0)
    regrets = regret_of(shown.sign * shown.from_quality(table.filled())).mean(axis=0)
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
                classes=dataset.features["nr_class"] if dataset.task == "classification" else 0,
                winners=[names[at] for at in np.flatnonzero(won[row])],
                best_score=scores[row, orders[row, 0]],
                scores={
                    names[at]: scores[row, at]
                    for at in orders[row]
                    if not np.isnan(scores[row, at])
                },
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
