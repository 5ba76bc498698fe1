"""How far two classes overlap and how well a plane parts them, for pairs of classes."""

from itertools import combinations

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from samo.arrays import Bools, Floats
from samo.profiling.metafeatures.interpolation import interpolate
from samo.profiling.metafeatures.sample import SEED, Caps, Measures, Sample

_NEGLIGIBLE_VARIANCE = 1e-12
_PYMFE_SVM_PASSES = 100_000


def measure(sample: Sample, caps: Caps) -> Measures:
    pairs = np.array(list(combinations(range(len(sample.members)), 2)))
    pairs = pairs[np.sort(np.random.default_rng(SEED).permutation(len(pairs))[: caps.class_pairs])]
    passes = min(caps.svm_passes, _PYMFE_SVM_PASSES)
    by_pair = []
    for number, (first, second) in enumerate(sample.members[pair] for pair in pairs):
        either = first | second
        by_pair.append(
            (
                _fisher_overlap(sample.scaled[first], sample.scaled[second]),
                *_range_overlaps(sample.workable[first], sample.workable[second]),
                *_plane_errors(sample.workable[either], first[either], SEED + 1 + number, passes),
            )
        )
    names = ("f1v", "f2", "f3", "f4", "l1", "l2", "l3")
    return dict(zip(names, np.transpose(by_pair), strict=True))


def _fisher_overlap(first: Floats, second: Floats) -> float:
    """1 / (1 + Fisher's ratio along the best direction)."""
    within = np.zeros((first.shape[1],) * 2)
    for rows in (first, second):
        if len(rows) > 1:
            within += np.cov(rows.T) * len(rows) / (len(first) + len(second))
    variances, directions = np.linalg.eigh(within)
    varying = variances > _NEGLIGIBLE_VARIANCE
    apart = (first.mean(axis=0) - second.mean(axis=0)) @ directions[:, varying]
    return float(1 / (1 + np.sum(apart**2 / variances[varying])))


def _range_overlaps(first: Floats, second: Floats) -> tuple[float, float, float]:
    """The volume that the classes' ranges share, and the shares of rows that stay in it.

    Column by column, best first, the rows outside the shared range are dropped. The first share
    is what the best column leaves, and the second what all of them do.
    """
    cells = np.ascontiguousarray(np.vstack([first, second]).T)
    is_first = np.arange(cells.shape[1]) < len(first)
    low, high = _shared_range(cells, is_first)
    volume = np.prod(np.maximum(high - low, 0) / np.ptp(cells, axis=1, keepdims=True))
    left = [len(is_first)]
    unused = np.ones(len(cells), bool)
    while True:
        outside = (cells < low) | (cells > high)
        dropped = outside.sum(axis=1) * unused
        best = dropped.argmax()
        unused[best] = False
        left.append(left[-1] - dropped[best])
        if dropped[best] == 0 or not unused.any():
            break
        cells, is_first = cells.compress(~outside[best], axis=1), is_first[~outside[best]]
        if is_first.all() or not is_first.any():
            left.append(0)
            break
        low, high = _shared_range(cells, is_first)
    return volume, left[1] / left[0], left[-1] / left[0]


def _shared_range(cells: Floats, is_first: Bools) -> tuple[Floats, Floats]:
    """Per column, which is a row of `cells` with the first class's values in front."""
    starts = [0, int(is_first.sum())]
    lows, highs = (extreme.reduceat(cells, starts, axis=1) for extreme in (np.minimum, np.maximum))
    return lows.max(axis=1, keepdims=True), highs.min(axis=1, keepdims=True)


def _plane_errors(
    cells: Floats, is_first: Bools, seed: int, passes: int
) -> tuple[float, float, float]:
    """From one linear SVM: the size of its errors, their rate, and their rate on made-up rows."""
    scaler = StandardScaler().fit(cells)
    svm = LinearSVC(loss="hinge", C=2.0, tol=0.01, max_iter=passes, random_state=SEED)
    svm.fit((cells - scaler.mean_) / scaler.scale_, is_first)

    def side(rows: Floats) -> Floats:
        return np.asarray((rows - scaler.mean_) / scaler.scale_ @ svm.coef_[0] + svm.intercept_)

    sides = side(cells)
    wrong = (sides > 0) != is_first
    mean_error = np.abs(sides[wrong]).sum() / len(cells)
    made_up = interpolate([cells[is_first], cells[~is_first]], seed)
    wrong_on_made_up = (side(made_up) > 0) != (np.arange(len(cells)) < is_first.sum())
    return 1 - 1 / (1 + mean_error), wrong.mean(), wrong_on_made_up.mean()
