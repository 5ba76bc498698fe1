from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from samo.profiling.canonical import REFERENCE_ROWS, canonical, reference_sample
from samo.profiling.colouring import Colouring
from samo.tables.dataset import Dataset


def dataset_of(cells, labels, categorical):
    """In `cells`, -1 is a gap."""
    cells = np.asarray(cells)
    kinds = np.broadcast_to(categorical, cells.shape[1])
    columns = [
        pd.Categorical.from_codes(column, range(column.max() + 1))
        if is_category
        else np.where(column == -1, np.nan, column)
        for column, is_category in zip(cells.T, kinds, strict=True)
    ]
    classes, labels = np.unique(labels, return_inverse=True)
    return Dataset(pd.DataFrame(dict(enumerate(columns))), labels, tuple(map(str, classes)))


def presented_anew(dataset, seed):
    """Other orders of rows and columns, and other names for levels and classes."""
    rng = np.random.default_rng(seed)
    dataset = dataset.take(rng.permutation(dataset.rows))
    features = dataset.features.iloc[:, rng.permutation(dataset.features.shape[1])].copy()
    for name, column in features.select_dtypes("category").items():
        renamed = np.append(rng.permutation(len(column.cat.categories)), -1)
        features[name] = pd.Categorical.from_codes(renamed[column.cat.codes], column.cat.categories)
    return Dataset(features, rng.permutation(len(dataset.classes))[dataset.labels], dataset.classes)


def assert_one_answer(dataset, presentations=4):
    others = [presented_anew(dataset, seed) for seed in range(presentations)]
    assert len({canonical(reference_sample(each)).digest() for each in [dataset, *others]}) == 1


def factorial(*levels):
    return np.array(list(product(*map(range, levels))))


def multiplexer():
    cells = factorial(*[2] * 6)
    return cells, cells[np.arange(64), 2 + 2 * cells[:, 0] + cells[:, 1]]


def cycles(*lengths):
    """Each row marks two neighbouring columns of a ring. Counting cannot tell the rings apart."""
    cells = np.eye(sum(lengths), dtype=int)
    rings = np.split(np.arange(len(cells)), np.cumsum(lengths)[:-1])
    cells += cells[np.hstack([np.roll(ring, 1) for ring in rings])]
    return np.tile(cells, (2, 1)), np.repeat([0, 1], len(cells))


def by_sum(cells, classes):
    return cells, cells.sum(axis=1) % classes


SYMMETRIC = {
    "parity": lambda: by_sum(factorial(*[2] * 7), 2),
    "Latin square": lambda: by_sum(factorial(7, 7), 7),
    "mixed factorial": lambda: by_sum(factorial(2, 3, 3, 4), 3),
    "multiplexer": multiplexer,
    "rings of different lengths": lambda: cycles(3, 3, 6, 4, 8),
    "one mark a row": lambda: (np.eye(150, dtype=int), np.arange(150) % 2),
    "repeated rows and columns": lambda: by_sum(np.tile(factorial(3, 3, 2), (5, 3)), 2),
    "gaps": lambda: by_sum(factorial(3, 3, 3) - 1, 2),
    "identifiers": lambda: (np.arange(600)[:, None] // [1, 1, 2, 6], np.arange(600) % 2),
    "a chain of levels": lambda: ((np.arange(80)[:, None] + [0, 1]) // 2, np.arange(80) // 40),
}


@pytest.mark.parametrize("categorical", [False, True])
@pytest.mark.parametrize("name", SYMMETRIC)
def test_symmetric_tables_have_one_form(name, categorical):
    assert_one_answer(dataset_of(*SYMMETRIC[name](), categorical))


@st.composite
def tables_full_of_ties(draw):
    design = factorial(*draw(st.lists(st.integers(2, 3), min_size=2, max_size=4)))
    noise = draw(arrays(int, (len(design), draw(st.integers(1, 3))), elements=st.integers(-1, 2)))
    pool = np.column_stack([design, design.sum(axis=1) % 2, noise, np.arange(len(design))])
    column = st.integers(0, pool.shape[1] - 1)
    cells = pool[:, draw(st.lists(column, min_size=1, max_size=7))]
    copies = draw(arrays(int, len(design), elements=st.integers(1, 2)))
    rows = np.repeat(np.arange(len(design)), copies)
    kinds = draw(arrays(bool, cells.shape[1]))
    return dataset_of(cells[rows], pool[rows, draw(column)], kinds)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(tables_full_of_ties())
def test_any_small_table_has_one_form(dataset):
    assert_one_answer(dataset, presentations=2)


@pytest.mark.parametrize(
    "table",
    [
        lambda: by_sum(factorial(3, 4, 5, 6, 6, 5), 3),
        lambda: (np.arange(12_000)[:, None] // [1, 2, 6000], np.arange(12_000) % 2),
        lambda: by_sum(np.random.default_rng(0).integers(-1, 4, (12_000, 5)), 4),
    ],
    ids=["factorial", "identifiers", "repeated rows"],
)
def test_a_large_table_has_one_sample(table):
    dataset = dataset_of(*table(), categorical=True)
    assert dataset.rows > reference_sample(dataset).rows == REFERENCE_ROWS
    assert_one_answer(dataset, presentations=2)


def test_a_table_too_symmetric_for_the_budget_still_keeps_its_rows():
    cells = factorial(300, 300)
    table = canonical(dataset_of(*by_sum(cells, 2), categorical=True))
    assert len(np.unique(table.cells, axis=0)) == len(cells)


def test_tables_that_only_look_alike_have_different_forms():
    digests = {
        canonical(dataset_of(*cycles(*lengths), categorical=False)).digest()
        for lengths in [(12,), (6, 6), (3, 3, 6), (4, 4, 4)]
    }
    assert len(digests) == 4


def test_the_form_keeps_each_row_with_its_label_and_gaps():
    cells = [[10, 2], [20, -1], [30, 2], [40, 0]]
    table = canonical(dataset_of(cells, ["b", "a", "a", "b"], categorical=[False, True]))
    order = np.argsort(table.cells[:, ~table.categorical].ravel())
    levels, labels = table.cells[order][:, table.categorical].ravel(), table.labels[order]
    assert table.cells[order][:, ~table.categorical].ravel().tolist() == [10, 20, 30, 40]
    assert np.isnan(levels[1])
    assert levels[0] == levels[2] != levels[3]
    assert labels[0] == labels[3] != labels[1] == labels[2]


def test_row_colours_are_stable_because_stored_scores_depend_on_the_samples_they_draw():
    dataset = dataset_of([[1, 0], [2, 1], [4, -1], [4, 1]], [0, 0, 0, 1], [False, True])
    assert Colouring(dataset).rows.tolist() == [
        14582077773758043643,
        7485984217208215070,
        14559385184253106637,
        14543587982726066160,
    ]


def test_a_large_tables_sample_keeps_enough_rare_rows_and_weighs_them_back():
    labels = (np.arange(100_000) % 400 == 0).astype(np.int64)
    features = pd.DataFrame({"x": np.random.default_rng(0).normal(size=len(labels))})
    sample = reference_sample(Dataset(features, labels, ("common", "rare")))
    assert np.bincount(sample.labels).tolist() == [9800, 200]
    assert np.average(sample.labels, weights=sample.weights[sample.labels]) == pytest.approx(
        1 / 400
    )
    table = canonical(sample)
    assert np.bincount(table.labels, table.weights[table.labels]).min() == pytest.approx(25)
