"""The CNN candidate behind scikit-learn's interface. JAX loads only when one is trained or run."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from samo.arrays import Floats

# JAX compiles once per shape, so similar widths are padded to the same one.
_WIDTH_STEP = 8


class ConvolutionalClassifier(ClassifierMixin, BaseEstimator):
    """Two 1-D convolutions along the columns, then a linear read-out.

    Training lasts `epochs` passes, and at least `min_steps` batches so that small tables converge.
    """

    def __init__(
        self,
        channels: int = 16,
        epochs: int = 30,
        min_steps: int = 200,
        learning_rate: float = 0.003,
        random_state: int = 0,
    ) -> None:
        self.channels = channels
        self.epochs = epochs
        self.min_steps = min_steps
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        import jax

        from samo.catalogue import convolution
        from samo.neural import training

        features, labels = validate_data(self, X, y)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        padded = _pad(features)
        network = training.train(
            convolution.ConvolutionalNetwork(
                padded.shape[1], self.channels, len(self.classes_), self.random_state
            ),
            training.cross_entropy,
            (padded, codes.astype(np.int32)),
            steps=max(self.min_steps, math.ceil(self.epochs * len(codes) / training.BATCH_SIZE)),
            learning_rate=self.learning_rate,
            seed=self.random_state,
        )
        self.network_ = jax.tree.map(np.asarray, network)  # plain arrays can be saved
        return self

    def compile(self, X: Floats, y: ArrayLike) -> None:
        """Pays for JAX's one-off compilation of this shape, so that a timed fit does not."""
        clone(self).set_params(epochs=0, min_steps=1).fit(X, y).predict(X[:1])

    def predict_proba(self, X: ArrayLike) -> Floats:
        from samo.neural import training

        check_is_fitted(self)
        logits = training.apply(self.network_, _pad(validate_data(self, X, reset=False)))
        return np.asarray(softmax(logits.astype(np.float64), axis=1))

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        most_likely = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[most_likely])


def _pad(features: Floats) -> NDArray[np.float32]:
    padding = -features.shape[1] % _WIDTH_STEP
    return np.pad(features.astype(np.float32), ((0, 0), (0, padding)))
