"""What a long-running process adds to the service: warm workers and runners for jobs."""

import gc
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Self

from pydantic import BaseModel
from sqlalchemy import Connection

from samo.app import retraining
from samo.app.answers import MetaFeatures, Question, Recommendation
from samo.app.benchmarking import BenchmarkRequest, add_datasets
from samo.app.dataset_files import DatasetFile
from samo.app.hosting import Host
from samo.app.measuring import features_alone
from samo.app.profiler import Profiler
from samo.app.service import Service, linked
from samo.app.trainer import FitRequest, Trainer
from samo.app.verifying import VerifyOptions, VerifyRequest, verify
from samo.app.workers import request_pool
from samo.errors import InputError, SamoError, UnavailableError, WorkerError
from samo.execution.scratch import scratch_folder
from samo.jobs import queue
from samo.jobs.runner import Attempt, JobRunner
from samo.store import files, history
from samo.store.paging import Page
from samo.store.schema import uploads
from samo.store.statuses import JobStatus
from samo.store.summaries import StoredPredictor
from samo.tasks.metrics import MEASURED
from samo.tasks.options import SplitOptions

JOB_KINDS = ("verify", "fit", "retrain", "benchmark")


class Server:
    """Entering returns at once; warming up goes on in the background until `check_ready` passes."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self._pool = request_pool(service.settings)
        self.profiler = Profiler(self._pool, service.settings)
        self.host = Host(service, self._pool)
        self._trainer = Trainer(service, self.profiler)
        # Apart, so that no verification or fit waits for the other, or for an admin's work.
        self._runners = (
            JobRunner(service.database, {"verify": self._verify}),
            JobRunner(service.database, {"fit": self._trainer.run}),
            JobRunner(service.database, {"retrain": self._retrain, "benchmark": self._benchmark}),
        )
        self._warming = threading.Thread(target=self._warm_up, name="warm-up", daemon=True)
        self._not_ready: str | None = "The workers are still warming up. Ask again in a moment."

    def __enter__(self) -> Self:
        self._warming.start()
        self.host.start()
        for runner in self._runners:
            runner.start()
        return self

    def __exit__(self, *_: object) -> None:
        for runner in self._runners:
            runner.stop()
        self._trainer.close()
        self.host.close()
        self._pool.close()
        self._warming.join()

    def check_ready(self) -> None:
        """Raises unless a usual request would be answered, and at full speed."""
        if self._not_ready:
            raise UnavailableError(self._not_ready)
        self.service.database.check_writable()
        self.service.active_rankers.get("accuracy", True)

    def recommend(
        self,
        upload: BinaryIO,
        name: str,
        options: SplitOptions,
        question: Question,
        verifying: VerifyOptions,
        key_id: str | None,
    ) -> Recommendation:
        seconds, options = verifying.budget(self.service.settings), question.applied_to(options)
        if options.fold_column is not None:
            self.profiler.check_folds(upload, options)

        def start(connection: Connection, answer: Recommendation) -> queue.Job[Any]:
            request = VerifyRequest.of(answer, options, seconds, verifying.exhaustive)
            return self._enqueue(connection, "verify", request, upload, key_id)

        profile = partial(self.profiler.profile, upload, name, options.reading(), key_id=key_id)
        answer = self.service.recommend(
            question, profile, options, start if seconds else None, key_id
        )
        if seconds:
            self._wake()
        return answer

    def start_verification(
        self, entry_id: str, upload: BinaryIO, verifying: VerifyOptions, key_id: str | None
    ) -> Recommendation:
        """For an answer that was already given. The upload must be the table behind it."""
        if not (seconds := verifying.budget(self.service.settings)):
            raise InputError("Say how long the verification may take, with `verify_seconds`.")
        answer = Recommendation.model_validate_json(self.service.past_answer(entry_id, key_id))
        with self.service.database.reading() as connection:
            _, options = history.entry_and_options(connection, entry_id, key_id)
        table = (upload, answer.dataset.name, options.reading())
        if not answer.is_of(MetaFeatures.of(self.profiler.profile(*table, features_alone, key_id))):
            raise InputError(
                "This is not the table that was ranked. Use the same file, or rank this one first."
            )
        request = VerifyRequest.of(answer, options, seconds, verifying.exhaustive)
        with self.service.database.writing() as connection:
            job = self._enqueue(connection, "verify", request, upload, key_id)
            answer = linked(connection, answer, job)
        self._wake()
        return answer

    def start_fit(
        self, request: FitRequest, table: BinaryIO, test: BinaryIO | None, key_id: str | None
    ) -> StoredPredictor:
        predictor = self._trainer.accept(request, table, test, key_id)
        self._wake()
        return predictor

    def start_retrain(self, request: retraining.RetrainRequest) -> queue.Job[Any]:
        return self._start("retrain", request)

    def start_benchmark(self, request: BenchmarkRequest, upload: BinaryIO) -> queue.Job[Any]:
        self.service.settings.limits.enforce(bytes=upload.seek(0, os.SEEK_END))
        return self._start("benchmark", request, upload)

    def job(self, job_id: str, key_id: str | None) -> queue.Job[Any]:
        with self.service.database.reading() as connection:
            return queue.find(connection, job_id, key_id)

    def list_jobs(self, query: queue.JobQuery, key_id: str | None) -> Page[queue.Job[Any]]:
        with self.service.database.reading() as connection:
            return queue.page(connection, query, key_id)

    def cancel_job(self, job_id: str) -> queue.Job[Any]:
        with self.service.database.writing() as connection:
            return queue.cancel(connection, job_id)

    def count_jobs(self) -> dict[tuple[str, JobStatus], int]:
        with self.service.database.reading() as connection:
            return queue.count(connection)

    def _start(
        self, kind: str, request: BaseModel, upload: BinaryIO | None = None
    ) -> queue.Job[Any]:
        with self.service.database.writing() as connection:
            job = self._enqueue(connection, kind, request, upload, None)
        self._wake()
        return job

    def _enqueue(
        self,
        connection: Connection,
        kind: str,
        request: BaseModel,
        upload: BinaryIO | None,
        key_id: str | None,
    ) -> queue.Job[Any]:
        job = queue.enqueue(connection, kind, request, upload, key_id)
        queue.refuse_more_than(connection, self.service.settings.max_jobs, kind, key_id)
        return job

    def _wake(self) -> None:
        for runner in self._runners:
            runner.wake()

    def _warm_up(self) -> None:
        try:
            self._pool.start()
            for usual, *_ in MEASURED.values():
                with suppress(SamoError):  # whoever needs it meets the error again
                    self.service.active_rankers.get(usual, True)
            gc.freeze()  # as in the workers, to keep full collections short
            self._pool.wait_until_warm()
            self._not_ready = None
        except WorkerError as error:
            self._not_ready = str(error)

    def _retrain(self, attempt: Attempt) -> None:
        request = retraining.RetrainRequest.model_validate(attempt.claim.request)
        earlier = retraining.RetrainResult.model_validate(attempt.claim.result or {})
        retraining.retrain(self.service, request, attempt.progress, earlier, attempt.checkpoint)

    def _verify(self, attempt: Attempt) -> None:
        request = VerifyRequest.model_validate(attempt.claim.request)
        save = partial(self._save, attempt)
        with self._upload_of(attempt) as path:
            standings = verify(self.service.settings, path, request, attempt.progress, save)
        save(standings)
        if standings.failure:
            raise InputError(standings.failure)

    def _benchmark(self, attempt: Attempt) -> None:
        request = BenchmarkRequest.model_validate(attempt.claim.request)
        with self._upload_of(attempt) as path:
            file = DatasetFile(path, request.name, request.family, request.origin)
            [outcome] = add_datasets(self.service, [file], request, attempt.progress)
        self._save(attempt, outcome)
        if outcome.error:
            raise InputError(outcome.error)

    def _save(self, attempt: Attempt, result: BaseModel) -> None:
        with self.service.database.writing() as connection:
            attempt.save(connection, result)

    @contextmanager
    def _upload_of(self, attempt: Attempt) -> Iterator[Path]:
        with scratch_folder() as folder:
            with self.service.database.reading() as connection:
                files.fetch(connection, uploads, attempt.claim.id, folder / "upload")
            yield folder / "upload"
