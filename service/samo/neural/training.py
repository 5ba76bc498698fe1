"""The training loop. Batches have a fixed shape, so the number of rows never causes a recompile."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import equinox as eqx
import jax
import numpy as np
import optax
from numpy.typing import NDArray

from samo.arrays import Ints
from samo.errors import InputError
from samo.neural.layers import Key

BATCH_SIZE = 64

_STEPS_PER_CALL = 20
_PREDICTION_ROWS = 256

Network = TypeVar("Network", bound=eqx.Module)
Loss = Callable[..., jax.Array]
Part = Callable[[Any], Any]
"""Picks a part of a network. Like a loss, it keys the compiled code, so it is never a lambda."""

_adam = optax.scale_by_adam()


@dataclass(frozen=True)
class EarlyStopping(Generic[Network]):
    """Ends training when `patience` epochs in a row have not lowered `validation_loss`."""

    validation_loss: Callable[[Network], float]
    patience: int


def cross_entropy(
    network: Callable[[jax.Array], jax.Array], _: Key, rows: jax.Array, labels: jax.Array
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
    epochs: int = 1,
    batch_size: int = BATCH_SIZE,
    weight_decay: float = 0,
    stopping: EarlyStopping[Network] | None = None,
    frozen: Part | None = None,
) -> Network:
    """Minimises `loss(network, key, *batch)` by Adam, in epochs of at least `steps` batches.

    With `stopping`, the result is the network of the best epoch. Weight decay is decoupled. It
    leaves alone, as Adam does, the network's integers and its `frozen` part.
    """
    state = _start(network, frozen)
    blocks = _shuffled_blocks(len(data[0]), batch_size, np.random.default_rng(seed))
    noise = np.random.default_rng([seed, 1])
    best, lowest, best_epoch = network, math.inf, -1
    for epoch in range(epochs):
        for _ in range(math.ceil(steps / _STEPS_PER_CALL)):
            rows = next(blocks)
            keys = noise.integers(2**32, size=(_STEPS_PER_CALL, 2), dtype=np.uint32)
            batches = (keys, *(array[rows] for array in data))
            network, state = _descend(
                network, state, batches, loss, frozen, learning_rate, weight_decay or None
            )
        if stopping is None:
            best = network
        elif (current := stopping.validation_loss(network)) < lowest:
            best, lowest, best_epoch = network, current, epoch
        elif epoch - best_epoch >= stopping.patience:
            break
    if stopping and lowest == math.inf:
        raise InputError("Training diverged. Lower the learning rate, or multiply fewer views.")
    return jax.block_until_ready(best)  # type: ignore[no-any-return, no-untyped-call]


def apply(
    network: eqx.Module, rows: NDArray[np.float32], method: str = "__call__"
) -> NDArray[np.float32]:
    """The output of the network, or of one of its methods, for any number of rows."""
    padded = np.pad(rows, ((0, -len(rows) % _PREDICTION_ROWS), (0, 0)))
    blocks = padded.reshape(-1, _PREDICTION_ROWS, rows.shape[1])
    return np.concatenate([_forward(network, block, method) for block in blocks])[: len(rows)]


def _shuffled_blocks(rows: int, batch_size: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Endless passes over the rows, cut into (steps, batch) blocks of row numbers."""
    size = _STEPS_PER_CALL * batch_size
    queue = np.empty(0, np.int64)
    while True:
        while len(queue) < size:
            queue = np.concatenate([queue, rng.permutation(rows)])
        yield queue[:size].reshape(_STEPS_PER_CALL, batch_size)
        queue = queue[size:]


def _learned_and_fixed(network: Network, frozen: Part | None) -> tuple[Network, Network]:
    learned = jax.tree.map(eqx.is_inexact_array, network)
    if frozen:
        learned = eqx.tree_at(frozen, learned, replace_fn=lambda _: False)
    return eqx.partition(network, learned)


@jax.jit(static_argnames="frozen")
def _start(network: eqx.Module, frozen: Part | None) -> Any:
    return _adam.init(_learned_and_fixed(network, frozen)[0])


@jax.jit(static_argnames="method")
def _forward(network: eqx.Module, rows: jax.Array, method: str) -> Any:
    return getattr(network, method)(rows)


@jax.jit(static_argnames=("loss", "frozen"))
def _descend(
    network: Network,
    state: Any,
    batches: tuple[jax.Array, ...],
    loss: Loss,
    frozen: Part | None,
    learning_rate: float,
    weight_decay: float | None,
) -> tuple[Network, Any]:
    learned, fixed = _learned_and_fixed(network, frozen)

    def moved(old: jax.Array, direction: jax.Array) -> jax.Array:
        if weight_decay is not None:
            direction += weight_decay * old
        return old - learning_rate * direction

    def step(carry: tuple[Network, Any], batch: Any) -> tuple[tuple[Network, Any], None]:
        learned, state = carry
        gradient = jax.grad(lambda learned: loss(eqx.combine(learned, fixed), *batch))(learned)
        directions, state = _adam.update(gradient, state)
        return (jax.tree.map(moved, learned, directions), state), None

    learned, state = jax.lax.scan(step, (learned, state), batches)[0]
    return eqx.combine(learned, fixed), state
