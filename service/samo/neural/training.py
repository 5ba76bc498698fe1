"""The training loop. Batches have a fixed shape, so the number of rows never causes a recompile."""

import math
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import equinox as eqx
import jax
import numpy as np
import optax
from numpy.typing import NDArray

from samo.arrays import Ints

BATCH_SIZE = 64

_STEPS_PER_CALL = 20
_PREDICTION_ROWS = 256

Network = TypeVar("Network", bound=eqx.Module)
Loss = Callable[..., jax.Array]

_adam = optax.scale_by_adam()


def cross_entropy(
    network: Callable[[jax.Array], jax.Array], rows: jax.Array, labels: jax.Array
) -> jax.Array:
    losses: jax.Array = optax.softmax_cross_entropy_with_integer_labels(network(rows), labels)
    return losses.mean()


def train(
    network: Network,
    loss: Loss,
    data: tuple[NDArray[Any], ...],
    *,
    steps: int,
    learning_rate: float,
    seed: int,
) -> Network:
    """Minimises `loss(network, *batch)` by Adam, for at least `steps` shuffled batches."""
    state = _start(network)
    blocks = _shuffled_blocks(len(data[0]), np.random.default_rng(seed))
    for _ in range(math.ceil(steps / _STEPS_PER_CALL)):
        rows = next(blocks)
        batches = tuple(array[rows] for array in data)
        network, state = _descend(network, state, batches, loss, learning_rate)
    return jax.block_until_ready(network)  # type: ignore[no-any-return, no-untyped-call]


def apply(network: eqx.Module, rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """The network's output for any number of rows."""
    padded = np.pad(rows, ((0, -len(rows) % _PREDICTION_ROWS), (0, 0)))
    blocks = padded.reshape(-1, _PREDICTION_ROWS, rows.shape[1])
    return np.concatenate([_forward(network, block) for block in blocks])[: len(rows)]


def _shuffled_blocks(rows: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Endless epochs, cut into (steps, batch) blocks of row numbers."""
    size = _STEPS_PER_CALL * BATCH_SIZE
    queue = np.empty(0, np.int64)
    while True:
        while len(queue) < size:
            queue = np.concatenate([queue, rng.permutation(rows)])
        yield queue[:size].reshape(_STEPS_PER_CALL, BATCH_SIZE)
        queue = queue[size:]


_start = jax.jit(_adam.init)


@jax.jit
def _forward(network: Callable[[jax.Array], jax.Array], rows: jax.Array) -> jax.Array:
    return network(rows)


@jax.jit(static_argnames="loss")
def _descend(
    network: Network, state: Any, batches: tuple[jax.Array, ...], loss: Loss, learning_rate: float
) -> tuple[Network, Any]:
    def step(carry: tuple[Network, Any], batch: Any) -> tuple[tuple[Network, Any], None]:
        network, state = carry
        directions, state = _adam.update(jax.grad(loss)(network, *batch), state)
        network = jax.tree.map(lambda old, move: old - learning_rate * move, network, directions)
        return (network, state), None

    return jax.lax.scan(step, (network, state), batches)[0]
