"""Unmodified pymfe: the rival in the extraction benchmark and the oracle in the tests."""

import warnings

import numpy as np
from pymfe.mfe import MFE

from samo.profiling.canonical import CanonicalTable
from samo.profiling.metafeatures.names import NAMES

_GROUPS = (
    *("general", "statistical", "info-theory", "itemset"),
    *("model-based", "landmarking", "complexity"),
)
_ALWAYS_MENDED = ("f1v", "n4", "sd_ratio", "t1.sd")
_PERFECT_SEPARATION = 1e6
# pymfe sorts levels as text, which agrees with their numbers when all have as many digits.
_FIRST_LEVEL, _GAP_LEVEL = 1_000_000, 9_999_999


def complete_cells(table: CanonicalTable) -> np.ndarray:
    """pymfe takes no gaps: a number gets its column's median, and a category a level of its own."""
    cells = table.cells + table.categorical * _FIRST_LEVEL
    fillers = np.where(table.categorical, _GAP_LEVEL, np.nanmedian(cells, axis=0))
    return np.ascontiguousarray(np.where(np.isnan(cells), fillers, cells))


def extract(table: CanonicalTable) -> dict[str, float]:
    measures = sorted({name.partition(".")[0] for name in NAMES})
    categories = np.flatnonzero(table.categorical).tolist()
    with warnings.catch_warnings(action="ignore"):
        extractor = MFE(groups=_GROUPS, features=measures, random_state=0)
        extractor.fit(complete_cells(table), table.labels, cat_cols=categories)
        values = dict(zip(*extractor.extract(), strict=True))
    values["t1.mean"] = 1 / (values["t1"] * len(table.labels))
    return {name: float(values.get(name, np.nan)) for name in NAMES}


def disagreements(
    table: CanonicalTable, ours: dict[str, float], stock: dict[str, float]
) -> list[str]:
    """The values more than 1e-6 apart (relative above 1), but for those mended on this table."""
    mended = list(_ALWAYS_MENDED)
    if len(np.unique(complete_cells(table), axis=0)) < len(table.labels):
        mended.append("n1")
    if np.isnan(ours["roy_root"]) and not 0 <= stock["roy_root"] < _PERFECT_SEPARATION:
        mended += ["lh_trace", "roy_root"]

    def agree(name: str) -> bool:
        if not np.isfinite(stock[name]):
            return bool(np.isnan(ours[name]))
        return abs(ours[name] - stock[name]) <= 1e-6 * max(1, abs(stock[name]))

    return [name for name in NAMES if not (name.startswith(tuple(mended)) or agree(name))]
