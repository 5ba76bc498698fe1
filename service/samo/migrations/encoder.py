"""0.2.0's fitted ColumnTransformer as a `Standard` encoder that gives the same numbers."""

from collections.abc import Sequence

import numpy as np
from sklearn.compose import ColumnTransformer

from samo.arrays import Floats
from samo.catalogue.encoders import Standard
from samo.tables.cells.categories import Categories
from samo.tables.cells.dates import DateFormat
from samo.tables.inputs import Inputs
from samo.tables.schema import Parser


def converted(fitted: ColumnTransformer, parsers: Sequence[Parser]) -> tuple[Standard, Inputs]:
    """With the made-up rows that it was fitted to, since the training rows are gone."""
    columns: dict[int, tuple[Floats, Floats]] = {}
    numbers = []
    for _, step, places in fitted.transformers_:
        for own, at in enumerate(places):
            if categories := parsers[at].categories:
                met, rare = step.categories_[own], step.infrequent_categories_[own]
                columns[at] = _by_frequency(categories, met, rare)
            else:
                columns[at] = step[0].statistics_[own : own + 1], np.empty(0)
        if not categories:
            numbers.append(step[-1])

    # Met twice, a level gets a column of its own. Met once, it is pooled.
    height = max(2 * len(common) + len(rare) for common, rare in columns.values())
    cells = [np.append(rare, np.resize(own, height - len(rare))) for own, rare in columns.values()]
    rows = Inputs(
        np.column_stack(cells),
        np.array([bool(parser.categories) for parser in parsers]),
        np.array([isinstance(parser.format, DateFormat) for parser in parsers]),
        np.empty((height, 0), object),
    )
    encoder = Standard().fit(rows)
    for learnt in ("mean_", "var_", "scale_") if numbers else ():
        setattr(encoder.scaler_, learnt, np.concatenate([getattr(s, learnt) for s in numbers]))
    return encoder, rows


def _by_frequency(
    categories: Categories, met: np.ndarray, rare: np.ndarray | None
) -> tuple[Floats, Floats]:
    """The positions of the levels that have a column, and of the pooled ones. NaN is the gap."""

    def positions(levels: Sequence[object] | np.ndarray) -> Floats:
        return np.array([categories.known[x] if isinstance(x, str) else np.nan for x in levels])

    every, pooled = positions(met), positions(() if rare is None else rare)
    common = ~np.isin(np.nan_to_num(every, nan=-1), np.nan_to_num(pooled, nan=-1))
    return every[common], pooled
