"""Results are one CSV file for each contender, with a row for each table."""

from pathlib import Path

import numpy as np
import pandas as pd

STORED = Path(__file__).parent / "results"
COLUMNS = ["table", "loss", "fit_seconds", "predict_seconds", "note"]
SECOND_MACHINE = "second_machine"
"""The subfolder for stored results that were not measured where AutoGluon's were."""
INTERVALS = "intervals"
"""The subfolder for the loss that a contender foresaw for itself."""
INTERVAL_COLUMNS = ["table", "loss", "low", "high", "rows_held"]


def stored(regression: bool) -> Path:
    return STORED / "regression" if regression else STORED


def is_regression(tables: pd.DataFrame) -> bool:
    return not tables.classes.any()


def append(folder: Path, contender: str, row: dict, columns: list[str] = COLUMNS) -> None:
    """A row with no loss is a failure, and its note says why."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{contender}.csv"
    pd.DataFrame([row], columns=columns).to_csv(
        path, mode="a", header=not path.exists(), index=False, float_format="%.6g"
    )


def read(*folders: Path) -> dict[str, pd.DataFrame]:
    """By contender. Where two folders hold the same one, the later is taken."""
    paths = (path for folder in folders for path in sorted(folder.glob("*.csv")))
    return {
        path.stem: pd.read_csv(path, index_col="table") for path in paths if path.stem != "tables"
    }


def read_on_one_clock(*folders: Path) -> dict[str, pd.DataFrame]:
    """In the first folder's seconds. Each folder's `lightgbm` says how fast its machine was."""
    found, first = {}, read(folders[0]).get("lightgbm")
    for folder in folders:
        own, pace = read(folder), 1.0
        if first is not None and "lightgbm" in own:
            ratios = (first.fit_seconds / own["lightgbm"].fit_seconds).dropna()
            pace = float(np.exp(np.log(ratios).mean())) if len(ratios) else 1.0
        for name, rows in own.items():
            rows[["fit_seconds", "predict_seconds"]] *= pace
            found[name] = rows
    return found


def tables_of(folder: Path) -> pd.DataFrame:
    return pd.read_csv(folder / "tables.csv", index_col="table")
