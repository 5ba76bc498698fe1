import numpy as np
import pytest

from samo.errors import InputError
from samo.fusion import CoAdMuClassifier, EmbraceClassifier, FusionRegressor, MGFClassifier
from tests.fusion.planted import NEW_X, SMALL, VIEWS, X


def numbers(rows):
    return np.column_stack([rows[:, 0] + rows[:, 2], rows[:, 1], -rows[:, 3]]) * 100 + 5000


@pytest.mark.parametrize("kind", [MGFClassifier, EmbraceClassifier, CoAdMuClassifier])
def test_it_predicts_several_numbers_in_their_own_units(kind):
    model = FusionRegressor(kind(VIEWS, **SMALL)).fit(X, numbers(X))
    assert model.score(NEW_X, numbers(NEW_X)) > 0.7


def test_weights_settle_a_disagreement_about_soft_labels():
    soft = np.tile([[0.8, 0.2, 0], [0, 0.2, 0.8]], (1000, 1))
    model = FusionRegressor(MGFClassifier(VIEWS, **SMALL), loss="cross_entropy")
    model.fit(np.zeros((2000, 6)), soft, sample_weight=np.tile([3, 1], 1000))
    assert model.predict(X[:1])[0] == pytest.approx([0.6, 0.2, 0.2], abs=0.03)


def test_a_constant_target_is_predicted_as_it_is():
    model = FusionRegressor(MGFClassifier(VIEWS, **SMALL)).fit(X, np.full((len(X), 3), 7))
    assert (model.predict(NEW_X) == 7).all()


def test_soft_labels_must_be_probabilities():
    with pytest.raises(InputError, match="sum to 1"):
        FusionRegressor(MGFClassifier(VIEWS), loss="cross_entropy").fit(X, numbers(X))
