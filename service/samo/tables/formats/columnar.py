"""Parquet, and Arrow's own files, which Feather's are. Lists and records are never loaded."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from samo.errors import InputError
from samo.tables.cells.arrow import cells_of, plain
from samo.tables.formats.frames import declared
from samo.tables.formats.raw import RawTable, Request, unusable
from samo.tables.formats.source import Source

FROM_A_FRAME = {b"samo": b"frame"}
"""Marks what `samo.Client` sends, so that it is read as the same DataFrame is in Python."""

_BATCH_CELLS = 1_000_000
_BATCH_ROWS = 10_000
_BUFFER = 2**16
_OF_ANY_LENGTH = {pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary()}


def is_parquet(start: bytes) -> bool:
    """A CSV file may well begin with a column named PAR1."""
    return start.startswith(b"PAR1") and start[4:5] < b" " and start[4:5] != b"\t"


def is_arrow(start: bytes) -> bool:
    return start.startswith((b"ARROW1\0\0", b"\xff\xff\xff\xff"))


def read_parquet(source: Source, request: Request) -> Iterator[RawTable]:
    with source.seekable() as stream:
        metadata = pq.read_metadata(stream)
        leaves = [metadata.schema.column(at) for at in range(metadata.num_columns)]
        flat = [
            at for at, of in enumerate(leaves) if of.path == of.name and not of.max_repetition_level
        ]
        groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
        size, delta = 0, set()
        for group in groups:
            for at in flat:
                chunk = group.column(at)
                size += chunk.total_uncompressed_size
                if any(encoding.startswith("DELTA_") for encoding in chunk.encodings):
                    delta.add(at)
        rows = sum(group.num_rows for group in groups)
        request.stream_limits.enforce(rows=rows, columns=len(flat), bytes=size)
        # As dictionaries, repeated strings take no memory. Arrow cannot read deltas that way.
        file = pq.ParquetFile(
            stream,
            metadata=metadata,
            read_dictionary=sorted({*flat} - delta),
            buffer_size=_BUFFER,
            pre_buffer=False,
        )
        in_parts = request.new_rows or delta
        step = _batch_rows(len(flat)) if in_parts else max(rows, 1)
        batches = file.reader.iter_batches(step, range(len(groups)), flat, use_threads=False)
        yield from _tables(file.schema_arrow, batches, request)


def read_arrow(source: Source, request: Request) -> Iterator[RawTable]:
    def opened(stream: IO[bytes], fields: list[int]) -> pa.RecordBatchReader:
        stream.seek(0)
        options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
        if not source.start.startswith(b"ARROW1"):
            return pa.ipc.open_stream(stream, options=options)
        file = pa.ipc.open_file(stream, options=options)
        batches = map(file.get_batch, range(file.num_record_batches))
        return pa.RecordBatchReader.from_batches(file.schema, batches)

    with source.seekable() as stream:
        schema = opened(stream, []).schema
        flat = [at for at, field in enumerate(schema) if _is_flat(field.type)]
        yield from _tables(schema, opened(stream, flat), request)


def _batch_rows(columns: int) -> int:
    return min(max(_BATCH_CELLS // max(columns, 1), 200), _BATCH_ROWS)


def _is_flat(kind: pa.DataType) -> bool:
    return not pa.types.is_nested(getattr(kind, "storage_type", kind))


def _tables(
    schema: pa.Schema, batches: Iterable[pa.RecordBatch], request: Request
) -> Iterator[RawTable]:
    """Follows what pandas noted of the frame: its index is no column, and categories stay so."""
    flat = [field for field in schema if _is_flat(field.type)]
    if not flat:
        raise InputError("Every column holds lists or records, not single values.")
    index, notes = _pandas_notes(schema)
    from_a_frame = schema.metadata == FROM_A_FRAME
    names = [name for name in schema.names if from_a_frame or name not in index]
    done = size = 0

    def table(batch: pa.RecordBatch) -> RawTable:
        loaded, columns = iter(batch.columns), []
        for field in schema:
            cells = (
                pa.chunked_array([next(loaded)]) if _is_flat(field.type) else unusable(len(batch))
            )
            if from_a_frame:
                columns.append(plain(cells))
            elif field.name not in index:
                columns.append(_as_noted(plain(cells), notes.get(field.name, "")))
        raw = RawTable(names, columns, np.arange(len(batch)) + done + 1)
        return replace(raw, decimal=".", from_file=False) if from_a_frame else raw

    for batch in batches:
        # Numbers are bounded by the limit on cells, and dictionaries by the size in the file.
        size += sum(cells.nbytes for cells in batch.columns if cells.type in _OF_ANY_LENGTH)
        request.stream_limits.enforce(rows=done + len(batch), columns=len(names), bytes=size)
        batch.validate(full=True)
        yield table(batch)
        done += len(batch)
    if not done:
        yield RawTable(names, [pa.chunked_array([], pa.null())] * len(names), np.arange(0))


def _pandas_notes(schema: pa.Schema) -> tuple[set[str], dict[str, str]]:
    """The columns of the index, and each column's type."""
    index = {name for name in schema.names if name.startswith("__index_level_")}
    try:
        noted = schema.pandas_metadata
        index.update(name for name in noted["index_columns"] if isinstance(name, str))
        return index, {
            of["field_name"]: f"{of['pandas_type']} {of['numpy_type']}" for of in noted["columns"]
        }
    except (KeyError, TypeError, ValueError):
        return index, {}


def _as_noted(cells: pa.ChunkedArray, noted: str) -> pa.ChunkedArray:
    if noted.startswith("categorical") and not pa.types.is_dictionary(cells.type):
        return cells_of(cells.to_pandas(integer_object_nulls=True).astype("category"))
    if " period[" in noted:
        ordinals = cells.fill_null(np.iinfo(np.int64).min).to_numpy()
        periods = pd.arrays.PeriodArray(ordinals, pd.api.types.pandas_dtype(noted.split()[1]))
        return cells_of(pd.Series(periods))
    return declared(cells)
