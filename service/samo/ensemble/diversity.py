"""Pairwise diversity indicators, each oriented so that lower means more diverse."""

import numpy as np

from samo.arrays import Bools, Floats
from samo.ensemble.selection import Diversity


def similarity(right: Bools, indicator: Diversity) -> float:
    """The indicator's mean over all pairs of members; `right` has one row for each member."""
    hits = right.astype(float)
    first, second = np.triu_indices(len(hits), k=1)
    both = (hits @ hits.T)[first, second]
    only_first, only_second = hits.sum(axis=1)[first] - both, hits.sum(axis=1)[second] - both
    neither = hits.shape[1] - both - only_first - only_second
    return float(_indicator(indicator, both, only_second, only_first, neither).mean())


def _indicator(indicator: Diversity, c: Floats, p: Floats, q: Floats, d: Floats) -> Floats:
    """In the paper's letters: c both right, p and q only one right, d both wrong."""
    match indicator:
        case "disagreement":
            return 1 - (p + q) / (c + p + q + d)
        case "double_fault":
            return d / (c + p + q + d)
        case "q":
            scale = c * d + p * q
        case "kappa":
            scale = ((c + p) * (p + d) + (c + q) * (q + d)) / 2
        case "correlation":
            scale = np.sqrt((c + p) * (q + d) * (c + q) * (p + d))
    where_undefined = (p + q == 0).astype(float)
    return np.asarray(np.divide(c * d - p * q, scale, out=where_undefined, where=scale > 0))
