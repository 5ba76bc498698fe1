"""The search loop."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from jmetal.core.algorithm import Algorithm
from jmetal.util.termination_criterion import TerminationCriterion

from samo.antlion.archive import NichedArchive
from samo.antlion.breeding import Breeding, bold
from samo.antlion.problem import HybridProblem, HybridSolution


class HybridAntLion(Algorithm[HybridSolution, list[HybridSolution]]):
    """Each iteration breeds `ants` solutions from the archive, and then updates it.

    `progress` hears the finished share after each iteration, and may raise to cancel the run.
    A `termination_criterion` may end it early, but the steps shrink by `iterations` all the same.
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
        progress: Callable[[float], None] | None = None,
        termination_criterion: TerminationCriterion | None = None,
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
        self.termination_criterion = termination_criterion
        if termination_criterion:
            self.observable.register(termination_criterion)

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
        if self.progress:
            self.progress(self.iteration / self.iterations)

    def stopping_condition_is_met(self) -> bool:
        criterion = self.termination_criterion
        return self.iteration >= self.iterations or bool(criterion and criterion.is_met)

    def result(self) -> list[HybridSolution]:
        """The Pareto front, best first on the first objective."""
        return self.archive.members

    def observable_data(self) -> dict[str, Any]:
        return {
            "PROBLEM": self.problem,
            "EVALUATIONS": self.evaluations,
            "SOLUTIONS": self.result(),
            "COMPUTING_TIME": time.time() - self.start_computing_time,
        }

    def get_name(self) -> str:
        return "Hybrid ant lion optimizer"
