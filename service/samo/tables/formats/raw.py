"""What every format is parsed into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from samo.arrays import Ints
from samo.errors import InputError
from samo.notices import Notice
from samo.tables.options import Limits
from samo.tables.wording import quoted

_BATCH_CELLS = 200_000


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
    """The numbers of the rows above the data that are neither names nor data, by reason."""
    notices: list[Notice] = field(default_factory=list)


def gather(
    rows: Iterable[tuple[int, list[str]]], width: int, limits: Limits
) -> tuple[list[pa.ChunkedArray], Ints]:
    """Turns numbered rows into columns of text, in batches so that a limit stops it early."""
    numbers: list[int] = []
    batch: list[str] = []
    chunks = []
    for number, cells in rows:
        numbers.append(number)
        batch += cells if len(cells) == width else _fitted(number, cells, width)
        if len(batch) >= max(_BATCH_CELLS, 200 * width):
            limits.enforce(rows=len(numbers), columns=width)
            chunks.append(_by_column(batch, width))
            batch = []
    chunks.append(_by_column(batch, width))
    columns = [pa.chunked_array(column) for column in zip(*chunks, strict=True)]
    return columns, np.array(numbers, np.int64)


def _by_column(cells: list[str], width: int) -> list[pa.Array]:
    text = pa.array(cells, pa.string())
    return [text.take(np.arange(column, len(text), width)) for column in range(width)]


def _fitted(number: int, cells: list[str], width: int) -> list[str]:
    """Spare separators and lines of mere text do no harm; any other odd row may be shifted."""
    if len(cells) > width and not "".join(cells[width:]).strip():
        return cells[:width]
    if len(cells) <= 1 or not "".join(cells).strip() or cells[0].startswith("#"):
        return [" ".join(cells), *[""] * (width - 1)]
    raise InputError(
        f"Line {number} has {len(cells)} values where the table has {width} columns: "
        f"{quoted(','.join(cells))}. Complete or remove the line, and put quotes around any "
        "value that contains the separator."
    )
