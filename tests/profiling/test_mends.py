"""The measures that pymfe gets wrong, each against a value worked out another way."""

from itertools import combinations

import numpy as np
import pytest
from pymfe.complexity import MFEComplexity
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.preprocessing import minmax_scale

from samo.profiling.canonical import CanonicalTable
from samo.profiling.metafeatures.extraction import extract
from samo.profiling.metafeatures.sample import NO_CAPS


def features_of(cells, labels):
    cells = np.asarray(cells, float).reshape(len(labels), -1)
    table = CanonicalTable(cells, np.zeros(cells.shape[1], bool), np.asarray(labels))
    return extract(table, NO_CAPS)


def test_f1v_of_one_column():
    # The means are 4 apart and both variances are 2, so Fisher's ratio is 16 / 2.
    assert features_of([0, 2, 4, 6], [0, 0, 1, 1])["f1v.mean"] == pytest.approx(1 / 9)


def test_f1v_is_fishers_ratio_along_the_discriminant():
    cells, labels = load_iris(return_X_y=True)
    expected = []
    for pair in combinations(range(3), 2):
        first, second = (cells[labels == label] for label in pair)
        both = np.vstack([first, second])
        # Least squares on a two-valued target finds Fisher's direction.
        direction = np.linalg.lstsq(both - both.mean(axis=0), np.repeat([1, -1], 50))[0]
        first, second = first @ direction, second @ direction
        spread = (first.var(ddof=1) + second.var(ddof=1)) / 2
        expected.append(1 / (1 + (first.mean() - second.mean()) ** 2 / spread))
    features = features_of(cells, labels)
    assert features["f1v.mean"] == pytest.approx(np.mean(expected))
    assert features["f1v.sd"] == pytest.approx(np.std(expected, ddof=1))


def test_f1v_ignores_a_repeated_column():
    cells, labels = load_iris(return_X_y=True)
    repeated = features_of(np.column_stack([cells, 3 * cells[:, 0]]), labels)
    assert repeated["f1v.mean"] == pytest.approx(features_of(cells, labels)["f1v.mean"])


def test_n4_agrees_with_pymfes_city_block_variant_which_lacks_the_fault():
    cells, labels = load_breast_cancer(return_X_y=True)
    cells = np.column_stack([cells, cells[:, :3] > cells[:, :3].mean(axis=0)])
    errors = MFEComplexity.ft_n4(cells, labels, metric="minkowski", p=1, random_state=0)
    assert 0 < errors.mean() < 0.05
    assert features_of(cells, labels)["n4.mean"] == pytest.approx(errors.mean())


def test_sd_ratio_weighs_unequal_classes():
    # Variances 2 and 4 on 1 and 2 degrees of freedom pool to 10 / 3.
    box_m = 3 * np.log(10 / 3) - np.log(2) - 2 * np.log(4)
    correction = 1 - (1 / 3) * (1 + 1 / 2 - 1 / 3)
    features = features_of([0, 2, 0, 2, 4], [0, 0, 1, 1, 1])
    assert features["sd_ratio"] == pytest.approx(np.exp(correction * box_m / 3))


@pytest.mark.parametrize("columns", [2, 3, 4])
def test_sd_ratio_is_one_for_shifted_copies_of_a_class(columns):
    rows = load_iris().data[:50, :columns]
    features = features_of(np.vstack([rows, rows + 1]), np.repeat([0, 1], 50))
    assert features["sd_ratio"] == pytest.approx(1)


def test_sd_ratio_is_undefined_for_a_singular_covariance():
    cells, labels = load_iris(return_X_y=True)
    assert np.isnan(features_of(np.column_stack([cells, cells.sum(axis=1)]), labels)["sd_ratio"])


def test_n1_links_equal_rows():
    # The tree links each pair of equal rows, and only one edge joins the two classes.
    assert features_of([0, 0, 1, 1], [0, 0, 1, 1])["n1"] == 2 / 4


def test_n1_halves_when_every_row_is_doubled():
    cells = np.random.default_rng(0).normal(size=(60, 3))
    labels = (cells[:, 0] > 0).astype(int)
    ends = np.array(minimum_spanning_tree(cdist(*[minmax_scale(cells)] * 2, "cityblock")).nonzero())
    on_border = set(ends[:, labels[ends[0]] != labels[ends[1]]].ravel())
    assert features_of(np.tile(cells, (2, 1)), np.tile(labels, 2))["n1"] == len(on_border) / 120


def test_hubs_share_the_lead_between_tied_groups():
    # Each row has one neighbour: two paths of three rows tie, and a lone pair comes second.
    features = features_of([0, 1, 3, 20, 21, 23, 50, 51], [0, 0, 0, 1, 1, 1, 0, 0])
    scores = np.array([0.5**0.5, 1, 0.5**0.5] * 2 + [0, 0])
    assert features["hubs.mean"] == pytest.approx(1 - scores.mean())
    assert features["hubs.sd"] == pytest.approx(scores.std(ddof=1))


def test_t1_gives_each_surviving_spheres_share_of_the_rows():
    # Rows 6 and 8 meet half way, and each other sphere reaches that point: 0 covers 0 to 6.
    features = features_of([0, 2, 4, 6, 8, 16], [0, 0, 0, 0, 1, 1])
    assert features["t1.mean"] == pytest.approx(1 / 2)
    assert features["t1.sd"] == pytest.approx(np.std([4 / 6, 2 / 6], ddof=1))


def test_perfect_separation_leaves_the_unbounded_traces_undefined():
    labels = np.arange(40) % 2
    features = features_of(np.column_stack([labels * 0.3, np.arange(40) % 7]), labels)
    assert (features["can_cor.mean"], features["w_lambda"]) == (1, 0)
    assert np.isnan([features["lh_trace"], features["roy_root"]]).all()
