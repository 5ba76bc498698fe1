"""What a pool is, and the one of warm local worker processes."""

import gc
import multiprocessing.connection
import multiprocessing.util
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from functools import partial
from multiprocessing.synchronize import Semaphore
from pathlib import Path
from typing import Any, Self, TypeVar

from pebble import ProcessExpired, ProcessPool
from threadpoolctl import threadpool_limits

from samo.errors import DiskFullError, TimeLimitError, WorkerError
from samo.execution.scratch import delete_abandoned_scratch

Result = TypeVar("Result")

DEATHS = (ProcessExpired, BrokenExecutor)
"""What a future raises if its worker died."""

# One thread per worker: the pool is the parallelism. NPROC sizes the thread pool of JAX.
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NPROC")
_LARGE_TASK_SECONDS = 0.25
"""A task that computes for less cannot have filled much memory."""
_DYING_SECONDS = 0.2
"""A killed process lets go of its pipes and its locks within this time, in no set order."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def use_one_thread() -> None:
    """Holds the numerical libraries of this process, and of its children, to one thread."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    threadpool_limits(1)  # for libraries that were loaded before the variables were set


class Pool(ABC):
    """Cancelling a future, or passing its time limit, kills the process that runs it.

    A future past its limit raises `TimeoutError`, and one whose process died one of `DEATHS`;
    `result_of` puts both in words.
    """

    workers: int

    @abstractmethod
    def submit(
        self, function: Callable[..., Result], *arguments: Any, seconds: float | None = None
    ) -> Future[Result]:
        """The time limit starts when a worker takes the task, not while it waits."""

    @abstractmethod
    def close(self) -> None:
        """Stops whatever is running."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LocalPool(Pool):
    """Workers start with the first task, and a new one replaces each that is killed.

    One that has run `tasks_per_worker` tasks is replaced too, which returns whatever its libraries
    have hoarded. One that asks for more than `memory` bytes gets a `MemoryError`.
    """

    def __init__(
        self,
        workers: int | None = None,
        warm_up: Callable[[], object] | None = None,
        *,
        niceness: int = 0,
        tasks_per_worker: int | None = None,
        memory: int | None = None,
        context: Any = None,
    ) -> None:
        self.workers = workers or usable_cores()
        context = context or multiprocessing.get_context("spawn")
        self._warmed = context.Semaphore(0)
        self._new_pool = partial(
            ProcessPool,
            self.workers,
            max_tasks=tasks_per_worker or 0,
            initializer=_prepare_worker,
            initargs=[warm_up, niceness, memory, self._warmed],
            context=context,
        )
        self._pool = self._new_pool()
        self._lock = threading.Lock()
        self._closed = False

    def submit(
        self, function: Callable[..., Result], *arguments: Any, seconds: float | None = None
    ) -> Future[Result]:
        with self._lock:
            if self._closed:
                raise WorkerError("samo is shutting down. Try again when it is back.")
            if not self._pool.active:  # pebble gives up a pool when an idle worker is killed
                self._stop()
                self._pool = self._new_pool()
            return self._pool.schedule(_run_task, [function, *arguments], timeout=seconds)

    def start(self) -> None:
        """Starts the workers ahead of the first task."""
        self.submit(os.getpid)

    def wait_until_warm(self) -> None:
        """Returns when every started worker has run `warm_up`."""
        for _ in range(self.workers):
            while not self._warmed.acquire(timeout=0.1):
                if self._closed or not self._pool.active:
                    raise WorkerError("The worker processes did not start. The log says why.")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop()

    def _stop(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()


def result_of(future: Future[Result]) -> Result:
    """Waits for a task, and raises `WorkerError` if its worker died or was stopped."""
    try:
        return future.result()
    except TimeoutError as error:
        raise TimeLimitError(
            f"The work was stopped after {error.args[-1]:g} seconds. "
            "Use a smaller table, or raise the time limit."
        ) from None
    except MemoryError:
        raise WorkerError(
            "The worker ran out of memory. Use a smaller table, or raise SAMO_WORKER_MEMORY."
        ) from None
    except DEATHS as error:
        raise WorkerError(
            "The worker process died, most likely for want of memory. "
            "Try again, or use a smaller table."
        ) from error
    except OSError as error:
        if DiskFullError.explains(error):
            raise DiskFullError from error
        raise


def _run_task(function: Callable[..., Result], *arguments: Any) -> Result:
    """Allocators keep what a large table has freed, unless they are told to give it back."""
    started = time.process_time()
    try:
        return function(*arguments)
    except Exception as error:
        cause: BaseException | None = error
        while cause:  # pebble keeps the error, and so its frames' variables, until the next task
            traceback.clear_frames(cause.__traceback__)
            cause = cause.__context__
        raise
    finally:
        arrow = sys.modules.get("pyarrow")
        if arrow and time.process_time() - started > _LARGE_TASK_SECONDS:
            arrow.system_memory_pool().release_unused()  # NumPy's and pandas' too


def _prepare_worker(
    warm_up: Callable[[], object] | None, niceness: int, memory: int | None, warmed: Semaphore
) -> None:
    # pebble's own handler would wait for native code to return before it exits.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _exit_with_parent()
    if sys.platform != "win32":
        os.nice(niceness)
    if sys.platform == "linux":
        _confine_memory(memory)
    warnings.showwarning = lambda *_, **__: None  # they can quote cells, and would reach the log
    use_one_thread()
    # Arrow's own allocator reserves a GiB at a time, which counts as used and serves nothing else.
    os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"
    if warm_up:
        with suppress(DiskFullError, FileNotFoundError):  # no room for scratch files just now
            warm_up()
        gc.freeze()  # or each full collection would pause a task to walk every imported module
    warmed.release()


def _confine_memory(most: int | None) -> None:
    import resource

    if most:
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    with suppress(OSError):  # when the machine runs out, a worker should go before the server
        Path("/proc/self/oom_score_adj").write_text("1000")


def _exit_with_parent() -> None:
    """The orphans of a killed process are the first to know that its scratch has no owner."""
    parent, leaving = multiprocessing.parent_process(), threading.Lock()
    if not parent or parent.sentinel is None:
        return  # a guest's worker, which ends when it finds its pipe closed

    def follow(seconds: float | None) -> None:
        if multiprocessing.connection.wait([parent.sentinel], seconds):
            with leaving, suppress(OSError):
                time.sleep(_DYING_SECONDS)
                delete_abandoned_scratch()
            os._exit(1)

    threading.Thread(target=follow, args=[None], daemon=True).start()
    # An idle worker may notice first, by its pipe, and would leave without that thread.
    multiprocessing.util.Finalize(None, follow, [_DYING_SECONDS], exitpriority=0)
