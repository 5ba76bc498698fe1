"""Multi-granulation fusion, and the network that fuses only once."""

from collections.abc import Callable, Sequence

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from samo.fusion.networks.operators import Fusion
from samo.fusion.networks.supervised import Body
from samo.neural.layers import Affine, Dense, Key, Projection, dropout, power_normalise

MakeFusion = Callable[[int, int], Fusion]
"""Builds an operator for a number of views of some width."""


class MultiGranulation(Fusion):
    """Fuses every ordered pair of views, then the pairs of each view, then all the results."""

    fuse_pair: Fusion
    after_pair: Dense
    fuse_view: Fusion
    after_view: Dense
    fuse_all: Fusion

    def __init__(
        self, views: int, width: int, levels: Sequence[MakeFusion], rng: np.random.Generator
    ) -> None:
        self.fuse_pair = levels[0](2, width)
        self.after_pair = Dense(self.fuse_pair.outputs, width, rng)
        self.fuse_view = levels[1](views, width)
        self.after_view = Dense(self.fuse_view.outputs, width, rng)
        self.fuse_all = levels[2](views, width)
        self.outputs = self.fuse_all.outputs

    def __call__(self, views: jax.Array) -> jax.Array:
        pairs = jnp.stack(jnp.broadcast_arrays(views[:, :, None], views[:, None]), axis=-2)
        fused_pairs = self.after_pair(self.fuse_pair(pairs))
        return self.fuse_all(self.after_view(self.fuse_view(fused_pairs)))


class FusionNetwork(Body):
    """One layer for each view, a fusion, and a linear read-out."""

    project: Projection
    fuse: Fusion
    readout: Affine
    normalise: bool = eqx.field(static=True)
    dropout: float = eqx.field(static=True)

    def __init__(
        self,
        widths: tuple[int, ...],
        outputs: int,
        rng: np.random.Generator,
        *,
        width: int,
        fuse: Fusion,
        normalise: bool,
        dropout: float,
    ) -> None:
        self.fuse, self.normalise, self.dropout = fuse, normalise, dropout
        self.project = Projection(widths, width, rng)
        self.readout = Affine(fuse.outputs, outputs, rng)

    def __call__(self, rows: jax.Array, key: Key = None) -> jax.Array:
        fused = self.fuse(dropout(jax.nn.relu(self.project(rows)), self.dropout, key))
        return self.readout(power_normalise(fused) if self.normalise else fused)
