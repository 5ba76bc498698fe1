"""Gower distances: the mean absolute difference over columns that run from 0 to 1."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from samo.arrays import Bools, Floats, Ints
from samo.profiling.metafeatures.sample import Sample

Distances = NDArray[np.float32]
"""In single precision, like pymfe's: that also evens out the rounding between equal distances."""

_BLOCK_CELLS = 2**16
_THINNEST_BAND = 32


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Cuts a matrix into bands that stay in the processor's cache."""
    step = max(_THINNEST_BAND, _BLOCK_CELLS // width)
    return (slice(start, start + step) for start in range(0, rows, step))


def row_counts(flags: Bools) -> Ints:
    """`flags.sum(axis=1)`, several times sooner."""
    return np.asarray(np.bitwise_count(np.packbits(flags, axis=1)).sum(axis=1, dtype=np.int64))


def between_rows(sample: Sample) -> Distances:
    rows = len(sample.labels)
    parts = _by_kind(sample.scaled, sample.two_valued)
    distances = np.empty((rows, rows), np.float32)
    for band in row_blocks(rows, rows):
        onward = slice(band.start, None)
        block = _gower([part[band] for part in parts], [part[onward] for part in parts])
        distances[band, onward] = block
        distances[onward, band] = block.T
    return distances


def nearest_rows(points: Floats, sample: Sample) -> Ints:
    """For each point within the columns' ranges, the first of the rows that are nearest to it."""
    ours, theirs = (_by_kind(cells, sample.two_valued) for cells in (points, sample.scaled))
    bands = row_blocks(len(points), len(sample.labels))
    return np.hstack([_gower([p[band] for p in ours], theirs).argmin(axis=1) for band in bands])


def _by_kind(cells: Floats, two_valued: Bools) -> list[Floats]:
    return [np.ascontiguousarray(cells[:, kind]) for kind in (~two_valued, two_valued)]


def _gower(points: list[Floats], rows: list[Floats]) -> Distances:
    (point_numbers, point_flags), (row_numbers, row_flags) = points, rows
    # Where b is 0 or 1, |a - b| is a + (1 - 2a)b, which a matrix product adds up far sooner.
    if point_flags.size:
        total = (1 - 2 * point_flags) @ row_flags.T
        total += point_flags.sum(axis=1, keepdims=True)
        if point_numbers.size:
            total += cdist(point_numbers, row_numbers, "cityblock")
    else:
        total = cdist(point_numbers, row_numbers, "cityblock")
    columns = point_numbers.shape[1] + point_flags.shape[1]
    return np.asarray(np.divide(total, columns, out=np.empty(total.shape, np.float32)))
