"""Runs the optimizer and calibrates what it chose."""

from collections.abc import Callable

import numpy as np
import sklearn

from samo.antlion.breeding import bold, cautious
from samo.antlion.optimizer import HybridAntLion
from samo.ensemble.calibration import calibrate, fit_best_score
from samo.ensemble.cases import ScoredCases
from samo.ensemble.problem import SelectionProblem, weights_of
from samo.ensemble.selection import FrontPoint, SearchSettings, Selection


def search(
    scored: ScoredCases,
    settings: SearchSettings,
    progress: Callable[[float], None] = lambda _: None,
) -> Selection:
    """`progress` hears the finished share between generations, and may raise to cancel."""
    rng = np.random.default_rng(settings.seed)
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        problem = SelectionProblem(scored, settings, rng)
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

    best_scores = np.empty(len(scored.cases))
    for train, test in problem.folds:
        best_scores[test] = fit_best_score(scored.take(train))(scored.cases.take(test))

    return Selection(
        recipe=settings.recipe,
        pool=problem.pool,
        front=[
            FrontPoint(
                loss=solution.objectives[0],
                similarity=solution.objectives[1],
                features=[scored.feature_names[at] for at in np.flatnonzero(solution.mask)],
                weights=weights_of(solution.code).round(4).tolist(),
                chosen=place < len(chosen),
            )
            for place, solution in enumerate(front)
        ],
        calibration=calibrate(scored, merits, best_scores),
    )
