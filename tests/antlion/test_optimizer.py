import numpy as np
import pytest

from samo.antlion.archive import NichedArchive
from samo.antlion.indicators import hypervolume, spacing
from samo.antlion.optimizer import HybridAntLion
from samo.antlion.problem import HybridProblem, HybridSolution
from samo.antlion.walk import enhanced_walk, shrinking_ratio


class Planted(HybridProblem):
    """Both objectives want the planted mask; they want codes 0.3 apart."""

    def __init__(self):
        super().__init__(mask_length=40, code_length=8)
        rng = np.random.default_rng(1)
        self.mask, self.code = rng.random(40) < 0.3, 0.7 * rng.random(8)

    def evaluate(self, solution):
        wrong_bits = np.mean(solution.mask != self.mask)
        solution.objectives = [
            wrong_bits + np.abs(solution.code - self.code - shift).mean() for shift in (0, 0.3)
        ]
        return solution


def optimizer(seed=0, **arguments):
    rng = np.random.default_rng(seed)
    return HybridAntLion(Planted(), ants=15, iterations=30, rng=rng, **arguments)


def points(solutions):
    return np.array([solution.objectives for solution in solutions])


def solution_at(*objectives):
    solution = HybridSolution(np.zeros(1, bool), np.zeros(1))
    solution.objectives = list(objectives)
    return solution


def test_indicators_of_two_points():
    front = np.array([[0.5, 0.6], [0.6, 0.5]])
    assert hypervolume(front) == pytest.approx(0.24)
    assert spacing(front) == pytest.approx(0)
    assert np.isnan(spacing(front[:1]))


def test_spacing_of_uneven_points():
    front = np.array([[0, 0.4], [0.1, 0.3], [0.4, 0]])
    assert spacing(front) == pytest.approx(np.std([0.2, 0.2, 0.6], ddof=1))


@pytest.mark.parametrize(("iteration", "ratio"), [(10, 1), (11, 12), (50, 51), (51, 511)])
def test_shrinking_ratio(iteration, ratio):
    assert shrinking_ratio(iteration, 100) == pytest.approx(ratio)


def test_walk_moves_coordinates_both_ways_within_bounds():
    parent = np.linspace(0, 1, 200)
    ant = enhanced_walk(parent, parent, 5, 100, np.random.default_rng(0))
    assert 0.3 < np.mean(ant > parent) < 0.7
    assert (ant.min(), ant.max()) == (0, 1)


def test_archive_stays_non_dominated_and_its_best_never_worsens():
    fronts = []
    search = optimizer(progress=lambda _: fronts.append(points(search.result())))
    search.run()

    assert search.evaluations == 15 * len(fronts) == 450
    for front in fronts:
        no_worse = (front[:, None] <= front).all(axis=2)
        assert (no_worse == np.eye(len(front), dtype=bool)).all()
    assert (np.diff([front.min(axis=0) for front in fronts], axis=0) <= 0).all()


def test_full_archive_keeps_both_ends():
    archive = NichedArchive(3, np.random.default_rng(0))
    archive.update([solution_at(x, 1 - x) for x in np.linspace(0, 1, 30)])
    assert len(archive.members) == 3
    assert points(archive.members)[[0, -1]].tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("seed", range(3))
def test_search_beats_random_sampling_at_equal_budget(seed):
    search = optimizer(seed)
    search.run()
    problem, rng = Planted(), np.random.default_rng(seed)
    sampled = [problem.evaluate(problem.create_solution(rng)) for _ in range(search.evaluations)]
    assert hypervolume(points(search.result())) > 1.3 * hypervolume(points(sampled))


def test_one_seed_gives_one_front():
    first, second = optimizer(), optimizer()
    first.run()
    second.run()
    assert points(first.result()).tolist() == points(second.result()).tolist()


def test_progress_can_cancel_between_generations():
    def cancel(done):
        if done >= 0.1:
            raise InterruptedError

    search = optimizer(progress=cancel)
    with pytest.raises(InterruptedError):
        search.run()
    assert search.iteration == 3
