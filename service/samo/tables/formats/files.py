"""Recognises a file by its content."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from lzma import LZMAError
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError

from samo.errors import InputError, LimitError
from samo.tables.formats.columnar import is_arrow, is_parquet, read_arrow, read_parquet
from samo.tables.formats.delimited import read_delimited
from samo.tables.formats.libsvm import is_libsvm, read_libsvm
from samo.tables.formats.raw import RawTable, Request
from samo.tables.formats.records import is_json, read_records
from samo.tables.formats.source import Source
from samo.tables.formats.statistical import is_statistical, read_statistical
from samo.tables.formats.text import LONGEST_LINE, TextFile
from samo.tables.formats.weka import is_arff, read_arff
from samo.tables.formats.workbooks import is_workbook, read_workbook
from samo.tables.options import Limits, ReadOptions
from samo.tables.wording import quoted

# How the parsers say that bytes make no sense.
_DAMAGE = (
    *(ValueError, OSError, EOFError, RuntimeError, OverflowError, ParseError),
    *(zlib.error, LZMAError, BadZipFile, CalamineError, pa.ArrowException),
)


def read_file(path: Path, options: ReadOptions, limits: Limits) -> RawTable:
    parts, rows, lines = [], 0, 0
    skipped: defaultdict[str, list[int]] = defaultdict(list)
    for part in read_parts(path, Request(options, limits)):
        parts.append(part)
        rows += len(part.row_numbers)
        lines += sum(map(len, part.skipped.values()))
        limits.enforce(rows=max(rows, lines), columns=len(part.names))
        for reason, numbers in part.skipped.items():
            skipped[reason] += numbers
    if len(parts) == 1:
        return parts[0]
    return replace(
        parts[0],
        columns=list(map(_joined, zip(*(part.columns for part in parts), strict=True))),
        row_numbers=np.concatenate([part.row_numbers for part in parts]),
        skipped=dict(skipped),
        notices=list(dict.fromkeys(notice for part in parts for notice in part.notices)),
    )


def read_parts(path: Path, request: Request) -> Iterator[RawTable]:
    """One part or more, all with the same names."""
    try:
        path.open("rb").close()
    except OSError as error:
        raise InputError(
            f"The file {quoted(path.name)} cannot be opened: {error.strerror}."
        ) from error
    request.stream_limits.enforce(bytes=path.stat().st_size)
    try:
        source = Source.of(path, request.limits, request.options.sheet)
        for part in _parse(source, request):
            # Given back as an option, `sheet` must lead to the same table.
            member = source.name and (not part.sheet or source.name == request.options.sheet)
            yield replace(part, sheet=source.name, sheets=()) if member else part
    except InputError:
        raise
    except _DAMAGE as error:
        cause = str(error).replace(str(path), "file").strip()[:200]
        raise InputError(f"The file is damaged or incomplete ({cause}). Save it again.") from error


def _parse(source: Source, request: Request) -> Iterator[RawTable]:
    if is_parquet(source.start):
        return read_parquet(source, request)
    if is_arrow(source.start):
        return read_arrow(source, request)
    if is_workbook(source):
        return read_workbook(source, request)
    if is_statistical(source.start):
        return read_statistical(source, request)
    if source.start[257:263] in (b"ustar\0", b"ustar "):
        raise InputError("The file is a tar archive. Unpack it, or pack the table as zip or gzip.")
    return _parse_text(TextFile(source, request), request)


def _parse_text(file: TextFile, request: Request) -> Iterator[RawTable]:
    if is_json(file.head):
        read = read_records
    elif file.longest_line > LONGEST_LINE:
        raise LimitError(f"A line is longer than the limit of {LONGEST_LINE:,} bytes.")
    elif is_arff(file.head):
        read = read_arff
    else:
        read = read_libsvm if is_libsvm(file.head) else read_delimited
    notices = file.notices
    for part in read(file, request):
        yield replace(part, encoding=file.encoding, notices=[*notices, *part.notices])
        notices = []


def _joined(parts: tuple[pa.ChunkedArray, ...]) -> pa.ChunkedArray:
    if len({part.type for part in parts}) > 1:
        # Dates that fit their declared pattern in one part may not in the next.
        parts = tuple(part.cast(pa.string()) for part in parts)
    return pa.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type)
