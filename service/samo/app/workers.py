"""The worker pools, which are kept apart so that long work never delays a request."""

from functools import partial
from importlib import import_module

from samo.app.pipeline import warm_up
from samo.execution.pool import LocalPool
from samo.settings import Settings

# JAX keeps every program that it compiles, so a benchmarking worker would grow without end.
_TASKS_PER_BACKGROUND_WORKER = 400


def request_pool(settings: Settings) -> LocalPool:
    return LocalPool(settings.workers, warm_up)


def background_pool(settings: Settings) -> LocalPool:
    return LocalPool(
        settings.workers, niceness=settings.niceness, tasks_per_worker=_TASKS_PER_BACKGROUND_WORKER
    )


def race_pool(settings: Settings) -> LocalPool:
    """For one race. Its workers load the classifiers while the first of them reads the table."""
    load = partial(import_module, "samo.candidates.trials")
    return LocalPool(settings.workers, load, niceness=settings.niceness)
