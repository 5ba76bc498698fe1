"""How far two classes overlap and how well a plane parts them, for pairs of classes."""

from itertools import combinations

import numpy as np
from pymfe.complexity import MFEComplexity
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from samo.arrays import Bools, Floats
from samo.metafeatures.interpolation import interpolate
from samo.metafeatures.sample import SEED, Caps, Measures, Sample

_NEGLIGIBLE_VARIANCE = 1e-12
_PYMFE_SVM_PASSES = 100_000


def measure(sample: Sample, caps: Caps) -> Measures:
    cells, labels, members = sample.workable, sample.labels, sample.members
    pairs = np.array(list(combinations(range(len(members)), 2)))
    pairs = pairs[np.sort(np.random.default_rng(SEED).permutation(len(pairs))[: caps.class_pairs])]

    passes = min(caps.svm_passes, _PYMFE_SVM_PASSES)
    planes = []
    for number, (first, second) in enumerate(pairs, start=1):
        either = members[first] | members[second]
        planes.append(_plane_errors(cells[either], members[first, either], SEED + number, passes))
    l1, l2, l3 = np.transpose(planes)
    return {
        "f1v": [_fisher_overlap(*(sample.scaled[members[c]] for c in pair)) for pair in pairs],
        "f2": MFEComplexity.ft_f2(cells, labels, pairs, members),
        "f3": MFEComplexity.ft_f3(cells, labels, pairs, members, sample.class_sizes),
        "f4": [_share_left_in_overlap(*(cells[members[c]] for c in pair)) for pair in pairs],
        "l1": l1,
        "l2": l2,
        "l3": l3,
    }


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


def _share_left_in_overlap(first: Floats, second: Floats) -> float:
    """Column by column, best first, drops the rows that lie outside the other class's range."""
    total = len(first) + len(second)
    unused = np.ones(first.shape[1], bool)
    while unused.any():
        if not (len(first) and len(second)):
            return 0.0
        low = np.maximum(first.min(axis=0), second.min(axis=0))
        high = np.minimum(first.max(axis=0), second.max(axis=0))
        outside = [(rows < low) | (rows > high) for rows in (first, second)]
        dropped = (outside[0].sum(axis=0) + outside[1].sum(axis=0)) * unused
        best = dropped.argmax()
        if dropped[best] == 0:
            break
        first, second = first[~outside[0][:, best]], second[~outside[1][:, best]]
        unused[best] = False
    return (len(first) + len(second)) / total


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
