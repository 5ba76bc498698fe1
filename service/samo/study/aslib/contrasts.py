"""Finds, among features of unknown meaning, the differences that tell the leading algorithms apart.

Landmarks mostly say how hard an instance is; their differences say what suits it.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax
from scipy.stats import rankdata
from sklearn.feature_selection import r_regression
from sklearn.preprocessing import scale

from samo.arrays import Floats, Ints
from samo.ensemble.cases import merit_of

_MOST_LANDMARKS = 40
_LANDMARK_CORRELATION = 0.5
_CONTRASTS = 8
_TWIN_CORRELATION = 0.7


def fit_contrasts(
    standardised: Floats, best_scores: Floats, regret: Floats, noise: Floats
) -> Callable[[Floats], Floats]:
    """Gives a function from standardised features to the contrasts, of which there may be none."""
    correlations = r_regression(standardised, best_scores)
    landmarks = np.argsort(-np.abs(correlations), kind="stable")[:_MOST_LANDMARKS]
    landmarks = landmarks[np.abs(correlations[landmarks]) >= _LANDMARK_CORRELATION]
    pairs = landmarks[np.array(np.triu_indices(len(landmarks), k=1))]

    def differences(features: Floats, between: Ints) -> Floats:
        aligned = features * np.sign(correlations)
        # Rounded, or the ranks of a feature less its copy would be those of rounding errors.
        return np.asarray(aligned[:, between[0]] - aligned[:, between[1]]).round(9)

    if pairs.size:
        ranks = scale(rankdata(differences(standardised, pairs), axis=0))
        relevance = np.square(ranks.T @ _leaders_merits(regret, noise)).sum(axis=1)
        pairs = pairs[:, _best_distinct(ranks, relevance)]
    return lambda features: differences(features, pairs)


def _leaders_merits(regret: Floats, noise: Floats) -> Floats:
    """Merits among the algorithms that lead on average; the others count little."""
    mean_regret = regret.mean(axis=0)
    shares = softmax(-mean_regret / (mean_regret.min() or 1))
    merits = merit_of(regret, noise)
    return np.asarray((merits - (merits @ shares)[:, None]) * np.sqrt(shares))


def _best_distinct(columns: Floats, relevance: Floats) -> list[int]:
    """Passes over near copies, or the variants of one contrast would fill the list."""
    taken: list[int] = []
    for column in np.argsort(-relevance, kind="stable")[: np.count_nonzero(relevance)]:
        likeness = columns[:, column] @ columns[:, taken] / len(columns)
        if len(taken) < _CONTRASTS and (np.abs(likeness) < _TWIN_CORRELATION).all():
            taken.append(column)
    return taken
