"""Layers that the networks share. Stacked views have the shape (..., views, width)."""

import math
from collections.abc import Sequence

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

Key = jax.Array | None
"""The randomness of a training step. Without it a network predicts, and is deterministic."""


def glorot(rng: np.random.Generator, *shape: int) -> np.ndarray:
    # NumPy draws the weights because JAX would compile its generator for every new shape.
    limit = math.sqrt(6 / sum(shape[-2:]))
    return rng.uniform(-limit, limit, shape)


def parameter(values: np.ndarray) -> jax.Array:
    array: jax.Array = jax.device_put(values.astype("f4"))
    return array


class Affine(eqx.Module):
    weights: jax.Array
    bias: jax.Array

    def __init__(self, inputs: int, outputs: int, rng: np.random.Generator) -> None:
        self.weights = parameter(glorot(rng, inputs, outputs))
        self.bias = parameter(np.zeros(outputs))

    def __call__(self, values: jax.Array) -> jax.Array:
        return values @ self.weights + self.bias


class Dense(eqx.Module):
    affine: Affine

    def __init__(self, inputs: int, outputs: int, rng: np.random.Generator) -> None:
        self.affine = Affine(inputs, outputs, rng)

    def __call__(self, values: jax.Array) -> jax.Array:
        return jax.nn.relu(self.affine(values))


class PerView(eqx.Module):
    """An affine map for each of the stacked views, or a linear one if `bias` is None."""

    weights: jax.Array
    bias: jax.Array | None

    def __init__(
        self,
        views: int,
        inputs: int,
        outputs: int,
        rng: np.random.Generator,
        bias: float | None = 0,
    ) -> None:
        self.weights = parameter(glorot(rng, views, inputs, outputs))
        self.bias = None if bias is None else parameter(np.full((views, outputs), bias))

    def __call__(self, views: jax.Array) -> jax.Array:
        mapped = jnp.einsum("...vi,vio->...vo", views, self.weights)
        return mapped if self.bias is None else mapped + self.bias


class Projection(eqx.Module):
    """Stacks views of any widths, which lie side by side in a row, by an affine map for each."""

    weights: jax.Array
    bias: jax.Array
    widths: tuple[int, ...] = eqx.field(static=True)

    def __init__(self, widths: tuple[int, ...], outputs: int, rng: np.random.Generator) -> None:
        self.widths = widths
        self.weights = parameter(np.vstack([glorot(rng, width, outputs) for width in widths]))
        self.bias = parameter(np.zeros((len(widths), outputs)))

    def __call__(self, rows: jax.Array) -> jax.Array:
        ends = np.cumsum(self.widths[:-1], dtype=int)
        views = zip(jnp.split(rows, ends, axis=1), jnp.split(self.weights, ends), strict=True)
        return jnp.stack([view @ weights for view, weights in views], axis=1) + self.bias


def through(layers: Sequence[Affine | PerView], values: jax.Array) -> jax.Array:
    """A perceptron: a ReLU follows every layer but the last."""
    for layer in layers[:-1]:
        values = jax.nn.relu(layer(values))
    return layers[-1](values)


def split(key: Key, count: int) -> list[Key]:
    return [None] * count if key is None else list(jax.random.split(key, count))


def dropout(values: jax.Array, rate: float, key: Key) -> jax.Array:
    if key is None or rate == 0:
        return values
    return values * jax.random.bernoulli(key, 1 - rate, values.shape) / (1 - rate)


def power_normalise(values: jax.Array) -> jax.Array:
    """The signed square root, then unit length. Both have a finite gradient at zero."""
    roots = values * jax.lax.rsqrt(jnp.abs(values) + 1e-8)
    return roots * jax.lax.rsqrt(jnp.square(roots).sum(-1, keepdims=True) + 1e-12)
