"""One search of the `paper` recipe by any optimizer, whole or with a part taken away."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any, Literal

import numpy as np
import sklearn
from pydantic import BaseModel

from samo.antlion.archive import NichedArchive
from samo.antlion.breeding import Breeding, bold, cautious
from samo.antlion.indicators import hypervolume
from samo.antlion.optimizer import HybridAntLion
from samo.antlion.problem import HybridSolution
from samo.antlion.rivals import RIVALS
from samo.antlion.walk import standard_walk
from samo.ensemble.cases import ScoredCases
from samo.ensemble.problem import SelectionProblem, weights_of
from samo.ensemble.recipes import bootstrapped_voters
from samo.ensemble.selection import RecipeName
from samo.metabase.ranker import Plan
from samo.metabase.snapshot import KnownDataset
from samo.ranking.inputs import Describer
from samo.study.design import Design

Part = Literal[
    "enhanced_walk", "preference_elite", "bold_ants", "feature_selection", "ensemble_selection"
]

_BREEDING_WITHOUT: dict[Part | None, Breeding] = {
    "enhanced_walk": partial(bold, walk=standard_walk),
    "preference_elite": partial(bold, preference=(0, 0, 1)),
    "bold_ants": cautious,
}


class Search(Plan, frozen=True):
    recipe: RecipeName = "paper"
    probe: bool = False
    optimizer: str = "hybrid"
    pool_size: int = 30
    without: Part | None = None


def searches_of(design: Design, **changes: Any) -> list[Search]:
    """One for each seed and target, with these departures from the usual search."""
    return [
        Search(**design.budget | changes, metric=metric, seed=seed)
        for seed in range(design.seeds)
        for metric in design.metrics
    ]


class Front(BaseModel, frozen=True):
    """What a search found. All but `points` describes its lowest-error ensemble."""

    points: list[tuple[float, float]]
    """Error rate and diversity indicator, lowest error first."""
    features: int
    members: int
    picks: list[int]
    """The candidate named for each dataset, by the search's own folds."""

    @property
    def error(self) -> float:
        return self.points[0][0]

    @property
    def diversity(self) -> float:
        return self.points[-1][1]

    @property
    def hypervolume(self) -> float:
        return hypervolume(np.array(self.points))


class _WatchedProblem(SelectionProblem):
    """Keeps the best of all it evaluates, so no optimizer loses by what its population forgot."""

    def __init__(self, scored: ScoredCases, search: Search, rng: np.random.Generator) -> None:
        pool = bootstrapped_voters(search.seed, search.pool_size)
        super().__init__(scored, search, rng, pool)
        self.without = search.without
        self.best = NichedArchive(search.ants * search.iterations, rng)

    def evaluate(self, solution: HybridSolution) -> HybridSolution:
        if self.without == "feature_selection":
            solution.mask[:] = True
        if self.without == "ensemble_selection":
            solution.code[:] = 1
        self.best.update([copy(super().evaluate(solution))])
        return solution


def run_search(datasets: Sequence[KnownDataset], search: Search) -> Front:
    rng = np.random.default_rng(search.seed)
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        problem = _WatchedProblem(Describer(datasets, search).scored, search, rng)
        if search.optimizer in RIVALS:
            RIVALS[search.optimizer](problem, search.ants, search.iterations, rng)
        else:
            HybridAntLion(
                problem,
                ants=search.ants,
                iterations=search.iterations,
                rng=rng,
                breed=_BREEDING_WITHOUT.get(search.without, bold),
            ).run()
    chosen = problem.best.members[0]
    return Front(
        points=[solution.objectives for solution in problem.best.members],
        features=chosen.mask.sum(),
        members=np.count_nonzero(weights_of(chosen.code)),
        picks=problem.merits(chosen).argmax(axis=1).tolist(),
    )
