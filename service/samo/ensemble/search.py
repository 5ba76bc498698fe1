"""Runs the optimizer and calibrates what it chose."""

from collections.abc import Callable

import numpy as np
import sklearn

from samo.antlion.breeding import bold, cautious
from samo.antlion.optimizer import HybridAntLion
from samo.ensemble.blueprint import Blueprint, FrontPoint, SearchSettings
from samo.ensemble.calibration import calibrate, fit_best_score
from samo.ensemble.experience import Experience
from samo.ensemble.problem import SelectionProblem, weights_of


def search(
    experience: Experience,
    settings: SearchSettings,
    progress: Callable[[float], None] = lambda _: None,
) -> Blueprint:
    """`progress` hears the finished share between generations, and may raise to cancel."""
    rng = np.random.default_rng(settings.seed)
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        problem = SelectionProblem(experience, settings, rng)
        optimizer = HybridAntLion(
            problem,
            ants=settings.ants,
            iterations=settings.iterations,
            rng=rng,
            breed=bold if problem.recipe.bold else cautious,
            progress=progress,
        )
        optimizer.run()
        front = optimizer.result()
        chosen = front[: problem.recipe.averaged]
        merits = np.mean([problem.merits(solution) for solution in chosen], axis=0)

    best_scores = np.empty(len(experience.cases))
    for train, test in problem.folds:
        best_scores[test] = fit_best_score(experience.take(train))(experience.cases.take(test))

    return Blueprint(
        recipe=settings.recipe,
        pool=problem.pool,
        front=[
            FrontPoint(
                loss=solution.objectives[0],
                similarity=solution.objectives[1],
                features=[experience.feature_names[at] for at in np.flatnonzero(solution.mask)],
                weights=weights_of(solution.code).round(4).tolist(),
                chosen=place < len(chosen),
            )
            for place, solution in enumerate(front)
        ],
        calibration=calibrate(experience, merits, best_scores),
    )
