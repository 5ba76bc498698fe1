"""Tells apart rows that differ only by a symmetry of their table, as in a factorial design.

Such rows, the values they hold and the columns of those values form a graph. BLISS labels a graph
canonically, but may take very long over a large one, which is therefore cut down first on the
assumption that what ties is interchangeable. That holds for identifiers and crossed factors; a
large random Latin square, or a table too large for the budget, keeps a trace of its presentation.
"""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components

from samo.arrays import Bools, Ints
from samo.profiling.hashing import Colours, count_repeats, mix, repeated

Column = tuple[int, Ints, Colours]
"""A column's colour, a code for each row's value (by first appearance), and each code's colour."""

_MOST_VALUES_FOR_BLISS = 64
_MOST_LINKS_FOR_BLISS = 2_000_000

# The effort of cutting down is counted in links visited.
_BUDGET = 400_000_000
_OVERHEAD_OF_A_ROUND = 30_000
_ROUNDS_THAT_A_SPLIT_COSTS = 10


def separate(rows: Colours, columns: Iterable[Column]) -> Colours:
    """New colours for tied rows, which only rows that are interchangeable as they stand share."""
    colours, edges = _graph(rows, columns)
    # Rows with the same values become one vertex, however many there are.
    twins = colours.copy()
    np.add.at(twins, edges[0], mix(edges[1].astype(np.uint64)))
    _, first, twin_of, copies = np.unique(
        twins[: len(rows)], return_index=True, return_inverse=True, return_counts=True
    )
    if len(first) == len(np.unique(rows)):
        return rows
    colours[first] = mix(rows[first] + copies.astype(np.uint64))
    edges = edges[:, np.isin(edges[0], first) | (edges[0] >= len(rows))]
    return _Labelling(colours, edges, len(rows)).colours[first[twin_of]]


def _graph(rows: Colours, columns: Iterable[Column]) -> tuple[Colours, Ints]:
    """Vertex colours, rows first, and edges from rows to values and from values to columns."""
    distinct = Counter(
        (colour, codes.tobytes(), values.tobytes()) for colour, codes, values in columns
    )
    alike = Counter(colour for colour, _, _ in distinct)
    colours, edges, vertices = [rows], [np.empty((2, 0), np.int64)], len(rows)
    for (colour, code_bytes, value_bytes), copies in distinct.items():
        codes, values = np.frombuffer(code_bytes, np.int64), np.frombuffer(value_bytes, np.uint64)
        needed = _needs_vertex(codes, values, column_is_tied=alike[colour] > 1)
        vertex = vertices + np.cumsum(needed) - 1
        holders = np.flatnonzero(needed[codes])
        column = mix(np.array([colour], np.uint64)) + np.uint64(copies)
        edges.append(np.stack([holders, vertex[codes[holders]]]))
        colours += [mix(values[needed] + column), column]
        vertices += int(needed.sum()) + 1
        if alike[colour] > 1:
            edges.append(np.stack(np.broadcast_arrays(vertex[needed], vertices - 1)))
    return np.hstack(colours), np.hstack(edges)


def _needs_vertex(codes: Ints, values: Colours, column_is_tied: bool) -> Bools:
    """Leaves out the values that a row's colour and its other edges already imply."""
    counts, tied = np.bincount(codes), repeated(values)
    if not column_is_tied:
        return tied & (counts > 1)
    needed = np.ones_like(tied)
    commonest_untied = np.lexsort((values, counts, ~tied))[-1]
    needed[commonest_untied] = tied[commonest_untied]
    return needed


class _Labelling:
    """Gives each vertex a colour of its own. `_tied` lists the vertices still without one."""

    def __init__(self, colours: Colours, edges: Ints, rows: int) -> None:
        both_ways = np.hstack([edges, edges[::-1]]).astype(np.int32)
        weights = np.ones(both_ways.shape[1], np.uint64)
        self.colours = colours
        self._links = csr_array((weights, both_ways), (len(colours),) * 2)
        self._tied = np.arange(len(colours))
        self._budget = _BUDGET

        self._refine(colours)
        while len(self._tied) and self._budget > 0:
            values = np.count_nonzero(self._tied >= rows)
            if values <= _MOST_VALUES_FOR_BLISS and self._links.nnz <= _MOST_LINKS_FOR_BLISS:
                self._label_exactly()
                break
            self._cut_down()

    def _refine(self, colours: Colours) -> None:
        """Recolours until a round tells nothing more apart, then drops what no longer ties."""
        previous = None
        while self._budget > 0 and previous != (previous := count_repeats(colours)):
            self._spend(1)
            colours = mix(colours + self._links @ mix(colours.copy()))
        self.colours[self._tied] = colours
        still = repeated(colours)
        self._tied, self._links = self._tied[still], self._links[still][:, still]

    def _cut_down(self) -> None:
        """Tells the graph's parts apart, and singles out one member of the smallest tie in each."""
        self._spend(_ROUNDS_THAT_A_SPLIT_COSTS)
        count, part = connected_components(self._links, connection="strong")
        colours = _by_part(self.colours[self._tied], part, count)
        _, tie, sizes = np.unique(colours, return_inverse=True, return_counts=True)
        order = np.lexsort((tie, sizes[tie], sizes[tie] == 1, part))
        colours[order[np.searchsorted(part[order], np.arange(count))]] += np.uint64(1)
        self._refine(colours)

    def _label_exactly(self) -> None:
        import igraph  # Slow to import, and few tables get this far.

        edges = np.transpose(triu(self._links).nonzero()).tolist()
        graph = igraph.Graph(len(self._tied), edges, vertex_attrs={"vertex": self._tied.tolist()})
        ranks = np.unique(self.colours[self._tied], return_inverse=True)[1].tolist()
        in_order = graph.permute_vertices(graph.canonical_permutation(color=ranks)).vs["vertex"]
        self.colours[in_order] += mix(np.arange(len(in_order), dtype=np.uint64))

    def _spend(self, rounds: int) -> None:
        self._budget -= rounds * (self._links.nnz + len(self._tied) + _OVERHEAD_OF_A_ROUND)


def _by_part(colours: Colours, part: Ints, count: int) -> Colours:
    """Adds to each colour what its part is made of, and which copy of such a part it is."""
    contents = np.zeros(count, np.uint64)
    np.add.at(contents, part, mix(colours.copy()))
    copy = pd.Series(contents).groupby(contents).cumcount().to_numpy(np.uint64)
    return mix(colours + mix(contents + copy)[part])
