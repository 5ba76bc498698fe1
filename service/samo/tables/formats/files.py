"""Recognises a file by its content."""

import zlib
from pathlib import Path
from zipfile import BadZipFile

import pyarrow as pa
from python_calamine import CalamineError

from samo.errors import InputError
from samo.tables.formats.delimited import read_delimited
from samo.tables.formats.excel import read_excel
from samo.tables.formats.frames import read_parquet
from samo.tables.formats.raw import RawTable
from samo.tables.formats.text import TextFile
from samo.tables.formats.weka import is_arff, read_arff
from samo.tables.options import Limits, ReadOptions
from samo.tables.wording import quoted

# How the parsers say that bytes make no sense.
_DAMAGE = (
    *(ValueError, OSError, EOFError, RuntimeError),
    *(zlib.error, BadZipFile, CalamineError, pa.ArrowException),
)


def read_file(path: Path, options: ReadOptions, limits: Limits) -> RawTable:
    try:
        with path.open("rb") as stream:
            start = stream.read(5)
    except OSError as error:
        raise InputError(
            f"The file {quoted(path.name)} cannot be opened: {error.strerror}."
        ) from error
    limits.enforce(bytes=path.stat().st_size)
    try:
        return _parse(path, start, options, limits)
    except InputError:
        raise
    except _DAMAGE as error:
        cause = str(error).replace(str(path), "file").strip()[:200]
        raise InputError(f"The file is damaged or incomplete ({cause}). Save it again.") from error


def _parse(path: Path, start: bytes, options: ReadOptions, limits: Limits) -> RawTable:
    # A CSV file may well begin with a column named PAR1.
    if start.startswith(b"PAR1") and start[4:] < b" " and start[4:] != b"\t":
        return read_parquet(path, limits)
    if start.startswith(b"PK\x03\x04"):
        return read_excel(path, options, limits)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("The file is an old or password-protected workbook. Save it as xlsx.")
    file = TextFile(path, limits, gzipped=start.startswith(b"\x1f\x8b"))
    return (read_arff if is_arff(file.head) else read_delimited)(file, options, limits)
