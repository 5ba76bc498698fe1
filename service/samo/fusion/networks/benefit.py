"""The networks that estimate what a second view would add: two classifiers, and a critic."""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from samo.fusion.networks.supervised import Body
from samo.neural.layers import Affine, Key, PerView, Projection, dropout, parameter, through

_SUREST = 0.9999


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
        """The held view's hidden units, at unit length so that the critic overfits them slowly."""
        hidden = jax.nn.relu(self.project(rows))[:, 0]
        return hidden * jax.lax.rsqrt(jnp.square(hidden).sum(-1, keepdims=True) + 1e-12)

    def held_opinion(self, rows: jax.Array) -> jax.Array:
        """The log-odds that the held classifier expects for the true class, then its probabilities.

        If those are calibrated, the true class's is on average the sum of their squares.
        """
        chances = jnp.exp(self(rows)[:, 0])
        expected = jnp.square(chances).sum(-1, keepdims=True).clip(1 - _SUREST, _SUREST)
        return jnp.hstack([jnp.log(expected / (1 - expected)), chances])

    def loss(self, key: Key, rows: jax.Array, one_hot: jax.Array) -> jax.Array:
        return -(self(rows, key) * one_hot[:, None]).sum((1, 2)).mean()


class Confidence(Body):
    """From the held opinion and features, the true class's probability before and after fusion.

    Both start at what the held classifier expects of itself, and the layers learn corrections.
    A few hundred rows are too few to learn from scratch that a sure row has little to gain.
    """

    layers: list[Affine]

    def __init__(self, inputs: int, width: int, rng: np.random.Generator) -> None:
        last = jax.tree.map(jnp.zeros_like, Affine(width, 2, rng))
        self.layers = [Affine(inputs, width, rng), Affine(width, width, rng), last]

    def __call__(self, rows: jax.Array, key: Key = None) -> jax.Array:
        return jax.nn.sigmoid(rows[:, :1] + through(self.layers, rows))
