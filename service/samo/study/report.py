"""A study's findings as tables, for a terminal, a page or a spreadsheet."""

import csv
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure
from pydantic import BaseModel, Field

from samo.study.design import Design
from samo.study.paper import published
from samo.tasks.metrics import MetricName

Row = dict[str, float]


class Table(BaseModel, frozen=True):
    name: str
    title: str
    formats: dict[str, str] = Field(exclude=True, description="Each column, and how to print it")
    rows: dict[str, Row]
    published: dict[str, Row] = Field(default={}, description="The paper's figures, where any")
    note: str = Field(default="", description="What a reader must know to judge the figures")

    @property
    def header(self) -> list[str]:
        return ["", *self.formats]

    @property
    def lines(self) -> list[list[str]]:
        """Ours, and then the paper's figure in brackets."""
        return [[row, *(self._cell(row, column) for column in self.formats)] for row in self.rows]

    def _cell(self, row: str, column: str) -> str:
        ours, theirs = self.rows[row][column], self.published.get(row, {}).get(column)
        text = "-" if math.isnan(ours) else format(ours, self.formats[column])
        return text if theirs is None else f"{text} ({theirs:{self.formats[column]}})"


Findings = tuple[list[Table], dict[str, Figure]]
"""A study's tables, and its plots by file name."""


class Report(BaseModel, frozen=True):
    study: str
    datasets: int
    design: Design
    tables: list[Table]

    def write(self, folder: Path) -> None:
        """One Markdown page, and a CSV file of our own figures for each table."""
        page = [f"# {self.study.capitalize()}", "", self.scope]
        for table in self.tables:
            rule = ["---", *["--:"] * len(table.formats)]
            page += ["", f"## {table.title}", ""]
            page += [f"| {' | '.join(line)} |" for line in (table.header, rule, *table.lines)]
            page += ["", table.note] if table.note else []
            path = folder / f"{self.study}-{table.name}.csv"
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, ["method", *table.formats])
                writer.writeheader()
                writer.writerows({"method": name} | row for name, row in table.rows.items())
        (folder / f"{self.study}.md").write_text("\n".join(page) + "\n", "utf-8")

    @property
    def scope(self) -> str:
        design = self.design
        split = " Related datasets may fall in different folds." if design.split_families else ""
        return (
            f"Datasets: {self.datasets}. Seeds: {design.seeds}. Evaluations in a search of the"
            f" paper recipe: {design.ants * design.iterations}. Published figures are in brackets."
            f"{split}"
        )


def by_target(
    name: str,
    title: str,
    style: str,
    methods: Sequence[str],
    metrics: Sequence[MetricName],
    measure: Callable[[str, MetricName], float],
    note: str = "",
) -> Table:
    """One of the paper's tables: a row for each method, and a column for each target."""
    ours = {method: {metric: measure(method, metric) for metric in metrics} for method in methods}
    theirs = {method: published(name, method) for method in methods}
    return Table(
        name=name,
        title=title,
        formats=dict.fromkeys([*metrics, "mean"], style),
        rows={method: _with_mean(row, metrics) for method, row in ours.items()},
        published={
            method: _with_mean(row, metrics)
            for method, row in theirs.items()
            if row.keys() >= set(metrics)
        },
        note=note,
    )


def _with_mean(figures: Mapping[MetricName, float], metrics: Sequence[MetricName]) -> Row:
    row: Row = {metric: figures[metric] for metric in metrics}
    return row | {"mean": fmean(row.values())}
