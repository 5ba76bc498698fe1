import jax
import numpy as np
import pytest

from samo.errors import InputError
from samo.fusion import EmbraceClassifier
from samo.fusion.networks.embrace import FeatureAttention, embrace, hide
from tests.fusion.planted import NEW_X, NEW_Y, SMALL, VIEWS, X, Y

KEY = np.array([0, 1], np.uint32)
PRESENT = np.array([[1, 1, 1], [1, 0, 1], [0, 1, 0]], bool)
CHANCES = PRESENT / PRESENT.sum(axis=1, keepdims=True)


@pytest.fixture(scope="module")
def model():
    return EmbraceClassifier(VIEWS, **SMALL).fit(X, Y)


def test_training_takes_each_coordinate_from_one_present_view_and_prediction_their_mean():
    marks = np.array([1.0, 10, 100])
    docked = np.broadcast_to(marks[:, None], (3, 3, 4000))
    taken = np.asarray(jax.jit(embrace)(docked, PRESENT, KEY))[..., None] == marks
    assert taken.any(axis=2).all()
    assert taken.mean(axis=1) == pytest.approx(CHANCES, abs=0.03)
    assert not taken.any(axis=1)[~PRESENT].any()
    assert np.asarray(jax.jit(embrace)(docked, PRESENT, None))[:, 0] == pytest.approx(
        CHANCES @ marks
    )


def test_hiding_keeps_one_present_view():
    present = np.tile(PRESENT, (2000, 1))
    kept = np.asarray(jax.jit(hide, static_argnums=1)(present, 0.5, KEY))
    assert kept.any(axis=1).all()
    assert not kept[~present].any()
    assert kept[::3].mean() == pytest.approx(0.5 + 0.5**3 / 3, abs=0.02)


@pytest.mark.parametrize("features", [4, 100])
def test_attention_shares_its_weight_among_the_present_features(features):
    rng = np.random.default_rng(0)
    attend = FeatureAttention(features, rng)
    attend = jax.tree.map(lambda factor: rng.normal(size=factor.shape), attend)
    present = np.arange(features)[None] % 2 == 0
    weights = np.asarray(jax.jit(FeatureAttention.__call__)(attend, present * 1.0, present))
    assert weights[present].mean() == pytest.approx(1)
    assert weights[present].std() > 0.01


@pytest.mark.parametrize("contents", [np.nan, np.inf, -1e30, "unknown"])
def test_the_contents_of_an_absent_view_change_nothing(model, contents):
    absent = np.tile(PRESENT == 0, (100, 1))
    spoiled = NEW_X.astype(object)
    spoiled[absent.repeat(2, axis=1)] = contents
    assert (model.predict_proba(spoiled, absent) == model.predict_proba(NEW_X, absent)).all()


def test_a_view_of_nan_is_absent_and_a_gap_is_not(model):
    rows = NEW_X.copy()
    without = model.predict_proba(rows, absent=[False, False, True])
    rows[:, 4] = np.nan
    assert (model.predict_proba(rows) != without).any()
    rows[:, 5] = np.nan
    assert (model.predict_proba(rows) == without).all()


def test_it_learns_from_rows_with_absent_views():
    absent = np.arange(len(X))[:, None] % 10 == np.arange(3)
    spoiled = np.where(absent.repeat(2, axis=1), 1e9, X)
    assert (
        EmbraceClassifier(VIEWS, **SMALL).fit(spoiled, Y, absent=absent).score(NEW_X, NEW_Y) > 0.9
    )


def test_rows_without_any_view_and_unclear_marks_are_refused(model):
    with pytest.raises(InputError, match="absent from 1 of the rows, first from row 2"):
        model.predict(np.vstack([X[:2], np.full(6, np.nan)]))
    with pytest.raises(InputError, match="absent must be booleans"):
        model.predict(X, absent=[0, 1, 0])


def test_without_its_random_parts_training_sees_what_prediction_sees():
    plain = EmbraceClassifier(VIEWS, attention=False, sampling=False, dropout=0, view_dropout=0)
    network = plain._body((2, 2, 2), 3, np.random.default_rng(0))
    training, predicting = jax.jit(lambda rows: (network(rows, KEY), network(rows)))(X)
    assert np.array_equal(training, predicting)
