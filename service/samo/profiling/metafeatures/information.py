"""Entropies, concentrations and itemsets, on the categories and on numbers cut into bins."""

from itertools import permutations

import numpy as np
from pymfe.info_theory import MFEInfoTheory
from scipy.special import entr

from samo.arrays import Floats, Ints
from samo.profiling.metafeatures.sample import SEED, Measures, Sample, renumbered

# pymfe's constants.
_EMPTY_CELL_SHARE = 1e-8
_NARROWEST_BIN = 1e-8
_COLUMNS_COMPARED = 12


def measure(sample: Sample) -> Measures:
    labels = sample.labels
    columns = np.array([*sample.levels.T, *_binned(sample.workable[:, : sample.numbers.shape[1]])])
    with_class = [_joint_shares(column, labels) for column in columns]
    own = np.array([_entropy(np.bincount(column) / len(labels)) for column in columns])
    joint = np.array([_entropy(shares) for shares in with_class])
    of_class = _entropy(sample.class_sizes / len(labels))
    mutual = MFEInfoTheory.ft_mut_inf(
        columns.T, labels, attr_ent=own, class_ent=of_class, joint_ent=joint
    )

    compared = columns
    if len(columns) > _COLUMNS_COMPARED:
        compared = columns[
            np.random.RandomState(SEED).permutation(len(columns))[:_COLUMNS_COMPARED]
        ]
    return {
        "attr_ent": own,
        "joint_ent": joint,
        "mut_inf": mutual,
        "eq_num_attr": MFEInfoTheory.ft_eq_num_attr(columns.T, labels, of_class, mut_inf=mutual),
        "ns_ratio": MFEInfoTheory.ft_ns_ratio(columns.T, labels, own, mutual),
        "class_conc": [_concentration(shares) for shares in with_class],
        "attr_conc": [_concentration(_joint_shares(*pair)) for pair in permutations(compared, 2)],
        **_itemsets(columns),
    }


def _binned(numbers: Floats) -> list[Ints]:
    """Each column in bins of equal frequency, as many as the cube root of the row count."""
    bins = int(len(numbers) ** (1 / 3))
    upper_edges = np.quantile(numbers, np.linspace(0, 1, bins + 1)[1:], axis=0)
    distinct = np.diff(upper_edges, axis=0, prepend=-np.inf) > _NARROWEST_BIN
    return [
        renumbered(np.searchsorted(edges[kept], column))
        for column, edges, kept in zip(numbers.T, upper_edges.T, distinct.T, strict=True)
    ]


def _joint_shares(first: Ints, second: Ints) -> Floats:
    height, width = first.max() + 1, second.max() + 1
    counts = np.bincount(first * width + second, minlength=height * width)
    return counts.reshape(height, width) / len(first) + _EMPTY_CELL_SHARE


def _entropy(shares: Floats) -> float:
    return float(entr(shares).sum() / np.log(2))


def _concentration(shares: Floats) -> float:
    """Goodman and Kruskal's tau: how well a joint table's column predicts its row."""
    by_chance = (shares.sum(axis=1) ** 2).sum()
    return float(((shares**2 / shares.sum(axis=0)).sum() - by_chance) / (1 - by_chance))


def _itemsets(columns: Ints) -> Measures:
    """An item is one value of one column. Pairs count the rows that hold just one of the two."""
    rows, items = columns.shape[1], columns.max(axis=1) + 1
    holds = np.zeros((items.sum(), rows), np.float32)
    holds[columns + (np.cumsum(items) - items)[:, None], np.arange(rows)] = 1
    both = holds @ holds.T
    each = np.diag(both)
    column_of_item = np.repeat(np.arange(len(columns)), items)
    just_one = (each[:, None] + each - 2 * both)[column_of_item[:, None] < column_of_item]
    return {
        "one_itemset": each.astype(np.float64) / rows,
        "two_itemset": just_one.astype(np.float64) / rows,
    }
