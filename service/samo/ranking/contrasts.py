"""Comparisons between meta-features, which say more about the winner than the 150 do one by one.

The landmarking accuracies mostly say how hard a table is. Only the small differences between them
say what kind of learner suits it, and neither distances nor trees find those unaided.
"""

from itertools import combinations

import numpy as np

from samo.arrays import Floats

Columns = dict[str, Floats]

_LANDMARKS = ("linear_discr", "naive_bayes", "one_nn", "elite_nn", "best_node")


def landmark_accuracies(features: Columns) -> Columns:
    accuracies = {name: features[f"{name}.mean"] for name in _LANDMARKS}
    accuracies["n3"] = 1 - features["n3.mean"]
    return {name: np.nan_to_num(values, nan=0.5).clip(0, 1) for name, values in accuracies.items()}


def contrasts(features: Columns) -> Columns:
    landmarks = landmark_accuracies(features)
    best = np.max([*landmarks.values()], axis=0)
    errors = {name: 1 - accuracy for name, accuracy in landmarks.items()}
    return {
        **{f"{name}_behind": np.sqrt(best - accuracy) for name, accuracy in landmarks.items()},
        **{
            f"{first}_over_{second}": _signed_root(landmarks[first] - landmarks[second])
            for first, second in combinations(landmarks, 2)
        },
        **{
            f"linear_discr_per_{name}_error": _log_ratio(errors["linear_discr"], errors[name])
            for name in ("one_nn", "naive_bayes", "best_node")
        },
        # A tree that is small for the error rate has found structure that the others miss.
        **{
            f"nodes_per_{name}_error": _log_ratio(features["nodes_per_inst"], errors[name])
            for name in ("one_nn", "n3", "linear_discr")
        },
        "linear_fit_over_holdout": _signed_root(errors["linear_discr"] - features["l2.mean"]),
        "n4_over_n3": _signed_root(features["n4.mean"] - features["n3.mean"]),
        "l3_over_n4": _signed_root(features["l3.mean"] - features["n4.mean"]),
        "rows_per_class": _log_ratio(features["nr_inst"], features["nr_class"]),
        "categorical_share": features["nr_cat"] / features["nr_attr"],
        "importance_spread": features["var_importance.sd"] * features["nr_attr"],
        "explained_entropy": _log_ratio(features["mut_inf.mean"], features["class_ent"]),
        "best_landmark": best,
    }


def _signed_root(difference: Floats) -> Floats:
    return np.asarray(np.sign(difference) * np.sqrt(np.abs(difference)))


def _log_ratio(above: Floats, below: Floats) -> Floats:
    """Both sides get a small floor, since error rates reach zero."""
    return np.asarray(np.log((np.abs(above) + 0.02) / (np.abs(below) + 0.02)))
