"""Private folders for rows on their way to a worker, which not even a crash leaves for good."""

import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_PREFIX = "samo-scratch-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Only this user can enter it, which is what makes the pickles in it safe to load."""
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name,
        _held(Path(name), wait=True),
    ):
        yield Path(name)


def put(path: Path, content: object) -> Path:
    """Leaves `content` for a worker to `get`. `path` must be in a scratch folder."""
    with path.open("wb") as file:
        pickle.dump(content, file, pickle.HIGHEST_PROTOCOL)
    return path


def get(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)


def delete_abandoned_scratch() -> None:
    """A folder that nobody holds belonged to a process that was killed."""
    if sys.platform == "win32":
        return
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError), _held(folder, wait=False):
            # An empty one may be so new that its owner has yet to take hold of it.
            if folder.stat().st_uid == os.getuid() and any(folder.iterdir()):
                shutil.rmtree(folder)


@contextmanager
def _held(folder: Path, *, wait: bool) -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)
