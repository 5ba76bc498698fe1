"""The worker pools, which are kept apart so that long work never delays a request."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from samo.app.measuring import warm_up
from samo.errors import UnavailableError
from samo.execution.pool import LocalPool, Pool
from samo.execution.scratch import delete_abandoned_scratch
from samo.settings import Settings

# JAX keeps every program that it compiles, so a benchmarking worker would grow without end.
_TASKS_PER_BACKGROUND_WORKER = 400


def request_pool(settings: Settings) -> LocalPool:
    delete_abandoned_scratch()
    return LocalPool(settings.workers, warm_up, memory=settings.worker_memory)


def background_pool(settings: Settings, prepare: Callable[[], object] | None = None) -> Pool:
    delete_abandoned_scratch()
    local = partial(
        LocalPool,
        warm_up=prepare,
        niceness=settings.niceness,
        tasks_per_worker=_TASKS_PER_BACKGROUND_WORKER,
        memory=settings.worker_memory,
    )
    if not settings.dask_scheduler:
        return local(settings.workers)
    try:
        from samo.execution.cluster import DaskPool
    except ModuleNotFoundError as error:
        raise UnavailableError(
            "SAMO_DASK_SCHEDULER is set, but Dask is missing. Install samo with its `dask` extra."
        ) from error
    return DaskPool(settings.dask_scheduler, partial(local, 1))


def load_classifiers() -> None:
    import_module("samo.evaluation.trials")


def race_pool(settings: Settings) -> Pool:
    """For one race. Its workers load the classifiers while the first of them reads the table."""
    return background_pool(settings, load_classifiers)
