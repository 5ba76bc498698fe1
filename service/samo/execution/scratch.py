"""Private folders for rows on their way to a worker, which not even a crash leaves for good."""

import mmap
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from samo.errors import DiskFullError

_PREFIX = "samo-scratch-"
_ALIGNMENT = 64


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Only this user can enter it, which is what makes the pickles in it safe to load."""
    try:
        with (
            tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name,
            _held(Path(name), wait=True),
        ):
            yield Path(name)
    except OSError as error:
        if DiskFullError.explains(error):
            raise DiskFullError from error
        raise


def put(path: Path, content: object) -> Path:
    """Leaves `content` for a worker to `get`. `path` must be in a scratch folder."""
    arrays: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(content, pickle.HIGHEST_PROTOCOL, buffer_callback=arrays.append)
    path.unlink(missing_ok=True)  # writing over it would change the arrays of earlier readers
    with path.open("wb") as file:
        pickle.dump((rest, [array.raw().nbytes for array in arrays]), file, pickle.HIGHEST_PROTOCOL)
        for array in arrays:
            file.write(bytes(-file.tell() % _ALIGNMENT))
            file.write(array.raw())
    return path


def get(path: Path) -> Any:
    """Arrays are mapped, not read: all who get them share one copy, until one writes to them.

    There is one mapping for the file. joblib makes one for each array, and each holds a descriptor.
    """
    with path.open("rb") as file:
        rest, sizes = pickle.load(file)
        end, whole = file.tell(), memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    arrays = []
    for size in sizes:
        start = end + -end % _ALIGNMENT
        arrays.append(whole[start : (end := start + size)])
    return pickle.loads(rest, buffers=arrays)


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
