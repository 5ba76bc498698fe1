"""Workers for the Python API, which is a guest in somebody's script or notebook."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from joblib import wrap_non_picklable_objects
from joblib.externals.loky.backend import get_context

from samo.execution.pool import LocalPool, Result
from samo.execution.scratch import delete_abandoned_scratch


class GuestPool(LocalPool):
    """Its workers never run the caller's script again, so that needs no `__main__` guard.

    Classes that only the caller's process has, as in a notebook, travel with the task.
    """

    def __init__(self, workers: int | None, warm_up: Callable[[], object]) -> None:
        delete_abandoned_scratch()
        super().__init__(workers, warm_up, context=get_context("loky"))

    def submit(
        self, function: Callable[..., Result], *arguments: Any, seconds: float | None = None
    ) -> Future[Result]:
        work = wrap_non_picklable_objects(partial(function, *arguments), keep_wrapper=False)
        return super().submit(work, seconds=seconds)
