"""Which rows would gain most from a view that is costly to acquire."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.utils import check_consistent_length

from samo.arrays import Bools, Floats, Ints
from samo.errors import InputError
from samo.fusion.base import ViewClassifier, apply, probabilities
from samo.fusion.targets import Targets, shuffled_by_class, validation_split
from samo.fusion.views import Rows, Scaling, read_view, view_number

if TYPE_CHECKING:
    from samo.fusion.networks.benefit import LateFusion

_FOLDS = 5
_HELD, _FUSED = 0, 2


@dataclass(eq=False, repr=False, kw_only=True)
class ViewBenefit(ViewClassifier):
    """The benefit of modality augmentation (Bi, Ma and Zhang).

    View number `costly` is the one to acquire, and the others are held. A classifier for each side
    is trained with weights that average the two, which stay equal without `learn_weights`. A third
    network then predicts, from the held views alone, the probability that the true class will get
    before and after fusion. `fit` learns from the rows that have the costly view, and `benefit`
    never reads it.
    """

    costly: int = -1
    learn_weights: bool = True

    def fit(self, X: Any, y: Any) -> Self:
        from samo.fusion.networks.benefit import Confidence
        from samo.fusion.networks.supervised import Predictor

        labels = self._encode(y)
        table, rng = self._begin(X)
        check_consistent_length(table, labels.values)
        self.held_columns_, self.costly_columns_ = self._sides()
        complete = self._has_costly_view(table)
        if complete.sum() < 2:
            raise InputError(
                f"At least 2 rows need the costly view. It is in {complete.sum()} sample(s)."
            )
        numbers, labels = self._read(table)[complete], labels.of(complete)
        self.scaling_ = Scaling(numbers)
        rows, everything = self.scaling_(numbers), np.arange(len(numbers))
        self.network_ = self._fit_classifiers(rows, labels, everything, rng)

        # On its own training rows a classifier is nearly always sure and right.
        truth, order = np.empty((len(rows), 2)), shuffled_by_class(labels.classes, rng)
        opinions = np.empty((len(rows), 1 + len(self.classes_)), np.float32)
        for fold in (order[start::_FOLDS] for start in range(min(_FOLDS, len(rows)))):
            stranger = self._fit_classifiers(rows, labels, np.delete(everything, fold), rng)
            truth[fold] = np.exp(_of_true_class(stranger, rows, labels, fold)[:, [_HELD, _FUSED]])
            # Paired with these errors, the final network's opinion would teach that sure rows fail.
            opinions[fold] = apply(stranger, rows[fold], "held_opinion")

        clues = np.hstack([opinions, apply(self.network_, rows, "held_features")])
        self.critic_ = self._supervise(
            Predictor(Confidence(clues.shape[1], self.width, rng), probabilities=False),
            clues,
            Targets(truth, False, labels.classes, labels.weights),
            validation_split(labels.classes, self.validation_fraction, rng),
            rng,
        )
        return self

    def benefit(self, X: Any) -> Floats:
        """The expected rise in the true class's probability. Acquire the highest rows first."""
        before, after = self.confidence(X).T
        return np.asarray(after - before)

    def confidence(self, X: Any) -> Floats:
        """Two columns: the true class's expected probability before fusion, and after."""
        rows = self._rows(X, acquired=False)
        clues = [apply(self.network_, rows, part) for part in ("held_opinion", "held_features")]
        return apply(self.critic_, np.hstack(clues)).astype(np.float64)

    def predict_proba(self, X: Any, acquired: Any = None) -> Floats:
        """Fused where the costly view is `acquired`, and from the held views elsewhere.

        `acquired` is one boolean, or one for each row. By default, the rows in which the costly
        view is not all NaN have it.
        """
        if acquired is None:
            acquired = self._has_costly_view(self._table(X))
        rows = self._rows(X, acquired)
        outputs = apply(self.network_, rows)
        return probabilities(outputs[np.arange(len(rows)), np.where(acquired, _FUSED, _HELD)])

    def predict(self, X: Any, acquired: Any = None) -> np.ndarray:
        return self._most_likely(self.predict_proba(X, acquired))

    def _sides(self) -> tuple[list[int], list[int]]:
        others = list(self.views_)
        costly = others.pop(view_number(self.costly, "costly", len(others)))
        held = sorted(set().union(*others))
        if both := sorted(set(held) & set(costly)):
            raise InputError(f"Column {both[0]} is in the costly view and in a held one.")
        return held, costly

    def _has_costly_view(self, table: Any) -> Bools:
        return np.asarray(~np.isnan(read_view(table, self.costly_columns_)).all(axis=1))

    def _read(self, table: Any, acquired: Any = True) -> Floats:
        marks = np.asarray(acquired)
        if marks.dtype != bool or marks.shape not in ((), (len(table),)):
            raise InputError(f"acquired must be a boolean, or one for each of {len(table):,} rows.")
        held = read_view(table, self.held_columns_)
        return np.hstack([held, read_view(table, self.costly_columns_, ignored=~marks)])

    def _rows(self, X: Any, acquired: Any) -> Rows:
        numbers = self._read(self._table(X), acquired)
        return self.scaling_(numbers)

    def _fit_classifiers(
        self, rows: Rows, labels: Targets, chosen: Ints, rng: np.random.Generator
    ) -> "LateFusion":
        from samo.fusion.networks.benefit import LateFusion

        split = validation_split(labels.classes[chosen], self.validation_fraction, rng)
        training, validation = (chosen[part] for part in split)
        network = LateFusion(
            (len(self.held_columns_), len(self.costly_columns_)),
            len(self.classes_),
            rng,
            width=self.width,
            learn_weights=self.learn_weights,
            dropout=self.dropout,
        )
        return self._train(
            network,
            LateFusion.loss,
            (rows[training], labels.values[training].astype(np.float32)),
            rng,
            lambda network: -float(_of_true_class(network, rows, labels, validation).mean()),
        )


def _of_true_class(network: "LateFusion", rows: Rows, labels: Targets, chosen: Ints) -> Rows:
    """The log-probability that the held, costly and fused predictions give each row's class."""
    return apply(network, rows[chosen])[np.arange(len(chosen)), :, labels.classes[chosen]]
