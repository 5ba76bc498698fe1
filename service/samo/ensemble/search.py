"""Runs the optimizer and calibrates what it chose."""

from collections.abc import Callable
from itertools import chain

import moocore
import numpy as np
import sklearn

from samo.antlion.optimizer import HybridAntLion
from samo.antlion.problem import HybridSolution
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
        searches, fronts = problem.recipe.searches, list[list[HybridSolution]]()
        for _ in range(searches):
            optimizer = HybridAntLion(
                problem,
                ants=settings.ants,
                iterations=settings.iterations,
                rng=rng,
                progress=lambda done: progress((len(fronts) + done) / searches),
            )
            optimizer.run()
            fronts.append(optimizer.result())
        chosen = [solution for front in fronts for solution in front[: problem.recipe.averaged]]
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
                chosen=is_chosen,
            )
            for solution, is_chosen in _worth_keeping(fronts, chosen)
        ],
        calibration=calibrate(experience, merits, best_scores),
    )


def _worth_keeping(
    fronts: list[list[HybridSolution]], chosen: list[HybridSolution]
) -> list[tuple[HybridSolution, bool]]:
    """The chosen ensembles, and any other that nothing found dominates; lowest loss first."""
    found = sorted(chain(*fronts), key=lambda solution: solution.objectives)
    leading = moocore.is_nondominated([solution.objectives for solution in found])
    marked = [(solution, any(solution is each for each in chosen)) for solution in found]
    return [pair for pair, leads in zip(marked, leading, strict=True) if leads or pair[1]]
