"""What every format is parsed into."""

import os
import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from samo.arrays import Ints
from samo.errors import InputError
from samo.notices import Notice
from samo.tables.options import Limits
from samo.tables.wording import counted, quoted

_BATCH_CELLS = 200_000
_FOOTNOTE = re.compile(r"\*|[^\W\d][\w ]*: |totals?\b", re.IGNORECASE)


@dataclass
class RawTable:
    """A table as it was saved.

    A column's Arrow type says how much is known about it: a string column is still to be
    interpreted, a dictionary column was declared categorical, and any other is what it says.
    """

    names: list[str]
    columns: list[pa.ChunkedArray]
    row_numbers: Ints
    """Where the user finds each row, from 1."""
    target: int | None = None
    """The position of the target, if the source declares one."""
    decimal: str | None = None
    """The decimal mark of the file as a whole, if it shows one."""
    skipped: dict[str, Sequence[int]] = field(default_factory=dict)
    """The numbers of the lines that are neither names nor data, by reason."""
    notices: list[Notice] = field(default_factory=list)
    from_file: bool = True


class Body(NamedTuple):
    """The part of a file below its header."""

    columns: list[pa.ChunkedArray]
    row_numbers: Ints
    notes: Sequence[int] = ()


def gather(rows: Iterable[tuple[int, list[str]]], width: int, limits: Limits) -> Body:
    """Turns numbered rows into columns of text, in batches so that a limit stops it early."""
    numbers, notes = array("q"), array("q")
    batch: list[str] = []
    chunks = []
    misfit = None
    for number, cells in rows:
        if len(cells) != width and not "".join(cells[width if len(cells) > width else 0 :]).strip():
            cells = (cells + [""] * width)[:width]
        if len(cells) != width:
            if not is_comment(cells[0]):
                misfit = misfit or _misfit(number, cells, width)
                if len(cells) > 1 and not _FOOTNOTE.match(cells[0]):
                    raise misfit
            notes.append(number)
            limits.enforce(rows=len(notes))
            continue
        # A line of mere text is a footnote only if no row follows it.
        if misfit and any(cells):
            raise misfit
        numbers.append(number)
        batch += cells
        if len(batch) >= max(_BATCH_CELLS, 200 * width):
            limits.enforce(rows=len(numbers), columns=width)
            chunks.append(_by_column(batch, width))
            batch = []
    chunks.append(_by_column(batch, width))
    columns = [pa.chunked_array(column) for column in zip(*chunks, strict=True)]
    return Body(columns, np.array(numbers, np.int64), notes)


def is_comment(start: str) -> bool:
    """#12, #ff8800 and #N/A are values."""
    return start == "#" or start.startswith(("# ", "##"))


def _by_column(cells: list[str], width: int) -> list[pa.Array]:
    text = pa.array(cells, pa.string())
    return [text.take(np.arange(column, len(text), width)) for column in range(width)]


def _misfit(number: int, cells: list[str], width: int) -> InputError:
    return InputError(
        f"Line {number} has {counted(len(cells), 'value')} where the table has {width} columns: "
        f"{quoted(','.join(cells))}. Complete or remove the line, and put quotes around any "
        "value that contains the separator."
    )


def native_file(path: Path) -> pa.OSFile:
    """Given a path, Arrow would insist that it is UTF-8."""
    return pa.OSFile(os.fsencode(path))
