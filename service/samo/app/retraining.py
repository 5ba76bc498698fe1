"""Trains new model versions, and promotes those that are no worse than the active ones."""

from collections import deque
from collections.abc import Callable, Collection
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Self

from pydantic import BaseModel, Field, model_validator
from sqlalchemy import Connection

from samo.app.service import Service
from samo.app.workers import background_pool
from samo.execution.backlog import Gauge, Progress, Step, run_backlog
from samo.execution.pool import result_of
from samo.execution.scratch import scratch_folder
from samo.jobs import queue
from samo.metabase.ranker import Plan, Ranker, TrainingSettings
from samo.metabase.snapshot import MIN_DATASETS, Snapshot
from samo.store import rankers
from samo.store.identity import new_id
from samo.tables.options import TaskName
from samo.tasks.fields import Metrics
from samo.tasks.metrics import MEASURED, MetricName, metrics_of


class RetrainRequest(TrainingSettings, frozen=True, extra="forbid"):
    metrics: Metrics | None = Field(
        default=None,
        description="By default all, of each task that the meta-base has enough datasets of",
    )
    probe: bool | None = Field(default=None, description="With, without, or by default both")
    force: bool = Field(default=False, description="Promote a model even if it is worse")

    @model_validator(mode="after")
    def _shares_only_a_probe(self) -> Self:
        if self.probe is False and self.probe_share < 1:
            raise ValueError("probe_share is for models with the probe. Leave one of the two out.")
        return self

    def plans(self, tasks: Collection[TaskName]) -> list[Plan]:
        metrics = self.metrics or [metric for task in tasks for metric in metrics_of(task)]
        settings = self.model_dump(include=set(TrainingSettings.model_fields))
        return [
            plan if probe else plan.without_probe()
            for plan in (Plan(metric=metric, **settings) for metric in dict.fromkeys(metrics))
            for probe in ((True, False) if self.probe is None else (self.probe,))
        ]


class TrainedModel(BaseModel, frozen=True):
    id: str
    metric: MetricName
    probe: bool
    promoted: bool
    reason: str
    regret: float = Field(description="Mean held-out regret")
    previous_id: str | None = Field(description="The model that was active")
    previous_regret: float | None = Field(description="Of that one, refitted on the same folds")


class RetrainResult(BaseModel, frozen=True):
    models: tuple[TrainedModel, ...] = ()


Checkpoint = Callable[[Connection, RetrainResult], None]


@dataclass(frozen=True)
class _Contest:
    challenger_id: str
    challenger: Ranker
    incumbent_id: str | None
    incumbent_regret: float | None


def retrain(
    service: Service,
    request: RetrainRequest,
    progress: Progress,
    earlier: RetrainResult | None = None,
    checkpoint: Checkpoint | None = None,
) -> RetrainResult:
    """Skips the plans in `earlier`. `checkpoint` runs in the transaction that stores a model."""
    trained = list(earlier.models) if earlier else []
    done = {(model.metric, model.probe) for model in trained}
    snapshots = {task: service.snapshot(task) for task in MEASURED}
    stocked = [task for task, each in snapshots.items() if len(each.datasets) >= MIN_DATASETS]
    plans = [
        plan.over(snapshots[plan.task].datasets)
        for plan in request.plans(stocked or ["classification"])
        if (plan.metric, plan.probe) not in done
    ]

    def store(future: Future[_Contest]) -> None:
        contest = result_of(future)
        plan = contest.challenger.plan
        snapshot = snapshots[plan.task]
        if service.active_rankers.is_serving(plan.metric, plan.probe):
            service.active_rankers.stand_by(contest.challenger_id, contest.challenger, snapshot)
        with service.database.writing() as connection:
            trained.append(_settle(connection, contest, snapshot, force=request.force))
            if checkpoint:
                checkpoint(connection, RetrainResult(models=tuple(trained)))

    with scratch_folder() as scratch, background_pool(service.settings) as pool:
        gauges = {plan: Gauge(Path(scratch, str(number))) for number, plan in enumerate(plans)}
        backlog = deque(
            Step(
                partial(_compete, snapshots[plan.task], plan, *_incumbent(service, plan), gauge),
                store,
            )
            for plan, gauge in gauges.items()
        )
        run_backlog(
            pool,
            backlog,
            lambda: progress(fmean([*(1 for _ in done), *map(Gauge.read, gauges.values())])),
        )
    result = RetrainResult(models=tuple(trained))
    if checkpoint is None:  # so that the reasons last as they do for a server's job
        with service.database.writing() as connection:
            queue.record(connection, "retrain", request, result)
    return result


def _incumbent(service: Service, plan: Plan) -> tuple[str | None, Ranker | None]:
    with service.database.reading() as connection:
        version_id = rankers.active_id(connection, plan.metric, plan.probe)
        return version_id, rankers.load(connection, version_id) if version_id else None


def _compete(
    snapshot: Snapshot, plan: Plan, incumbent_id: str | None, incumbent: Ranker | None, gauge: Gauge
) -> _Contest:
    """Runs in a worker. An incumbent from other versions of the measurements cannot compete."""
    from samo.ranking.training import regret_on, train_ranker

    rival = incumbent if incumbent and incumbent.versions == snapshot.versions else None
    share = 0.5 if rival and rival.snapshot_id != snapshot.id and rival.plan != plan else 1.0
    challenger = train_ranker(snapshot, plan, lambda fraction: gauge.set(share * fraction))
    regret = None
    if rival and rival.plan == plan:
        regret = challenger.held_out.mean_regret  # refitted, it would be the challenger
    elif rival:
        regret = regret_on(
            snapshot, rival, plan, lambda part: gauge.set(share + (1 - share) * part)
        )
    gauge.set(1.0)
    return _Contest(new_id(), challenger, incumbent_id, regret)


def _settle(
    connection: Connection, contest: _Contest, snapshot: Snapshot, *, force: bool
) -> TrainedModel:
    version_id, model = contest.challenger_id, contest.challenger
    rankers.save(connection, version_id, model, snapshot)
    active_id = rankers.active_id(connection, model.plan.metric, model.plan.probe, lock=True)
    promoted, reason = _verdict(contest, active_id, force=force)
    if promoted:
        rankers.activate(connection, version_id)
    return TrainedModel(
        id=version_id,
        metric=model.plan.metric,
        probe=model.plan.probe,
        promoted=promoted,
        reason=reason,
        regret=model.held_out.mean_regret,
        previous_id=contest.incumbent_id,
        previous_regret=contest.incumbent_regret,
    )


def _verdict(contest: _Contest, active_id: str | None, *, force: bool) -> tuple[bool, str]:
    if force:
        return True, "Forced."
    if active_id != contest.incumbent_id:
        return False, "Another model was activated while this one trained."
    if contest.incumbent_regret is None:
        return True, "No usable model was active."
    if contest.challenger.held_out.mean_regret <= contest.incumbent_regret:
        return True, "No worse than the active model."
    return False, "Worse than the active model."
