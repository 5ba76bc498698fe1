"""The search loop."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np
from jmetal.core.algorithm import Algorithm

from samo.antlion.archive import NichedArchive
from samo.antlion.problem import HybridProblem, HybridSolution
from samo.antlion.walk import Walk, discrete_move, enhanced_walk

# The elite is the best on the first objective, the best on the second, or any isolated member.
_ELITE_PREFERENCE = (0.55, 0.225, 0.225)
_TWO_PARENTS = 0.4
# Most ants change only one part, so that a gain in it is not lost with a bad change of the other.
_BOTH_PARTS = 0.2
_ONLY_CODE_FIRST, _ONLY_CODE_LAST = 0.15, 0.65


class HybridAntLion(Algorithm[HybridSolution, list[HybridSolution]]):
    """Each iteration breeds `ants` solutions from the archive, and then updates it.

    `progress` hears the finished share after each iteration, and may raise to cancel the run.
    `walk` and `preference_elite` are there for ablations.
    """

    def __init__(
        self,
        problem: HybridProblem,
        *,
        ants: int,
        iterations: int,
        rng: np.random.Generator,
        archive_size: int = 100,
        progress: Callable[[float], None] = lambda _: None,
        walk: Walk = enhanced_walk,
        preference_elite: bool = True,
    ) -> None:
        super().__init__()
        self.problem = problem
        self.ants = ants
        self.iterations = iterations
        self.rng = rng
        self.progress = progress
        self.walk = walk
        self.preference = _ELITE_PREFERENCE if preference_elite else (0, 0, 1)
        self.archive = NichedArchive(archive_size, rng)
        self.iteration = 0

    def create_initial_solutions(self) -> list[HybridSolution]:
        return [self.problem.create_solution(self.rng) for _ in range(self.ants)]

    def evaluate(self, solution_list: list[HybridSolution]) -> list[HybridSolution]:
        return [self.problem.evaluate(solution) for solution in solution_list]

    def step(self) -> None:
        self.solutions = self.evaluate([self._breed() for _ in range(self.ants)])

    def init_progress(self) -> None:
        self.update_progress()

    def update_progress(self) -> None:
        self.archive.update(self.solutions)
        self.iteration += 1
        self.evaluations += len(self.solutions)
        self.observable.notify_all(**self.observable_data())
        self.progress(self.iteration / self.iterations)

    def stopping_condition_is_met(self) -> bool:
        return self.iteration >= self.iterations

    def result(self) -> list[HybridSolution]:
        """The Pareto front, best first on the first objective."""
        return self.archive.members

    def observable_data(self) -> dict[str, Any]:
        return {
            "PROBLEM": self.problem,
            "EVALUATIONS": self.evaluations,
            "SOLUTIONS": self.result(),
        }

    def get_name(self) -> str:
        return "Hybrid ant lion optimizer"

    def _breed(self) -> HybridSolution:
        elite = self._preference_elite()
        antlion = self.archive.draw_isolated() if self.rng.random() < _TWO_PARENTS else elite
        moment = (self.iteration + 1, self.iterations)
        only_code = np.interp(moment[0], (0, self.iterations), (_ONLY_CODE_FIRST, _ONLY_CODE_LAST))
        ant, draw = copy(elite), self.rng.random()
        if draw >= only_code:
            ant.mask = discrete_move(antlion.mask, elite.mask, *moment, self.rng)
        if draw < only_code + _BOTH_PARTS:
            ant.code = self.walk(antlion.code, elite.code, *moment, self.rng)
        return ant

    def _preference_elite(self) -> HybridSolution:
        match self.rng.choice(len(self.preference), p=self.preference):
            case 0:
                return self.archive.members[0]
            case 1:
                return self.archive.members[-1]
            case _:
                return self.archive.draw_isolated()
