"""Colours: hashes that can be added up, so that the order of the terms cannot matter."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samo.arrays import Bools

Colours = NDArray[np.uint64]

_CACHED = 2**15


def mix(values: Colours) -> Colours:
    """Scrambles in place, with the constants of the SplitMix64 generator."""
    # A long column goes in pieces, so that all six steps find it in the processor's cache.
    for start in range(0, values.shape[-1], _CACHED):
        piece = values[..., start : start + _CACHED]
        piece += np.uint64(0x9E3779B97F4A7C15)
        piece ^= piece >> np.uint64(30)
        piece *= np.uint64(0xBF58476D1CE4E5B9)
        piece ^= piece >> np.uint64(27)
        piece *= np.uint64(0x94D049BB133111EB)
        piece ^= piece >> np.uint64(31)
    return values


def repeated(colours: Colours) -> Bools:
    """Which of these share their colour with another."""
    return np.asarray(pd.Index(colours).duplicated(keep=False))


def count_repeats(colours: Colours) -> int:
    """How many repeat an earlier colour; in a matrix, of their own column."""
    return int(np.count_nonzero(np.diff(np.sort(colours, axis=0), axis=0) == 0))
