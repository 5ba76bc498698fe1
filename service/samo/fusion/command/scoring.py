"""From held-out predictions to scores, with the intervals that a verification gives."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import t

from samo.arrays import Fold, Ints
from samo.evaluation.evidence import BLOCKS, Course, Estimate, Stage
from samo.evaluation.significance import holm
from samo.evaluation.trials import jackknife
from samo.fusion.command.fitting import MAJORITY, Predictions
from samo.fusion.command.report import Comparison, Role, Score, Unscored
from samo.tasks.classification import quality
from samo.tasks.task import Prediction

ALONE = "view:"
"""With a view's name after it, the method that uses only that view."""


def compare(
    labels: Ints,
    folds: Sequence[Fold],
    predictions: Mapping[str, Predictions],
    unscored: Sequence[Unscored],
) -> Comparison:
    stages = tuple(Stage(len(train), len(test), sampled=False) for train, test in folds)
    course = Course(Path(), "accuracy", "shuffled", stages, decisive=True)
    blocks = np.random.default_rng(0).permutation(len(labels)) % BLOCKS
    no_scores = np.empty((len(labels), 0)), labels[:0]
    said = {method: Prediction(own.classes, *no_scores) for method, own in predictions.items()}
    trials = {
        method: [jackknife(labels[test], own[test], blocks[test], "accuracy") for _, test in folds]
        for method, own in said.items()
    }
    estimates = {method: Estimate.of(course, each) for method, each in trials.items()}
    ranked = sorted(estimates, key=lambda method: (-estimates[method].mean, method))
    best = next(method for method in ranked if role_of(method) == "view")
    leads = {
        method: Estimate.of_gap(course, trials[method], trials[best])
        for method in ranked
        if role_of(method) == "fusion"
    }
    p_values = dict(zip(leads, holm([_p_value(lead) for lead in leads.values()]), strict=True))

    def score(method: str) -> Score:
        mean, margin = estimates[method].mean, estimates[method].margin
        return Score(
            method=method,
            role=role_of(method),
            accuracy=mean,
            interval=(max(0, mean - margin), min(1, mean + margin)),
            f1=quality(labels, said[method])["f1"],
            seconds=predictions[method].seconds,
            lead=leads[method].mean if method in leads else None,
            p_value=p_values.get(method),
        )

    return Comparison(
        rows=len(labels),
        folds=len(folds),
        best_view=best.removeprefix(ALONE),
        scores=tuple(map(score, ranked)),
        unscored=tuple(sorted(unscored, key=lambda each: each.method)),
    )


def role_of(method: str) -> Role:
    return "baseline" if method == MAJORITY else "view" if method.startswith(ALONE) else "fusion"


def _p_value(lead: Estimate) -> float:
    """Below 0.05 exactly when the lead's 95% interval leaves out zero."""
    noise = t(BLOCKS - 1)
    return float(2 * noise.sf(abs(lead.mean) / lead.margin * noise.ppf(0.975)))
