"""The probe for regression. Its scouts are the candidates themselves, with a part of their effort.

As in the other probe, the budget counts work and never time, so that one table has one answer.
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
from samo.catalogue.registry import CATALOGUES, REFERENCES
from samo.evaluation.validation import Encoded, Terms, encode_fold, run_fold
from samo.profiling.canonical import CanonicalTable
from samo.profiling.probe import names
from samo.profiling.probe.folds import dealt_fold
from samo.tables.amounts import summarise
from samo.tables.inputs import Inputs
from samo.tables.sampling import stratified_order
from samo.tasks.metrics import METRICS
from samo.tasks.regression import errors
from samo.tasks.task import FOLDS, Prediction

_SEED = 100
# Up to so many rows: the folds to cut, and how many of them to run.
_SCHEDULE = ((400, 5, 5), (1_200, 4, 4), (3_000, 3, 2), (math.inf, 3, 1))
_MOST_CELLS = 400_000
_MOST_CHARACTERS = 150_000
# Each scout's effort, and the rows that it may train on in all its folds together.
_ALLOWED: dict[Algorithm, tuple[float, int]] = {
    "lightgbm": (0.1, 7_000),
    "lightgbm_median": (0.06, 4_000),
    "extra_trees": (0.1, 3_600),
    "embedding_network": (0.1, 7_000),
    "matern_kernel": (0.1, 2_400),
    "regularised_linear": (1, 7_000),
    "spline_linear": (1, 7_000),
    "chance": (1, 7_000),
}


def run_probe(table: CanonicalTable, scouts: Sequence[Algorithm]) -> dict[str, float]:
    """These scouts' values, which do not depend on the others; NaN for one that failed."""
    assert table.amounts is not None
    amounts, summary, inputs = table.amounts, summarise(table.amounts), _inputs(table)
    folds, full_rows = list(_folds(table)), len(amounts) * (1 - 1 / FOLDS)
    candidates = CATALOGUES["regression"] | {"chance": REFERENCES["regression"]["mean"]}
    trials: dict[str, list[float]] = defaultdict(list)
    with (
        warnings.catch_warnings(action="ignore"),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        for train, test in folds:
            shared: dict[str, Encoded] = {}
            for scout in scouts:
                candidate, (effort, rows) = candidates[scout], _ALLOWED[scout]
                rows = min(len(train), rows // len(folds))
                with suppress(ValueError, np.linalg.LinAlgError):
                    if scout == "chance":
                        guess = Prediction.of_amounts(np.full(len(test), amounts[train].mean()))
                    else:
                        if (key := repr(candidate.encoder)) not in shared:
                            shared[key] = encode_fold(candidate, inputs, amounts, (train, test))
                        guess = run_fold(
                            candidate,
                            inputs,
                            amounts,
                            (train[:rows], test),
                            terms=Terms(stop_on_test=True, parameters={"effort": effort}),
                            encoded=shared[key]._replace(train=shared[key].train[:rows]),
                        ).prediction
                    for metric, score in errors(amounts[test], guess).items():
                        relative = score / METRICS[metric].unit(summary)
                        trials[names.score_name(scout, metric)].append(relative)
                    trials[names.effort_name(scout)].append(min(rows / full_rows, 1))
        values = {name: float(np.nanmean(each)) for name, each in trials.items()}
    values[names.TESTED_ROWS] = sum(len(test) for _, test in folds)
    own = tuple(f"probe.{scout}." for scout in scouts)
    every = names.ROSTERS["regression"].names
    return {name: values.get(name, np.nan) for name in every if name.startswith(own)}


def _folds(table: CanonicalTable) -> Iterator[Fold]:
    rows = stratified_order(table.labels, _SEED)[: max(_MOST_CELLS // table.cells.shape[1], 200)]
    parts, count = next((p, c) for limit, p, c in _SCHEDULE if len(rows) <= limit)
    for number in range(min(count, len(rows))):
        train, test = dealt_fold(table.labels[rows], min(parts, len(rows)), number)
        yield rows[train], rows[test]


def _inputs(table: CanonicalTable) -> Inputs:
    texts = np.empty((len(table.labels), int(bool(table.texts))), object)
    if table.texts:
        texts[:, 0] = [text[: _MOST_CHARACTERS // len(texts)] for text in table.texts]
    return Inputs(table.cells, table.categorical, np.zeros_like(table.categorical), texts)
