"""Fits each preset on each table's folds, and keeps its predictions. A rerun skips those kept."""

import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.automl.tasks import TARGET
from samo.arrays import is_amounts
from samo.catalogue.candidate import Candidate
from samo.evaluation.validation import stops_early
from samo.tables.amounts import strata_of
from samo.tables.inputs import Inputs
from samo.tasks.classification import stratified_folds

MOST_TEST_ROWS = 3000


class Split:
    """A table that `benchmarks.automl` drew. To save time, only the first folds are fitted."""

    def __init__(self, splits: Path, name: str, text_columns: list[str]) -> None:
        train, test = (pd.read_parquet(splits / f"{name}.{p}.parquet") for p in ("train", "test"))
        table = pd.concat([train, test.head(MOST_TEST_ROWS)], ignore_index=True)
        self.name, self.labels = name, table.pop(TARGET).to_numpy()
        self.regression = is_amounts(self.labels)
        self.inputs = _inputs(table, text_columns)
        self.test = np.arange(len(train), len(table))
        known = self.labels[: len(train)]
        folds = stratified_folds(strata_of(known) if self.regression else known)
        self.folds = folds[: 5 if len(train) < 500 else 3 if len(train) < 2000 else 2]
        self.held = np.concatenate([held for _, held in self.folds])


def measure(split: Split, preset: Candidate, store: Path) -> dict[str, np.ndarray]:
    """Out-of-fold and test predictions, and the CPU seconds that five folds would take."""
    path = store / f"{split.name}.{preset.fingerprint}.npz"
    if not path.exists():
        X, y = split.inputs, split.labels
        held_answers, test_answers, seconds = [], [], []
        for train, held in split.folds:
            started = time.process_time()
            encoder, model = preset.encoder(), preset.estimator()
            rows = encoder.fit_transform(X[train], y[train])
            held_rows = encoder.transform(X[held])
            watched = {"X_val": held_rows, "y_val": y[held]} if stops_early(model) else {}
            model.fit(rows, y[train], **watched)
            answer = model.predict if split.regression else model.predict_proba
            held_answers.append(answer(held_rows))
            seconds.append(time.process_time() - started)
            test_answers.append(answer(encoder.transform(X[split.test])))
        np.savez(
            path,
            held=np.concatenate(held_answers),
            test=np.mean(test_answers, axis=0),
            seconds=5 * np.median(seconds),
        )
    return dict(np.load(path))


def _inputs(table: pd.DataFrame, text_columns: list[str]) -> Inputs:
    categorical = ~table.dtypes.map(pd.api.types.is_numeric_dtype).to_numpy(bool)
    cells = np.empty(table.shape)
    cells[:, ~categorical] = table.loc[:, ~categorical].to_numpy(float)
    for position in np.flatnonzero(categorical):
        codes = pd.factorize(table.iloc[:, position], sort=True)[0]
        cells[:, position] = np.where(codes < 0, np.nan, codes)
    texts = table[text_columns].fillna("").to_numpy(object)
    return Inputs(cells, categorical, np.zeros_like(categorical), texts)
