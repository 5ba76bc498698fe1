"""A text file that can be streamed as often as needed."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

import chardet

from samo.errors import InputError
from samo.notices import Notice
from samo.tables.formats.raw import Request
from samo.tables.formats.source import Source

LONGEST_LINE = 2**24
UNKNOWN_FORMAT = (
    "The file is not a table in a known format. Save it as CSV, Parquet, xlsx or JSON Lines."
)

_HEAD = 2**22
_WORD = re.compile(rb"(?:[\x81-\xfe]\d[\x81-\xfe]\d|[@-\xff])+")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


class TextFile:
    def __init__(self, source: Source, request: Request) -> None:
        self.source, self.longest_line = source, 0
        sample, unbroken = b"", 0
        for block in source.blocks(request.stream_limits):
            unbroken = 0 if b"\n" in block or b"\r" in block else unbroken + len(block)
            self.longest_line = max(self.longest_line, unbroken)
            sample = sample or (b"" if block.isascii() else block)
        given = request.options.encoding
        self.encoding = codecs.lookup(given or _encoding_of(sample)).name.removesuffix("-sig")
        self.notices = [] if given or self.encoding.startswith("utf") else [self._guessed()]
        with self.lines(errors="replace") as lines:
            self.head = lines.read(_HEAD)
        if len(_CONTROL.findall(self.head, 0, 1000)) > len(self.head[:1000]) / 20:
            raise InputError(f"{UNKNOWN_FORMAT} If it is text, name its `encoding`.")
        if not self.head.strip():
            raise InputError("The file is empty.")

    @contextmanager
    def lines(self, errors: str = "strict") -> Iterator[io.TextIOWrapper]:
        codec = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        try:
            with self.source.open() as stream, io.TextIOWrapper(stream, codec, errors) as text:
                yield text
        except UnicodeError as error:
            raise InputError(
                f"The file is not all in {self.encoding}. Name its `encoding`, or save it as UTF-8."
            ) from error

    def _guessed(self) -> Notice:
        message = f"Read as {self.encoding}. If names or labels look garbled, set `encoding`."
        return Notice(code="guessed_encoding", message=message)


def _encoding_of(sample: bytes) -> str:
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(_words(sample), encoding_era=era, prefer_superset=True)
    if not found["encoding"]:
        raise InputError(UNKNOWN_FORMAT)
    return found["encoding"]


def _words(sample: bytes) -> bytes:
    """The detector expects prose: figures and repeated labels would drown the evidence."""
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return sample  # It cannot be cut into words byte by byte.
    return b" ".join(dict.fromkeys(word for word in _WORD.findall(sample) if not word.isascii()))
