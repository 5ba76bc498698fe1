"""The reader's account of a table: the `dataset` object of an answer."""

from typing import Literal

from pydantic import BaseModel

Kind = Literal["numeric", "categorical", "date", "text", "identifier"]


class ColumnReport(BaseModel, frozen=True):
    """`reason` says why a column is left out, or what was done to one that is used."""

    name: str
    kind: Kind
    used: bool
    reason: str | None = None


class DroppedRows(BaseModel, frozen=True):
    """The rows left out for one reason; `first` numbers a few of them as a spreadsheet would."""

    reason: str
    count: int
    first: tuple[int, ...]


class TableReport(BaseModel, frozen=True):
    """`rows` counts the labelled rows, and `columns` lists every column but the target."""

    name: str
    target: str
    positive: str | None = None
    rows: int
    classes: int
    class_counts: dict[str, int]
    columns: tuple[ColumnReport, ...]
    dropped_rows: tuple[DroppedRows, ...] = ()
    sheet: str | None = None
    """The sheet of a workbook, or the file in a zip archive, that was read."""
    encoding: str | None = None
    """How the file's bytes were read as text."""
