"""A task on top of any network, so that one network serves labels, soft labels and numbers."""

from abc import abstractmethod
from typing import Any

import equinox as eqx
import jax

from samo.neural.layers import Key


class Body(eqx.Module):
    """Maps rows, whose views lie side by side, to logits or numbers."""

    @abstractmethod
    def __call__(self, rows: jax.Array, key: Key = None) -> jax.Array: ...

    def with_penalty(
        self, rows: jax.Array, key: Key, classes: jax.Array
    ) -> tuple[jax.Array, jax.Array | float]:
        """The outputs, and whatever the method adds to the task's loss."""
        return self(rows, key), 0


class Predictor(eqx.Module):
    """Gives log-probabilities judged by cross-entropy, or else numbers judged by squared error."""

    body: Body
    probabilities: bool = eqx.field(static=True)

    def __call__(self, rows: jax.Array) -> jax.Array:
        return self._link(self.body(rows))

    def errors(self, outputs: Any, targets: Any) -> Any:
        """The task's loss in each row, for arrays of JAX or of NumPy."""
        if self.probabilities:
            return -(targets * outputs).sum(-1)
        return ((outputs - targets) ** 2).mean(-1)

    def loss(
        self, key: Key, rows: jax.Array, targets: jax.Array, weights: jax.Array, classes: jax.Array
    ) -> jax.Array:
        outputs, penalty = self.body.with_penalty(rows, key, classes)
        task: jax.Array = (weights * self.errors(self._link(outputs), targets)).mean()
        return task + penalty

    def _link(self, outputs: jax.Array) -> jax.Array:
        return jax.nn.log_softmax(outputs) if self.probabilities else outputs
