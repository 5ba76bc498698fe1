from itertools import combinations

import jax
import numpy as np
import pytest
from scipy.spatial.distance import cosine, euclidean

from samo.fusion import CoAdMuClassifier
from samo.fusion.networks.coadmu import contrast_loss, difference_loss, similarity_loss
from samo.neural.training import apply
from tests.fusion.planted import NEW_X, NEW_Y, SMALL, VIEWS, X, Y

CODES = np.random.default_rng(0).random((5, 3, 2, 4))


def untrained(**settings):
    model = CoAdMuClassifier(VIEWS, **SMALL, **settings)
    model.primary_ = 0
    return model._body((2, 2, 2), 3, np.random.default_rng(0))


def with_new(view):
    rows = X.astype("f4")
    rows[:, VIEWS[view]] = NEW_X[: len(X), VIEWS[view]]
    return rows


def test_the_central_moment_discrepancy():
    discrepancy = jax.jit(jax.value_and_grad(similarity_loss))
    assert discrepancy(np.array([[[0], [0.5]], [[1], [0.5]]]))[0] == 0.3125
    same, gradient = discrepancy(np.array([[[0.1], [0.1]], [[0.7], [0.7]]]))
    assert same == 0
    assert np.isfinite(gradient).all()


def test_the_difference_loss_is_the_mean_cosine():
    pairs = [pair for row in CODES for pair in (*row, *combinations(row[:, 1], 2))]
    expected = np.mean([1 - cosine(*pair) for pair in pairs])
    assert jax.jit(difference_loss)(CODES) == pytest.approx(expected, abs=1e-6)


def test_the_contrast_loss_skips_anchors_without_a_positive_or_a_negative():
    def distance(one, other):
        pairs = zip(CODES[one].reshape(6, 4), CODES[other].reshape(6, 4), strict=True)
        return np.mean([euclidean(*pair) / 2 for pair in pairs])

    gaps = [
        distance(anchor, mate)
        - np.mean([distance(anchor, n) for n in {*range(5)} - {anchor, mate}])
        for anchor, mate in [(0, 1), (1, 0), (2, 3), (3, 2)]
    ]
    loss = jax.jit(contrast_loss)
    assert loss(CODES, np.array([0, 0, 1, 1, 2])) == pytest.approx(np.mean(gaps), abs=1e-6)
    assert loss(CODES, np.zeros(5, int)) == 0


def test_the_primary_view_alone_moves_the_gates():
    before, after = (apply(untrained(), rows, "gates") for rows in (X.astype("f4"), with_new(0)))
    assert (before[:, 0] == 1).all()
    assert np.median(abs(before - after)[:, 1:]) > 1e-4


@pytest.mark.parametrize(
    ("settings", "heard"),
    [
        ({"fixed_gates": 0.0}, [True, False, False]),
        ({"fixed_gates": {1: 0.0}, "representation": False}, [True, False, True]),
    ],
)
def test_a_closed_gate_silences_its_view(settings, heard):
    network = untrained(**settings)
    before = apply(network, X.astype("f4"))
    assert [(apply(network, with_new(view)) != before).any() for view in range(3)] == heard


def test_the_primary_view_is_the_best_alone():
    rows = X.copy()
    rows[:, 4] += 8 * np.unique(Y, return_inverse=True)[1]
    model = CoAdMuClassifier(VIEWS, **SMALL).fit(rows, Y)
    assert model.primary_ == 2
    assert (model.gates(rows) == 1).all(axis=0).tolist() == [False, False, True]


def test_the_second_stage_leaves_the_codes_as_the_first_made_them():
    # Only the second stage sees the smoothing.
    model = CoAdMuClassifier(VIEWS, primary=0, two_stage=True, **SMALL)
    one, other = (model.set_params(label_smoothing=s).fit(X, Y).network_.body for s in (0, 0.1))
    assert np.array_equal(one.represent.shared.weights, other.represent.shared.weights)
    assert not np.array_equal(one.head[0].weights, other.head[0].weights)
    assert model.score(NEW_X, NEW_Y) > 0.9
