"""The reader's account of a table: the `dataset` object of an answer."""

from typing import Literal

from pydantic import BaseModel, Field

from samo.tables.options import TaskName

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


class TargetSummary(BaseModel, frozen=True):
    """Of a number to predict, in its own unit."""

    minimum: float
    maximum: float
    mean: float
    median: float
    standard_deviation: float = Field(description="The RMSE of always answering the mean")
    absolute_deviation: float = Field(description="The MAE of always answering the median")


class TableReport(BaseModel, frozen=True):
    """`rows` counts the labelled rows, and `columns` lists every column but the target."""

    name: str
    target: str
    task: TaskName = "classification"
    task_reason: str = ""
    """Why the target was taken so."""
    positive: str | None = None
    rows: int
    classes: int
    """0 for regression."""
    class_counts: dict[str, int]
    target_summary: TargetSummary | None = None
    columns: tuple[ColumnReport, ...]
    dropped_rows: tuple[DroppedRows, ...] = ()
    sheet: str | None = None
    """The sheet of a workbook, or the file in a zip archive, that was read."""
    encoding: str | None = None
    """How the file's bytes were read as text."""
