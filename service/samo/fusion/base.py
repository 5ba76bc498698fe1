"""What the estimators share: their training settings, reading the views, and fitting a network."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from samo.arrays import Floats, Ints
from samo.errors import InputError
from samo.fusion.targets import Targets, encode_labels, validation_split
from samo.fusion.views import (
    Rows,
    Scaling,
    Views,
    check_labels_are_positions,
    read_view,
    resolve_views,
)

if TYPE_CHECKING:
    from samo.fusion.networks.supervised import Body, Predictor
    from samo.neural.training import Loss, Network, Part

_TEMPERATURES = (1 / 3, 3)
_RANGES: dict[tuple[type, int, float], str] = {
    (Integral, 1, math.inf): "width batch_size max_epochs patience embedding_width "
    "max_components fusion_layers decoder_layers",
    (Integral, 0, math.inf): "dense_layers",
    (Real, 0, 1): "dropout view_dropout label_smoothing validation_fraction",
    (Real, 0, math.inf): "learning_rate weight_decay similarity_weight difference_weight "
    "contrast_weight reconstruction_weight",
}


# A dataclass writes the constructor that scikit-learn asks for, and passes its fields down.
@dataclass(eq=False, repr=False)
class ViewEstimator(BaseEstimator):
    """The arguments of every estimator here.

    `views` lists the columns of each view. Each is imputed, standardised and mapped to `width`
    units. Adam trains for up to `max_epochs`, and stops when `patience` epochs have not lowered
    the loss on `validation_fraction` of the rows. The best epoch's weights are kept.
    """

    views: Views
    _: KW_ONLY
    width: int = 64
    dropout: float = 0.2
    learning_rate: float = 0.001
    weight_decay: float = 0.01
    batch_size: int = 32
    max_epochs: int = 100
    patience: int = 10
    validation_fraction: float = 0.2
    random_state: int | np.random.RandomState | None = 0

    _fewest_views: ClassVar[int] = 2

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _begin(self, X: Any) -> tuple[Any, np.random.Generator]:
        """Checks the arguments and notes the columns. Gives the table, and the fit's randomness."""
        for (kind, low, high), names in _RANGES.items():
            for name in names.split():
                value: Any = getattr(self, name, low)
                if not (isinstance(value, kind) and low <= value < high):  # type: ignore[operator]
                    wanted = "an integer" if kind is Integral else "a number"
                    raise InputError(f"{name} must be {wanted} in [{low}, {high}). Got {value!r}.")
        table = self._table(X, reset=True)
        self.views_ = resolve_views(
            self.views, table.shape[1], getattr(self, "feature_names_in_", ()), self._fewest_views
        )
        seed = check_random_state(self.random_state).randint(2**31)
        return table, np.random.default_rng(seed)

    def _table(self, X: Any, reset: bool = False) -> Any:
        """X, not yet converted: columns outside the views may hold anything."""
        if not reset:
            check_is_fitted(self)
        check_labels_are_positions(X)
        table = X
        if not hasattr(X, "iloc") or X.ndim != 2 or X.empty:
            table = check_array(X, dtype=None, ensure_all_finite=False)
        validate_data(
            self, X if hasattr(X, "columns") else table, reset=reset, skip_check_array=True
        )
        return table

    def _read(self, table: Any) -> Floats:
        return np.hstack([read_view(table, columns) for columns in self.views_])

    def _train(
        self,
        network: "Network",
        loss: "Loss",
        data: tuple[np.ndarray, ...],
        rng: np.random.Generator,
        validation_loss: "Callable[[Network], float] | None",
        *,
        passes: int = 1,
        epochs: int | None = None,
        frozen: "Part | None" = None,
    ) -> "Network":
        from samo.neural.training import EarlyStopping, train

        return train(
            network,
            loss,
            data,
            steps=math.ceil(passes * len(data[0]) / self.batch_size),
            epochs=epochs or self.max_epochs,
            batch_size=self.batch_size,
            learning_rate=float(self.learning_rate),
            weight_decay=float(self.weight_decay),
            seed=int(rng.integers(2**31)),
            stopping=EarlyStopping(validation_loss, self.patience) if validation_loss else None,
            frozen=frozen,
        )

    def _supervise(
        self,
        network: "Predictor",
        rows: Rows,
        targets: Targets,
        split: tuple[Ints, Ints],
        rng: np.random.Generator,
        frozen: "Part | None" = None,
    ) -> "Predictor":
        """The network after training on the task, with training and validation rows in `split`."""
        from samo.fusion.networks.supervised import Predictor

        training, validation = split
        held_out = rows[validation]

        def validation_loss(network: Predictor) -> float:
            return _mean_error(network, apply(network, held_out), targets, validation)

        weights = targets.weights[training]
        data = (
            rows[training],
            targets.values[training].astype(np.float32),
            (weights / weights.mean()).astype(np.float32),
            targets.classes[training].astype(np.int32),
        )
        return self._train(network, Predictor.loss, data, rng, validation_loss, frozen=frozen)


class ViewClassifier(ClassifierMixin, ViewEstimator):
    def predict(self, X: Any) -> np.ndarray:
        return self._most_likely(self.predict_proba(X))

    def _encode(self, y: Any, sample_weight: Any = None) -> Targets:
        if y is None:
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        self.classes_, targets = encode_labels(y, sample_weight)
        return targets

    def _most_likely(self, probabilities: Floats) -> np.ndarray:
        return np.asarray(self.classes_[probabilities.argmax(axis=1)])


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkClassifier(ViewClassifier, ABC):
    """A classifier that is one network. `FusionRegressor` gives that network other targets.

    Training spreads `label_smoothing` of each label over all the classes. That leaves the network
    unsure, so a temperature fitted to the validation rows then corrects its probabilities.
    """

    label_smoothing: float = 0.1

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._fit_targets(X, self._encode(y, sample_weight))

    def predict_proba(self, X: Any) -> Floats:
        return probabilities(self._outputs(X))

    @abstractmethod
    def _body(self, widths: tuple[int, ...], outputs: int, rng: np.random.Generator) -> "Body": ...

    def _fit_targets(self, X: Any, targets: Targets, **reading: Any) -> Self:
        from samo.fusion.networks.supervised import Predictor

        table, rng = self._begin(X)
        check_consistent_length(table, targets.values)
        counted = np.flatnonzero(targets.weights)
        training, validation = validation_split(
            targets.classes[counted], self.validation_fraction, rng
        )
        split = counted[training], counted[validation]
        numbers = self._read(table, **reading)
        self.scaling_ = Scaling(numbers[counted])
        rows = self._scale(numbers)
        body = self._body(tuple(map(len, self.views_)), targets.values.shape[1], rng)
        smoothing = self.label_smoothing if targets.probabilities else 0
        self.network_ = self._supervise(
            Predictor(body, targets.probabilities), rows, targets.smoothed(smoothing), split, rng
        )
        outputs = apply(self.network_, rows[split[1]]).astype(np.float64)

        def loss(temperature: float) -> float:
            tempered = log_softmax(outputs / temperature, axis=1) if smoothing else outputs
            return _mean_error(self.network_, tempered, targets, split[1])

        self.temperature_ = float(minimize_scalar(loss, bounds=_TEMPERATURES).x if smoothing else 1)
        self.validation_loss_ = loss(self.temperature_)
        return self

    def _scale(self, numbers: Floats) -> Rows:
        return self.scaling_(numbers)

    def _outputs(self, X: Any, **reading: Any) -> Rows:
        rows = self._scale(self._read(self._table(X), **reading))
        return apply(self.network_, rows) / self.temperature_


def apply(network: Any, rows: Rows, method: str = "__call__") -> Rows:
    """Runs a network, which is when JAX loads."""
    from samo.neural import training

    return training.apply(network, rows, method)


def probabilities(logarithms: Rows) -> Floats:
    """In double precision, so that each row sums to one."""
    return np.asarray(softmax(logarithms.astype(np.float64), axis=-1))


def _mean_error(network: "Predictor", outputs: np.ndarray, targets: Targets, rows: Ints) -> float:
    errors = network.errors(outputs, targets.values[rows])
    return float(np.average(errors, weights=targets.weights[rows]))
