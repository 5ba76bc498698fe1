"""A table in, its 150 meta-features out."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import sklearn

from samo.execution.threads import side_by_side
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
from samo.profiling.metafeatures.sample import Caps, Measures, Sample, draw_sample
from samo.profiling.shape import measure_shape

__all__ = ["Caps", "extract"]

_CAPS = Caps()


def extract(table: CanonicalTable, caps: Caps = _CAPS, threads: int | None = 1) -> dict[str, float]:
    """The 150 values in the order of `NAMES`: finite, or NaN where a measure is undefined.

    For regression they are of the target's quantile groups, and its shape follows them. Rows and
    columns are taken in the order given. Only one call may run at a time, since the linear SVM's
    generator and the warning filters are shared by the whole process.
    """
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        sample = draw_sample(table, caps)
        parts = [
            partial(separability.measure, sample, caps),
            partial(_of_distances, sample),
            *(
                partial(each.measure, sample)
                for each in (landmarking, statistics, information, tree)
            ),
            partial(size.measure, table),
        ]
        found = side_by_side([partial(_unchecked, part) for part in parts], threads)
        measures = {name: values for part in found for name, values in part.items()}
        shape = {} if table.amounts is None else measure_shape(table.amounts)
        return {name: _summarised(measures, name) for name in NAMES} | shape


def _of_distances(sample: Sample) -> Measures:
    distances = between_rows(sample)
    return neighbourhood.measure(sample, distances) | network.measure(sample, distances)


def _unchecked(measure: Callable[[], Measures]) -> Measures:
    """Each thread has these settings to itself."""
    with (
        np.errstate(all="ignore"),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        return measure()


def _summarised(measures: Measures, name: str) -> float:
    measure, _, summary = name.partition(".")
    values = np.asarray(measures.get(measure, np.nan), np.float64)
    value = values.std(ddof=1) if summary == "sd" else values.mean()
    return float(value) if np.isfinite(value) else np.nan
