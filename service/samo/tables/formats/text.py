"""A text file, plain or gzipped, that can be streamed as often as needed."""

import gzip
import io
import math
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes
from pyarrow import csv

from samo.errors import InputError, LimitError
from samo.tables.cells.numbers import MISSING
from samo.tables.formats.raw import Body, native_file
from samo.tables.options import Limits

LONGEST_LINE = 2**24

_BLOCK = 2**20
_HEAD = 2**22
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
# Cells that Arrow may have split wrongly: a quote that runs over lines, or one that it missed.
_SUSPECT = r'[\r\n]|^\s+["\']|^"'


class TextFile:
    def __init__(self, path: Path, limits: Limits, *, gzipped: bool) -> None:
        self._path, self._limits, self._gzipped = path, limits, gzipped
        # Bytes are hardly ever valid UTF-8 by chance, however unlike prose a table looks.
        matches = from_bytes(self._beyond_ascii(), cp_isolation=_ENCODINGS, threshold=math.inf)
        match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        self._encoding = match.encoding if match else "ascii"
        with self.lines() as lines:
            self.head = lines.read(_HEAD) if match else ""
        if not match or len(_CONTROL.findall(self.head, 0, 1000)) > len(self.head[:1000]) / 20:
            raise InputError(
                "The file is not a table in a known format or encoding. "
                "Save it as CSV in UTF-8, or as ARFF, Parquet or xlsx."
            )
        if not self.head.strip():
            raise InputError("The file is empty.")

    def lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self._bytes(), self._encoding.replace("utf_8", "utf_8_sig"))

    def read_regular(
        self, skip: int, width: int, numeric: Collection[int], decimal: str, **dialect: str
    ) -> Body | None:
        """The columns and row numbers at compiled speed, or None if any line needs more care."""
        for numbers in (numeric, ()) if numeric else ((),):
            types = {str(at): pa.float64() if at in numbers else pa.string() for at in range(width)}
            with suppress(pa.ArrowInvalid):
                table = self._read_as(types, skip, decimal, dialect)
                chunks = [c for text in table if text.type == pa.string() for c in text.chunks]
                suspects = pc.match_substring_regex(pa.chunked_array(chunks, pa.string()), _SUSPECT)
                if pc.any(suspects).as_py():
                    return None
                return Body(table.columns, np.arange(len(table)) + skip + 1)
        return None

    def _read_as(
        self, types: dict[str, pa.DataType], skip: int, decimal: str, dialect: dict[str, str]
    ) -> pa.Table:
        reading = csv.ReadOptions(
            column_names=list(types),
            skip_rows=skip,
            encoding=self._encoding,
            block_size=max(_BLOCK, 2000 * len(types)),
            use_threads=False,
        )
        parsing = csv.ParseOptions(ignore_empty_lines=False, **dialect)
        converting = csv.ConvertOptions(
            column_types=types, null_values=MISSING, decimal_point=decimal
        )
        batches, rows = [], 0
        stream = pa.input_stream(native_file(self._path), "gzip" if self._gzipped else None)
        with stream, csv.open_csv(stream, reading, parsing, converting) as reader:
            for batch in reader:
                batches.append(batch)
                rows += len(batch)
                self._limits.enforce(rows=rows, columns=len(types))
            return pa.Table.from_batches(batches, reader.schema)

    def _bytes(self) -> gzip.GzipFile | io.BufferedReader:
        return gzip.GzipFile(self._path) if self._gzipped else self._path.open("rb")

    def _beyond_ascii(self) -> bytes:
        """Measures the unpacked file, keeping the blocks that say something of its encoding."""
        blocks, unbroken = [], 0
        with self._bytes() as stream:
            while block := stream.read(_BLOCK):
                self._limits.enforce(bytes=stream.tell())
                unbroken = 0 if b"\n" in block or b"\r" in block else unbroken + len(block)
                if unbroken > LONGEST_LINE:
                    raise LimitError(f"A line is longer than the limit of {LONGEST_LINE:,} bytes.")
                if not block.isascii():
                    blocks.append(block)
        return b"".join(blocks)
