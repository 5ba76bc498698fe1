"""A small 1-D convolutional network over the columns of a table."""

import math

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from samo.neural.layers import Affine

_KERNEL = 3
_MAX_POSITIONS = 32


class ConvolutionalNetwork(eqx.Module):
    """Maps (batch, width) to logits. The first layer strides over wide tables, to bound cost."""

    first: Affine
    second: Affine
    readout: Affine
    stride: int = eqx.field(static=True)

    def __init__(self, width: int, channels: int, classes: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self.stride = math.ceil(width / _MAX_POSITIONS)
        self.first = Affine(_KERNEL * self.stride, channels, rng)
        self.second = Affine(_KERNEL * channels, channels, rng)
        self.readout = Affine(math.ceil(width / self.stride) * channels, classes, rng)

    def __call__(self, rows: jax.Array) -> jax.Array:
        padded = jnp.pad(rows, ((0, 0), (0, -rows.shape[1] % self.stride)))
        signal = padded.reshape(len(rows), -1, self.stride)
        for layer in (self.first, self.second):
            signal = jax.nn.relu(layer(_windows(signal)))
        return self.readout(signal.reshape(len(rows), -1))


def _windows(signal: jax.Array) -> jax.Array:
    """Puts each position beside its neighbours, which makes a convolution one matrix product."""
    length = signal.shape[1]
    padded = jnp.pad(signal, ((0, 0), (_KERNEL // 2, _KERNEL // 2), (0, 0)))
    return jnp.concatenate([padded[:, at : at + length] for at in range(_KERNEL)], axis=2)
