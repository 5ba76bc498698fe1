"""One form for a table, whatever the order of its rows and columns or the spelling of its names."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samo.arrays import Bools, Floats, Ints, Target
from samo.profiling.colouring import Colouring
from samo.tables.dataset import Dataset, digest_of
from samo.tables.options import TaskName
from samo.tables.sampling import stratified_order

REFERENCE_ROWS = 10_000
"""The meta-base reaches this many rows; a sample stands in for any larger table."""

_SAMPLE_SEED = 0
# Shared by the classes beside the largest. With fewer, a metric of them is mostly luck.
_RARE_ROWS = 200


@dataclass(frozen=True, eq=False)
class CanonicalTable:
    """A table without names, its rows, columns, levels and classes in canonical order.

    A categorical column of `cells` numbers its levels from 0, and NaN is a gap in any column.
    """

    cells: Floats
    categorical: Bools
    labels: Ints
    texts: tuple[str, ...] = ()
    """Each row's free text in one piece, if the table has any."""
    positive: int | None = None
    weights: Floats | None = None
    amounts: Floats | None = None

    @property
    def task(self) -> TaskName:
        return "classification" if self.amounts is None else "regression"

    @property
    def target(self) -> Target:
        return self.labels if self.amounts is None else self.amounts

    def digest(self) -> str:
        """Identifies the content: every presentation of one table has the same digest."""
        digest = digest_of(self.cells, self.categorical, self.target)
        more = (self.texts, self.positive, None if self.weights is None else [*self.weights])
        if more == ((), None, None):
            return digest
        return hashlib.sha256(json.dumps([digest, more]).encode()).hexdigest()[: len(digest)]


def reference_sample(dataset: Dataset) -> Dataset:
    """The table itself, or a sample of a large one that does not depend on its presentation.

    A rare class gets more than its share of the sample, which `weights` then says.
    """
    if dataset.rows <= REFERENCE_ROWS:
        return dataset
    rows = _in_order(Colouring(dataset), _joined_texts(dataset))
    labels = _by_first_appearance(dataset.labels[rows])
    order, counts = stratified_order(labels, _SAMPLE_SEED), np.bincount(labels)
    least = np.minimum(counts, _RARE_ROWS // (len(counts) - 1))
    if dataset.amounts is not None:  # errors have no weights to undo a larger share
        least = np.zeros_like(counts)
    short = np.flatnonzero(np.bincount(labels[order[:REFERENCE_ROWS]]) < least)
    rare = [order[labels[order] == label][: least[label]] for label in short]
    chosen = pd.unique(np.concatenate([*rare, order[:REFERENCE_ROWS]]))
    if rare:  # the largest class makes room, so that the others lose nothing
        largest = np.flatnonzero(labels[chosen] == counts.argmax())
        chosen = np.delete(chosen, largest[len(largest) - (len(chosen) - REFERENCE_ROWS) :])
    sample = dataset.take(rows[np.sort(chosen)])
    weights = np.bincount(dataset.labels) / dataset.rows / np.bincount(sample.labels) * sample.rows
    return replace(sample, weights=weights) if rare else sample


def canonical(dataset: Dataset) -> CanonicalTable:
    colouring, texts = Colouring(dataset), _joined_texts(dataset)
    rows = _in_order(colouring, texts)
    columns = np.argsort(colouring.columns[:-1])
    places = np.argsort(columns)
    # A column at a time, each straight into its place: a wide table is copied only once.
    cells = np.empty(dataset.features.shape[::-1])
    for place, numbers in zip(places[colouring.numeric], colouring.numbers, strict=True):
        np.add(numbers[rows], 0.0, out=cells[place])  # which turns -0.0 into 0.0
    for place, gap, symbols in zip(
        places[colouring.symbolic[:-1]], colouring.gaps, colouring.cell_symbols, strict=False
    ):
        known = (ordered := symbols[rows]) != gap
        cells[place] = np.nan
        cells[place, known] = _by_first_appearance(ordered[known])
    labels = _by_first_appearance(dataset.labels[rows])
    classes = pd.unique(dataset.labels[rows])
    return CanonicalTable(
        cells.T,
        dataset.categorical[columns],
        labels,
        () if texts is None else tuple(texts[rows]),
        None if dataset.positive is None else classes.tolist().index(dataset.positive),
        None if dataset.weights is None else dataset.weights[classes],
        None if dataset.amounts is None else dataset.amounts[rows],
    )


def _joined_texts(dataset: Dataset) -> NDArray[np.object_] | None:
    if dataset.texts is None or not dataset.texts.size:
        return None
    columns = sorted(dataset.texts.T, key=lambda texts: int(pd.util.hash_array(texts).sum()))
    return np.asarray(reduce(lambda left, right: left + " " + right, columns))


def _in_order(colouring: Colouring, texts: NDArray[np.object_] | None) -> Ints:
    """Colours ignore the free text, so that settles the rows that are otherwise alike."""
    if texts is None:
        return np.argsort(colouring.rows)
    return np.lexsort((pd.util.hash_array(texts), colouring.rows))


def _by_first_appearance(codes: Ints) -> Ints:
    return np.asarray(pd.factorize(codes)[0], np.int64)
