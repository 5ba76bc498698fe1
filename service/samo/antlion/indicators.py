"""How good a front is. Each takes distinct, non-dominated points, one a row, to be minimised."""

from collections.abc import Sequence

import moocore
import numpy as np
from scipy.spatial import KDTree

from samo.arrays import Floats


def hypervolume(front: Floats) -> float:
    """The area that the front dominates, up to the point (1, 1). Higher is better."""
    return float(moocore.hypervolume(front, ref=[1, 1]))


def spacing(front: Floats) -> float:
    """Schott's spread of the city-block gaps between neighbours. Lower is more even."""
    if len(front) < 2:
        return float("nan")
    gaps, _ = KDTree(front).query(front, k=[2], p=1)
    return float(np.std(gaps, ddof=1))


def non_dominance_ratios(fronts: Sequence[Floats]) -> list[float]:
    """Each front's share of the best front of them all. A shared point counts for each owner."""
    merged = {tuple(point) for point in moocore.filter_dominated(np.concatenate(fronts))}
    return [sum(tuple(point) in merged for point in front) / len(merged) for front in fronts]
