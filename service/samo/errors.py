"""What can go wrong, in words for the user. Each door maps these to its own codes."""

import errno
from collections.abc import Iterable, Mapping
from typing import Any

_MOST_PROBLEMS_NAMED = 5


class SamoError(Exception):
    """A failure whose message names the cause and the remedy."""


class InputError(SamoError, ValueError):
    """The caller's table or arguments cannot be used."""


class LimitError(InputError):
    """The input is past a stated limit."""


class NotFoundError(SamoError, LookupError):
    """Nothing stored has the name or id that the caller gave."""


class NotTrainedError(SamoError):
    """The predictor is still in training, or its training failed or was cancelled."""


class UnavailableError(SamoError):
    """The request is sound, but samo cannot answer it in its present state."""


class DatabaseError(UnavailableError):
    """The database is down, locked, full or read-only."""


class DiskFullError(UnavailableError):
    def __init__(self, *_: object) -> None:
        super().__init__(
            "The temporary folder is full. Try again shortly; if it stays so, free its disk or "
            "point TMPDIR at a larger one."
        )

    @staticmethod
    def explains(error: BaseException | None) -> bool:
        return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


class QueueFullError(UnavailableError):
    """The caller has as many unfinished jobs, or predictors, as it may."""


class WorkerError(SamoError):
    """A worker process died in the middle of a task."""


class TimeLimitError(WorkerError):
    """A worker was stopped because its task ran out of time."""


def describe_invalid(problems: Iterable[Mapping[str, Any]]) -> str:
    """pydantic's validation errors as one message."""
    sentences: list[str] = []
    for problem in problems:
        if problem["type"] == "too_short" and sentences:  # short only of the items just refused
            continue
        field = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            sentences.append(f"There is no field {field!r}. Check its spelling, or leave it out.")
        elif problem["type"] == "missing":
            sentences.append(f"The field {field!r} is missing. Add it.")
        else:
            message = problem["msg"].removeprefix("Value error, ").rstrip(".")
            sentences.append(f"{field}: {message}." if field else f"{message}.")
    return " ".join(sentences[:_MOST_PROBLEMS_NAMED])
