"""Problems whose solutions have a discrete and a continuous part."""

from abc import abstractmethod

import numpy as np
from jmetal.core.problem import Problem
from jmetal.core.solution import Solution

from samo.arrays import Bools, Floats


class HybridSolution(Solution[float]):
    """A `mask` of bits and a `code` of numbers in [0, 1], with two objectives to minimise."""

    def __init__(self, mask: Bools, code: Floats) -> None:
        super().__init__(len(mask) + len(code), number_of_objectives=2)
        self.mask = mask
        self.code = code

    @property
    def variables(self) -> list[float]:
        return [*map(float, self.mask), *self.code]

    @variables.setter
    def variables(self, values: list[float]) -> None:
        self.mask, self.code = (
            np.array(values[: len(self.mask)]) > 0.5,
            np.array(values[len(self.mask) :]),
        )

    def __copy__(self) -> "HybridSolution":
        twin = HybridSolution(self.mask.copy(), self.code.copy())
        twin.objectives = list(self.objectives)
        return twin


class HybridProblem(Problem[HybridSolution]):
    """The first objective is the preferred one: the optimizer's elite leans towards it."""

    def __init__(self, mask_length: int, code_length: int) -> None:
        super().__init__()
        self.mask_length = mask_length
        self.code_length = code_length

    @abstractmethod
    def evaluate(self, solution: HybridSolution) -> HybridSolution:
        """Sets the solution's objectives, after any repair."""

    def create_solution(self, rng: np.random.Generator | None = None) -> HybridSolution:
        rng = np.random.default_rng(rng)
        return HybridSolution(rng.random(self.mask_length) < 0.5, rng.random(self.code_length))

    def number_of_variables(self) -> int:
        return self.mask_length + self.code_length

    def number_of_objectives(self) -> int:
        return 2

    def number_of_constraints(self) -> int:
        return 0

    def name(self) -> str:
        return type(self).__name__
