"""One database and the use cases that need nothing more. Long work has modules of its own."""

from collections.abc import Callable, Collection
from typing import Any, Self

from pydantic import Field
from sqlalchemy import URL, Connection

from samo.app.active_rankers import ActiveRankers
from samo.app.answers import Question, Recommendation, recommendation
from samo.app.measuring import Needs, Profile
from samo.app.verifying import VerifyRequest
from samo.catalogue.candidate import Algorithm
from samo.evaluation.standings import Standings
from samo.jobs import queue
from samo.metabase.entries import DatasetInfo, Entry, snapshot_of
from samo.metabase.snapshot import Snapshot
from samo.settings import Settings
from samo.store import datasets, history, rankers, shipments
from samo.store.database import Database, take_turns
from samo.store.paging import BY_NAME, Page, PageQuery
from samo.store.summaries import HistoryEntry
from samo.store.verifications import Verification
from samo.tables.options import TaskName
from samo.tasks.fields import AnyMetric
from samo.tasks.metrics import METRICS
from samo.tasks.options import SplitOptions

JobMaker = Callable[[Connection, Recommendation], queue.Job[Any]]

_NO_OPTIONS = SplitOptions()


class DatasetQuery(PageQuery, frozen=True):
    metric: AnyMetric = Field(default="accuracy", description="Its task's datasets are listed")


class DatasetSummary(DatasetInfo, frozen=True):
    complete: bool = Field(description="Whether training uses it; if not, add its file again")
    best_algorithm: Algorithm | None
    scores: dict[Algorithm, float] = Field(description="Of the candidates that were measured")


class Service:
    """With a `key_id`, a method sees only what that key made; without one, everything."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(_database_url(settings))
        shipments.take_in(self.database, settings.metabase)
        self.active_rankers = ActiveRankers(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def recommend(
        self,
        question: Question,
        profile: Callable[[Needs], Profile],
        options: SplitOptions = _NO_OPTIONS,
        start: JobMaker | None = None,
        key_id: str | None = None,
    ) -> Recommendation:
        """`profile` measures the caller's table, wherever the door prefers to have that done.

        `start` queues the verification, in the transaction that stores the answer.
        """
        answer = recommendation(question, self.active_rankers.get, profile).with_folds(options)
        summary = answer.model_dump(include=set(HistoryEntry.model_fields))
        entry = HistoryEntry(**summary, top_algorithm=answer.ranking[0].algorithm)
        with self.database.writing() as connection:
            history.add(connection, entry, answer.model_dump_json(), options, key_id)
            return linked(connection, answer, start(connection, answer)) if start else answer

    def keep_verification(
        self, answer: Recommendation, request: VerifyRequest, standings: Standings
    ) -> Recommendation:
        """For a race that the caller ran itself, so that its rows never entered the database."""
        with self.database.writing() as connection:
            job = queue.record(connection, "verify", request, standings)
            return linked(connection, answer, job)

    def list_history(
        self, query: history.HistoryQuery, key_id: str | None = None
    ) -> Page[HistoryEntry]:
        with self.database.reading() as connection:
            return history.page(connection, query, key_id)

    def past_answer(self, entry_id: str, key_id: str | None = None) -> str:
        """The JSON that was answered, with its verification as that stands now."""
        with self.database.reading() as connection:
            text, verification = history.answer(connection, entry_id, key_id)
        answer = Recommendation.model_validate_json(text)
        return (answer.verified_by(verification) if verification else answer).model_dump_json()

    def forget(self, entry_id: str, key_id: str | None = None) -> None:
        with self.database.writing() as connection:
            history.delete(connection, entry_id, key_id)

    def list_datasets(self, query: DatasetQuery) -> Page[DatasetSummary]:
        with self.database.reading() as connection:
            task, after = METRICS[query.metric].task, query.last_key(BY_NAME)
            entries = datasets.following(connection, after, query.limit + 1, task)
        summaries = [_summary(entry, query.metric) for entry in entries]
        return query.page(summaries, BY_NAME, lambda summary: summary.name)

    def remove_datasets(self, names: Collection[str]) -> None:
        with self.database.writing() as connection:
            take_turns(connection, "meta-base")
            datasets.remove(connection, names)

    def snapshot(self, task: TaskName = "classification") -> Snapshot:
        """The complete datasets of one task, as they are now."""
        with self.database.reading() as connection:
            entries = datasets.load(connection, datasets.names_of(connection, task))
        return snapshot_of(entries.values(), task=task)

    def list_models(self, query: PageQuery) -> Page[rankers.ModelVersion]:
        with self.database.reading() as connection:
            return rankers.page(connection, query)

    def activate(self, version_id: str) -> rankers.ModelVersion:
        """Refits the version first, so one that could not answer is refused."""
        self.active_rankers.stand_by(version_id, *self.active_rankers.stored(version_id))
        with self.database.writing() as connection:
            return rankers.activate(connection, version_id)


def linked(connection: Connection, answer: Recommendation, job: queue.Job[Any]) -> Recommendation:
    history.link_job(connection, answer.id, job.id)
    return answer.verified_by(Verification.of(job.id, job.status, job.result, job.error))


def _database_url(settings: Settings) -> str | URL:
    if settings.database_url:
        return settings.database_url.get_secret_value()
    return URL.create("sqlite", database=str(settings.create_home() / "samo.db"))


def _summary(entry: Entry, metric: AnyMetric) -> DatasetSummary:
    from samo.metabase.scores import metric_scores  # brings NumPy, which history has no use for

    known = entry.current().known()
    scores, sign = metric_scores(known, metric) if known else {}, METRICS[metric].sign
    return DatasetSummary(
        **dict(entry.info),
        complete=known is not None,
        best_algorithm=max(scores, key=lambda name: sign * scores[name], default=None),
        scores=scores,
    )
