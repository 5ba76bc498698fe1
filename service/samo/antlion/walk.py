"""How an ant moves: a random walk inside a trap that shrinks as the search goes on."""

import numpy as np

from samo.arrays import Bools, Floats

# Past each share of the run, the trap shrinks at 10 to this power.
_SHRINKING_POWERS = ((0.95, 6), (0.9, 5), (0.75, 4), (0.5, 3), (0.1, 2))
_FIRST_FLIP_RATE = 0.05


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


def enhanced_walk(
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


def discrete_move(
    antlion: Bools, elite: Bools, iteration: int, iterations: int, rng: np.random.Generator
) -> Bools:
    """Takes each bit from either parent, then flips a few; fewer as the run goes on."""
    inherited = np.where(rng.random(len(elite)) < 0.5, antlion, elite)
    flip_rate = max(1 / len(elite), _FIRST_FLIP_RATE * (1 - iteration / iterations))
    return inherited ^ (rng.random(len(elite)) < flip_rate)
