"""The shape of a target to regress on, whatever its scale and origin."""

import numpy as np

from samo.arrays import Floats
from samo.profiling.metafeatures.names import SHAPE_NAMES
from samo.tables.amounts import summarise

_OUTLYING_DEVIATIONS = 4


def measure_shape(amounts: Floats) -> dict[str, float]:
    summary, counts = summarise(amounts), np.unique(amounts, return_counts=True)[1]
    standard = (amounts - summary.mean) / summary.standard_deviation
    away = np.abs(amounts - summary.median) / summary.absolute_deviation
    values = (
        np.mean(standard**3),
        np.mean(standard**4) - 3,
        summary.absolute_deviation / summary.standard_deviation,
        np.mean(away > _OUTLYING_DEVIATIONS),
        counts.max() / len(amounts),
        len(counts) / len(amounts),
    )
    return dict(zip(SHAPE_NAMES, map(float, values), strict=True))
