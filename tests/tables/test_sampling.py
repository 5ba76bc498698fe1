import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from samo.tables.sampling import stratified_order, stratified_sample


def labels_of(*class_sizes):
    return np.random.default_rng(0).permutation(np.repeat(range(len(class_sizes)), class_sizes))


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(1, 60), min_size=2, max_size=6), st.integers(0, 100))
def test_the_order_holds_every_row_and_starts_with_two_of_each_class(class_sizes, seed):
    labels = labels_of(*class_sizes)
    order = stratified_order(labels, seed)
    assert sorted(order) == list(range(len(labels)))
    two_each = np.minimum(class_sizes, 2)
    assert np.bincount(labels[order[: two_each.sum()]]).tolist() == two_each.tolist()


def test_a_sample_keeps_the_proportions_and_the_order():
    labels = labels_of(600, 300, 100)
    rows = stratified_sample(labels, 100, seed=0)
    assert np.bincount(labels[rows]).tolist() == [60, 30, 10]
    assert (np.diff(rows) > 0).all()


def test_rare_classes_survive():
    labels = labels_of(5000, 3, 1)
    assert np.bincount(labels[stratified_sample(labels, 50, seed=0)]).tolist() == [47, 2, 1]


def test_a_small_table_is_kept_whole():
    assert stratified_sample(labels_of(3, 2), 5, seed=0).tolist() == [0, 1, 2, 3, 4]


def test_the_seed_decides_the_sample():
    first, again, other = (stratified_sample(labels_of(90, 90), 20, seed) for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()
