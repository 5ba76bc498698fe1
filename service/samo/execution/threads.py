"""A pool of threads, for work whose libraries release the interpreter's lock."""

import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import cache, partial
from queue import SimpleQueue
from typing import Any

from threadpoolctl import ThreadpoolController

from samo.execution.pool import Pool, Result, usable_cores


class ThreadPool(Pool):
    """Starts at once, shares the caller's memory, and needs no `__main__` guard.

    A thread cannot be killed: a task that is given up runs on unheeded, and has no time limit.
    Unlike those of the standard library, these threads do not keep the program from ending.
    """

    def __init__(self, workers: int | None = None) -> None:
        self.workers = workers or usable_cores()
        self._tasks: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._filters, self._closed = list(warnings.filters), False
        openmp = native_pools().select(user_api="openmp")
        for _ in range(self.workers):
            threading.Thread(target=self._work, args=[openmp], daemon=True).start()

    def submit(
        self, function: Callable[..., Result], *arguments: Any, seconds: float | None = None
    ) -> Future[Result]:
        future: Future[Result] = Future()
        self._tasks.put((future, partial(function, *arguments)))
        return future

    def close(self) -> None:
        self._closed = True
        for _ in range(self.workers):
            self._tasks.put(None)

    def _work(self, openmp: ThreadpoolController) -> None:
        openmp.limit(limits=1)  # OpenMP keeps a limit for each thread
        for future, task in iter(self._tasks.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._run(task))
                except BaseException as error:
                    future.set_exception(error)

    def _run(self, task: Callable[[], Result]) -> Result:
        try:
            return task()
        finally:
            # On leaving `catch_warnings`, a straggler may have put another task's filters in force.
            if self._closed:
                warnings.filters = list(self._filters)


def side_by_side(tasks: Sequence[Callable[[], Result]], threads: int | None) -> list[Result]:
    """Their results. Warnings are off meanwhile, since threads cannot each have their own."""
    if (threads := min(threads or usable_cores(), len(tasks))) <= 1:
        return [task() for task in tasks]
    with warnings.catch_warnings(action="ignore"), ThreadPool(threads) as pool:
        futures = [*map(pool.submit, tasks)]
        wait(futures)
        return [future.result() for future in futures]


@cache
def native_pools() -> ThreadpoolController:
    """Finding them means looking through every loaded library, so it is done once."""
    import sklearn  # noqa: F401  (loads the native libraries that have pools)

    return ThreadpoolController()
