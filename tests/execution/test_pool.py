import os
import signal
import sys
import time
from collections import deque
from functools import partial
from pathlib import Path

import psutil
import pytest

from samo.errors import DiskFullError, TimeLimitError, WorkerError
from samo.execution.backlog import Gauge, Step, run_backlog
from samo.execution.pool import LocalPool, result_of
from tests.waiting import eventually


@pytest.fixture(scope="module")
def pool():
    with LocalPool(1) as pool:
        yield pool


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_task_past_its_limit_is_killed_and_the_next_one_runs(pool):
    worker = result_of(pool.submit(os.getpid))
    slow, next_one = pool.submit(time.sleep, 600, seconds=0.2), pool.submit(abs, -3)
    with pytest.raises(TimeLimitError, match=r"stopped after 0\.2 seconds"):
        result_of(slow)
    assert not is_running(worker)
    assert result_of(next_one) == 3


def test_a_crash_fails_only_its_own_task(pool):
    crash, next_one = pool.submit(os._exit, 9), pool.submit(abs, -3)
    with pytest.raises(WorkerError, match="died"):
        result_of(crash)
    assert result_of(next_one) == 3


def test_the_pool_outlives_a_worker_that_is_killed_while_idle(pool):
    worker = result_of(pool.submit(os.getpid))
    os.kill(worker, signal.SIGKILL)
    eventually(lambda: not is_running(worker))
    assert result_of(pool.submit(abs, -3, seconds=60)) == 3


def test_workers_warm_up_once_and_run_at_their_priority_on_one_thread(tmp_path):
    with LocalPool(1, (tmp_path / "warm").mkdir, niceness=3) as pool:
        pool.start()
        pool.wait_until_warm()
        assert (tmp_path / "warm").is_dir()
        assert result_of(pool.submit(os.nice, 0)) == min(os.nice(0) + 3, 19)
        assert result_of(pool.submit(os.getenv, "OPENBLAS_NUM_THREADS")) == "1"


def test_a_failed_warm_up_is_reported_rather_than_waited_for():
    with LocalPool(1, partial(os._exit, 1)) as pool:
        pool.start()
        with pytest.raises(WorkerError, match="did not start"):
            pool.wait_until_warm()


def test_a_task_can_add_to_the_backlog(pool):
    results, backlog = [], deque()

    def halve(future):
        results.append(number := future.result())
        if number > 1:
            backlog.append(Step(partial(abs, number // 2), halve))

    backlog.append(Step(partial(abs, 8), halve))
    run_backlog(pool, backlog, lambda: None)
    assert results == [8, 4, 2, 1]


def test_raising_in_a_tick_stops_the_running_task(pool):
    def cancel():
        raise KeyError

    worker = result_of(pool.submit(os.getpid))
    with pytest.raises(KeyError):
        run_backlog(pool, deque([Step(partial(time.sleep, 600), print)]), cancel)
    assert result_of(pool.submit(os.getpid)) != worker


def test_a_gauge_carries_progress_out_of_a_worker(pool, tmp_path):
    gauge = Gauge(tmp_path / "gauge")
    assert gauge.read() == 0
    result_of(pool.submit(gauge.set, 0.25))
    assert gauge.read() == 0.25


def test_a_task_whose_worker_dies_is_tried_once_more(pool, tmp_path):
    def dying(times):
        tally = tmp_path / f"tally-{times}"
        return partial(
            exec,
            f"""
import os
with open({str(tally)!r}, "a") as tally:
    tries = tally.write("x") and tally.tell()
if tries <= {times}:
    os._exit(9)
""",
            {},
        )

    failures = []
    for times in (1, 2):
        task = Step(dying(times), lambda future: failures.append(bool(future.exception())))
        run_backlog(pool, deque([task]), lambda: None)
    assert failures == [False, True]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit")
def test_an_oversized_task_fails_alone():
    with LocalPool(1, memory=2**30) as pool:
        with pytest.raises(WorkerError, match="SAMO_WORKER_MEMORY"):
            result_of(pool.submit(bytearray, 2**31))
        assert result_of(pool.submit(abs, -3)) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="Needs /dev/full")
def test_a_full_disk_in_a_worker_is_named(pool):
    with pytest.raises(DiskFullError):
        result_of(pool.submit(Path("/dev/full").write_bytes, b"rows"))


@pytest.mark.skipif(sys.platform != "linux", reason="Only glibc gives memory back on request")
@pytest.mark.parametrize("ending", ["pass", "raise ValueError"])
def test_a_worker_gives_back_what_a_large_task_took(pool, ending):
    task = f"""
import time, pyarrow
def work():
    global pinned
    parts = [(pyarrow.py_buffer(b"x" * size), b"x" * size) for size in [50_000] * 2000]
    parts += [pyarrow.repeat(1, 6000) for _ in range(2000)]
    pinned = b"x" * len(parts) * 20  # on top of the heap, so that freeing alone returns nothing
    started = time.process_time()
    while time.process_time() - started < 0.3:
        pass
    {ending}
work()
"""
    result_of(pool.submit(exec, "import pyarrow; pyarrow.repeat(1, 1)"))
    worker = psutil.Process(result_of(pool.submit(os.getpid)))
    before = worker.memory_info().rss
    assert bool(pool.submit(exec, task, {}).exception()) == (ending != "pass")
    assert worker.memory_info().rss - before < 30e6
