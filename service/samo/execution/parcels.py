"""Pickles that can travel to a machine with another disk, because their paths stay behind.

Each path or gauge becomes a place: the number of a root, and the way from there. The sender and
the receiver have a list of roots each.
"""

import io
import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path

from samo.execution.backlog import Gauge

Place = tuple[int, str]


class Packer(pickle.Pickler):
    """A path that lies in none of `roots` becomes a further root."""

    def __init__(self, roots: Sequence[Path] = ()) -> None:
        self._buffer = io.BytesIO()
        super().__init__(self._buffer, pickle.HIGHEST_PROTOCOL)
        self.roots = list(roots)
        self.gauges: list[Gauge] = []

    def pack(self, content: object) -> bytes:
        self.dump(content)
        return self._buffer.getvalue()

    def persistent_id(self, thing: object) -> Place | int | None:
        if isinstance(thing, Gauge):
            self.gauges.append(thing)
            return len(self.gauges) - 1
        if not isinstance(thing, Path):
            return None
        if not any(map(thing.is_relative_to, self.roots)):
            self.roots.append(thing)
        number, root = next((n, r) for n, r in enumerate(self.roots) if thing.is_relative_to(r))
        return number, thing.relative_to(root).as_posix()


class Unpacker(pickle.Unpickler):
    def __init__(self, packed: bytes, roots: Sequence[Path], gauges: Sequence[Gauge] = ()) -> None:
        super().__init__(io.BytesIO(packed))
        self._roots = roots
        self._gauges = gauges

    def persistent_load(self, reference: Place | int) -> Path | Gauge:
        if isinstance(reference, int):
            return self._gauges[reference]
        return path_of(reference, self._roots)


def path_of(place: Place, roots: Sequence[Path]) -> Path:
    number, way = place
    return roots[number] / way


def files_in(roots: Sequence[Path]) -> Iterator[tuple[Place, Path]]:
    for number, root in enumerate(roots):
        for path in filter(Path.is_file, (root, *root.rglob("*"))):
            yield (number, path.relative_to(root).as_posix()), path


def put_files(files: dict[Place, bytes], roots: Sequence[Path]) -> None:
    for place, content in files.items():
        path = path_of(place, roots)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
