"""Interchangeable ways to fuse stacked views (..., views, width) into (..., outputs)."""

from abc import abstractmethod

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from samo.neural.layers import Affine, PerView

_INTERACTION_WIDTH = 128
_POLYNOMIAL_RANK = 4


class Fusion(eqx.Module):
    outputs: int = eqx.field(static=True)

    @abstractmethod
    def __call__(self, views: jax.Array) -> jax.Array: ...


class ElementWise(Fusion):
    reduction: str = eqx.field(static=True)

    def __call__(self, views: jax.Array) -> jax.Array:
        fused: jax.Array = getattr(views, self.reduction)(axis=-2)
        return fused


class Concatenation(Fusion):
    def __call__(self, views: jax.Array) -> jax.Array:
        return views.reshape(*views.shape[:-2], -1)


class Factorised(Fusion):
    """The product of a linear map of each view, summed in windows of `rank`.

    This is MLB with a rank of one, and MFB with more. LMF appends a 1 to each view, which is a
    bias. It starts at one, so that a product of many factors does not vanish.
    """

    factors: PerView
    readout: Affine
    rank: int = eqx.field(static=True)

    def __init__(
        self,
        views: int,
        width: int,
        pooled: int,
        rank: int,
        constant: bool,
        rng: np.random.Generator,
    ) -> None:
        self.outputs, self.rank = _INTERACTION_WIDTH, rank
        self.factors = PerView(views, width, pooled * rank, rng, bias=1 if constant else None)
        self.readout = Affine(pooled, self.outputs, rng)

    def __call__(self, views: jax.Array) -> jax.Array:
        return self.readout(_pooled_product(self.factors(views), self.rank))


class TensorProduct(Fusion):
    """TFN: the outer product of the views, each narrowed to `size` and followed by a 1."""

    narrow: PerView
    readout: Affine

    def __init__(self, views: int, width: int, size: int, rng: np.random.Generator) -> None:
        self.outputs = _INTERACTION_WIDTH
        self.narrow = PerView(views, width, size, rng)
        self.readout = Affine((size + 1) ** views, self.outputs, rng)

    def __call__(self, views: jax.Array) -> jax.Array:
        tensor = ones = jnp.ones((*views.shape[:-2], 1))
        for view in jnp.unstack(self.narrow(views), axis=-2):
            outer = tensor[..., None] * jnp.concatenate([view, ones], axis=-1)[..., None, :]
            tensor = outer.reshape(*views.shape[:-2], -1)
        return self.readout(tensor)


class Polynomial(Fusion):
    """PTP: a low-rank polynomial of `degree` in the views, each narrowed to `size`."""

    narrow: PerView
    factors: Affine
    readout: Affine
    degree: int = eqx.field(static=True)

    def __init__(
        self, views: int, width: int, size: int, degree: int, rng: np.random.Generator
    ) -> None:
        self.outputs, self.degree = _INTERACTION_WIDTH, degree
        self.narrow = PerView(views, width, size, rng)
        self.factors = Affine(views * size, degree * _POLYNOMIAL_RANK * self.outputs, rng)
        self.readout = Affine(self.outputs, self.outputs, rng)

    def __call__(self, views: jax.Array) -> jax.Array:
        rows = views.shape[:-2]
        factors = self.factors(self.narrow(views).reshape(*rows, -1))
        factors = factors.reshape(*rows, self.degree, -1)
        return self.readout(_pooled_product(factors, _POLYNOMIAL_RANK))


def make_fusion(
    name: str, size: int, degree: int, views: int, width: int, rng: np.random.Generator
) -> Fusion:
    match name:
        case "concat":
            return Concatenation(views * width)
        case "mlb":
            return Factorised(views, width, size, 1, False, rng)
        case "mfb" | "lmf":
            return Factorised(views, width, _INTERACTION_WIDTH, size, name == "lmf", rng)
        case "tfn":
            return TensorProduct(views, width, size, rng)
        case "ptp":
            return Polynomial(views, width, size, degree, rng)
        case _:
            return ElementWise(width, "prod" if name == "product" else name)


def _pooled_product(factors: jax.Array, rank: int) -> jax.Array:
    product = factors.prod(axis=-2)
    return product.reshape(*product.shape[:-1], -1, rank).sum(-1)
