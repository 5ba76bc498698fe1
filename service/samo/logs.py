"""The server's log: one JSON object a line, with nothing in it that a caller wrote."""

import json
import logging
import re
import sys
import traceback
from collections.abc import Iterator
from contextvars import ContextVar
from datetime import UTC, datetime

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_WORKER_FRAME = re.compile(r'^  File "(.+\.py)", line (\d+), in (\S+)$', re.MULTILINE)


def fields(**values: object) -> dict[str, object]:
    """The `extra` of a record that has these fields."""
    return {"fields": values}


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_ForPeople() if sys.stderr.isatty() else JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("samo", "uvicorn.error"):
        logging.getLogger(name).setLevel(logging.INFO)
    # It quotes the bytes of a malformed upload.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    logging.captureWarnings(True)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_entry(record), default=str)


class _ForPeople(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time, level, _, message, *rest = _entry(record).items()
        details = (f"{name}={value}" for name, value in rest)
        return " ".join((str(time[1]), f"{level[1]:7}", str(message[1]), *details))


def _entry(record: logging.LogRecord) -> dict[str, object]:
    error = record.exc_info[1] if record.exc_info else None
    entry = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": record.getMessage().strip(),
        "request_id": request_id.get(),
        **getattr(record, "fields", {}),
        "exception": error and list(_trace(error)),
    }
    return {name: value for name, value in entry.items() if value is not None}


def _trace(error: BaseException) -> Iterator[str]:
    """Types and places only: an exception's message may quote a cell or a password."""
    yield type(error).__name__
    here = [(f.filename, f.lineno, f.name) for f in traceback.extract_tb(error.__traceback__)]
    in_worker = _WORKER_FRAME.findall(str(getattr(error, "traceback", "")))
    yield from (f"{file}:{line} {name}" for file, line, name in (*here, *in_worker))
    if error.__cause__:
        yield from _trace(error.__cause__)
