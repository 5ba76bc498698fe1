import logging
import random
import subprocess
import sys
import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from samo.profiling.canonical import CanonicalTable
from samo.profiling.metafeatures.extraction import Caps, extract
from samo.profiling.metafeatures.names import FAMILIES, NAMES, at_size
from samo.profiling.metafeatures.sample import NO_CAPS, draw_sample

SIZE_FEATURES = (
    *("nr_inst", "nr_attr", "attr_to_inst", "inst_to_attr", "t2", "nr_bin", "nr_cat", "nr_num"),
    *("cat_to_num", "num_to_cat", "nr_class", "freq_class.mean", "freq_class.sd", "class_ent"),
    *("c1", "c2"),
)


def table_of(cells, labels, categories=0):
    cells = np.asarray(cells, float).reshape(len(labels), -1)
    return CanonicalTable(cells, np.arange(cells.shape[1]) < categories, np.asarray(labels))


def blobs(rows, columns, classes=2):
    labels = np.arange(rows) % classes
    noise = np.random.default_rng(0).normal(size=(rows, columns))
    return table_of(noise + labels[:, None], labels)


def mixed(rows=600, classes=5):
    table = blobs(rows, 12, classes)
    table.cells[:, :3] = np.random.default_rng(1).integers([2, 4, 30], size=(rows, 3))
    return table_of(table.cells, table.labels, categories=3)


def assert_well_formed(features):
    assert tuple(features) == NAMES
    assert all(type(value) is float and not np.isinf(value) for value in features.values())


def test_the_families_hold_150_distinct_names():
    assert [len(names) for names in FAMILIES.values()] == [77, 24, 14, 35]
    assert len(set(NAMES)) == 150


def test_at_size_restates_only_the_row_count_and_its_ratios():
    features = extract(blobs(40, 4))
    restated = at_size(features, 50_000)
    changed = {name: value for name, value in restated.items() if value is not features[name]}
    assert changed == {"nr_inst": 50_000, "attr_to_inst": 4 / 50_000, "inst_to_attr": 12_500}


def test_only_the_ratio_of_kinds_is_undefined_on_a_plain_table():
    table = blobs(90, 4, classes=3)
    features = extract(replace(table, cells=table.cells + 10))
    assert [name for name, value in features.items() if np.isnan(value)] == ["num_to_cat"]


AWKWARD = {
    "one column": lambda: blobs(30, 1),
    "ten rows": lambda: blobs(10, 3),
    "two rows": lambda: blobs(2, 3),
    "a one-row class": lambda: table_of(blobs(30, 3).cells, [0] * 29 + [1]),
    "only one-row classes": lambda: blobs(12, 3, classes=12),
    "188 classes": lambda: blobs(600, 4, classes=188),
    "3,721 columns": lambda: blobs(60, 3721),
    "500 categories": lambda: table_of(blobs(40, 500).cells > 0.5, np.arange(40) % 2, 500),
    "10,000 levels": lambda: table_of(np.arange(10_000), np.arange(10_000) % 2, categories=1),
    "a column that is the label": lambda: table_of(np.arange(40) % 2, np.arange(40) % 2),
    "constant once sampled": lambda: table_of(np.arange(9000) == 77, np.arange(9000) % 2),
    "empty once sampled": lambda: table_of([1, 2] + [np.nan] * 8998, np.arange(9000) % 2),
    "a class unrelated to the columns": lambda: table_of([0, 0, 0, 0, 1, 2, 1, 2], [0, 1, 2, 1]),
    "the largest floats": lambda: table_of([1.7e308] * 7 + [-1.7e308, 0, np.nan], [0, 1] * 5),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_give_150_values(name):
    table = AWKWARD[name]()
    features = extract(table)
    assert_well_formed(features)
    assert (features["nr_inst"], features["nr_attr"]) == table.cells.shape
    assert features["leaves"] >= 1
    assert 0 <= features["n1"] <= 1


@st.composite
def hostile_tables(draw):
    rows, columns = draw(st.integers(2, 14)), draw(st.integers(1, 4))
    cell = st.sampled_from([0.0, 1.0, 0.1, np.nan, 1e-200, 5e-324]) | st.floats(
        allow_infinity=False
    )
    cells = draw(arrays(float, (rows, columns), elements=cell))
    categories = draw(st.integers(0, columns))
    for column in cells.T[:categories]:
        column[~np.isnan(column)] = np.unique(column[~np.isnan(column)], return_inverse=True)[1]
    labels = [0, 1, *draw(arrays(int, rows - 2, elements=st.integers(0, 5)))]
    return table_of(cells, np.unique(labels, return_inverse=True)[1], categories)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(hostile_tables())
def test_no_table_raises_or_gives_infinity(table):
    assert_well_formed(extract(table))


@pytest.mark.parametrize("power", [-1000, -30, 130, 700])
def test_extreme_magnitudes_leave_the_models_and_complexity_as_they_were(power):
    table = blobs(80, 3, classes=3)
    cells = 0.75 * table.cells / np.abs(table.cells).max(axis=0)
    usual = extract(replace(table, cells=cells))
    extreme = extract(replace(table, cells=np.ldexp(cells, power)))
    names = (*FAMILIES["tree"], *FAMILIES["landmarking"], *FAMILIES["complexity"], "mut_inf.mean")
    assert [extreme[name] for name in names] == [usual[name] for name in names]
    assert extreme["max.mean"] == pytest.approx(np.ldexp(usual["max.mean"], power), abs=0)


def test_a_tree_deeper_than_the_recursion_limit_is_measured():
    rows = sys.getrecursionlimit() + 100
    features = extract(table_of(np.arange(rows), np.arange(rows) % 2), NO_CAPS)
    assert features["leaves"] == rows
    assert features["leaves_branch.mean"] > rows / 2 - 1


def test_landmarks_use_fewer_folds_when_every_class_is_small():
    features = extract(table_of([0, 1, 2, 3, 10, 11, 12, 13], [0] * 4 + [1] * 4))
    assert {features[name] for name in FAMILIES["landmarking"] if name.endswith("mean")} == {1}


def test_size_features_describe_the_table_before_the_caps():
    tight = Caps(rows=100, columns=6, levels=3, classes=3, class_pairs=1)
    capped, whole = extract(mixed(), tight), extract(mixed(), NO_CAPS)
    assert [capped[name] for name in SIZE_FEATURES] == [whole[name] for name in SIZE_FEATURES]
    assert capped["leaves"] < whole["leaves"]


def test_caps_bound_the_sample():
    assert draw_sample(mixed(), Caps(rows=100)).class_sizes.tolist() == [20] * 5
    assert len(draw_sample(mixed(), Caps(cells=12 * 50)).labels) == 50
    assert draw_sample(mixed(), Caps(levels=5)).levels.max(axis=0).tolist() == [1, 3, 4]
    assert draw_sample(blobs(50, 300), Caps(columns=7)).encoded.shape == (50, 7)


def test_the_class_cap_keeps_the_largest_classes():
    table = table_of(np.arange(20), np.repeat([0, 1, 2, 3], [2, 8, 4, 6]))
    assert draw_sample(table, Caps(classes=2)).class_sizes.tolist() == [8, 6]


def test_the_table_is_untouched_and_a_second_run_is_identical():
    table = mixed(rows=1200)
    table.cells[::7, ::2] = np.nan
    digest = table.digest()
    np.testing.assert_equal(extract(table), extract(table))
    assert table.digest() == digest


def test_the_callers_global_state_is_left_alone():
    def state():
        legacy = np.random.get_state()  # noqa: NPY002
        loggers = logging.root.level, list(logging.root.handlers)
        return legacy[1].tolist(), legacy[2], random.getstate(), list(warnings.filters), loggers

    with warnings.catch_warnings(action="error"), np.errstate(all="raise"):
        before = state()
        extract(mixed())
        assert state() == before


def test_the_names_import_without_numpy():
    script = "import sys, samo.profiling.metafeatures.names; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_extraction_does_not_load_a_plotting_library():
    script = (
        "import sys, samo.profiling.metafeatures.extraction; sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
