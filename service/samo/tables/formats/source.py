"""A file's bytes, out of any archive. Nothing is ever unpacked to the disk."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import ZipFile

import pyarrow as pa

from samo.errors import InputError
from samo.tables.formats.suffixes import is_table_name
from samo.tables.options import Limits
from samo.tables.wording import listed

_BLOCK = 2**20
_DEEPEST = 2
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_PAPERWORK = re.compile(r"(read.?me|licen[cs]e)\b", re.IGNORECASE)
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"\x28\xb5\x2f\xfd": lambda packed: io.BufferedReader(pa.input_stream(packed, "zstd")),
}


@dataclass(frozen=True)
class Source:
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    limits: Limits
    packed: bool = False
    name: str | None = None
    """Its name in a zip archive."""
    beside: dict[str, "Source"] = field(default_factory=dict, repr=False)
    """The files of that archive."""

    @classmethod
    def of(cls, path: Path, limits: Limits, choice: str | None) -> "Source":
        """`choice` names the table to take from an archive of several."""
        source = cls(lambda: path.open("rb"), limits)
        for _ in range(_DEEPEST):
            source = source._unpacked(choice)
        return source

    @cached_property
    def start(self) -> bytes:
        with self.open() as stream:
            return stream.read(512)

    @property
    def is_zip(self) -> bool:
        return self.start.startswith(_ZIP)

    def seekable(self) -> AbstractContextManager[IO[bytes]]:
        return io.BytesIO(self._content) if self.packed else self.open()

    def blocks(self, limits: Limits) -> Iterator[bytes]:
        """Counted as they come, because an archive can lie about its size."""
        size = 0
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                limits.enforce(bytes=(size := size + len(block)))
                yield block

    @cached_property
    def _content(self) -> bytes:
        content = io.BytesIO()
        content.writelines(self.blocks(self.limits))
        return content.getvalue()

    def _unpacked(self, choice: str | None) -> "Source":
        for magic, decompress in _COMPRESSIONS.items():
            if re.match(magic, self.start):
                return Source(partial(self._through, decompress), self.limits, packed=True)
        if not self.is_zip:
            return self
        with self.seekable() as stream, ZipFile(stream) as archive:
            names = [member.filename for member in archive.infolist() if not member.is_dir()]
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise InputError("The zip archive has a password. Unpack it first.")
        if _WORKBOOK_PARTS.intersection(names):
            return self
        files: dict[str, Source] = {}
        for name in names:
            if not PurePosixPath(name).name.startswith("."):
                files[name] = Source(partial(self._member, name), self.limits, True, name, files)
        return files[choice if choice in files else _only_table(list(files))]

    @contextmanager
    def _through(self, decompress: Callable[[IO[bytes]], Any]) -> Iterator[IO[bytes]]:
        with self.open() as packed, decompress(packed) as stream:
            yield stream

    @contextmanager
    def _member(self, name: str) -> Iterator[IO[bytes]]:
        with self.seekable() as packed, ZipFile(packed) as archive, archive.open(name) as stream:
            yield stream


def _only_table(names: list[str]) -> str:
    if not names:
        raise InputError("The zip archive is empty.")
    names = [name for name in names if not _PAPERWORK.match(PurePosixPath(name).name)] or names
    tables = list(filter(is_table_name, names)) or names
    if len(tables) > 1:
        raise InputError(f"The archive holds {listed(tables)}. Name one of them in `sheet`.")
    return tables[0]
