"""A file as new rows to predict: a batch at a time, and with none lost for lack of a label."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from samo.arrays import Ints
from samo.tables.cells.levels import PADDING
from samo.tables.cells.values import is_untyped
from samo.tables.formats.files import read_parts
from samo.tables.formats.raw import RawTable, Request, empty_rows
from samo.tables.names import distinct_names
from samo.tables.notes import unlabelled_notes
from samo.tables.options import Limits, ReadOptions
from samo.tables.rows import EMPTY, HEADERS, NOTES, TOTALS, captioned_totals


def read_batches(
    path: Path,
    options: ReadOptions,
    limits: Limits,
    known: Sequence[str] = (),
    numeric: Collection[str] = (),
) -> Iterator[RawTable]:
    """One batch or more, all with the same names, and every row of them a row of data.

    `known` are the training table's columns, and `numeric` those that it read as numbers or dates.
    They settle what a few rows cannot: the header, the sheet, and what is a note.
    Text, Parquet and Arrow are streamed, and may have any number of rows and bytes.
    """
    request = Request(options, limits, True, distinct_names(known), frozenset(numeric))
    parts = read_parts(path, request)
    part = next(parts)
    measured = [at for at, name in enumerate(distinct_names(part.names)) if name in numeric]
    for following in parts:
        yield _data_rows(part, measured, last=False)
        part = following
    yield _data_rows(part, measured, last=True)


def _data_rows(raw: RawTable, numeric: list[int], *, last: bool) -> RawTable:
    if not raw.laid_out or len(raw.row_numbers) < 2:
        return raw
    reasons = {
        HEADERS: _headers(raw),
        NOTES: unlabelled_notes(raw, numeric),
        TOTALS: captioned_totals(raw),
    }
    if raw.sheets and len(raw.names) > 1:
        reasons[EMPTY] = empty_rows(raw.columns)  # They are a sheet's blank lines.
    wanted = np.ones(len(raw.row_numbers), bool)
    for rows in reasons.values():
        wanted[rows] = False
    if last and not raw.sheets:
        # Spreadsheets pad the end of a CSV file. One empty last row is more likely a row of gaps.
        empty = empty_rows(raw.columns)
        end = np.setdiff1d(np.flatnonzero(wanted), empty).max(initial=-1)
        if len(wanted) - end > 2:
            reasons[EMPTY] = empty[empty > end]
            wanted[end + 1 :] = False
    if wanted.all():
        return raw
    skipped = {reason: raw.row_numbers[rows].tolist() for reason, rows in reasons.items()}
    return replace(
        raw,
        columns=[cells.filter(wanted) for cells in raw.columns],
        row_numbers=raw.row_numbers[wanted],
        skipped=raw.skipped | skipped,
    )


def _headers(raw: RawTable) -> Ints:
    """Files joined end to end keep theirs. Numbers as names could just as well be a row."""
    wordy = len(raw.names) > 1 and any(map(str.isalpha, "".join(raw.names)))
    rows = np.arange(len(raw.row_numbers) if wordy else 0)
    for name, cells in zip(raw.names, raw.columns, strict=True):
        if len(rows) and is_untyped(cells):
            rows = rows[np.asarray(pc.equal(pc.utf8_trim(cells.take(rows), PADDING), name))]
    return rows
