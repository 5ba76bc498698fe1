"""The search loop."""

from collections.abc import Callable
from typing import Any

import numpy as np
from jmetal.core.algorithm import Algorithm

from samo.antlion.archive import NichedArchive
from samo.antlion.problem import HybridProblem, HybridSolution
from samo.antlion.walk import discrete_move, enhanced_walk

# The elite is the best on the first objective, the best on the second, or any isolated member.
_ELITE_PREFERENCE = (0.5, 0.25, 0.25)


class HybridAntLion(Algorithm[HybridSolution, list[HybridSolution]]):
    """Each iteration breeds `ants` solutions from the archive, and then updates it.

    `progress` hears the finished share after each iteration, and may raise to cancel the run.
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
    ) -> None:
        super().__init__()
        self.problem = problem
        self.ants = ants
        self.iterations = iterations
        self.rng = rng
        self.progress = progress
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
        antlion, elite = self.archive.draw_isolated(), self._preference_elite()
        moment = (self.iteration + 1, self.iterations)
        return HybridSolution(
            discrete_move(antlion.mask, elite.mask, *moment, self.rng),
            enhanced_walk(antlion.code, elite.code, *moment, self.rng),
        )

    def _preference_elite(self) -> HybridSolution:
        match self.rng.choice(len(_ELITE_PREFERENCE), p=_ELITE_PREFERENCE):
            case 0:
                return self.archive.members[0]
            case 1:
                return self.archive.members[-1]
            case _:
                return self.archive.draw_isolated()
