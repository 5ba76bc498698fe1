"""Runs a contender over the splits. Each result is appended at once, so a run can be resumed."""

import gc
import os
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.automl.clock import cpu_seconds
from benchmarks.automl.contenders import CONTENDERS, Fitted
from benchmarks.automl.tasks import TARGET, split, task_of

COLUMNS = ["table", "loss", "fit_seconds", "predict_seconds", "note"]


def run(contender: str, work: Path, tables: list[str], out: Path, allowed: pd.Series) -> None:
    """`allowed` is AutoGluon's time to fit each table, which `samo_equal_time` is given."""
    path = out / f"{contender}.csv"
    out.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        pd.DataFrame(columns=COLUMNS).to_csv(path, index=False)
    done = set(pd.read_csv(path).table)
    fit = CONTENDERS[contender]
    _warm_up(fit)
    for table in (table for table in tables if table not in done):
        if contender == "samo_equal_time":
            fit = partial(CONTENDERS[contender], seconds=float(allowed[table]))
        train, test = (
            pd.read_parquet(work / "splits" / f"{table}.{part}.parquet")
            for part in ("train", "test")
        )
        try:
            result = measure(fit, train, test)
        except Exception as error:
            traceback.print_exc()
            result = {"note": f"{type(error).__name__}: {error}".splitlines()[0]}
        row = pd.DataFrame([{"table": table, **result}], columns=COLUMNS)
        row.to_csv(path, mode="a", header=False, index=False, float_format="%.6g")
        print(contender, *row.round(4).iloc[0], flush=True)


def measure(fit: Callable[..., Fitted], train: pd.DataFrame, test: pd.DataFrame) -> dict:
    task = task_of(train[TARGET])
    X, unseen = train.drop(columns=TARGET), test.drop(columns=TARGET)
    gc.collect()
    start = cpu_seconds()
    fitted = fit(X, train[TARGET], task)
    fit_end = cpu_seconds()
    probabilities = fitted.probabilities(unseen)
    end = cpu_seconds()
    return {
        "loss": task.loss(test[TARGET], np.asarray(probabilities, dtype=float)),
        "fit_seconds": fit_end - start,
        "predict_seconds": end - fit_end,
        "note": fitted.note,
    }


def use_metabase(folder: Path, families: set[str]) -> None:
    """Points samo at rankers that know neither these families nor any that is set aside."""
    from benchmarks.automl.draw import is_set_aside

    known = set(pd.read_csv(folder / "datasets.csv").family)
    if seen := sorted(filter(is_set_aside, known)):
        raise SystemExit(f"{folder} holds {len(seen)} set-aside families, such as {seen[0]}.")
    if seen := known & families:
        print(f"The rankers saw {len(seen)} of these families: tune on this, but do not quote it.")
    os.environ["SAMO_METABASE"] = str(folder.resolve())


def _warm_up(fit: Callable[..., Fitted]) -> None:
    """Imports and first calls are paid for here, on a made-up table of each task."""
    generator = np.random.default_rng(0)
    for classes in (2, 3):
        y = generator.integers(classes, size=150)
        table = pd.DataFrame(
            {
                "number": y + generator.normal(size=len(y)),
                "category": generator.choice(["a", "b", "c"], len(y)),
                TARGET: y,
            }
        )
        measure(fit, *(part.reset_index(drop=True) for part in split(table)))
