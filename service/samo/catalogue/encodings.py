"""The modern candidates' encoders: for trees, for smooth models and for a sparse linear one.

What they learn from the labels is cross-fitted, so train on `fit_transform`'s rows: `transform`
of the same rows would show each its own label.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator

from samo.arrays import Ints, is_amounts
from samo.catalogue.encoders import commonest
from samo.catalogue.levels import Levels
from samo.catalogue.rows import Singles
from samo.catalogue.scales import Numbers, softened
from samo.catalogue.texts import Terms, ridge
from samo.tables.inputs import Inputs

_MOST_TARGETS = 40
_MOST_MEANS = 64
_MOST_FLAGS = 600
_SCREENED_ROWS = 3000
# Dense rows are the faster to multiply, up to this many columns for each stored value.
_DENSE_UP_TO = 6


class Marked(np.ndarray[Any, np.dtype[np.float32]]):
    """An array whose first `categories` columns are levels. Taking rows keeps the mark."""

    categories = 0

    def __array_finalize__(self, source: Any) -> None:
        self.categories = getattr(source, "categories", 0)


@dataclass(eq=False, repr=False, kw_only=True)
class _Encoder(BaseEstimator):
    """Keeps the `most_columns` that tell the most about the target, each taken alone.

    Categories of `many_levels` or more also give their level's count and mean target.
    """

    most_columns: int = 256
    many_levels: int = 10

    def fit(self, X: Inputs, y: ArrayLike) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Inputs, y: ArrayLike) -> Any:
        targets = _targets(y)
        self.kept_ = _screen(X, targets, self.most_columns)
        X = self._narrowed(X)
        self.numbers_, self.levels_ = self._describe(X)
        self.terms_ = Terms() if X.texts.shape[1] else None
        terms = self.terms_.fit_transform(X.texts) if self.terms_ else None
        slots = self.levels_.slots(X)
        self.many_ = np.flatnonzero(self.levels_.sizes >= self.many_levels)
        return self._assemble(X, slots, self._learn(slots[:, self.many_], terms, targets), True)

    def transform(self, X: Inputs) -> Any:
        X = self._narrowed(X)
        slots = self.levels_.slots(X)
        terms = self.terms_.transform(X.texts) if self.terms_ else None
        return self._assemble(X, slots, self._recall(slots[:, self.many_], terms), False)

    def _describe(self, X: Inputs) -> tuple[Numbers, Levels]:
        raise NotImplementedError

    def _assemble(self, X: Inputs, slots: Ints, learned: list[Any], fitting: bool) -> Any:
        raise NotImplementedError

    def _learn(self, slots: Ints, terms: Any, targets: Singles) -> list[Any]:
        """The columns that come from the labels, with each row's from the other rows' labels."""
        blocks = []
        if slots.size:
            few = targets[:, : max(1, _MOST_MEANS // slots.shape[1])]
            self.means_, means = _cross_fit(self.levels_.means, _look_up, slots, few, folds=5)
            # Without the row itself, as a new row would find it.
            blocks += [means, self._commonness(self.levels_.counts[slots] - 1)]
        if terms is not None:
            self.coefficients_, scores = _cross_fit(ridge, _multiply, terms, targets, folds=4)
            blocks.append(scores)
        return blocks

    def _recall(self, slots: Ints, terms: Any) -> list[Any]:
        blocks = []
        if slots.shape[1]:
            blocks += [_look_up(slots, self.means_), self._commonness(self.levels_.counts[slots])]
        if terms is not None:
            blocks.append(_multiply(terms, self.coefficients_))
        return blocks

    def _commonness(self, counts: Ints) -> Singles:
        # Coarse, or trees would tell training rows from new ones by the missing row.
        return np.asarray(np.round(np.log2(counts + 1, dtype=np.float32)) / 6)

    def _narrowed(self, X: Inputs) -> Inputs:
        if (kept := self.kept_) is None:
            return X
        return replace(
            X, cells=X.cells[:, kept], categorical=X.categorical[kept], dates=X.dates[kept]
        )


@dataclass(eq=False, repr=False, kw_only=True)
class ForBoosters(_Encoder):
    """Gaps stay. Categories of up to `native_levels` are marked for the booster to split."""

    native_levels: int = 64

    def _describe(self, X: Inputs) -> tuple[Numbers, Levels]:
        return Numbers(X), Levels(X)

    def _assemble(self, X: Inputs, slots: Ints, learned: list[Any], fitting: bool) -> Marked:
        sizes, ranks = self.levels_.sizes, self.levels_.ranks[slots]
        native = (sizes > 2) & (sizes <= self.native_levels)
        # Sorted names often have an order of their own, such as codes and grades.
        ordered = X.cells[:, self.levels_.columns[~native]]
        blocks = [ranks[:, native], ordered, self.numbers_.scaled(X), *learned]
        marked = _joined(blocks).view(Marked)
        marked.categories = int(native.sum())
        return marked


@dataclass(eq=False, repr=False, kw_only=True)
class Dense(_Encoder):
    """Centred, without gaps: softened numbers, `pieces` ramps along each, and one-hot levels."""

    most_columns: int = 1024
    pieces: int = 0
    flags: int = 32

    def _describe(self, X: Inputs) -> tuple[Numbers, Levels]:
        flags = min(self.flags, max(2, _MOST_FLAGS // max(X.categorical.sum(), 1)))
        return Numbers(X, self.pieces), Levels(X, flags)

    def _assemble(self, X: Inputs, slots: Ints, learned: list[Any], fitting: bool) -> Singles:
        blocks = [*self.numbers_.filled(X), self.levels_.one_hot(slots)]
        joined = _joined(blocks + [softened(2 * block) for block in learned])
        if fitting:
            self.centre_ = joined.mean(axis=0, dtype=np.float64).astype(np.float32)
        joined -= self.centre_
        return joined


@dataclass(eq=False, repr=False, kw_only=True)
class Sparse(_Encoder):
    """TF-IDF and a flag for every level, beside the numbers. Learns nothing from the labels."""

    most_columns: int = 512
    pieces: int = 3

    def _describe(self, X: Inputs) -> tuple[Numbers, Levels]:
        return Numbers(X, self.pieces), Levels(X, len(X))

    def _learn(self, slots: Ints, terms: Any, targets: Singles) -> list[Any]:
        return self._recall(slots, terms)

    def _recall(self, slots: Ints, terms: Any) -> list[Any]:
        return [] if terms is None else [terms]

    def _assemble(self, X: Inputs, slots: Ints, learned: list[Any], fitting: bool) -> Any:
        numbers = _joined(self.numbers_.filled(X))
        if fitting:
            self.centre_ = numbers.mean(axis=0, dtype=np.float64).astype(np.float32)
        count, width = numbers.shape
        flags = self.levels_.flags[slots]
        # One penalty serves all columns, and terms need a weaker one than the rest.
        values = np.hstack([(numbers - self.centre_) / 3, (flags < self.levels_.flag_count) / 2])
        columns = np.hstack([np.broadcast_to(np.arange(width), (count, width)), width + flags])
        ends = np.arange(count + 1, dtype=np.int32) * values.shape[1]
        table = sparse.csr_array(
            (values.astype(np.float32).ravel(), columns.astype(np.int32).ravel(), ends),
            shape=(count, width + self.levels_.flag_count + 1),
        )
        if learned:
            return sparse.hstack([table, *learned], format="csr")
        return table if table.shape[1] > _DENSE_UP_TO * values.shape[1] else table.toarray()


def _targets(y: ArrayLike) -> Singles:
    """Centred flags of the commonest classes. Of two classes, one says it all.

    Amounts give one column, softened so that no outlier rules a level's mean.
    """
    if is_amounts(y := np.asarray(y)):
        centred = y - y.mean()
        soft = 3 * np.arcsinh(centred / (3 * centred.std() or 1))
        return np.asarray((soft - soft.mean())[:, None] / 2, np.float32)
    classes, codes = np.unique(y, return_inverse=True)
    flags = codes[:, None] == commonest(codes, 1 if len(classes) == 2 else _MOST_TARGETS)
    shares = flags.mean(axis=0)
    return np.asarray((flags - shares) / (4 * shares * (1 - shares) + 1e-3) ** 0.25, np.float32)


def _screen(X: Inputs, targets: Singles, most: int) -> Ints | None:
    if X.cells.shape[1] <= most:
        return None
    rows = slice(None, None, -(-len(X) // _SCREENED_ROWS))
    cells, targets = X.cells[rows].clip(-1e100, 1e100), targets[rows]
    gaps = np.isnan(cells)
    cells[gaps] = 0
    cells -= cells.sum(axis=0) / np.maximum(len(cells) - gaps.sum(axis=0), 1)
    cells[gaps] = 0
    explained = np.square(targets.T @ cells) / (np.square(targets).sum(axis=0)[:, None] + 1e-9)
    merit = explained.sum(axis=0) / (np.einsum("ij,ij->j", cells, cells) + 1e-300)
    # A correlation cannot judge dates, or levels that have no order.
    merit[X.dates | X.categorical & (np.ptp(cells, axis=0) > 2)] += 0.05
    return np.sort(np.argsort(-merit, kind="stable")[:most])


def _cross_fit(
    learn: Callable[[Any, Singles], Singles],
    apply: Callable[[Any, Singles], Singles],
    rows: Any,
    targets: Singles,
    folds: int,
) -> tuple[Singles, Singles]:
    """The mean of what the folds learn, and each row as the fold without it sees it."""
    fold_of = np.random.default_rng(0).permutation(len(targets)) % folds
    parts = [np.flatnonzero(fold_of == fold) for fold in range(folds)]
    lessons = [learn(rows[fold_of != fold], targets[fold_of != fold]) for fold in range(folds)]
    seen = np.vstack([apply(rows[part], each) for part, each in zip(parts, lessons, strict=True)])
    return np.mean(lessons, axis=0), seen[np.argsort(np.concatenate(parts))]


def _look_up(slots: Ints, means: Singles) -> Singles:
    return means[slots].reshape(len(slots), slots.shape[1] * means.shape[1])


def _multiply(terms: Any, coefficients: Singles) -> Singles:
    return np.asarray(terms @ coefficients)


def _joined(blocks: list[Any]) -> Singles:
    joined = np.concatenate(blocks, axis=1, dtype=np.float32)
    return (
        np.ascontiguousarray(joined) if joined.shape[1] else np.zeros((len(joined), 1), np.float32)
    )
