"""The answer of `samo views`."""

from typing import Literal

from pydantic import BaseModel

from samo.notices import Notice
from samo.tables.report import TableReport

Role = Literal["baseline", "view", "fusion"]
Order = Literal["benefit", "lowest_confidence", "random"]


class View(BaseModel, frozen=True):
    """`rows` counts the labelled rows in which the view is not empty."""

    name: str
    columns: tuple[str, ...]
    rows: int


class Score(BaseModel, frozen=True):
    """`seconds` is the CPU time of the median fold.

    A fusion's `lead` is over the best single view. Its `p_value` is two-sided, and adjusted for
    the number of fusions.
    """

    method: str
    role: Role
    accuracy: float
    interval: tuple[float, float]
    f1: float
    seconds: float
    lead: float | None = None
    p_value: float | None = None


class Unscored(BaseModel, frozen=True):
    method: str
    status: Literal["refused", "failed"]
    reason: str


class Comparison(BaseModel, frozen=True):
    """`scores` has the most accurate first."""

    rows: int
    folds: int
    best_view: str
    scores: tuple[Score, ...]
    unscored: tuple[Unscored, ...]


class Point(BaseModel, frozen=True):
    """`effective_rate` is the part of the acquired rows that turn from wrong to right."""

    share: float
    accuracy: float
    effective_rate: float | None


class RankedRow(BaseModel, frozen=True):
    """`predicted` is the class without the costly view, and `confidence` its probability."""

    rank: int
    row: int
    identifier: str | None
    acquired: bool
    benefit: float
    predicted: str
    confidence: float
    label: str | None


class Acquisition(BaseModel, frozen=True):
    """`curves` are measured on `rows` held-out rows, which have the costly view and a label.

    `top` comes from the `waiting` rows, which lack that view, or from all if there are none.
    """

    costly: str
    rows: int
    curves: dict[Order, tuple[Point, ...]]
    waiting: int
    top: tuple[RankedRow, ...]


class Report(BaseModel, frozen=True):
    dataset: TableReport
    views: tuple[View, ...]
    seed: int
    comparison: Comparison
    acquisition: Acquisition
    warnings: tuple[Notice, ...]
    plot: str | None = None
