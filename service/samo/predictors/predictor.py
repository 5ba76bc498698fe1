"""A trained model: every door predicts through this one class."""

import statistics
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samo.arrays import Floats, Target
from samo.errors import InputError
from samo.execution.threads import native_pools
from samo.notices import Notice
from samo.predictors.blend import Blend
from samo.predictors.classification import in_order
from samo.predictors.report import Report
from samo.tables.cells.dates import DateFormat
from samo.tables.inputs import Inputs
from samo.tables.options import TaskName
from samo.tables.schema import Doubt, Parser, Schema

_TIMED_CALLS = 7


@dataclass(frozen=True, eq=False)
class Predictions:
    predicted: Target
    """Each row's amount, or its class as a position in the predictor's `classes`."""
    details: Floats
    """The ends of each row's interval, or its probabilities."""
    warnings: list[Doubt]


class Predictor:
    """Takes rows as they were given for training, and finds their columns by name."""

    assessment: Report | Callable[["Predictor", float | None], Report]
    """The report, or what will make it, by a deadline if there is one."""

    def __init__(self, schema: Schema, blend: Blend, reference: Inputs) -> None:
        self.schema = schema
        self.blend = blend
        self.reference = reference
        """A few made-up rows, which show how long a row takes and whether a library has changed."""
        order = in_order(schema.labels)
        self.classes = tuple(schema.classes[at] for at in order)
        """As they were written, in the order of the probabilities. Regression has none."""
        self.classes_ = np.array(schema.labels)[order]
        """The same, as the numbers, truth values or texts that they stand for."""
        self.warnings: tuple[Notice, ...] = ()
        """About the model itself: a candidate that failed, or a library that has changed."""

    @property
    def task(self) -> TaskName:
        return "classification" if self.classes else "regression"

    @property
    def columns(self) -> list[str]:
        """The user's name for each column of the clean rows."""
        return [parser.name for parser in (*self.schema.columns, *self.schema.texts)]

    @property
    def report(self) -> Report:
        return self.report_by(None)

    def report_by(self, deadline: float | None) -> Report:
        if not isinstance(self.assessment, Report):
            # Its products are small, and BLAS's threads would mostly wait for each other.
            with native_pools().limit(limits=1):
                self.assessment = self.assessment(self, deadline)
        return self.assessment

    def predict(self, X: Any) -> np.ndarray:
        predicted = self.blend.head.decide(self.blend.answers(self.schema.transform(X)))
        return np.asarray(self.classes_[predicted]) if self.classes else predicted

    def predict_proba(self, X: Any) -> Floats:
        if not self.classes:
            raise InputError("A regression model has no probabilities. Use `predict_interval`.")
        return self.blend.answers(self.schema.transform(X))

    def predict_interval(self, X: Any) -> Floats:
        """For each row, two ends that hold the true amount 9 times in 10."""
        if self.classes:
            raise InputError("A classifier has no intervals. Use `predict_proba`.")
        return self.blend.head.details(self.blend.answers(self.schema.transform(X)))

    def answer(self, rows: Any) -> Predictions:
        """With their details, and what was doubtful in the rows."""
        inputs, doubts = self.schema.read(rows)
        answers, head = self.blend.answers(inputs), self.blend.head
        return Predictions(head.decide(answers), head.details(answers), doubts)

    def save(self, path: str | PathLike[str]) -> None:
        with warnings.catch_warnings():  # libraries add filters as they load
            from samo.predictors.archive import save

        save(self, Path(path))

    def latency_ms(self) -> float:
        """For one row of a DataFrame, in CPU time, which other work does not stretch."""
        cells = {parser.name: _plausible_cell(parser) for parser in self.schema.columns}
        row, times = pd.DataFrame([dict.fromkeys(self.columns, "text") | cells]), []
        for _ in range(_TIMED_CALLS):
            started = time.thread_time()
            self.schema.read(row)
            self.blend.answers(self.reference[:1])
            times.append(time.thread_time() - started)
        return 1000 * statistics.median(times)

    def __repr__(self) -> str:
        members = ", ".join(f"{w:.0%} {name}" for name, w in self.blend.mixture.weights.items())
        return f"Predictor({members})"


def _plausible_cell(parser: Parser) -> object:
    if parser.format:
        return "2020-01-31" if isinstance(parser.format, DateFormat) else np.nan
    return parser.categories.levels[0] if parser.categories else None
