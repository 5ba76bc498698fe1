"""The search loop."""

from collections.abc import Callable
from typing import Any

import numpy as np
from jmetal.core.algorithm import Algorithm

from samo.antlion.archive import NichedArchive
from samo.antlion.breeding import Breeding, bold
from samo.antlion.problem import HybridProblem, HybridSolution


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
        breed: Breeding = bold,
        archive_size: int = 100,
        progress: Callable[[float], None] = lambda _: None,
    ) -> None:
        super().__init__()
        self.problem = problem
        self.ants = ants
        self.iterations = iterations
        self.rng = rng
        self.breed = breed
        self.progress = progress
        self.archive = NichedArchive(archive_size, rng)
        self.iteration = 0

    def create_initial_solutions(self) -> list[HybridSolution]:
        return [self.problem.create_solution(self.rng) for _ in range(self.ants)]

    def evaluate(self, solution_list: list[HybridSolution]) -> list[HybridSolution]:
        return [self.problem.evaluate(solution) for solution in solution_list]

    def step(self) -> None:
        moment = (self.iteration + 1, self.iterations)
        ants = [self.breed(self.archive, *moment, self.rng) for _ in range(self.ants)]
        self.solutions = self.evaluate(ants)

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
