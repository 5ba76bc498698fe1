"""How an ant moves: a random walk inside a trap that shrinks as the search goes on."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from samo.arrays import Bools, Floats

Part = TypeVar("Part", Bools, Floats)
Walk = Callable[[Floats, Floats, int, int, np.random.Generator], Floats]
"""From an ant lion, an elite, the iteration and the number of iterations to an ant's code."""

# Past each share of the run, the trap shrinks at 10 to this power.
_SHRINKING_POWERS = ((0.95, 6), (0.9, 5), (0.75, 4), (0.5, 3), (0.1, 2))
_FIRST_FLIP_RATE = 0.05
# The share of coordinates that the enhanced trap frees; the most falls during the run.
_LEAST_FREED, _MOST_FREED_FIRST, _MOST_FREED_LAST = 0.03, 0.9, 0.27


def shrinking_ratio(iteration: int, iterations: int) -> float:
    """How many times smaller than the search space the standard trap is."""
    elapsed = iteration / iterations
    return next((1 + 10.0**w * elapsed for start, w in _SHRINKING_POWERS if elapsed > start), 1.0)


def random_walk(length: int, iteration: int, iterations: int, rng: np.random.Generator) -> Floats:
    """Where each of `length` walks of unit steps stands now, from 0 (its lowest) to 1 (highest)."""
    steps = 2 * rng.integers(2, size=(length, iterations)) - 1
    path = np.pad(steps.cumsum(axis=1), ((0, 0), (1, 0)))
    position: Floats = (path[:, iteration] - path.min(axis=1)) / np.ptp(path, axis=1)
    return position


def standard_walk(
    antlion: Floats, elite: Floats, iteration: int, iterations: int, rng: np.random.Generator
) -> Floats:
    """Mirjalili's: on [0, 1] each trap lies to one side of its parent, for every coordinate."""
    width = 1 / shrinking_ratio(iteration, iterations)
    walks = [
        parent + rng.choice([-width, width]) * random_walk(len(parent), iteration, iterations, rng)
        for parent in (antlion, elite)
    ]
    return np.asarray(np.mean(walks, axis=0).clip(0, 1))


def centred_walk(
    antlion: Floats, elite: Floats, iteration: int, iterations: int, rng: np.random.Generator
) -> Floats:
    """The mean of a walk around each parent.

    The trap's radius is drawn between the standard one and half the space, so some ants still
    explore late in the run; and it is centred on the parent, so coordinates move independently.
    """
    radius = 0.5 * shrinking_ratio(iteration, iterations) ** -rng.random()
    walks = [
        parent + radius * (2 * random_walk(len(parent), iteration, iterations, rng) - 1)
        for parent in (antlion, elite)
    ]
    return np.asarray(np.mean(walks, axis=0).clip(0, 1))


def enhanced_walk(
    antlion: Floats, elite: Floats, iteration: int, iterations: int, rng: np.random.Generator
) -> Floats:
    """Takes each coordinate from either parent, and sends some on a walk over their whole range.

    The trap shrinks by freeing fewer coordinates. One that shortened their steps instead would
    soon stop any from crossing the middle of its range, which is what switches it on or off.
    """
    inherited = _from_either(antlion, elite, rng)
    # Twice as many as in a mask, since half of the walks end on the side where they began.
    freed = _freed(inherited > 0.5, iteration / iterations, rng, factor=2)
    return np.where(freed, random_walk(len(elite), iteration, iterations, rng), inherited)


def flip_evenly(
    antlion: Bools, elite: Bools, iteration: int, iterations: int, rng: np.random.Generator
) -> Bools:
    """Takes each bit from either parent, then flips all at one low rate, which falls."""
    inherited = _from_either(antlion, elite, rng)
    flip_rate = max(1 / len(elite), _FIRST_FLIP_RATE * (1 - iteration / iterations))
    return inherited ^ (rng.random(len(elite)) < flip_rate)


def discrete_move(
    antlion: Bools, elite: Bools, iteration: int, iterations: int, rng: np.random.Generator
) -> Bools:
    """Takes each bit from either parent, then flips some, in proportion to those that are set."""
    inherited = _from_either(antlion, elite, rng)
    return inherited ^ _freed(inherited, iteration / iterations, rng)


def _from_either(antlion: Part, elite: Part, rng: np.random.Generator) -> Part:
    return np.where(rng.random(len(elite)) < 0.5, antlion, elite)


def _freed(on: Bools, elapsed: float, rng: np.random.Generator, factor: int = 1) -> Bools:
    """The coordinates to move: at least one.

    How many of those that are on, and how many of the others, are two separate shares of the number
    that are on. So a selection can halve or double in one move, and a small one stays small; one
    rate for all would pull every selection towards half of the coordinates.
    """
    most = _MOST_FREED_FIRST * (_MOST_FREED_LAST / _MOST_FREED_FIRST) ** elapsed
    size = max(int(on.sum()), 2)
    freed = np.zeros(len(on), bool)
    while not freed.any():
        shares = _LEAST_FREED * (most / _LEAST_FREED) ** rng.random(2)
        leaving, joining = factor * np.maximum(size * shares, 0.5)
        freed = rng.random(len(on)) < np.where(on, leaving / size, joining / max(len(on) - size, 1))
    return freed
