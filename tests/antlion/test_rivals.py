import numpy as np
import pytest

from samo.antlion.encodings import Composite, Relaxed
from samo.antlion.indicators import hypervolume
from samo.antlion.rivals import RIVALS
from tests.antlion.planted import Planted


def tried_by(name, ants=10, iterations=30):
    problem = Planted()
    RIVALS[name](problem, ants, iterations, np.random.default_rng(0))
    return np.array(problem.tried)


@pytest.mark.parametrize("name", RIVALS)
@pytest.mark.parametrize(("ants", "iterations"), [(2, 2), (5, 4)])
def test_spends_exactly_the_budget_and_repeats_itself(name, ants, iterations):
    first, second = (tried_by(name, ants, iterations) for _ in range(2))
    assert len(first) == ants * iterations
    assert first.tolist() == second.tolist()


@pytest.mark.parametrize("name", sorted(RIVALS.keys() - {"random"}))
def test_improves_on_its_first_generation(name):
    tried = tried_by(name)
    assert hypervolume(tried) > 1.1 * hypervolume(tried[:10])


@pytest.mark.parametrize("encoding", [Relaxed, Composite])
def test_a_repair_reaches_the_encoded_solution(encoding):
    class Repairing(Planted):
        def evaluate(self, solution):
            self.received = solution.mask.all() and solution.code[0] == 0.25
            solution.mask[:], solution.code[0] = True, 0.25
            return super().evaluate(solution)

    problem = encoding(Repairing())
    solution = problem.evaluate(problem.create_solution(np.random.default_rng(0)))
    assert not problem.hybrid.received
    problem.evaluate(solution)
    assert problem.hybrid.received
