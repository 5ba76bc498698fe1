"""The reader: a file, a DataFrame or arrays in; a clean dataset and its report out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import arff
import numpy as np
import pandas as pd

from samo.errors import InputError
from samo.notices import Notice
from samo.tables.dataset import Dataset
from samo.tables.options import Limits, ReadOptions
from samo.tables.report import ColumnReport, TableReport

_OPTIONS, _LIMITS = ReadOptions(), Limits()


@dataclass(frozen=True)
class Table:
    dataset: Dataset
    report: TableReport
    warnings: tuple[Notice, ...]


def read_table(
    path: Path,
    options: ReadOptions = _OPTIONS,
    limits: Limits = _LIMITS,
    *,
    name: str | None = None,
) -> Table:
    limits.enforce(bytes=path.stat().st_size)
    data = path.read_bytes()
    try:
        if data.startswith(b"PAR1"):
            frame = pd.read_parquet(path)
        elif b"@attribute" in data.lower():
            parsed = arff.loads(data.decode())
            frame = pd.DataFrame(parsed["data"], columns=[a for a, _ in parsed["attributes"]])
        else:
            frame = pd.read_csv(path)
    except (ValueError, arff.ArffException) as error:
        raise InputError(f"The file is not a readable table: {error}") from error
    return table_from_frame(frame, options, limits, name=name or path.name)


def table_from_arrays(
    X: Any, y: Any, options: ReadOptions = _OPTIONS, limits: Limits = _LIMITS
) -> Table:
    frame = pd.DataFrame(X).assign(target=np.asarray(y))
    return table_from_frame(frame, options, limits)


def table_from_frame(
    frame: pd.DataFrame,
    options: ReadOptions = _OPTIONS,
    limits: Limits = _LIMITS,
    *,
    name: str | None = None,
) -> Table:
    limits.enforce(rows=len(frame), columns=frame.shape[1])
    frame = frame.rename(columns=str)
    usual = [c for c in frame if c.lower() in ("target", "label", "class", "churned")]
    target = options.target or next(iter(usual), "")
    if target not in frame:
        raise InputError("Name the target column.")
    frame = frame.dropna(subset=target).reset_index(drop=True)
    labels, classes = pd.factorize(frame.pop(target).astype(str), sort=True)
    if len(classes) < 2:
        raise InputError("The target needs at least two classes.")
    features, columns = {}, []
    for key, cells in frame.items():
        numeric = pd.api.types.is_numeric_dtype(cells) and key not in options.categorical
        used = key not in options.exclude and cells.nunique() > 1
        used = used and (numeric or cells.nunique() < len(cells) / 2)
        columns.append(
            ColumnReport(name=key, kind="numeric" if numeric else "categorical", used=used)
        )
        if used:
            features[key] = cells.astype("float64" if numeric else "category")
    report = TableReport(
        name=name or "table",
        target=target,
        rows=len(labels),
        classes=len(classes),
        class_counts=dict(zip(classes, np.bincount(labels).tolist(), strict=True)),
        columns=tuple(columns),
    )
    return Table(Dataset(pd.DataFrame(features), labels, tuple(classes)), report, ())
