"""Scouts that are the modern candidates themselves, with a part of their effort and of the rows.

They are the whole probe for regression, and an addition to it for classification. As there, the
budget counts work and never time, so that one table has one answer.
"""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import sklearn

from samo.arrays import Fold
from samo.catalogue.candidate import Algorithm
from samo.catalogue.registry import CATALOGUES
from samo.evaluation.validation import Encoded, Terms, encode_fold, run_fold
from samo.profiling.canonical import CanonicalTable
from samo.profiling.probe import names
from samo.profiling.probe.folds import dealt_fold, rows_of_largest_classes
from samo.tables.amounts import summarise
from samo.tables.inputs import Inputs
from samo.tasks.metrics import METRICS
from samo.tasks.registry import TASKS
from samo.tasks.task import FOLDS, Prediction, Stakes, rarer_of

# Up to so many rows: the folds to cut, and how many of them to run.
_SCHEDULE = ((400, 5, 5), (1_200, 4, 4), (3_000, 3, 2), (math.inf, 3, 1))
_MOST_CELLS = 400_000
_MOST_CHARACTERS = 150_000
_ROWS_PER_CLASS = 4
_EFFORT = 0.1
# The rows that a scout may train on, in all its folds together.
_USUAL_ROWS = 7_000
_ROWS = {
    "lightgbm_median": 4_000,
    "regularised_linear": 4_000,
    "extra_trees": 3_600,
    "laplace_kernel": 2_400,
    "matern_kernel": 2_400,
}


def rehearse(table: CanonicalTable, scouts: Sequence[Algorithm]) -> dict[str, float]:
    """These scouts' values, which do not depend on the others; NaN for one that failed."""
    target, inputs, folds = table.target, _inputs(table), list(_folds(table))
    summary = None if table.amounts is None else summarise(table.amounts)
    stakes = Stakes(table.positive, table.weights, rarer_of(table.labels))
    fewest, full_rows = _ROWS_PER_CLASS * (table.labels.max() + 1), len(target) * (1 - 1 / FOLDS)
    trials: dict[str, list[float]] = defaultdict(list)

    def guess(scout: Algorithm, fold: Fold, rows: int, shared: dict[str, Encoded]) -> Prediction:
        train, test = fold
        if scout == "chance":
            return Prediction.of_amounts(np.full(len(test), target[train].mean()))
        candidate = CATALOGUES[table.task][scout]
        if (key := repr(candidate.encoder)) not in shared:
            shared[key] = encode_fold(candidate, inputs, target, fold)
        terms = Terms(stop_on_test=True, parameters={"effort": _EFFORT})
        encoded = shared[key]._replace(train=shared[key].train[:rows])
        fold = train[:rows], test
        return run_fold(candidate, inputs, target, fold, terms=terms, encoded=encoded).prediction

    with (
        warnings.catch_warnings(action="ignore"),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        for train, test in folds:
            shared: dict[str, Encoded] = {}
            for scout in scouts:
                rows = min(len(train), max(_ROWS.get(scout, _USUAL_ROWS) // len(folds), fewest))
                with suppress(ValueError, np.linalg.LinAlgError):
                    said = guess(scout, (train, test), rows, shared)
                    for name, score in (
                        TASKS[table.task].measure(target[test], said, stakes).items()
                    ):
                        trials[names.score_name(scout, name)].append(
                            score / METRICS[name].unit(summary)
                        )
                    trials[names.effort_name(scout)].append(min(rows / full_rows, 1))
        values = {name: float(np.nanmean(each)) for name, each in trials.items()}
    values[names.TESTED_ROWS] = sum(len(test) for _, test in folds)
    return {name: values.get(name, np.nan) for name in names.rehearsal_names(scouts, table.task)}


def _folds(table: CanonicalTable) -> Iterator[Fold]:
    rows = rows_of_largest_classes(table.labels)[: max(_MOST_CELLS // table.cells.shape[1], 200)]
    parts, count = next((p, c) for limit, p, c in _SCHEDULE if len(rows) <= limit)
    for number in range(min(count, len(rows))):
        train, test = dealt_fold(table.labels[rows], min(parts, len(rows)), number)
        yield rows[train], rows[test]


def _inputs(table: CanonicalTable) -> Inputs:
    texts = np.empty((len(table.labels), int(bool(table.texts))), object)
    if table.texts:
        texts[:, 0] = [text[: _MOST_CHARACTERS // len(texts)] for text in table.texts]
    return Inputs(table.cells, table.categorical, np.zeros_like(table.categorical), texts)
