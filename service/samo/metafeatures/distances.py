"""Gower distances: the mean absolute difference over columns that run from 0 to 1."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from samo.arrays import Bools, Floats, Ints
from samo.metafeatures.sample import Sample

Distances = NDArray[np.float32]
"""In single precision, like pymfe's: that also evens out the rounding between equal distances."""

_BLOCK_CELLS = 2**17


def row_blocks(rows: int) -> Iterator[slice]:
    """Cuts a square matrix into bands that stay in the processor's cache."""
    step = max(1, _BLOCK_CELLS // rows)
    return (slice(start, start + step) for start in range(0, rows, step))


def between_rows(sample: Sample) -> Distances:
    rows = len(sample.labels)
    parts = _by_kind(sample.scaled, sample.two_valued)
    distances = np.empty((rows, rows), np.float32)
    for band in row_blocks(rows):
        onward = slice(band.start, None)
        block = _gower([part[band] for part in parts], [part[onward] for part in parts])
        distances[band, onward] = block
        distances[onward, band] = block.T
    return distances


def nearest_rows(points: Floats, sample: Sample) -> Ints:
    """For each point within the columns' ranges, the first of the rows that are nearest to it."""
    ours, theirs = (_by_kind(cells, sample.two_valued) for cells in (points, sample.scaled))
    bands = row_blocks(len(points))
    return np.hstack([_gower([p[band] for p in ours], theirs).argmin(axis=1) for band in bands])


def _by_kind(cells: Floats, two_valued: Bools) -> list[Floats]:
    return [np.ascontiguousarray(cells[:, kind]) for kind in (~two_valued, two_valued)]


def _gower(points: list[Floats], rows: list[Floats]) -> Distances:
    (point_numbers, point_flags), (row_numbers, row_flags) = points, rows
    total = cdist(point_numbers, row_numbers, "cityblock") if point_numbers.size else 0.0
    if point_flags.size:
        # Where b is 0 or 1, |a - b| is a + (1 - 2a)b, which a matrix product adds up far sooner.
        total += (1 - 2 * point_flags) @ row_flags.T + point_flags.sum(axis=1, keepdims=True)
    return np.asarray(total / (point_numbers.shape[1] + point_flags.shape[1]), np.float32)
