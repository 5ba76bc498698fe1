"""The two kinds of worker pool, which are kept apart so that long work never delays a request."""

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
