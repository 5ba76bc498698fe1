import pickle

import numpy as np
import pytest
from jmetal.util.observer import BasicObserver
from jmetal.util.termination_criterion import StoppingByEvaluations, StoppingByTime

from samo.antlion.archive import NichedArchive
from samo.antlion.breeding import bold, cautious
from samo.antlion.indicators import hypervolume, non_dominance_ratios, spacing
from samo.antlion.optimizer import HybridAntLion
from samo.antlion.problem import HybridSolution
from samo.antlion.walk import (
    centred_walk,
    discrete_move,
    enhanced_walk,
    shrinking_ratio,
    standard_walk,
)
from tests.antlion.planted import Planted


def optimizer(seed=0, **arguments):
    rng = np.random.default_rng(seed)
    return HybridAntLion(Planted(), ants=15, iterations=30, rng=rng, **arguments)


def points(solutions):
    return np.array([solution.objectives for solution in solutions])


def solution_at(*objectives):
    solution = HybridSolution(np.zeros(1, bool), np.zeros(1))
    solution.objectives = list(objectives)
    return solution


@pytest.mark.parametrize(
    ("criterion", "evaluations"),
    [(StoppingByTime(0), 15), (StoppingByTime(3600), 450), (StoppingByEvaluations(45), 45)],
)
def test_jmetals_observers_and_criteria_work_on_a_pickled_optimizer(criterion, evaluations):
    search = pickle.loads(pickle.dumps(optimizer(termination_criterion=criterion)))
    search.observable.register(BasicObserver(frequency=450))
    search.run()
    assert search.evaluations == evaluations


def test_indicators_of_two_points():
    front = np.array([[0.5, 0.6], [0.6, 0.5]])
    assert hypervolume(front) == pytest.approx(0.24)
    assert spacing(front) == pytest.approx(0)
    assert np.isnan(spacing(front[:1]))


def test_a_shared_point_counts_for_both_fronts():
    fronts = [[[0, 1], [0.5, 0.5]], [[0.5, 0.5], [1, 0]], [[0.6, 0.6]]]
    assert non_dominance_ratios([*map(np.array, fronts)]) == pytest.approx([2 / 3, 2 / 3, 0])


def test_spacing_of_uneven_points():
    front = np.array([[0, 0.4], [0.1, 0.3], [0.4, 0]])
    assert spacing(front) == pytest.approx(np.std([0.2, 0.2, 0.6], ddof=1))


@pytest.mark.parametrize(("iteration", "ratio"), [(10, 1), (11, 12), (50, 51), (51, 511)])
def test_shrinking_ratio(iteration, ratio):
    assert shrinking_ratio(iteration, 100) == pytest.approx(ratio)


def ants_from(move, parent, iteration):
    rng = np.random.default_rng(0)
    return np.array([move(parent, parent, iteration, 100, rng) for _ in range(300)])


def test_enhanced_walk_moves_coordinates_both_ways_and_fewer_late():
    parent = np.linspace(0, 1, 200)
    early, late = (ants_from(enhanced_walk, parent, iteration) for iteration in (5, 95))
    assert ((early > parent).any(axis=1) & (early < parent).any(axis=1)).mean() > 0.9
    assert (early.min(), early.max()) == (0, 1)
    assert (late != parent).mean() < 0.7 * (early != parent).mean()
    assert ((late > 0.5) != (parent > 0.5)).any(axis=1).mean() > 0.9


def test_centred_walk_moves_coordinates_both_ways_within_bounds():
    parent = np.linspace(0, 1, 200)
    ant = centred_walk(parent, parent, 5, 100, np.random.default_rng(0))
    assert 0.3 < np.mean(ant > parent) < 0.7
    assert (ant.min(), ant.max()) == (0, 1)


def test_standard_walk_freezes():
    parent = np.linspace(0.1, 0.9, 20)
    assert np.abs(ants_from(standard_walk, parent, 5) - parent).max() > 0.5
    assert np.abs(ants_from(standard_walk, parent, 60) - parent).max() < 1 / 600


@pytest.mark.parametrize("size", [0, 1, 6, 75, 150])
def test_discrete_move_always_moves_and_keeps_the_scale_of_a_selection(size):
    parent = np.arange(150) < size
    ants = ants_from(discrete_move, parent, 5)
    assert (ants != parent).any(axis=1).all()
    assert np.median(ants.sum(axis=1)) == pytest.approx(size, rel=0.2, abs=2)


def test_discrete_move_can_halve_a_selection():
    assert ants_from(discrete_move, np.arange(150) < 75, 5).sum(axis=1).min() < 38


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


@pytest.mark.parametrize("breed", [bold, cautious])
@pytest.mark.parametrize("seed", range(3))
def test_search_beats_random_sampling_at_equal_budget(seed, breed):
    search = optimizer(seed, breed=breed)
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
