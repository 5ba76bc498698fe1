"""Three published classifiers for tables whose columns come in views."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from samo.arrays import Bools, Floats, Ints
from samo.errors import InputError
from samo.fusion.base import NetworkClassifier, apply, probabilities
from samo.fusion.baselines import fit_each_view
from samo.fusion.operators import Operator, build
from samo.fusion.targets import Targets
from samo.fusion.views import Rows, read_view, view_number

if TYPE_CHECKING:
    from samo.fusion.networks.supervised import Body, Predictor
    from samo.neural.training import Part

_FIRST_STAGE_EPOCHS = 20


@dataclass(eq=False, repr=False, kw_only=True)
class MGFClassifier(NetworkClassifier):
    """Multi-granulation fusion (Liang, Qian, Guo and Huang).

    `pair_operator` fuses every pair of views, `view_operator` the pairs of each view, and
    `final_operator` the results. `normalise` takes the signed square root of that vector, and
    scales it to unit length.
    """

    pair_operator: Operator | str = "concat"
    view_operator: Operator | str = "sum"
    final_operator: Operator | str = "sum"
    normalise: bool = True

    def _body(self, widths: tuple[int, ...], outputs: int, rng: np.random.Generator) -> "Body":
        from samo.fusion.networks.mgf import FusionNetwork, MultiGranulation

        operators = (self.pair_operator, self.view_operator, self.final_operator)
        levels = [partial(build, operator, rng=rng) for operator in operators]
        return FusionNetwork(
            widths,
            outputs,
            rng,
            width=self.width,
            fuse=MultiGranulation(len(widths), self.width, levels, rng),
            normalise=self.normalise,
            dropout=self.dropout,
        )


@dataclass(eq=False, repr=False, kw_only=True)
class EmbraceClassifier(NetworkClassifier):
    """Embrace fusion (Mei and Miao), which tolerates absent views.

    `attention` reweights the features. With `sampling`, training takes each fused coordinate from
    one random view; prediction always averages the views. Training also hides each view of a row
    with probability `view_dropout`.

    A view is absent from a row if it is all NaN there, or if `absent` says so: one boolean for
    each view, or a row of them for each row of X.
    """

    attention: bool = True
    sampling: bool = True
    view_dropout: float = 0.1

    def fit(self, X: Any, y: Any, sample_weight: Any = None, absent: Any = None) -> Self:
        return self._fit_targets(X, self._encode(y, sample_weight), absent=absent)

    def predict_proba(self, X: Any, absent: Any = None) -> Floats:
        return probabilities(self._outputs(X, absent=absent))

    def predict(self, X: Any, absent: Any = None) -> np.ndarray:
        return self._most_likely(self.predict_proba(X, absent))

    def _body(self, widths: tuple[int, ...], outputs: int, rng: np.random.Generator) -> "Body":
        from samo.fusion.networks.embrace import EmbraceNetwork

        return EmbraceNetwork(
            widths,
            outputs,
            rng,
            width=self.width,
            attention=self.attention,
            sampling=self.sampling,
            dropout=self.dropout,
            view_dropout=self.view_dropout,
        )

    def _read(self, table: Any, absent: Any = None) -> Floats:
        shape = (len(table), len(self.views_))
        marks = np.zeros(shape, bool) if absent is None else np.asarray(absent)
        if marks.dtype != bool or marks.shape not in (shape, shape[1:]):
            raise InputError(
                f"absent must be booleans of the shape {shape[1:]} or {shape}. "
                f"Got {marks.dtype} of the shape {marks.shape}."
            )
        return np.hstack(
            [read_view(table, view, marks[..., at]) for at, view in enumerate(self.views_)]
        )

    def _scale(self, numbers: Floats) -> Rows:
        widths = np.array([len(view) for view in self.views_])
        absent: Bools = np.logical_and.reduceat(np.isnan(numbers), widths.cumsum() - widths, axis=1)
        if len(empty := np.flatnonzero(absent.all(axis=1))):
            raise InputError(
                f"Every view is absent from {len(empty):,} of the rows, first from row {empty[0]} "
                "(counted from 0): each is all NaN there, or marked in `absent`. Embrace fusion "
                "needs one view in every row, so leave those rows out."
            )
        return np.where(absent.repeat(widths, axis=1), np.nan, self.scaling_(numbers))


@dataclass(eq=False, repr=False, kw_only=True)
class CoAdMuClassifier(NetworkClassifier):
    """Collaborative representation with adaptive fusion (Huang, Ma and Wang).

    Each view gets a shared and a private code, unless `representation` is off. Four weighted losses
    shape them: shared codes are to be similar, private ones different, classes apart, and the view
    recoverable. `two_stage` trains the codes first, and then freezes them.

    The `primary` view admits the others through gates. By default it is the best alone on the
    validation rows, and `primary_` says which. `fixed_gates` holds all gates at one value (1 is
    plain addition), or those of some views, as in `{2: 0.0}`.
    """

    dropout: float = 0.5
    primary: int | None = None
    similarity_weight: float = 0.1
    difference_weight: float = 0.1
    contrast_weight: float = 0.7
    reconstruction_weight: float = 0.6
    representation: bool = True
    two_stage: bool = False
    fixed_gates: float | Mapping[int, float] | None = None

    def gates(self, X: Any) -> Floats:
        """How far each view is admitted in each row, from 0 to 1. The primary view has 1."""
        rows = self._scale(self._read(self._table(X)))
        return apply(self.network_.body, rows, "gates").astype(np.float64)

    def _fit_targets(self, X: Any, targets: Targets, **reading: Any) -> Self:
        if self.two_stage and not self.representation:
            raise InputError("two_stage trains the representation first, so it needs one.")
        self.primary_ = fit_each_view(self, X, targets)[1] if self.primary is None else self.primary
        return super()._fit_targets(X, targets)

    def _body(self, widths: tuple[int, ...], outputs: int, rng: np.random.Generator) -> "Body":
        from samo.fusion.networks.coadmu import CoAdMuNetwork, LossWeights

        self.primary_ = view_number(self.primary_, "primary", len(widths))
        weights = LossWeights(*(getattr(self, f"{name}_weight") for name in LossWeights._fields))
        return CoAdMuNetwork(
            widths,
            outputs,
            rng,
            width=self.width,
            primary=self.primary_,
            loss_weights=weights if self.representation else None,
            fixed_gates=self._gate_values(len(widths)),
            dropout=self.dropout,
        )

    def _gate_values(self, count: int) -> tuple[float | None, ...]:
        given = {} if self.fixed_gates is None else self.fixed_gates
        if not isinstance(given, Mapping):
            given = dict.fromkeys(range(count), given)
        if not all(isinstance(value, Real) and 0 <= value <= 1 for value in given.values()):
            raise InputError(f"fixed_gates must lie between 0 and 1. Got {self.fixed_gates!r}.")
        fixed = {view_number(view, "A key of fixed_gates", count): given[view] for view in given}
        return tuple(fixed.get(view) for view in range(count))

    def _supervise(
        self,
        network: "Predictor",
        rows: Rows,
        targets: Targets,
        split: tuple[Ints, Ints],
        rng: np.random.Generator,
        frozen: "Part | None" = None,
    ) -> "Predictor":
        from samo.fusion.networks.coadmu import encoders, first_stage_loss

        if self.two_stage:
            data = rows[split[0]], targets.classes[split[0]].astype(np.int32)
            epochs = min(self.max_epochs, _FIRST_STAGE_EPOCHS)
            network = self._train(network, first_stage_loss, data, rng, None, epochs=epochs)
            frozen = encoders
        return super()._supervise(network, rows, targets, split, rng, frozen)
