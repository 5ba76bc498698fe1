import io

import numpy as np
import pytest
import skops.io
from sklearn.base import clone
from sklearn.metrics import log_loss

from samo.catalogue.modern import MODERN
from samo.catalogue.network import _forward, _Weights
from samo.catalogue.rows import ClassRows
from samo.tables.inputs import Inputs

each_candidate = pytest.mark.parametrize("candidate", MODERN, ids=lambda each: each.name)
# One candidate of each estimator, for what does not depend on the preset.
each_learner = pytest.mark.parametrize(
    "candidate", {each.estimator.path: each for each in MODERN}.values(), ids=lambda each: each.name
)


def table(rows, seed=0):
    """The class is told by a number, a category and a word, each with some noise."""
    random = np.random.default_rng(seed)
    y = random.integers(3, size=rows)
    level, word = np.where(random.random((2, rows)) < 0.7, y, random.integers(3, size=(2, rows)))
    number = np.where(random.random(rows) < 0.1, np.nan, y + random.normal(0, 0.6, rows))
    cells = np.column_stack([number, level, random.uniform(40_000, 45_000, rows)])
    texts = np.array(["a red hat", "the green coat", "blue shoes!"], object)[word, None]
    return Inputs(cells, np.array([False, True, False]), np.array([False, False, True]), texts), y


def numbers(cells, categorical=False):
    flags = np.zeros(cells.shape[1], bool)
    return Inputs(cells, flags | categorical, flags, np.empty((len(cells), 0), object))


def fitted(candidate, X, y, settings=None, **arguments):
    encoder = candidate.encoder()
    model = candidate.estimator().set_params(effort=0.3, **settings or {})
    return encoder, model.fit(encoder.fit_transform(X, y), y, **arguments)


def chances(pair, X):
    encoder, model = pair
    return model.predict_proba(encoder.transform(X))


@each_candidate
def test_learns_calibrated_chances_and_repeats_itself(candidate):
    (X, y), (new, truth) = table(300), table(300, seed=1)
    pair = fitted(candidate, X, y)
    found = chances(pair, new)
    assert log_loss(truth, found) < 0.5
    assert found.min() > 0
    assert np.array_equal(found, chances(fitted(candidate, X, y), new))
    assert chances(pair, new[:1]) == pytest.approx(found[:1], abs=2e-3)


AWKWARD = {
    "classes of one row": (np.arange(20.0).reshape(10, 2), np.arange(10)),
    "one class": (np.arange(20.0).reshape(10, 2), np.zeros(10, int)),
    "two rows": (np.array([[0.0], [1.0]]), np.array([3, 7])),
    "constants and gaps": (np.tile([1.0, np.nan], (12, 1)), np.arange(12) % 2),
    "no columns": (np.empty((12, 0)), np.arange(12) % 2),
    "huge and tiny": (np.tile([[1e308, 5e-324], [-1e308, 0], [1, 0]], (4, 1)), np.arange(12) % 3),
}


@each_candidate
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_give_chances(candidate, case):
    cells, y = AWKWARD[case]
    pair = fitted(candidate, numbers(cells), y)
    strangers = np.array([1e308, np.nan, -3.0])[:, None].repeat(cells.shape[1], axis=1)
    found = chances(pair, numbers(np.vstack([cells, strangers])))
    assert list(pair[1].classes_) == sorted(set(y))
    assert found.sum(axis=1) == pytest.approx(1)
    assert found.min() > 0


@each_learner
def test_weights_move_the_chances(candidate):
    X, y = numbers(np.arange(240.0)[:, None] // 120), np.arange(240) % 3
    found = chances(fitted(candidate, X, y, sample_weight=np.array([8, 2, 0])[y]), X)
    assert found.mean(axis=0) == pytest.approx([0.8, 0.2, 0], abs=0.08)


@each_learner
def test_held_rows_may_have_a_class_that_training_lacks(candidate):
    (X, y), (held, held_y) = table(200), table(60, seed=1)
    names = np.array(["ant", "bee", "cat"])
    encoder = candidate.encoder()
    rows = encoder.fit_transform(X[y != 1], names[y[y != 1]])
    model = clone(candidate.estimator())
    model.fit(rows, names[y[y != 1]], X_val=encoder.transform(held), y_val=names[held_y])
    predicted = model.predict(encoder.transform(held))
    assert (predicted == names[held_y])[held_y != 1].mean() > 0.85


@each_learner
def test_a_deadline_cuts_training_short_and_leaves_a_model(candidate):
    X, y = table(700)
    hurried = chances(fitted(candidate, X, y, {"max_seconds": 0}), X)
    assert hurried.sum(axis=1) == pytest.approx(1)
    assert log_loss(y, chances(fitted(candidate, X, y), X)) != log_loss(y, hurried) < 1.2


@each_learner
def test_survives_skops(candidate):
    X, y = table(60)
    pair = fitted(candidate, X, y)
    before, stored = chances(pair, X), io.BytesIO()
    skops.io.dump(pair, stored)
    needed = skops.io.get_untrusted_types(data=stored.getvalue())
    assert all(name.startswith(("samo.catalogue.", "sklearn.tree.")) for name in needed)
    assert np.array_equal(chances(skops.io.loads(stored.getvalue(), trusted=needed), X), before)


def test_the_networks_gradient_is_the_slope_of_its_loss():
    random, sizes = np.random.default_rng(0), [3, 4, 4, 2]
    cells = random.normal(size=(8, 3)).astype("f4")
    rows = ClassRows(cells, np.arange(8) % 2, np.linspace(0, 2, 8), 2)
    weights, slopes = _Weights(sizes), _Weights(sizes)
    weights.all[:] = random.normal(0, 0.6, len(weights.all))
    weights.differentiate(rows, [np.ones((8, 4), "f4")] * 2, slopes)

    def loss_after(position, nudge):
        moved = _Weights(sizes)
        moved.all[:] = weights.all
        moved.all[position] += nudge
        return rows.loss(_forward(moved.layers(), rows.X.astype(float)))

    expected = [(loss_after(at, 1e-3) - loss_after(at, -1e-3)) / 2e-3 for at in range(49)]
    assert slopes.all == pytest.approx(expected, abs=1e-3)
