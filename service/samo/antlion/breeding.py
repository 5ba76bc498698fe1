"""How the next ant is bred from the archive: boldly, or with caution.

Bold ants find better fronts. Where the objectives are noisy estimates, though, much of that is
a better fit to the noise, and the cautious ants' solutions hold up better on other data.
"""

from collections.abc import Callable
from copy import copy

import numpy as np

from samo.antlion.archive import NichedArchive
from samo.antlion.problem import HybridSolution
from samo.antlion.walk import Walk, centred_walk, discrete_move, enhanced_walk, flip_evenly

Breeding = Callable[[NichedArchive, int, int, np.random.Generator], HybridSolution]
"""From the archive, the iteration and the number of iterations to an ant."""
Preference = tuple[float, float, float]
"""The elite's chances of being the first objective's best, the second's, or any isolated member."""

_TWO_PARENTS = 0.4
_BOTH_PARTS = 0.2
_ONLY_CODE_FIRST, _ONLY_CODE_LAST = 0.15, 0.65


def bold(
    archive: NichedArchive,
    iteration: int,
    iterations: int,
    rng: np.random.Generator,
    *,
    walk: Walk = enhanced_walk,
    preference: Preference = (0.55, 0.225, 0.225),
) -> HybridSolution:
    """Most ants change only one part, so that a bad change of the other cannot spoil a gain.

    `walk` and `preference` are there for ablations.
    """
    elite = _preference_elite(archive, preference, rng)
    antlion = archive.draw_isolated() if rng.random() < _TWO_PARENTS else elite
    only_code = np.interp(iteration, (0, iterations), (_ONLY_CODE_FIRST, _ONLY_CODE_LAST))
    ant, draw = copy(elite), rng.random()
    if draw >= only_code:
        ant.mask = discrete_move(antlion.mask, elite.mask, iteration, iterations, rng)
    if draw < only_code + _BOTH_PARTS:
        ant.code = walk(antlion.code, elite.code, iteration, iterations, rng)
    return ant


def cautious(
    archive: NichedArchive, iteration: int, iterations: int, rng: np.random.Generator
) -> HybridSolution:
    """Small steps in both parts, which keep about half of the bits set."""
    antlion, elite = archive.draw_isolated(), _preference_elite(archive, (0.5, 0.25, 0.25), rng)
    return HybridSolution(
        flip_evenly(antlion.mask, elite.mask, iteration, iterations, rng),
        centred_walk(antlion.code, elite.code, iteration, iterations, rng),
    )


def _preference_elite(
    archive: NichedArchive, preference: Preference, rng: np.random.Generator
) -> HybridSolution:
    match rng.choice(len(preference), p=preference):
        case 0:
            return archive.members[0]
        case 1:
            return archive.members[-1]
        case _:
            return archive.draw_isolated()
