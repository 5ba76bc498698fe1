"""Tests of whether a lead is more than chance."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import permutation_test

from samo.arrays import Floats, Ints

_RESAMPLES = 99_999


def paired_p_value(leads: Floats, groups: Ints | None = None) -> float:
    """Two-sided, by flipping the leads' signs at random. A group's leads flip together."""
    totals = leads if groups is None else np.bincount(groups, leads)
    if len(totals) < 2:
        return 1.0
    rng = np.random.default_rng(0)
    test = permutation_test(
        (totals,), np.mean, permutation_type="samples", n_resamples=_RESAMPLES, batch=1000, rng=rng
    )
    return float(test.pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected for there being several."""
    order = np.argsort(p_values)
    scaled = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    corrected: list[float] = np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()
    return corrected
