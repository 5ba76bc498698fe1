"""A hybrid problem in the encodings that jMetalPy's own algorithms work on."""

import numpy as np
from jmetal.core.problem import FloatProblem
from jmetal.core.solution import BinarySolution, CompositeSolution, FloatSolution

from samo.antlion.problem import HybridProblem, HybridSolution


class Relaxed(FloatProblem):
    """Every variable is a number in [0, 1], and a bit is set above one half."""

    def __init__(self, hybrid: HybridProblem) -> None:
        super().__init__()
        self.hybrid = hybrid
        self.lower_bound = [0.0] * hybrid.number_of_variables()
        self.upper_bound = [1.0] * hybrid.number_of_variables()

    def evaluate(self, solution: FloatSolution) -> FloatSolution:
        relaxed, code = np.split(np.array(solution.variables), [self.hybrid.mask_length])
        judged = self.hybrid.evaluate(HybridSolution(relaxed > 0.5, code))
        repaired = np.where(judged.mask == (relaxed > 0.5), relaxed, judged.mask)
        solution.variables = [*repaired.tolist(), *judged.code.tolist()]
        solution.objectives = judged.objectives
        return solution

    def number_of_objectives(self) -> int:
        return 2

    def number_of_constraints(self) -> int:
        return 0

    def name(self) -> str:
        return type(self).__name__


class Composite(Relaxed):
    """Real bits beside real numbers, each with operators of its own."""

    def create_solution(self, rng: np.random.Generator | None = None) -> CompositeSolution:
        start, length = self.hybrid.create_solution(rng), self.hybrid.code_length
        bits = BinarySolution(self.hybrid.mask_length, 2)
        numbers = FloatSolution([0.0] * length, [1.0] * length, 2)
        bits.bits, numbers.variables = start.mask, start.code.tolist()
        return CompositeSolution([bits, numbers])

    def evaluate(self, solution: CompositeSolution) -> CompositeSolution:
        bits, numbers = solution.variables
        judged = self.hybrid.evaluate(HybridSolution(bits.bits.copy(), np.array(numbers.variables)))
        bits.bits, numbers.variables = judged.mask, judged.code.tolist()
        solution.objectives = judged.objectives
        return solution
