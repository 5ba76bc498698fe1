import equinox as eqx
import numpy as np
import pytest

from samo.fusion import MFMDLEmbedding
from samo.fusion.embedding import _Whitening
from tests.fusion.planted import NEW_X, SMALL, VIEWS, X


@pytest.fixture(scope="module")
def model():
    return MFMDLEmbedding(VIEWS, **SMALL).fit(X)


@eqx.filter_jit
@eqx.filter_grad
def gradient(network, fed):
    return network.errors(X[:8], fed).sum()


@pytest.mark.parametrize("fed", [[True, True, True], [False, True, False]])
def test_only_the_decoders_that_the_input_selects_learn(model, fed):
    intra, cross = (
        np.asarray(decoder[0].weights).any(axis=(1, 2))
        for decoder in gradient(model.network_, np.array(fed)).decoders
    )
    assert intra.tolist() == (~cross).tolist() == fed


def test_a_view_is_rebuilt_from_another_only_if_it_depends_on_it():
    first, independent = np.random.default_rng(0).normal(size=(2, 600, 2))
    rows = np.hstack([first, first @ [[1, 2], [-3, 1]], independent])
    errors = MFMDLEmbedding(VIEWS, **SMALL).fit(rows[:300]).cross_errors(rows[300:])
    assert errors[0, 1] < 0.2
    assert errors[0, 2] > 0.9


def test_a_view_of_nan_is_not_fed_in(model):
    rows = NEW_X.copy()
    rows[:, 2:4] = np.nan
    assert model._whiten(rows)[:, 2:4] == pytest.approx(0, abs=1e-6)


def test_whitening_equalises_the_variances_and_drops_empty_directions():
    view = np.column_stack([X[:, :2], X[:, 0] - X[:, 1], np.ones(len(X))])
    assert np.cov(_Whitening(view, 3)(view).T) == pytest.approx(np.diag([1, 1, 0]), abs=1e-5)


@pytest.mark.parametrize(("dense", "fusion"), [(2, 1), (0, 3)])
def test_the_depths_can_be_varied(dense, fusion):
    depths = {"dense_layers": dense, "fusion_layers": fusion, "decoder_layers": 1}
    model = MFMDLEmbedding(VIEWS, embedding_width=5, cross_decoders=False, **depths, **SMALL).fit(X)
    assert model.transform(NEW_X).shape == (300, 5)
    assert model.cross_errors(NEW_X).diagonal().max() < 0.5
