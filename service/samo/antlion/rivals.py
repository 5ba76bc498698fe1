"""The optimizers that the hybrid one is compared with. Each spends `ants * iterations` trials."""

from collections.abc import Callable
from functools import partial

import numpy as np
from jmetal.algorithm.multiobjective import NSGAII, SMPSO, SPEA2
from jmetal.core.solution import FloatSolution
from jmetal.operator.crossover import CompositeCrossover, SBXCrossover, SPXCrossover
from jmetal.operator.mutation import BitFlipMutation, CompositeMutation, PolynomialMutation
from jmetal.util.archive import CrowdingDistanceArchive
from jmetal.util.termination_criterion import StoppingByEvaluations

from samo.antlion.archive import NichedArchive
from samo.antlion.encodings import Composite, Relaxed
from samo.antlion.problem import HybridProblem
from samo.antlion.walk import standard_walk

Optimizer = Callable[[HybridProblem, int, int, np.random.Generator], None]

_ARCHIVE_SIZE = 100
_CROSSOVER_RATE = 0.9


def _malo(problem: HybridProblem, ants: int, iterations: int, rng: np.random.Generator) -> None:
    """Mirjalili's multi-objective ant lion optimizer, with both parents drawn by roulette."""
    relaxed, archive = Relaxed(problem), NichedArchive(_ARCHIVE_SIZE, rng)

    def breed(iteration: int) -> FloatSolution:
        antlion, elite = (np.array(archive.draw_isolated().variables) for _ in range(2))
        ant = FloatSolution(relaxed.lower_bound, relaxed.upper_bound, 2)
        ant.variables = standard_walk(antlion, elite, iteration, iterations, rng).tolist()
        return ant

    archive.update([relaxed.evaluate(relaxed.create_solution(rng)) for _ in range(ants)])
    for iteration in range(2, iterations + 1):
        archive.update([relaxed.evaluate(breed(iteration)) for _ in range(ants)])


def _evolve(
    algorithm: type[NSGAII | SPEA2],
    encoding: type[Relaxed],
    problem: HybridProblem,
    ants: int,
    iterations: int,
    rng: np.random.Generator,
) -> None:
    # A run repeats only if every operator is given the generator.
    crossover = SBXCrossover(_CROSSOVER_RATE, rng=rng)
    mutation = PolynomialMutation(1 / problem.number_of_variables(), rng=rng)
    if encoding is Composite:
        crossover = CompositeCrossover([SPXCrossover(_CROSSOVER_RATE, rng), crossover])
        mutation = CompositeMutation(
            [
                BitFlipMutation(1 / problem.mask_length, rng),
                PolynomialMutation(1 / problem.code_length, rng=rng),
            ]
        )
    budget = StoppingByEvaluations(ants * iterations)
    algorithm(
        encoding(problem), ants, ants, mutation, crossover, termination_criterion=budget, rng=rng
    ).run()


def _smpso(problem: HybridProblem, ants: int, iterations: int, rng: np.random.Generator) -> None:
    SMPSO(
        Relaxed(problem),
        ants,
        PolynomialMutation(1 / problem.number_of_variables(), rng=rng),
        CrowdingDistanceArchive(_ARCHIVE_SIZE),
        termination_criterion=StoppingByEvaluations(ants * iterations),
        rng=rng,
    ).run()


def _sample(problem: HybridProblem, ants: int, iterations: int, rng: np.random.Generator) -> None:
    for _ in range(ants * iterations):
        problem.evaluate(problem.create_solution(rng))


RIVALS: dict[str, Optimizer] = {
    "malo": _malo,
    "nsga2": partial(_evolve, NSGAII, Relaxed),
    "nsga2_composite": partial(_evolve, NSGAII, Composite),
    "smpso": _smpso,
    "spea2": partial(_evolve, SPEA2, Relaxed),
    "spea2_composite": partial(_evolve, SPEA2, Composite),
    "random": _sample,
}
