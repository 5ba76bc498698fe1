import numpy as np

from samo.antlion.problem import HybridProblem


class Planted(HybridProblem):
    """Both objectives want the planted mask; they want codes 0.3 apart."""

    def __init__(self):
        super().__init__(mask_length=40, code_length=8)
        rng = np.random.default_rng(1)
        self.mask, self.code = rng.random(40) < 0.3, 0.7 * rng.random(8)
        self.tried = []

    def evaluate(self, solution):
        wrong_bits = np.mean(solution.mask != self.mask)
        solution.objectives = [
            wrong_bits + np.abs(solution.code - self.code - shift).mean() for shift in (0, 0.3)
        ]
        self.tried.append(solution.objectives)
        return solution
