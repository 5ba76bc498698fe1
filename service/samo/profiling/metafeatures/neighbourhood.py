"""How the classes mix among nearby rows."""

import numpy as np

from samo.arrays import Bools, Floats, Ints
from samo.profiling.metafeatures.distances import Distances, nearest_rows, row_blocks, row_counts
from samo.profiling.metafeatures.interpolation import interpolate
from samo.profiling.metafeatures.sample import SEED, Measures, Sample


def measure(sample: Sample, distances: Distances) -> Measures:
    cells, labels = sample.scaled, sample.labels
    to_friend, enemies = _friends_and_enemies(distances, sample.members)
    to_enemy = distances[np.arange(len(labels)), enemies]
    made_up = interpolate([cells[own] for own in sample.members], SEED)
    return {
        "n1": _share_on_border(distances, labels),
        "n2": 1 - 1 / (1 + (to_friend / to_enemy).astype(np.float64)),
        "n3": _nearest_is_enemy(distances, labels, to_friend - to_enemy),
        "n4": labels[nearest_rows(made_up, sample)] != np.sort(labels),
        "lsc": 1 - np.count_nonzero(distances < to_enemy) / distances.size,
        "t1": _sphere_shares(distances, _radii(enemies, to_enemy)),
    }


def _friends_and_enemies(distances: Distances, members: Bools) -> tuple[Distances, Ints]:
    """For each row, how far the nearest of its own class is, and which is the nearest of others."""
    to_friend, enemies = np.empty(len(distances), np.float32), np.empty(len(distances), np.int64)
    for own in members:
        rows = np.flatnonzero(own)
        hide_friends, hide_enemies = np.where([own, ~own], np.float32(np.inf), 0)
        for band in row_blocks(len(rows), len(own)):
            block = distances[rows[band]]
            enemies[rows[band]] = (block + hide_friends).argmin(axis=1)
            block += hide_enemies
            block[np.arange(len(block)), rows[band]] = np.inf
            to_friend[rows[band]] = block.min(axis=1)
    return to_friend, enemies


def _nearest_is_enemy(distances: Distances, labels: Ints, enemy_lead: Distances) -> Bools:
    """Where a friend and an enemy are equally near, a partial sort decides, as in pymfe."""
    is_enemy = enemy_lead > 0
    for row in np.flatnonzero(enemy_lead == 0).tolist():
        first, second = np.argpartition(distances[row], 1)[:2]
        is_enemy[row] = labels[first if second == row else second] != labels[row]
    return is_enemy


def _share_on_border(distances: Distances, labels: Ints) -> float:
    """The share of rows that the minimum spanning tree links to another class (Prim's method).

    An edge is one integer that sorts by length, then by its lower and its higher row, so that
    the tree is unique.
    """
    count = len(labels)
    lengths = distances.view(np.int32)  # Floats that are not negative sort as their bits do.
    rows = np.arange(count)
    as_lower = rows * count
    never = np.iinfo(np.int64).max
    shortest, joined = np.full(count, never), np.zeros(count, np.int64)
    tree, newest = [], 0
    for _ in range(count - 1):
        shortest[newest] = joined[newest] = never
        edges = np.left_shift(lengths[newest], 32, dtype=np.int64)
        edges[:newest] += as_lower[:newest] + newest
        edges[newest:] += rows[newest:] + newest * count
        np.minimum(shortest, edges | joined, out=shortest)
        newest = int(shortest.argmin())
        tree.append(shortest[newest])
    ends = np.array(np.divmod(np.array(tree) % 2**32, count))
    return len(np.unique(ends[:, labels[ends[0]] != labels[ends[1]]])) / count


def _radii(enemies: Ints, to_enemy: Distances) -> Floats:
    """A sphere round each row grows until it touches that of the row's nearest enemy."""
    rows = np.arange(len(enemies))
    radii = to_enemy.astype(np.float64)
    mutual = enemies[enemies] == rows
    radii[mutual] /= 2
    # In this order, an enemy's sphere is settled before any that leans on it.
    order = np.lexsort((np.maximum(rows, enemies), np.minimum(rows, enemies), to_enemy))
    for row in order[~mutual[order]].tolist():
        radii[row] = abs(radii[row] - radii[enemies[row]])
    return radii


def _sphere_shares(distances: Distances, radii: Floats) -> Floats:
    """Spheres absorb the centres within them, fullest first. Each survivor's share of the rows."""
    reach = radii.astype(np.float32)  # Compares far sooner, and alike once rounded down.
    covers = distances <= np.where(reach > radii, np.nextafter(reach, 0), reach)[:, None]
    held = np.ones(len(radii), np.int64)
    for sphere in np.argsort(-row_counts(covers)).tolist():
        if held[sphere]:
            inside = covers[sphere].nonzero()[0]
            absorbed = held[inside].sum()
            held[inside] = 0
            held[sphere] = absorbed
    return held[held > 0] / len(radii)
