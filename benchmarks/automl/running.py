"""Runs a contender over the splits. Each result is appended at once, so a run can be resumed."""

import gc
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.automl import results
from benchmarks.automl.clock import cpu_seconds
from benchmarks.automl.contenders import CONTENDERS, Fitted
from benchmarks.automl.tasks import TARGET, split, task_of


def run(contender: str, work: Path, tables: list[str], out: Path) -> None:
    done = results.read(out).get(contender, pd.DataFrame()).index
    fits = {table: CONTENDERS[contender] for table in tables if table not in done}
    regression = results.is_regression(results.tables_of(work))
    if contender == "samo_equal_time":
        stored = results.stored(regression)
        # `out` comes first to set the clock, and last so that its own results win.
        found = results.read_on_one_clock(out, stored, work / "results", out)
        allowed = found["autogluon"].dropna()
        fits = {
            table: partial(fit, seconds=float(allowed.fit_seconds[table]))
            for table, fit in fits.items()
            if table in allowed.index
        }
    if fits:
        _warm_up(CONTENDERS[contender], regression)
    for table, fit in fits.items():
        train, test = (
            pd.read_parquet(work / "splits" / f"{table}.{part}.parquet")
            for part in ("train", "test")
        )
        try:
            result = measure(fit, train, test)
        except Exception as error:
            traceback.print_exc()
            result = {"note": f"{type(error).__name__}: {error}".splitlines()[0]}
        results.append(out, contender, {"table": table, **result})
        if "low" in result:
            row = {"table": table, **result}
            results.append(out / results.INTERVALS, contender, row, results.INTERVAL_COLUMNS)
        print(contender, table, result, flush=True)


def measure(fit: Callable[..., Fitted], train: pd.DataFrame, test: pd.DataFrame) -> dict:
    task = task_of(train[TARGET])
    X, unseen = train.drop(columns=TARGET), test.drop(columns=TARGET)
    gc.collect()
    start = cpu_seconds()
    fitted = fit(X, train[TARGET], task)
    fit_end = cpu_seconds()
    answers = fitted.answer(unseen)
    end = cpu_seconds()
    foreseen = {}
    if fitted.interval and (ends := fitted.interval()):
        low, high = sorted(1 - end if task.metric == "roc_auc" else end for end in ends)
        foreseen = {"low": low, "high": high}
    if fitted.row_intervals:
        foreseen["rows_held"] = test[TARGET].between(*fitted.row_intervals(unseen).T).mean()
    return foreseen | {
        "loss": task.loss(test[TARGET], np.asarray(answers, dtype=float)),
        "fit_seconds": fit_end - start,
        "predict_seconds": end - fit_end,
        "note": fitted.note,
    }


def _warm_up(fit: Callable[..., Fitted], regression: bool) -> None:
    """Imports and first calls are paid for here, on a made-up table of each task."""
    generator = np.random.default_rng(0)
    for classes in (100,) if regression else (2, 3):
        y = generator.integers(classes, size=150)
        table = pd.DataFrame(
            {
                "number": y + generator.normal(size=len(y)),
                "category": generator.choice(["a", "b", "c"], len(y)),
                TARGET: y,
            }
        )
        measure(fit, *(part.reset_index(drop=True) for part in split(table, regression)))
