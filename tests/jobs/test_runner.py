import threading
import time
from contextlib import contextmanager

import pytest
from pydantic import BaseModel

from samo.errors import DatabaseError, DiskFullError, InputError, WorkerError
from samo.jobs import queue
from samo.jobs.runner import Attempt, JobRunner
from tests.waiting import eventually


class Count(BaseModel):
    done: int = 0


@pytest.fixture
def job_id(database):
    with database.writing() as connection:
        return queue.enqueue(connection, "count", Count()).id


@contextmanager
def running(database, handler):
    runner = JobRunner(database, {"count": handler})
    runner.start()
    try:
        yield
    finally:
        runner.stop()


def job_with(database, job_id, **fields):
    def look():
        with database.reading() as connection:
            job = queue.find(connection, job_id)
        return job.model_dump(include=set(fields)) == fields and job

    return eventually(look)


def count(database, attempt):
    with database.writing() as connection:
        attempt.save(connection, Count(done=Count(**attempt.claim.result or {}).done + 1))


def stay_halfway(attempt):
    while True:
        attempt.progress(0.5)
        time.sleep(0.01)


def test_a_stopped_job_resumes_from_its_saved_result(database, job_id):
    with running(database, lambda attempt: (count(database, attempt), stay_halfway(attempt))):
        job_with(database, job_id, status="running", progress=0.5)
    job_with(database, job_id, status="queued")
    with running(database, lambda attempt: count(database, attempt)):
        job = job_with(database, job_id, status="succeeded")
    assert (job.progress, job.result) == (1, {"done": 2})


def test_cancelling_interrupts_the_handler_and_voids_its_later_writes(database, job_id):
    interrupted = threading.Event()

    def handler(attempt):
        try:
            stay_halfway(attempt)
        finally:
            interrupted.set()
            count(database, attempt)

    with running(database, handler):
        job_with(database, job_id, status="running")
        with database.writing() as connection:
            queue.cancel(connection, job_id)
        eventually(interrupted.is_set)
    assert job_with(database, job_id, status="cancelled").result is None


@pytest.mark.parametrize(
    ("error", "shown"), [(InputError("Too few."), "Too few."), (KeyError("secret"), "A fault")]
)
def test_a_failure_is_recorded_in_words_that_are_safe_to_show(database, job_id, error, shown):
    def handler(_):
        raise error

    with running(database, handler):
        assert job_with(database, job_id, status="failed").error.startswith(shown)


@pytest.mark.parametrize(
    "error", [WorkerError("It died."), DatabaseError("It is down."), DiskFullError()]
)
def test_trouble_that_may_pass_costs_an_attempt(database, job_id, error, monkeypatch):
    monkeypatch.setattr("samo.jobs.runner._POLL_SECONDS", 0.01)
    monkeypatch.setattr(queue, "PAUSES", [0] * len(queue.PAUSES))

    def handler(attempt):
        count(database, attempt)
        raise error

    with running(database, handler):
        job = job_with(database, job_id, status="failed")
    assert (job.result, job.error) == ({"done": queue.ATTEMPTS}, str(error))


def test_a_job_that_gets_on_outlasts_any_number_of_crashes(database, job_id):
    with database.writing() as connection:
        for done in range(2 * queue.ATTEMPTS):
            Attempt(queue.claim(connection, -1)).checkpoint(connection, Count(done=done))
        assert queue.claim(connection).result == {"done": done}
