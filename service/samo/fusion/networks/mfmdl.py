"""MFMDL: an autoencoder whose joint path reads the views' own paths at several depths."""

from itertools import pairwise

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from samo.neural.layers import Affine, Key, PerView, dropout, through


class MultiFusionAutoencoder(eqx.Module):
    """Reads whitened views that are padded to one width. `real` marks what is not padding."""

    paths: list[PerView]
    joints: list[Affine]
    decoders: list[list[PerView]]
    """Those for a view that was fed in, then those for a view that was not. They may be one."""
    real: jax.Array
    dropout: float = eqx.field(static=True)

    def __init__(
        self,
        real: np.ndarray,
        rng: np.random.Generator,
        *,
        width: int,
        embedding_width: int,
        dense_layers: int,
        fusion_layers: int,
        decoder_layers: int,
        cross_decoders: bool,
        dropout: float,
    ) -> None:
        views, inputs = real.shape
        self.real, self.dropout = jax.device_put(real), dropout

        def stack(*widths: int) -> list[PerView]:
            return [PerView(views, *shape, rng) for shape in pairwise(widths)]

        self.paths = stack(inputs, *[width] * (dense_layers + fusion_layers))
        self.joints = [
            Affine(views * width + earlier, outputs, rng)
            for earlier, outputs in pairwise([0, *[width] * (fusion_layers - 1), embedding_width])
        ]
        self.decoders = [
            stack(embedding_width, *[width] * (decoder_layers - 1), inputs)
            for _ in range(1 + cross_decoders)
        ]

    def __call__(self, rows: jax.Array) -> jax.Array:
        views = rows.reshape(len(rows), *self.real.shape)
        joint = jnp.empty((len(rows), 0))
        dense_layers = len(self.paths) - len(self.joints)
        for layer in self.paths[:dense_layers]:
            views = jax.nn.relu(layer(views))
        for layer, join in zip(self.paths[dense_layers:], self.joints, strict=True):
            views = jax.nn.relu(layer(views))
            joint = join(jnp.hstack([views.reshape(len(rows), -1), jax.nn.relu(joint)]))
        return joint

    def errors(self, rows: jax.Array, fed: jax.Array, key: Key = None) -> jax.Array:
        """Each view's mean squared error (rows, views), when only the `fed` views are read."""
        views = rows.reshape(len(rows), *self.real.shape)
        joint = self(dropout(views * fed[:, None], self.dropout, key).reshape(rows.shape))
        copies = joint[:, None].repeat(len(self.real), axis=1)
        rebuilt = [through(decoder, copies) for decoder in self.decoders]
        squares = jnp.square(jnp.where(fed[:, None], rebuilt[0], rebuilt[-1]) - views)
        return (squares * self.real).sum(-1) / jnp.maximum(self.real.sum(-1), 1)

    def errors_by_input(self, rows: jax.Array) -> jax.Array:
        """(rows, inputs, views). The inputs are each view alone, then all of them."""
        return jax.vmap(self.errors, in_axes=(None, 0), out_axes=1)(rows, self._inputs())

    def loss(self, key: jax.Array, rows: jax.Array) -> jax.Array:
        """A batch holds one kind of input, which selects the decoders."""
        choosing, dropping = jax.random.split(key)
        fed = jax.random.choice(choosing, self._inputs())
        return self.errors(rows, fed, dropping).sum(1).mean()

    def _inputs(self) -> jax.Array:
        views = len(self.real)
        return jnp.asarray(np.vstack([np.eye(views), np.ones(views)]), dtype=bool)
