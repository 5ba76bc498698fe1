"""The five quality metrics, computed together.

scikit-learn's versions validate their input on every call, which costs the probe more than its
fits do. The tests hold these equal to them.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import rankdata
from sklearn.base import BaseEstimator

from samo.arrays import Floats, Ints
from samo.names import QualityMetric


def class_scores(model: BaseEstimator, features: ArrayLike) -> Floats:
    """One column per class of the model, higher meaning more likely."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(features))
    margins = model.decision_function(features)
    return np.column_stack([-margins, margins]) if margins.ndim == 1 else np.asarray(margins)


def quality(
    truth: Ints, predicted: Ints, scores: Floats, scored_classes: Ints
) -> dict[QualityMetric, float]:
    """Macro averages run over the classes in `truth`; undefined terms count as 0."""
    actual = np.bincount(truth, minlength=predicted.max() + 1)
    called = np.bincount(predicted, minlength=len(actual))
    right = np.bincount(truth[truth == predicted], minlength=len(actual))
    actual, called, right = (counts[actual > 0] for counts in (actual, called, right))
    return {
        "accuracy": float(right.sum() / len(truth)),
        "precision": float(np.mean(right / np.maximum(called, 1))),
        "recall": float(np.mean(right / actual)),
        "f1": float(np.mean(2 * right / (actual + called))),
        "roc_auc": _macro_auc(truth, scores, scored_classes),
    }


def _macro_auc(truth: Ints, scores: Floats, scored_classes: Ints) -> float:
    """One against the rest, over the classes on both sides of the fold; NaN if there are none."""
    is_member = truth[:, None] == scored_classes
    members = is_member.sum(axis=0)
    defined = (members > 0) & (members < len(truth))
    if not defined.any():
        return float("nan")
    members = members[defined]
    rank_sums = (rankdata(scores[:, defined], axis=0) * is_member[:, defined]).sum(axis=0)
    pairs_in_order = rank_sums - members * (members + 1) / 2
    return float(np.mean(pairs_in_order / (members * (len(truth) - members))))
