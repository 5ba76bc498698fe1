"""A predictor's score on a file of labelled rows that it was not trained on."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samo.arrays import Floats
from samo.errors import InputError
from samo.notices import Notice
from samo.predictors.brief import goal_of
from samo.predictors.classification import in_order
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
    target: Floats
    """Amounts, or positions in a predictor's classes. NaN is a gap."""
    unknown: int
    """How many of the gaps stand for a class that training never saw."""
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
    cells = raw.columns[places[0]]
    if schema.amount:
        try:
            amounts = Parser(target, schema.amount).read(cells, raw.decimal, True, [])
        except InputError as error:
            raise InputError(f"In the test file's column {quoted(target)}, {error}") from error
        if np.isnan(amounts).all() or np.isinf(amounts).any():
            raise InputError(f"The test file's column {quoted(target)} is empty or infinite.")
        return Examples(inputs, amounts, 0, doubts)
    classes = Categories(tuple(schema.classes[at] for at in in_order(schema.labels)))
    labels = Parser(target, categories=classes).read(cells, raw.decimal, False, [])
    if not (labels >= 0).any():
        raise InputError(f"No row of the test file has a class of {quoted(target)} from training.")
    return Examples(inputs, np.where(labels >= 0, labels, np.nan), np.sum(labels == UNSEEN), doubts)


def tested(report: Report, predictor: Predictor, examples: Examples, table: Table) -> Report:
    goal, _ = goal_of(report.metric, table, None)
    known, blend = np.flatnonzero(~np.isnan(examples.target)), predictor.blend
    truth = goal.truth(examples.target[known], np.ones(len(known)))
    verdicts = Verdicts.of(blend.head, blend.answers(examples.inputs[known]), truth, known)
    score = estimate(verdicts, goal, len(known))
    warnings = [*report.warnings, *_notices(examples)]
    return report.model_copy(update={"test": score, "warnings": warnings})


def _notices(examples: Examples) -> Iterator[Notice]:
    for doubt in examples.doubts:
        yield Notice(code=doubt.code, message=f"Test file: {doubt.message}")
    reasons = {
        "with no label": np.isnan(examples.target).sum() - examples.unknown,
        "of a class that training never saw, which no model can get right": examples.unknown,
    }
    for reason, count in reasons.items():
        if count:
            message = f"The test score leaves out {counted(count, 'row')} {reason}."
            yield Notice(code="untested_rows", message=message)
