"""The files of SPSS, Stata and SAS, with their value labels."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from samo.errors import InputError
from samo.tables.cells.arrow import cells_of
from samo.tables.formats.frames import declared
from samo.tables.formats.raw import RawTable, Request, spelt
from samo.tables.formats.source import Source
from samo.tables.names import possible_labels

_READERS = {
    rb"\$FL[23]@": "read_sav",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0": "read_dta",
    rb"\0{12}\xc2\xea\x81\x60": "read_sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "read_xport",
}


def is_statistical(start: bytes) -> bool:
    return any(re.match(magic, start) for magic in _READERS)


def read_statistical(source: Source, request: Request) -> Iterator[RawTable]:
    limits = request.limits
    reader = next(name for magic, name in _READERS.items() if re.match(magic, source.start))
    _, about = _read(reader, source, request, metadataonly=True)
    rows, width = about.number_rows or 0, len(about.column_names)
    row_bytes = sum(about.variable_storage_width.values())
    limits.enforce(rows=rows, columns=width, bytes=rows * row_bytes)
    # Some files do not say how many rows they have.
    most = min(limits.max_rows, limits.max_cells // max(width, 1))
    frame, about = _read(reader, source, request, row_limit=0 if rows else most + 1)
    limits.enforce(rows=len(frame), columns=width)
    labels = _catalogued(source, request, about.variable_to_label) | about.variable_value_labels
    names = list(frame.columns)
    classes = possible_labels(names, request.options)

    def column(at: int, cells: pd.Series) -> pa.ChunkedArray:
        words = labels.get(cells.name, {})
        # A few labels, as at the ends of a scale, do not make categories of the other numbers.
        complete = bool(words) and cells.dropna().isin(list(words)).all()
        nominal = cells.name not in request.numeric if request.known else complete
        if words and (nominal or at in classes or cells.dtype.kind not in "if"):
            cells = cells.map(lambda code: words.get(code) or spelt(code), na_action="ignore")
        return declared(cells_of(cells))

    columns = [column(at, cells) for at, (_, cells) in enumerate(frame.items())]
    yield RawTable(names, columns, np.arange(len(frame)) + 1, encoding=about.file_encoding)


def _read(reader: str, source: Source, request: Request, **how: Any) -> Any:
    import pyreadstat

    encoding = request.options.encoding
    try:
        with source.seekable() as stream:
            return getattr(pyreadstat, reader)(stream, encoding=encoding, **how)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise InputError(
            f"The file is damaged or incomplete ({error}). Save it again, or name its `encoding`."
        ) from error


def _catalogued(source: Source, request: Request, formats: dict[str, str]) -> dict[str, Any]:
    """SAS keeps value labels in a catalogue, which can come in the same zip archive."""
    labels: dict[str, Any] = {}
    for name, file in source.beside.items():
        if name.lower().endswith(".sas7bcat"):
            labels |= _read("read_sas7bcat", file, request)[1].value_labels
    # A column's format may end in a width, as GRADE8. does.
    return {column: labels.get(name.rstrip("0123456789."), {}) for column, name in formats.items()}
