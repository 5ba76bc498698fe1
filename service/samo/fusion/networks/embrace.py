"""Embrace fusion: attention over the features, then each coordinate from one random view."""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from samo.fusion.networks.supervised import Body
from samo.neural.layers import Affine, Dense, Key, Projection, dropout, glorot, parameter, split

_ATTENTION_RANK = 32
_HIDDEN_WIDTH = 256


class FeatureAttention(eqx.Module):
    """Reweights the present features by softmax(Wx), scaled so that the mean weight is one."""

    factors: list[jax.Array]

    def __init__(self, features: int, rng: np.random.Generator) -> None:
        # W starts at zero, where attention changes nothing.
        if features > 2 * _ATTENTION_RANK:
            factors = [
                glorot(rng, features, _ATTENTION_RANK),
                np.zeros((_ATTENTION_RANK, features)),
            ]
        else:
            factors = [np.zeros((features, features))]
        self.factors = [parameter(factor) for factor in factors]

    def __call__(self, rows: jax.Array, present: jax.Array) -> jax.Array:
        # Unscaled, a few steps would put all the weight on a few features, and overfit.
        scores = rows / rows.shape[1]
        for factor in self.factors:
            scores @= factor
        return rows * jax.nn.softmax(scores, where=present) * present.sum(1, keepdims=True)


class EmbraceNetwork(Body):
    """Reads rows in which an absent view is NaN."""

    attend: FeatureAttention | None
    dock: Projection
    hidden: Dense
    readout: Affine
    sampling: bool = eqx.field(static=True)
    dropout: float = eqx.field(static=True)
    view_dropout: float = eqx.field(static=True)

    def __init__(
        self,
        widths: tuple[int, ...],
        outputs: int,
        rng: np.random.Generator,
        *,
        width: int,
        attention: bool,
        sampling: bool,
        dropout: float,
        view_dropout: float,
    ) -> None:
        self.sampling, self.dropout, self.view_dropout = sampling, dropout, view_dropout
        self.dock = Projection(widths, width, rng)
        self.hidden = Dense(width, _HIDDEN_WIDTH, rng)
        self.readout = Affine(_HIDDEN_WIDTH, outputs, rng)
        self.attend = FeatureAttention(sum(widths), rng) if attention else None

    def __call__(self, rows: jax.Array, key: Key = None) -> jax.Array:
        hiding, sampling, dropping = split(key, 3)
        widths = np.array(self.dock.widths)
        present = hide(~jnp.isnan(rows[:, widths.cumsum() - 1]), self.view_dropout, hiding)
        features = present[:, np.arange(len(widths)).repeat(widths)]
        rows = jnp.where(features, rows, 0)
        if self.attend is not None:
            rows = self.attend(rows, features)
        fused = embrace(jax.nn.relu(self.dock(rows)), present, sampling if self.sampling else None)
        return self.readout(dropout(self.hidden(fused), self.dropout, dropping))


def hide(present: jax.Array, rate: float, key: Key) -> jax.Array:
    """Hides each present view with probability `rate`, but never a row's last."""
    if key is None or rate == 0:
        return present
    draws = jnp.where(present, jax.random.uniform(key, present.shape), -1)
    return draws >= jnp.minimum(rate, draws.max(1, keepdims=True))


def embrace(docked: jax.Array, present: jax.Array, key: Key) -> jax.Array:
    """Takes each coordinate from one present view. Without a key, gives the expectation."""
    count = present.sum(1)[:, None, None]
    if key is None:
        return (docked * present[..., None] / count).sum(1)
    chosen = jnp.floor(jax.random.uniform(key, docked[:, :1].shape) * count)
    place = jnp.where(present, present.cumsum(1) - 1, -1)
    return (docked * (place[..., None] == chosen)).sum(1)
