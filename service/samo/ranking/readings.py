"""The probe's values as arrays by (table, candidate)."""

from collections.abc import Sequence

import numpy as np

from samo.arrays import Floats
from samo.catalogue.paper import PAPER
from samo.metabase.snapshot import Values
from samo.profiling.probe.names import SCOUTED, effort_name, gain_name, score_name

_MLP, _LR = SCOUTED.index("mlp"), SCOUTED.index("lr")


def matrix_of(tables: Sequence[Values], names: Sequence[str]) -> Floats:
    """By (table, name), with NaN for whatever is undefined or absent."""
    return np.array([[values.get(name) for name in names] for values in tables], float)


def probe_scores(probes: Sequence[Values], metric: str) -> Floats:
    """A scout that failed scores as the worst. The CNN borrows from its nearest relatives."""
    scores = matrix_of(probes, [score_name(name, metric) for name in SCOUTED])
    scores = np.where(np.isnan(scores), np.fmin.reduce(scores, axis=1)[:, None], scores)
    scores = np.nan_to_num(scores, nan=0.5)
    # Just below the MLP at best, so that a guess never outranks the measurement behind it.
    cnn = np.minimum(scores[:, _MLP] - 1e-5, (2 * scores[:, _MLP] + scores[:, _LR]) / 3)
    return np.column_stack([scores, cnn])


def probe_gains(probes: Sequence[Values], metric: str) -> Floats:
    return np.nan_to_num(matrix_of(probes, [gain_name(name, metric) for name in PAPER]))


def probe_shortfalls(probes: Sequence[Values]) -> Floats:
    """The logarithm of how much more the real candidate trains than its scout did."""
    efforts = matrix_of(probes, [effort_name(name) for name in (*SCOUTED, "mlp")])
    return np.asarray(-np.log(np.nan_to_num(efforts, nan=1).clip(1e-3, 1)))
