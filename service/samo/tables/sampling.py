"""Seeded, stratified samples of rows."""

import numpy as np

from samo.arrays import Floats, Ints


def stratified_order(labels: Ints, seed: int) -> Ints:
    """A shuffle of the rows in which every prefix is a stratified sample.

    Two rows of each class come first, so that rare classes survive any cap.
    """
    rng = np.random.default_rng(seed)
    shuffled = rng.permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    counts = np.bincount(labels)
    place_in_class = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
    share_of_class = (place_in_class + 0.5) / np.repeat(counts, counts)
    priority = np.where(place_in_class < 2, place_in_class - 2, share_of_class)
    return by_class[np.argsort(priority, kind="stable")]


def stratified_sample(labels: Ints, size: int, seed: int) -> Ints:
    """The positions, ascending, of at most `size` rows in the classes' proportions."""
    if len(labels) <= size:
        return np.arange(len(labels))
    return np.sort(stratified_order(labels, seed)[:size])


def in_proportion(weights: Floats, size: int) -> Ints:
    """`size` rows, each as often as its weight says, give or take one."""
    ends = np.cumsum(weights)
    return np.asarray(ends.searchsorted((np.arange(size) + 0.5) * ends[-1] / size))
