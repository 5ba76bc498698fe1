"""Long work as a backlog of tasks, and progress that crosses from a worker to its parent."""

import struct
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from samo.execution.pool import DEATHS, Pool

Progress = Callable[[float], None]
"""Is told the fraction done, several times a second, and may raise to cancel the work."""

TICK_SECONDS = 0.2
_FRACTION = struct.Struct("d")


@dataclass(frozen=True)
class Step:
    """`work` runs in a worker; `then` gets its future in the parent, and may add to the backlog."""

    work: Callable[[], Any]
    then: Callable[[Future[Any]], None]
    seconds: float | None = None
    retries: int = 1
    """A worker may die of something other than its task."""


def run_backlog(pool: Pool, backlog: deque[Step], tick: Callable[[], None]) -> None:
    """Works the backlog off from the left. If anything raises, the running tasks are stopped.

    The pool is handed only one task more than it has workers, so the rest cost no memory.
    """
    running: dict[Future[Any], Step] = {}
    try:
        while backlog or running:
            while backlog and len(running) <= pool.workers:
                task = backlog.popleft()
                running[pool.submit(task.work, seconds=task.seconds)] = task
            for future in wait(running, TICK_SECONDS, FIRST_COMPLETED).done:
                task = running.pop(future)
                if task.retries and isinstance(future.exception(), DEATHS):
                    backlog.appendleft(replace(task, retries=task.retries - 1))
                else:
                    task.then(future)
            tick()
    finally:
        for future in running:
            future.cancel()


class Gauge:
    """A fraction in a small file, which a worker sets and its parent reads."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.write_bytes(_FRACTION.pack(0.0))

    def set(self, fraction: float) -> None:
        with self._path.open("r+b") as file:  # in place, so a reader never finds it empty
            file.write(_FRACTION.pack(fraction))

    def read(self) -> float:
        return float(_FRACTION.unpack(self._path.read_bytes())[0])
