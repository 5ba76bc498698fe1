"""A table in, its 150 meta-features out."""

import warnings

import numpy as np
import sklearn

from samo.profiling.canonical import CanonicalTable
from samo.profiling.metafeatures import (
    information,
    landmarking,
    neighbourhood,
    network,
    separability,
    size,
    statistics,
    tree,
)
from samo.profiling.metafeatures.distances import between_rows
from samo.profiling.metafeatures.names import NAMES
from samo.profiling.metafeatures.sample import Caps, Measures, draw_sample
from samo.profiling.shape import measure_shape

__all__ = ["Caps", "extract"]


def extract(table: CanonicalTable, caps: Caps = Caps()) -> dict[str, float]:  # noqa: B008
    """The 150 values in the order of `NAMES`: finite, or NaN where a measure is undefined.

    For regression they are of the target's quantile groups, and its shape follows them.
    Rows and columns are taken in the order given. Not thread-safe, since warning filters are
    shared by the whole process.
    """
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        sample = draw_sample(table, caps)
        measures = {
            **size.measure(table),
            **statistics.measure(sample),
            **information.measure(sample),
            **tree.measure(sample),
            **landmarking.measure(sample),
            **separability.measure(sample, caps),
        }
        distances = between_rows(sample)
        measures |= neighbourhood.measure(sample, distances) | network.measure(sample, distances)
        shape = {} if table.amounts is None else measure_shape(table.amounts)
        return {name: _summarised(measures, name) for name in NAMES} | shape


def _summarised(measures: Measures, name: str) -> float:
    measure, _, summary = name.partition(".")
    values = np.asarray(measures.get(measure, np.nan), np.float64)
    value = values.std(ddof=1) if summary == "sd" else values.mean()
    return float(value) if np.isfinite(value) else np.nan
