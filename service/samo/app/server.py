"""What a long-running process adds to the service: warm workers and a runner for jobs."""

import gc
import threading
from contextlib import suppress
from typing import Any, Self

from samo.app import retraining
from samo.app.answers import Question
from samo.app.profiler import Profiler
from samo.app.service import Service
from samo.app.workers import request_pool
from samo.errors import SamoError, UnavailableError, WorkerError
from samo.jobs import queue
from samo.jobs.runner import Attempt, JobRunner

_USUAL = Question()


class Server:
    """Entering returns at once; warming up goes on in the background until `check_ready` passes."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self._pool = request_pool(service.settings)
        self.profiler = Profiler(self._pool, service.settings)
        self._runner = JobRunner(service.database, {"retrain": self._retrain})
        self._warming = threading.Thread(target=self._warm_up, name="warm-up", daemon=True)
        self._not_ready: str | None = "The workers are still warming up. Ask again in a moment."

    def __enter__(self) -> Self:
        self._warming.start()
        self._runner.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._runner.stop()
        self._pool.close()
        self._warming.join()

    def check_ready(self) -> None:
        """Raises unless a usual request would be answered, and at full speed."""
        if self._not_ready:
            raise UnavailableError(self._not_ready)
        self.service.active_models.get(_USUAL.metric, _USUAL.probe)

    def start_retrain(self, request: retraining.RetrainRequest) -> queue.Job[Any]:
        with self.service.database.writing() as connection:
            job = queue.enqueue(connection, "retrain", request)
        self._runner.wake()
        return job

    def job(self, job_id: str) -> queue.Job[Any]:
        with self.service.database.reading() as connection:
            return queue.find(connection, job_id)

    def cancel_job(self, job_id: str) -> queue.Job[Any]:
        with self.service.database.writing() as connection:
            return queue.cancel(connection, job_id)

    def _warm_up(self) -> None:
        try:
            self._pool.start()
            with suppress(SamoError):  # `check_ready` meets it again, and passes it on
                self.service.active_models.get(_USUAL.metric, _USUAL.probe)
            gc.freeze()  # as in the workers, to keep full collections short
            self._pool.wait_until_warm()
            self._not_ready = None
        except WorkerError as error:
            self._not_ready = str(error)

    def _retrain(self, attempt: Attempt) -> None:
        request = retraining.RetrainRequest.model_validate(attempt.claim.request)
        earlier = retraining.RetrainResult.model_validate(attempt.claim.result or {})
        retraining.retrain(self.service, request, attempt.progress, earlier, attempt.save)
