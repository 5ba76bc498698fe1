"""What every format is parsed into."""

import re
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samo.arrays import Ints
from samo.errors import InputError
from samo.notices import Notice
from samo.tables.cells.levels import PADDING
from samo.tables.cells.values import is_untyped
from samo.tables.options import Limits, ReadOptions
from samo.tables.wording import counted, quoted

_BATCH_CELLS = 200_000
_FOOTNOTE = re.compile(r"\*|[^\W\d][\w ]*: |totals?\b", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\t|]|[;,]\S")


@dataclass(frozen=True)
class Request:
    """What a file is read for: to learn from, or as new rows for what was learnt."""

    options: ReadOptions
    limits: Limits
    new_rows: bool = False
    known: Sequence[str] = ()
    """The training table's columns."""
    numeric: frozenset[str] = frozenset()
    """Those of them that hold numbers."""

    @cached_property
    def stream_limits(self) -> Limits:
        """New rows pass through a batch at a time, so there may be any number of them."""
        lifted = dict.fromkeys(("max_bytes", "max_rows", "max_cells"), sys.maxsize)
        return self.limits.model_copy(update=lifted) if self.new_rows else self.limits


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
    laid_out: bool = False
    """Whether someone could have put notes and totals among the rows, as in a CSV file."""
    encoding: str | None = None
    sheet: str | None = None
    sheets: Sequence[str] = ()
    """Those that could be read instead, and this one."""
    from_file: bool = True


class Body(NamedTuple):
    """The part of a file below its header."""

    columns: list[pa.ChunkedArray]
    row_numbers: Ints
    notes: Sequence[int] = ()


def gather(rows: Iterable[tuple[int, list[str]]], width: int) -> Iterator[Body]:
    """Turns numbered rows into columns of text, in one batch or more."""
    numbers, notes = array("q"), array("q")
    batch: list[str] = []
    misfit = None
    for number, cells in rows:
        if len(cells) != width and not "".join(cells[width if len(cells) > width else 0 :]).strip():
            cells = (cells + [""] * width)[:width]
        if len(cells) != width:
            if not is_comment(cells[0]) and not (len(cells) < width and is_prose(cells)):
                misfit = misfit or _misfit(number, cells, width)
                if len(cells) > 1 and not _FOOTNOTE.match(cells[0]):
                    raise misfit
            notes.append(number)
        # What could be a broken row is a footnote only if no row follows it.
        elif misfit and any(cells):
            raise misfit
        else:
            numbers.append(number)
            batch += cells
        if len(batch) + len(notes) >= max(_BATCH_CELLS, 200 * width):
            yield _body(batch, width, numbers, notes)
            batch, numbers, notes = [], array("q"), array("q")
    yield _body(batch, width, numbers, notes)


def is_prose(cells: Sequence[str]) -> bool:
    """Whether a line that is short of values is a title or a note, and not a broken row."""
    if any(_SEPARATOR.search(cell) or re.fullmatch(r"[\W\d]+", cell) for cell in cells):
        return False
    words = len(cells[0].split())
    return bool(_FOOTNOTE.match(cells[0])) or words > min(len(cells), 2)


def empty_rows(columns: Sequence[pa.ChunkedArray]) -> Ints:
    rows = np.arange(len(columns[0]))
    for cells in columns:
        if len(rows) and is_untyped(cells):
            text = pc.utf8_trim(cells.take(rows), PADDING).fill_null("")
            rows = rows[np.asarray(pc.equal(text, ""))]
        elif len(rows):
            rows = rows[np.asarray(cells.take(rows).is_null())]
    return rows


def unusable(rows: int) -> pa.ChunkedArray:
    """Stands for a column of lists or records."""
    return pa.chunked_array([pa.nulls(rows, pa.list_(pa.null()))])


def spelt(value: object) -> str:
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def is_comment(start: str) -> bool:
    """#12, #ff8800 and #N/A are values."""
    return start == "#" or start.startswith(("# ", "##"))


def _body(cells: list[str], width: int, numbers: Sequence[int], notes: Sequence[int]) -> Body:
    text = pa.chunked_array([pa.array(cells, pa.string())])
    columns = [text.take(np.arange(column, len(text), width)) for column in range(width)]
    return Body(columns, np.array(numbers, np.int64), notes)


def _misfit(number: int, cells: list[str], width: int) -> InputError:
    return InputError(
        f"Line {number} has {counted(len(cells), 'value')} where the table has {width} columns: "
        f"{quoted(','.join(cells))}. Complete or remove the line, and put quotes around any "
        "value that contains the separator."
    )
