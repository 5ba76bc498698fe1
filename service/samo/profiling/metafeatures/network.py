"""The graph that links each row to those of its nearest rows that share its class."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from samo.arrays import Bools, Floats
from samo.profiling.metafeatures.distances import Distances, row_blocks, row_counts
from samo.profiling.metafeatures.sample import SEED, Measures, Sample

_NEIGHBOUR_SHARE = 0.15
_SAME_EIGENVALUE = 1e-9
_SMALL_GROUP = 64
_WORD_BITS = 64


def measure(sample: Sample, distances: Distances) -> Measures:
    rows = len(sample.labels)
    near = _near(distances)
    classes = [near[own].compress(own, axis=1) for own in sample.members]
    graphs = [links | links.T for links in classes]
    degrees = np.hstack([row_counts(graph) for graph in graphs])
    paths_of_two = int(degrees @ (degrees - 1)) // 2
    return {
        "density": 1 - degrees.sum() / (rows * (rows - 1)),
        "cls_coef": 1 - 3 * sum(map(_triangles, graphs)) / max(paths_of_two, 1),
        "hubs": 1 - _hub_scores(graphs),
    }


def _near(distances: Distances) -> Bools:
    """Each row's nearest rows. As in pymfe, its exact copies take up places but get no link."""
    count = max(round(len(distances) * _NEIGHBOUR_SHARE), 1)
    near = np.zeros(distances.shape, bool)
    for band in row_blocks(*distances.shape):
        nearest = np.argpartition(distances[band], count)[:, : count + 1]
        np.put_along_axis(near[band], nearest, True, axis=1)
        near[band] &= distances[band] > 0
    return near


def _triangles(graph: Bools) -> int:
    """Counts each at its middle row: the later rows that it shares with each earlier neighbour."""
    words, total = _as_words(graph), 0
    for word, start in enumerate(range(0, len(graph), _WORD_BITS)):
        band = graph[start : start + _WORD_BITS]
        before = np.tril(band[:, : start + _WORD_BITS], start)
        middle, earlier = np.divmod(np.flatnonzero(before), before.shape[1])
        shared = np.ascontiguousarray(words[: start + _WORD_BITS, word:]).take(earlier, axis=0)
        shared &= _as_words(np.triu(band[:, start:])).take(middle, axis=0)
        total += int(np.bitwise_count(shared).sum())
    return total


def _as_words(flags: Bools) -> NDArray[np.uint64]:
    words = np.zeros((len(flags), -(-flags.shape[1] // _WORD_BITS)), np.uint64)
    packed = np.packbits(flags, axis=1)
    words.view(np.uint8)[:, : packed.shape[1]] = packed
    return words


def _hub_scores(graphs: list[Bools]) -> Floats:
    """The leading eigenvector of the whole graph, with 1 as its largest entry.

    Where separate groups tie for the lead, each gets its share of an even start, as it would in
    the power method. The scores are in no particular order.
    """
    groups = [_leading_pair(group) for graph in graphs for group in _connected_groups(graph)]
    lead = max(value for value, _ in groups) * (1 - _SAME_EIGENVALUE)
    scores = np.hstack([vector * vector.sum() * (value >= lead) for value, vector in groups])
    return np.asarray(scores / scores.max())


def _connected_groups(graph: Bools) -> list[Bools | csr_array]:
    """Small groups stay dense, for the direct solver."""
    sparse = _sparse(graph)
    count, group_of_row = connected_components(sparse, connection="strong")
    if count == 1 and len(graph) > _SMALL_GROUP:
        return [sparse]
    rows = [np.flatnonzero(group_of_row == group) for group in range(count)]
    groups = [graph[own].take(own, axis=1) for own in rows]
    return [group if len(group) <= _SMALL_GROUP else _sparse(group) for group in groups]


def _leading_pair(group: Bools | csr_array) -> tuple[float, Floats]:
    if isinstance(group, np.ndarray):
        values, vectors = np.linalg.eigh(group)
    else:
        start = np.random.default_rng(SEED).uniform(1, 2, group.shape[0])
        values, vectors = eigsh(group, k=1, which="LA", v0=start, tol=1e-11)
    return values[-1], vectors[:, -1]


def _sparse(graph: Bools) -> csr_array:
    """Several times sooner than SciPy's own conversion, which goes through coordinates."""
    counts = row_counts(graph)
    columns = np.flatnonzero(graph) - np.repeat(np.arange(len(graph)) * len(graph), counts)
    starts = np.append(0, np.cumsum(counts))
    indices = columns.astype(np.int32), starts.astype(np.int32)
    return csr_array((np.ones(len(columns)), *indices), graph.shape)
