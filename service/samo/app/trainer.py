"""Fits as durable jobs: checked and ranked at once, trained in a worker, kept in the database."""

import os
import tarfile
import tempfile
from concurrent.futures import wait
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from samo.app.answers import NoRankerError, Question, Recommendation, recommendation
from samo.app.fitting import fit_file
from samo.app.profiler import Profiler
from samo.app.service import Service
from samo.errors import InputError, LimitError, QueueFullError, UnavailableError
from samo.execution.backlog import TICK_SECONDS, Gauge, Progress
from samo.execution.pool import LocalPool, result_of
from samo.execution.scratch import scratch_folder
from samo.jobs import queue
from samo.jobs.runner import Attempt
from samo.predictors.options import FitOptions
from samo.settings import Settings
from samo.store import files, predictors
from samo.store.identity import new_id
from samo.store.schema import uploads
from samo.store.summaries import PredictorOutline, StoredPredictor, TableOutline, Trained
from samo.tables.report import TableReport
from samo.tasks.metrics import label_of
from samo.tasks.options import SplitOptions

_MODEL = "model.samo"


class FitRequest(BaseModel, frozen=True):
    """All that a fit needs beside the files."""

    name: str
    question: Question
    options: SplitOptions
    wish: FitOptions


class _Order(FitRequest, frozen=True):
    predictor_id: str
    key_id: str | None
    answer: Recommendation | str = Field(description="Or why there is no ranker to ask")

    def rank(self, *_: object) -> Recommendation:
        if isinstance(self.answer, str):
            raise UnavailableError(self.answer)
        return self.answer

    def outline(self, job: queue.Job[Any], table: TableReport) -> PredictorOutline:
        metric = self.question.metric_for(table.task)
        return PredictorOutline(
            id=self.predictor_id,
            job_id=job.id,
            created_at=job.created_at,
            metric=metric,
            metric_label=label_of(metric, self.question.metric_as_typed, table.positive),
            dataset=TableOutline.model_validate(dict(table)),
        )


class FitResult(BaseModel, frozen=True):
    predictor_id: str


class Trainer:
    """Each fit has a process to itself, and the next one warms up as soon as it has gone."""

    def __init__(self, service: Service, profiler: Profiler) -> None:
        self._service = service
        self._settings = settings = service.settings
        self._profiler = profiler
        self._pool = LocalPool(
            1,
            _import_learners,
            niceness=settings.niceness,
            tasks_per_worker=1,
            memory=settings.worker_memory,
        )

    def close(self) -> None:
        self._pool.close()

    def accept(
        self, request: FitRequest, table: BinaryIO, test: BinaryIO | None, key_id: str | None
    ) -> StoredPredictor:
        """Refuses a table that cannot be used, before anything is stored."""
        if (request.wish.seconds or 0) > (most := self._settings.max_fit_seconds):
            raise InputError(
                f"A fit may take at most {most:g} seconds. Ask for fewer, or raise "
                "SAMO_MAX_FIT_SECONDS."
            )
        with self._service.database.writing() as connection:
            self._require_room(connection, key_id)
        report, answer = self._rank(request, table, key_id)
        order = _Order(**dict(request), predictor_id=new_id(), key_id=key_id, answer=answer)
        with scratch_folder() as folder, (folder / "upload").open("w+b") as upload:
            _pack(upload, table=table, test=test)
            with self._service.database.writing() as connection:
                job = queue.enqueue(connection, "fit", order, upload, key_id)
                queue.refuse_more_than(connection, self._settings.max_jobs, "fit", key_id)
                self._require_room(connection, key_id)
                predictors.add(connection, order.outline(job, report), key_id)
                return predictors.find(connection, order.predictor_id, key_id)

    def run(self, attempt: Attempt) -> None:
        if attempt.claim.result:  # an earlier attempt stored the model
            return
        order = _Order.model_validate(attempt.claim.request)
        with scratch_folder() as folder:
            with self._service.database.reading() as connection:
                files.fetch(connection, uploads, attempt.claim.id, folder / "upload")
            outcome = self._train(order, folder, attempt.progress)
            with (folder / _MODEL).open("rb") as file, self._service.database.writing() as writer:
                attempt.save(writer, FitResult(predictor_id=order.predictor_id))
                self._require_bytes(writer, order.key_id, file.seek(0, os.SEEK_END))
                predictors.complete(writer, order.predictor_id, outcome, file)

    def _rank(
        self, request: FitRequest, table: BinaryIO, key_id: str | None
    ) -> tuple[TableReport, Recommendation | str]:
        question, options = request.question, request.question.applied_to(request.options)
        if options.fold_column is not None:
            self._profiler.check_folds(table, options)
        profile = partial(
            self._profiler.profile, table, request.name, options.reading(), key_id=key_id
        )
        try:
            answer = recommendation(question, self._service.active_rankers.get, profile)
        except NoRankerError as error:
            return profile(lambda *_: ()).report, str(error)
        return answer.dataset, answer

    def _train(self, order: _Order, folder: Path, progress: Progress) -> Trained:
        gauge, most = Gauge(folder / "progress"), 2 * self._settings.max_fit_seconds
        task = self._pool.submit(_fit, order, self._settings, folder, gauge, seconds=most)
        try:
            while not wait([task], TICK_SECONDS).done:
                progress(gauge.read())
        finally:
            task.cancel()
        return result_of(task)

    def _require_room(self, connection: Connection, key_id: str | None) -> None:
        count, used = predictors.usage(connection, key_id)
        if count >= (most := self._settings.max_predictors):
            raise QueueFullError(
                f"You already have {most} predictors. Delete one, or raise SAMO_MAX_PREDICTORS."
            )
        if used >= self._settings.max_predictor_bytes:
            raise QueueFullError(self._over_quota("Your predictors fill"))

    def _require_bytes(self, connection: Connection, key_id: str | None, size: int) -> None:
        if predictors.usage(connection, key_id)[1] + size > self._settings.max_predictor_bytes:
            raise LimitError(self._over_quota(f"Its {size:,} bytes do not fit into"))

    def _over_quota(self, subject: str) -> str:
        return (
            f"{subject} your quota of {self._settings.max_predictor_bytes:,} bytes. Delete some, "
            "or raise SAMO_MAX_PREDICTOR_BYTES."
        )


def _pack(upload: BinaryIO, **named: BinaryIO | None) -> None:
    """A job keeps one upload, and a fit may have two files."""
    with tarfile.open(fileobj=upload, mode="w") as archive:
        for name, file in named.items():
            if file:
                member = tarfile.TarInfo(name)
                member.size = file.seek(0, os.SEEK_END)
                file.seek(0)
                archive.addfile(member, file)


def _import_learners() -> None:
    for module in ("predictors.fitting", "predictors.testing", "predictors.archive"):
        import_module(f"samo.{module}")


def _fit(order: _Order, settings: Settings, folder: Path, gauge: Gauge) -> Trained:
    tempfile.tempdir = str(folder)  # what a killed fit leaves then goes with the job's folder
    with tarfile.open(folder / "upload") as archive:
        archive.extractall(folder, filter="data")
    (folder / "upload").unlink()
    test = folder / "test"
    predictor = fit_file(
        folder / "table",
        order.question,
        order.options,
        order.wish,
        settings,
        order.rank,
        name=order.name,
        test=test if test.exists() else None,
        progress=gauge.set,
    )
    predictor.save(folder / _MODEL)
    return Trained(classes=predictor.classes_.tolist() or None, report=predictor.report)
