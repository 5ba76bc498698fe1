"""CoAdMu: shared and private codes of each view, and gates that the primary view controls."""

import math
from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax

from samo.fusion.networks.supervised import Body, Predictor
from samo.neural.layers import Affine, Key, PerView, Projection, dropout, through

_MOMENTS = 5


class LossWeights(NamedTuple):
    similarity: float
    difference: float
    contrast: float
    reconstruction: float


class Representation(eqx.Module):
    """Encodes each view as two tokens, shared then private: (rows, views, 2, width)."""

    shared: Affine
    private: PerView
    decoder: Affine
    weights: LossWeights = eqx.field(static=True)

    def __init__(
        self, views: int, width: int, weights: LossWeights, rng: np.random.Generator
    ) -> None:
        self.weights = weights
        self.shared = Affine(width, width, rng)
        self.private = PerView(views, width, width, rng)
        self.decoder = Affine(2 * width, width, rng)

    def __call__(self, views: jax.Array) -> jax.Array:
        return jax.nn.sigmoid(jnp.stack([self.shared(views), self.private(views)], axis=2))

    def penalty(self, views: jax.Array, codes: jax.Array, classes: jax.Array) -> jax.Array:
        rebuilt = self.decoder(codes.reshape(*views.shape[:2], -1))
        return (
            self.weights.similarity * similarity_loss(codes[:, :, 0])
            + self.weights.difference * difference_loss(codes)
            + self.weights.contrast * contrast_loss(codes, classes)
            + self.weights.reconstruction
            * jnp.square(rebuilt - jax.lax.stop_gradient(views)).mean()
        )


class Attention(eqx.Module):
    """One head. With so few tokens, broadcasting is faster than many tiny matrix products."""

    query: Affine
    key: Affine
    value: Affine

    def __init__(self, width: int, rng: np.random.Generator) -> None:
        self.query, self.key, self.value = (Affine(width, width, rng) for _ in range(3))

    def __call__(self, asking: jax.Array, tokens: jax.Array) -> jax.Array:
        scores = (self.query(asking)[..., None, :] * self.key(tokens)[..., None, :, :]).sum(-1)
        shares = jax.nn.softmax(scores / math.sqrt(tokens.shape[-1]))
        return (shares[..., None] * self.value(tokens)[..., None, :, :]).sum(-2)


class CoAdMuNetwork(Body):
    project: Projection
    represent: Representation | None
    within: Attention
    across: Attention
    gate: PerView
    head: list[Affine]
    primary: jax.Array
    """An array, so that choosing another view needs no new compilation."""
    fixed_gates: tuple[float | None, ...] = eqx.field(static=True)
    dropout: float = eqx.field(static=True)

    def __init__(
        self,
        widths: tuple[int, ...],
        outputs: int,
        rng: np.random.Generator,
        *,
        width: int,
        primary: int,
        loss_weights: LossWeights | None,
        fixed_gates: tuple[float | None, ...],
        dropout: float,
    ) -> None:
        self.fixed_gates, self.dropout = fixed_gates, dropout
        self.primary = jax.device_put(np.int32(primary))
        self.project = Projection(widths, width, rng)
        self.within, self.across = Attention(width, rng), Attention(width, rng)
        self.gate = PerView(len(widths), width, 1, rng)
        self.head = [Affine(width, width, rng), Affine(width, outputs, rng)]
        self.represent = (
            Representation(len(widths), width, loss_weights, rng) if loss_weights else None
        )

    def __call__(self, rows: jax.Array, key: Key = None) -> jax.Array:
        return self._decide(self._encode(rows, key)[1])

    def with_penalty(
        self, rows: jax.Array, key: Key, classes: jax.Array
    ) -> tuple[jax.Array, jax.Array | float]:
        views, codes = self._encode(rows, key)
        penalty = 0 if self.represent is None else self.represent.penalty(views, codes, classes)
        return self._decide(codes), penalty

    def gates(self, rows: jax.Array) -> jax.Array:
        return self._gates(self._tokens(self._encode(rows, None)[1]))

    def _encode(self, rows: jax.Array, key: Key) -> tuple[jax.Array, jax.Array]:
        views = jax.nn.standardize(self.project(rows))
        noisy = dropout(views, self.dropout, key)
        return views, noisy[:, :, None] if self.represent is None else self.represent(noisy)

    def _tokens(self, codes: jax.Array) -> jax.Array:
        # Attention alone makes a view's two tokens so alike that a gate would ignore its query.
        return codes + self.within(codes, codes)

    def _decide(self, codes: jax.Array) -> jax.Array:
        tokens = self._tokens(codes)
        return through(self.head, (self._gates(tokens)[..., None] * tokens.mean(2)).sum(1))

    def _gates(self, tokens: jax.Array) -> jax.Array:
        seen = self.across(tokens[:, self.primary, None], tokens).mean(2)
        learned = jax.nn.sigmoid(self.gate(seen)[..., 0])
        fixed = np.array(self.fixed_gates, dtype="f4")
        gates = jnp.where(np.isnan(fixed), learned, fixed)
        return jnp.where(jnp.arange(len(fixed)) == self.primary, 1, gates)


def first_stage_loss(
    network: Predictor, key: Key, rows: jax.Array, classes: jax.Array
) -> jax.Array:
    """Training in two stages fits the encoders to their own losses, and then freezes them."""
    return jnp.asarray(network.body.with_penalty(rows, key, classes)[1])


def encoders(network: Predictor) -> tuple[Projection, Representation | None]:
    assert isinstance(network.body, CoAdMuNetwork)
    return network.body.project, network.body.represent


def similarity_loss(shared: jax.Array) -> jax.Array:
    """The central moment discrepancy between two views' codes in [0, 1], averaged over pairs."""
    mean = shared.mean(0)
    central = [((shared - mean) ** order).mean(0) for order in range(2, _MOMENTS + 1)]
    moments = jnp.stack([mean, *central])
    views = shared.shape[1]
    gaps: jax.Array = optax.safe_norm(moments[:, :, None] - moments[:, None], 0, axis=-1)
    return gaps.sum() / (views * (views - 1))


def difference_loss(codes: jax.Array) -> jax.Array:
    """The mean cosine of each private code with its shared code and with the other private ones."""
    shared, private = jnp.unstack(codes / jnp.linalg.norm(codes, axis=-1, keepdims=True), axis=2)
    views = codes.shape[1]
    # The squared length of a sum of unit vectors counts every pair's cosine twice.
    among_private = (jnp.square(private.sum(1)).sum(-1) - views) / 2
    return ((shared * private).sum((1, 2)) + among_private).mean() / math.comb(views + 1, 2)


def contrast_loss(codes: jax.Array, classes: jax.Array) -> jax.Array:
    """How much farther a row's codes are from those of its class than from the other rows'."""
    rows, width = len(codes), codes.shape[-1]
    points = codes.reshape(rows, -1, width).swapaxes(0, 1)
    lengths = jnp.square(points).sum(-1)
    squares = lengths[:, None] + lengths[..., None] - 2 * points @ points.mT
    distances = jnp.sqrt(jnp.maximum(squares / width, 1e-8)).mean(0)
    unlike = classes[:, None] != classes
    alike = ~unlike & ~np.eye(rows, dtype=bool)
    gaps = _mean_of(distances, alike) - _mean_of(distances, unlike)
    return _mean_of(gaps, alike.any(1) & unlike.any(1))


def _mean_of(values: jax.Array, chosen: jax.Array) -> jax.Array:
    return (values * chosen).sum(-1) / jnp.maximum(chosen.sum(-1), 1)
