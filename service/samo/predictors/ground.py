"""A table with its folds: all that a worker needs to fit one candidate on one of them."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse

from samo.arrays import Floats, Fold, Ints, Target
from samo.catalogue.candidate import Candidate, Spec
from samo.evaluation.validation import Encoded, Terms, encode_fold, run_fold
from samo.predictors.blend import Model
from samo.predictors.goal import Head
from samo.tables.inputs import Inputs
from samo.tables.sampling import stratified_order
from samo.tasks.task import SEED

MANY_ROWS = 200_000
WHOLE = -1
"""The number of the fold that trains on every row."""

_MOST_KEPT_CELLS = 20_000_000
_ROWS_AT_ONCE = 50_000
_MOST_ENCODED_CELLS = 45_000_000


class Fitted(NamedTuple):
    model: Model
    outputs: Floats
    seconds: float


@dataclass(eq=False)
class Ground:
    inputs: Inputs
    target: Target
    strata: Ints
    weights: Floats | None
    head: Head
    rows: Ints
    folds: list[Fold]
    effort: float
    _kept: dict[tuple[str, int], tuple[Fold, Encoded]] = field(default_factory=dict)

    def fit(self, candidate: Candidate, number: int, max_seconds: float | None) -> Fitted:
        started = time.thread_time()
        parameters = {"max_seconds": max_seconds} if max_seconds else {}
        if isinstance(candidate.estimator, Spec):
            # Models that differ in their luck too make a better mean.
            parameters["random_state"] = max(number, 0)
            parameters["effort"] = self.effort * candidate.estimator.arguments.get("effort", 1)
        fold, encoded = self._encoded(candidate, number)
        terms = Terms(self.weights, number != WHOLE, parameters)
        run = run_fold(
            candidate, self.inputs, self.target, fold, labelled=False, terms=terms, encoded=encoded
        )
        outputs = self.head.outputs_of(run.model, run.prediction.scores)
        if not np.isfinite(outputs).all():
            raise ValueError("Its predictions are not numbers")
        return Fitted(Model(run.encoder, run.model), outputs, time.thread_time() - started)

    def _encoded(self, candidate: Candidate, number: int) -> tuple[Fold, Encoded]:
        """Kept for the next candidate with the same encoder, while there is room."""
        if (key := (repr(candidate.encoder), number)) in self._kept:
            return self._kept[key]
        fold = (self.rows, self.rows[:2]) if number == WHOLE else self.folds[number]
        if candidate.tuned and len(fold[0]) > MANY_ROWS:
            return self._encoded_in_parts(candidate, fold)
        encoded = encode_fold(candidate, self.inputs, self.target, fold)
        kept_cells = sum(each.train.size for _, each in list(self._kept.values()))
        if kept_cells + encoded.train.size < _MOST_KEPT_CELLS:
            self._kept[key] = fold, encoded
        return fold, encoded

    def _encoded_in_parts(self, candidate: Candidate, fold: Fold) -> tuple[Fold, Encoded]:
        """In bounded memory: the encoder learns from a sample, and a wide one gets fewer rows.

        Those are the encoders of models whose budget of work would not reach the rest anyway.
        """
        train, test = fold
        train = train[stratified_order(self.strata[train], SEED)]
        first = encode_fold(candidate, self.inputs, self.target, (train[:_ROWS_AT_ONCE], test))
        most_cells = max(_MOST_ENCODED_CELLS, 2 * len(train) * self.inputs.shape[1])
        train = train[: max(most_cells * _ROWS_AT_ONCE // first.train.size, _ROWS_AT_ONCE)]
        starts = range(_ROWS_AT_ONCE, len(train), _ROWS_AT_ONCE)
        parts = (first.encoder.transform(self.inputs[train[at:][:_ROWS_AT_ONCE]]) for at in starts)
        if sparse.issparse(first.train):
            features = sparse.vstack([first.train, *parts], format="csr")
        else:
            features = np.empty_like(first.train, shape=(len(train), first.train.shape[1]))
            features[:_ROWS_AT_ONCE] = first.train
            for at, part in zip(starts, parts, strict=True):
                features[at : at + _ROWS_AT_ONCE] = part
        return (train, test), first._replace(train=features)
