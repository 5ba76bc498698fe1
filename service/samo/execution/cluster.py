"""A pool whose workers are those of a Dask cluster. They need samo, but not this machine's disk.

A task takes along the files that its paths name, and brings back those that it wrote. Dask cannot
stop running code, so each of its threads only watches over a process of its own that it can kill.
"""

import multiprocessing.util
import os
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import dask
import distributed

from samo.errors import UnavailableError, WorkerError
from samo.execution.backlog import Gauge
from samo.execution.parcels import Packer, Place, Unpacker, files_in, put_files
from samo.execution.pool import LocalPool, Pool, Result
from samo.execution.scratch import delete_abandoned_scratch, scratch_folder

_CONNECT_SECONDS = 10
_WATCH_SECONDS = 0.1
_RELEASE = version("samo")

_this_thread = threading.local()


@dataclass(frozen=True)
class _Errand:
    release: str
    new_pool: Callable[[], LocalPool]
    call: bytes
    seconds: float | None
    roots: list[tuple[str, bool]]
    """The name of each, and whether it is a folder."""
    places: list[Place]
    gauges: int
    topic: str


class DaskPool(Pool):
    """Dask runs a lost worker's task again on another. `new_pool` makes a thread's process."""

    def __init__(self, address: str, new_pool: Callable[[], LocalPool]) -> None:
        # Files travel inside the graph, from where the scheduler can replace a lost copy.
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"})
        try:
            self._client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise UnavailableError(
                "The Dask scheduler cannot be reached. Start it, or correct SAMO_DASK_SCHEDULER."
            ) from error
        self.workers = max(1, sum(self._client.nthreads().values()))
        self._new_pool = new_pool
        self._sent: dict[tuple[Path, int], distributed.Future[bytes]] = {}
        self._gauges: dict[object, list[Gauge]] = {}
        self._topic = f"samo-{uuid.uuid4().hex}"
        self._client.subscribe_topic(self._topic, self._show_progress)

    def submit(
        self, function: Callable[..., Result], *arguments: Any, seconds: float | None = None
    ) -> Future[Result]:
        if self._client.status != "running":
            raise _lost_scheduler()
        packer = Packer()
        call = packer.pack((function, arguments))
        files = dict(files_in(packer.roots))
        roots = [(root.name, root.is_dir()) for root in packer.roots]
        errand = _Errand(
            _RELEASE,
            self._new_pool,
            call,
            seconds,
            roots,
            [*files],
            len(packer.gauges),
            self._topic,
        )
        self._sent = {key: sent for key, sent in self._sent.items() if key[0].exists()}
        remote = self._client.submit(_run, errand, *map(self._send, files.values()), pure=False)
        self._gauges[remote.key] = packer.gauges
        future: Future[Result] = Future()
        future.add_done_callback(lambda _: self._forget(remote))
        remote.add_done_callback(lambda _: _settle(future, remote, packer.roots))
        return future

    def close(self) -> None:
        """The scheduler cancels the tasks of a client that has left."""
        self._client.close()

    def _send(self, path: Path) -> "distributed.Future[bytes]":
        key = (path, path.stat().st_mtime_ns)
        if key not in self._sent:
            self._sent[key] = self._client.submit(bytes, path.read_bytes(), pure=False)
        return self._sent[key]

    def _forget(self, remote: Any) -> None:
        self._gauges.pop(remote.key, None)
        remote.release()

    def _show_progress(self, event: tuple[float, dict[str, Any]]) -> None:
        _, news = event
        with suppress(FileNotFoundError):  # its work has just ended
            for gauge, fraction in zip(
                self._gauges.get(news["key"], ()), news["fractions"], strict=False
            ):
                gauge.set(fraction)


def _settle(future: Future[Any], remote: Any, roots: list[Path]) -> None:
    if future.cancelled():
        future.set_running_or_notify_cancel()
        return
    with suppress(InvalidStateError):  # cancelled meanwhile
        try:
            future.set_result(_collect(remote, roots))
        except Exception as error:
            future.set_exception(error)


def _collect(remote: Any, roots: list[Path]) -> Any:
    try:
        packed, written = remote.result()
    except distributed.KilledWorker as error:
        raise WorkerError("Several Dask workers died of this task. Check their memory.") from error
    except UnavailableError:
        raise
    except (distributed.CancelledError, OSError) as error:
        raise _lost_scheduler() from error
    except Exception as error:
        raise _other_release() from error
    put_files(written, roots)
    result, failure = Unpacker(packed, roots).load()
    if failure:
        raise failure
    return result


def _lost_scheduler() -> UnavailableError:
    return UnavailableError("The Dask scheduler went away. Start it, then ask again.")


def _other_release() -> UnavailableError:
    return UnavailableError(f"A Dask worker cannot run samo {_RELEASE}. Install that on every one.")


def _run(errand: _Errand, *contents: bytes) -> tuple[bytes, dict[Place, bytes]]:
    """On a Dask worker. Failures are returned, as Dask would log them with the task's arguments."""
    if errand.release != _RELEASE:
        failure = UnavailableError(
            f"A Dask worker has samo {_RELEASE}. Install {errand.release} on every one."
        )
        return Packer().pack((None, failure)), {}
    delete_abandoned_scratch()
    with scratch_folder() as scratch:
        roots = [scratch / str(number) / name for number, (name, _) in enumerate(errand.roots)]
        for root, (_, is_folder) in zip(roots, errand.roots, strict=True):
            (root if is_folder else root.parent).mkdir(parents=True)
        put_files(dict(zip(errand.places, contents, strict=True)), roots)
        for _, path in files_in(roots):
            os.utime(path, (0, 0))  # so that any writing shows
        gauges = [Gauge(scratch / f"gauge-{number}") for number in range(errand.gauges)]
        try:
            function, arguments = Unpacker(errand.call, roots, gauges).load()
            task = _process(errand).submit(function, *arguments, seconds=errand.seconds)
            outcome = _watch(task, gauges, errand.topic), None
        except Exception as error:
            return Packer(roots).pack((None, error)), {}
        written = {
            place: path.read_bytes() for place, path in files_in(roots) if path.stat().st_mtime
        }
        return Packer(roots).pack(outcome), written


def _process(errand: _Errand) -> LocalPool:
    if not hasattr(_this_thread, "pool"):
        # Python denies a daemon children lest they be orphaned, but ours exit with their parent.
        multiprocessing.current_process().daemon = False
        _this_thread.pool = errand.new_pool()
        # A supervised worker skips `atexit`, and would wait for the process at its shutdown.
        multiprocessing.util.Finalize(None, _this_thread.pool.close, exitpriority=100)
    pool: LocalPool = _this_thread.pool
    return pool


def _watch(task: Future[Any], gauges: list[Gauge], topic: str) -> Any:
    worker = distributed.get_worker()
    key = worker.get_current_task()
    told = [0.0] * len(gauges)
    while wait([task], _WATCH_SECONDS).not_done:
        if worker.state.tasks[key].state == "cancelled" and task.cancel():
            # Should the scheduler want the task after all, it must start again.
            raise distributed.Reschedule
        if (fractions := [gauge.read() for gauge in gauges]) != told:
            worker.log_event(topic, {"key": key, "fractions": (told := fractions)})
    return task.result()
