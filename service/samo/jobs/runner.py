"""A thread that claims jobs of its own kinds and runs them, one at a time."""

import logging
import threading
import time
from collections.abc import Callable, Mapping

from pydantic import BaseModel
from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from samo.errors import DatabaseError, SamoError, TimeLimitError, UnavailableError, WorkerError
from samo.jobs import queue
from samo.logs import fields
from samo.store.database import Database

_log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 0.5
_POLL_SECONDS = 2.0


class Interrupted(Exception):
    """The job was cancelled or taken over, or the server is stopping."""


class Attempt:
    """What a handler has of its job: the request, any earlier result, and ways to report."""

    def __init__(self, claim: queue.Claim) -> None:
        self.claim = claim
        self.fraction = 0.0
        self.ended = threading.Event()

    def progress(self, fraction: float) -> None:
        if self.ended.is_set():
            raise Interrupted
        self.fraction = fraction

    def save(self, connection: Connection, result: BaseModel) -> None:
        """Raising rolls the caller's transaction back, so no step takes effect twice."""
        if not queue.write(connection, self.claim, result=result.model_dump(mode="json")):
            raise Interrupted

    def checkpoint(self, connection: Connection, result: BaseModel) -> None:
        """Saves work that no later attempt repeats. A job that gets on earns its attempts back."""
        self.save(connection, result)
        queue.write(connection, self.claim, attempts_left=queue.ATTEMPTS - 1)


Handler = Callable[[Attempt], object]
_Ending = Callable[[Connection, queue.Claim], bool]


class JobRunner:
    def __init__(self, database: Database, handlers: Mapping[str, Handler]) -> None:
        self._database = database
        self._handlers = handlers
        self._awake = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="jobs", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        """Spares a job that was just queued the wait for the next poll."""
        self._awake.set()

    def stop(self) -> None:
        """Interrupts the running job, and hands it back for the next server to resume."""
        self._stopping.set()
        self.wake()
        self._thread.join()

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                with self._database.writing() as connection:
                    claim = queue.claim(connection, kinds=list(self._handlers))
                if claim:
                    self._run(Attempt(claim))
                    continue
            except (DatabaseError, SQLAlchemyError):
                _log.exception("The jobs table cannot be reached; trying again")
            self._awake.wait(_POLL_SECONDS)
            self._awake.clear()

    def _run(self, attempt: Attempt) -> None:
        claim, started = attempt.claim, time.monotonic()
        about = {"job_id": claim.id, "kind": claim.kind, "attempt": claim.attempt}
        _log.info("Job started", extra=fields(**about))
        heartbeat = threading.Thread(target=self._beat, args=[attempt], daemon=True)
        heartbeat.start()
        status, end = self._ending(attempt)
        attempt.ended.set()
        heartbeat.join()
        with self._database.writing() as connection:
            status = status if end(connection, claim) else "withdrawn"
        seconds = round(time.monotonic() - started, 3)
        _log.info("Job stopped", extra=fields(**about, status=status, seconds=seconds))

    def _ending(self, attempt: Attempt) -> tuple[str, _Ending]:
        """The job's next status, and how to write it."""
        try:
            self._handlers[attempt.claim.kind](attempt)
        except Interrupted:
            return "queued", queue.release
        except SamoError as error:
            if attempt.claim.attempts_left and _may_pass(error):
                cause = type(error).__name__
                _log.warning("Job put off", extra=fields(job_id=attempt.claim.id, cause=cause))
                return "queued", queue.put_off
            return _final("failed", error=str(error))
        except Exception:
            _log.exception("Job failed", extra=fields(job_id=attempt.claim.id))
            return _final("failed", error="A fault in samo. The server's log has details.")
        return _final("succeeded", progress=1.0)

    def _beat(self, attempt: Attempt) -> None:
        try:
            while not attempt.ended.wait(_HEARTBEAT_SECONDS) and not self._stopping.is_set():
                with self._database.writing() as connection:
                    if not queue.renew(connection, attempt.claim, attempt.fraction):
                        break
        except DatabaseError:
            pass  # logged; the job stops, since another runner may get it
        finally:
            attempt.ended.set()


def _final(status: str, **columns: object) -> tuple[str, _Ending]:
    return status, lambda connection, held: queue.write(connection, held, status=status, **columns)


def _may_pass(error: SamoError) -> bool:
    return isinstance(error, UnavailableError | WorkerError) and not isinstance(
        error, TimeLimitError
    )
