"""The networks that estimate what a second view would add: two classifiers, and a critic."""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from samo.neural.layers import Affine, Key, PerView, Projection, dropout, parameter, through
from samo.neural.supervised import Body


class LateFusion(eqx.Module):
    """Gives log-probabilities (rows, 3, classes): the held view's, the costly view's, the fused."""

    project: Projection
    readout: PerView
    mixing: jax.Array | None
    dropout: float = eqx.field(static=True)

    def __init__(
        self,
        widths: tuple[int, ...],
        classes: int,
        rng: np.random.Generator,
        *,
        width: int,
        learn_weights: bool,
        dropout: float,
    ) -> None:
        self.dropout = dropout
        self.project = Projection(widths, width, rng)
        self.readout = PerView(2, width, classes, rng)
        self.mixing = parameter(np.zeros((2, 1))) if learn_weights else None

    def __call__(self, rows: jax.Array, key: Key = None) -> jax.Array:
        hidden = dropout(jax.nn.relu(self.project(rows)), self.dropout, key)
        alone = jax.nn.log_softmax(self.readout(hidden))
        mixing = jnp.zeros((2, 1)) if self.mixing is None else self.mixing
        fused = jax.nn.logsumexp(alone + jax.nn.log_softmax(mixing, axis=0), axis=1, keepdims=True)
        return jnp.concatenate([alone, fused], axis=1)

    def held_features(self, rows: jax.Array) -> jax.Array:
        return jax.nn.relu(self.project(rows))[:, 0]

    def loss(self, key: Key, rows: jax.Array, one_hot: jax.Array) -> jax.Array:
        return -(self(rows, key) * one_hot[:, None]).sum((1, 2)).mean()


class Confidence(Body):
    """From the held view's features, the true class's probability before and after fusion."""

    layers: list[Affine]

    def __init__(self, width: int, rng: np.random.Generator) -> None:
        self.layers = [Affine(width, outputs, rng) for outputs in (width, width, 2)]

    def __call__(self, rows: jax.Array, key: Key = None) -> jax.Array:
        return jax.nn.sigmoid(through(self.layers, rows))
