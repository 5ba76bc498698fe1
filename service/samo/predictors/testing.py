"""A predictor's score on a file of labelled rows that it was not trained on."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samo.arrays import Floats
from samo.errors import InputError
from samo.notices import Notice
from samo.predictors.classification import Goal, Truth, in_order
from samo.predictors.estimating import Verdicts, estimate
from samo.predictors.predictor import Predictor
from samo.predictors.report import Report
from samo.tables.cells.categories import Categories
from samo.tables.formats.files import read_file
from samo.tables.inputs import UNSEEN, Inputs
from samo.tables.names import loosely
from samo.tables.options import Limits, ReadOptions
from samo.tables.reading import Table
from samo.tables.schema import Doubt, Parser, Schema
from samo.tables.wording import counted, quoted


@dataclass(frozen=True, eq=False)
class Examples:
    inputs: Inputs
    labels: Floats
    """Positions in a predictor's classes. NaN is a gap, and `UNSEEN` an unknown class."""
    doubts: list[Doubt]


def read_test(path: Path, schema: Schema, options: ReadOptions, limits: Limits) -> Examples:
    target = schema.names[schema.target]
    try:
        raw = read_file(path, options.model_copy(update={"sheet": None}), limits)
        inputs, doubts = schema.read(raw)
    except InputError as error:
        raise type(error)(f"The test file cannot be used. {error}") from error
    places = [at for at, name in enumerate(raw.names) if name and loosely(name) == loosely(target)]
    if not (any(raw.names) and target) and len(raw.names) == len(schema.names):
        places = [schema.target]
    if not places:
        raise InputError(f"The test file has no column {quoted(target)} to compare with.")
    classes = Categories(tuple(schema.classes[at] for at in in_order(schema.labels)))
    labels = Parser(target, categories=classes).read(raw.columns[places[0]], raw.decimal, False, [])
    if not (labels >= 0).any():
        raise InputError(f"No row of the test file has a class of {quoted(target)} from training.")
    return Examples(inputs, labels, doubts)


def tested(report: Report, predictor: Predictor, examples: Examples, table: Table) -> Report:
    goal, trained_on = Goal.of(report.metric, table.dataset, table.schema)
    known = np.flatnonzero(examples.labels >= 0)
    probabilities = predictor.blend.probabilities(examples.inputs[known])
    truth = Truth(examples.labels[known].astype(np.int64), np.ones(len(known)))
    verdicts = Verdicts(probabilities, probabilities * predictor.blend.rule, truth, known)
    score = estimate(verdicts, goal, np.bincount(trained_on) / len(trained_on), len(known))
    warnings = [*report.warnings, *_notices(examples)]
    return report.model_copy(update={"test": score, "warnings": warnings})


def _notices(examples: Examples) -> Iterator[Notice]:
    for doubt in examples.doubts:
        yield Notice(code=doubt.code, message=f"Test file: {doubt.message}")
    reasons = {
        "with no label": np.isnan(examples.labels),
        "of a class that training never saw, which no model can get right": examples.labels
        == UNSEEN,
    }
    for reason, rows in reasons.items():
        if count := int(rows.sum()):
            message = f"The test score leaves out {counted(count, 'row')} {reason}."
            yield Notice(code="untested_rows", message=message)
