import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import BaseModel

from samo.errors import QueueFullError
from samo.jobs import queue
from samo.store import files
from samo.store.schema import uploads

EXPIRED = -1.0


class Request(BaseModel):
    number: int = 0


@pytest.fixture
def connection(database):
    with database.writing() as connection:
        yield connection


def test_a_job_under_lease_is_not_claimed_again(connection):
    job = queue.enqueue(connection, "count", Request(number=7))
    claim = queue.claim(connection)
    assert (claim.id, claim.request) == (job.id, {"number": 7})
    assert queue.claim(connection) is None


def test_an_abandoned_job_passes_on_with_its_result_and_its_old_runner_is_mute(connection):
    job = queue.enqueue(connection, "count", Request())
    first = queue.claim(connection, EXPIRED)
    queue.write(connection, first, result={"done": 1})
    second = queue.claim(connection)
    assert second.result == {"done": 1}
    assert not queue.write(connection, first, status="succeeded")
    assert queue.renew(connection, second, 0.5)
    assert queue.find(connection, job.id).progress == 0.5


def test_a_heartbeat_keeps_the_job(connection):
    queue.enqueue(connection, "count", Request())
    queue.renew(connection, queue.claim(connection, EXPIRED), 0.1)
    assert queue.claim(connection) is None


def test_attempts_are_capped_but_shutdowns_do_not_count(connection):
    job = queue.enqueue(connection, "count", Request())
    for _ in range(5):
        assert queue.release(connection, queue.claim(connection))
    assert all(queue.claim(connection, EXPIRED) for _ in range(queue.ATTEMPTS))
    assert queue.claim(connection) is None
    assert queue.find(connection, job.id).status == "failed"


def test_a_job_that_is_put_off_lets_others_pass_and_outlasts_minutes(connection):
    first, second = (queue.enqueue(connection, "count", Request()) for _ in range(2))
    assert queue.put_off(connection, queue.claim(connection))
    assert queue.claim(connection).id == second.id
    assert queue.claim(connection) is None
    assert queue.find(connection, first.id).status == "queued"
    assert len(queue.PAUSES) == queue.ATTEMPTS - 1
    assert sum(queue.PAUSES) > 120


def test_cancelling_ends_a_lease_and_spares_a_finished_job(connection):
    running, finished = (queue.enqueue(connection, "count", Request()) for _ in range(2))
    claim = queue.claim(connection)
    queue.write(connection, queue.claim(connection), status="succeeded")
    assert queue.cancel(connection, running.id).status == "cancelled"
    assert not queue.renew(connection, claim, 0.5)
    assert queue.cancel(connection, finished.id).status == "succeeded"


def test_rival_runners_never_share_a_job(database):
    def claim(_):
        with database.writing() as connection:
            return queue.claim(connection)

    with database.writing() as connection:
        ids = [queue.enqueue(connection, "count", Request()).id for _ in range(20)]
    with ThreadPoolExecutor(4) as threads:
        claims = list(filter(None, threads.map(claim, range(30))))
    assert sorted(claim.id for claim in claims) == sorted(ids)


def test_a_runner_claims_only_its_own_kinds(connection):
    job = queue.enqueue(connection, "count", Request())
    assert queue.claim(connection, kinds=["other"]) is None
    assert queue.claim(connection, kinds=[job.kind]).id == job.id


def test_an_upload_outlasts_restarts_but_not_the_last_attempt(connection, tmp_path):
    content = bytes(range(256)) * 20_000  # more than one part
    job = queue.enqueue(connection, "verify", Request(), io.BytesIO(content))
    queue.release(connection, queue.claim(connection))
    for _ in range(queue.ATTEMPTS):
        queue.claim(connection, EXPIRED)
    files.fetch(connection, uploads, job.id, tmp_path / "upload")
    assert (tmp_path / "upload").read_bytes() == content
    assert queue.claim(connection) is None
    assert files.owners(connection, uploads) == []


def test_keys_take_turns(connection):
    for number, key_id in enumerate(["a", "a", "a", "b"]):
        queue.enqueue(connection, "count", Request(number=number), key_id=key_id)
    assert [queue.claim(connection).request["number"] for _ in range(4)] == [0, 3, 1, 2]


def test_a_full_queue_refuses_only_the_key_that_filled_it(database):
    def add(key_id):
        try:
            with database.writing() as connection:
                queue.enqueue(connection, "count", Request(), key_id=key_id)
                queue.refuse_more_than(connection, 3, "count", key_id)
        except QueueFullError:
            return None
        return key_id

    with ThreadPoolExecutor(4) as threads:
        assert sorted(filter(None, threads.map(add, "aaaaaaab"))) == list("aaab")
    with database.reading() as connection:
        assert queue.count(connection) == {("count", "queued"): 4}


def test_a_callers_jobs_are_paged_newest_first(connection):
    owners = [("count", "ann"), ("count", "bob"), ("add", "ann"), ("count", "ann")]
    ids = [queue.enqueue(connection, kind, Request(), key_id=key).id for kind, key in owners]
    first = queue.page(connection, queue.JobQuery(limit=2), "ann")
    rest = queue.page(connection, queue.JobQuery(cursor=first.next_cursor), "ann")
    assert [job.id for job in (*first.items, *rest.items)] == [ids[3], ids[2], ids[0]]
    assert [job.id for job in queue.page(connection, queue.JobQuery(kind="add")).items] == [ids[2]]
