"""A pool of warm local worker processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Self, TypeVar

from pebble import ProcessPool

Result = TypeVar("Result")

# One thread per worker: the pool is the parallelism. NPROC sizes the thread pool of JAX.
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NPROC")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class LocalPool:
    """Cancelling a future, or passing its time limit, kills the worker; a new one replaces it.

    A future past its limit raises `TimeoutError`, and one whose worker died `ProcessExpired`.
    """

    def __init__(
        self, workers: int | None = None, warm_up: Callable[[], object] | None = None
    ) -> None:
        self.workers = workers or usable_cores()
        self._pool = ProcessPool(
            self.workers,
            initializer=_prepare_worker,
            initargs=[warm_up],
            context=multiprocessing.get_context("spawn"),  # type: ignore[arg-type]
        )

    def submit(
        self, function: Callable[..., Result], *arguments: Any, seconds: float | None = None
    ) -> Future[Result]:
        """The time limit starts when a worker takes the task, not while it waits."""
        return self._pool.schedule(function, list(arguments), timeout=seconds)

    def close(self) -> None:
        """Stops the workers, with whatever they are running."""
        self._pool.stop()
        self._pool.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _prepare_worker(warm_up: Callable[[], object] | None) -> None:
    from threadpoolctl import threadpool_limits

    # pebble's own handler would wait for native code to return before it exits.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    threadpool_limits(1)  # for libraries that were loaded before the variables were set
    if warm_up:
        warm_up()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
