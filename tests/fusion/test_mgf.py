import equinox as eqx
import jax
import numpy as np
import pytest

from samo.errors import LimitError
from samo.fusion import FusionClassifier, MGFClassifier, Operator
from samo.fusion.operators import OPERATORS, build
from samo.neural.layers import power_normalise
from tests.fusion.planted import VIEWS, X, Y

RNG = np.random.default_rng(0)
PROJECTED = RNG.normal(size=(5, 3, 4)).astype("f4")


@eqx.filter_jit
def run(function, *arguments):
    return function(*arguments)


def granulation(**operators):
    return MGFClassifier(VIEWS, width=4, **operators)._body((2, 2, 2), 3, RNG).fuse


def test_with_identities_and_addition_it_is_a_multiple_of_the_sum():
    def identity(values):
        return values

    fuse = granulation(pair_operator="sum")
    fuse = eqx.tree_at(lambda f: (f.after_pair, f.after_view), fuse, (identity, identity))
    assert run(fuse, PROJECTED) == pytest.approx(2 * 3 * PROJECTED.sum(axis=1), abs=1e-5)


def test_the_order_of_the_projected_views_does_not_matter():
    fuse = granulation()
    fused = np.asarray(run(fuse, PROJECTED))
    assert fused.any()
    assert run(fuse, PROJECTED[:, [2, 0, 1]]) == pytest.approx(fused, abs=1e-5)


def test_normalising_takes_signed_roots_of_unit_length_and_is_smooth_at_zero():
    assert run(power_normalise, np.array([9.0, -16, 0])) == pytest.approx([0.6, -0.8, 0])
    assert np.isfinite(run(jax.jacobian(power_normalise), np.zeros(3))).all()


@pytest.mark.parametrize("name", OPERATORS)
def test_every_operator_fits_every_level(name):
    fuse = granulation(pair_operator=name, view_operator=name, final_operator=name)
    assert eqx.filter_eval_shape(fuse, PROJECTED).shape == (5, fuse.outputs)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sum", PROJECTED.sum(1)),
        ("mean", PROJECTED.mean(1)),
        ("max", PROJECTED.max(1)),
        ("product", PROJECTED.prod(1)),
        ("concat", np.hstack(PROJECTED.swapaxes(0, 1))),
    ],
)
def test_the_plain_operators(name, expected):
    assert run(build(name, 3, 4, RNG), PROJECTED) == pytest.approx(expected, abs=1e-6)


def by_formula(name, fuse, views):
    if name in ("mlb", "mfb", "lmf"):
        mapped = [v @ w + (name == "lmf") for v, w in zip(views, fuse.factors.weights, strict=True)]
        product = np.prod(mapped, axis=0)
        return product if name == "mlb" else product[::2] + product[1::2]
    narrow = [v @ w for v, w in zip(views, fuse.narrow.weights, strict=True)]
    if name == "tfn":
        return np.einsum("i,j,k", *(np.append(view, 1) for view in narrow)).ravel()
    return (np.concatenate(narrow) @ fuse.factors.weights).reshape(3, 128, 4).prod(0).sum(1)


@pytest.mark.parametrize("name", ["mlb", "mfb", "lmf", "tfn", "ptp"])
def test_the_interaction_operators_follow_their_formulas(name):
    fuse = build(Operator(name, size=2, degree=3), 3, 4, RNG)
    plain = jax.tree.map(np.asarray, fuse)
    expected = by_formula(name, plain, PROJECTED[0]) @ plain.readout.weights
    assert np.asarray(run(fuse, PROJECTED))[0] == pytest.approx(expected, abs=1e-5)


def test_a_huge_tensor_is_refused():
    with pytest.raises(LimitError, match="103,823 tensor entries"):
        FusionClassifier(VIEWS, operator=Operator("tfn", size=46)).fit(X, Y)
