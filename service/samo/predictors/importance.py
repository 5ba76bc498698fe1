"""Which of the user's columns a blend relies on."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samo.arrays import Floats, Ints
from samo.predictors.blend import Blend
from samo.tables.inputs import Inputs
from samo.tasks.task import SEED

_PREDICTED_ROWS = 12_000
_ROWS_PER_COLUMN = (6, 400)
_PASSES = 6
_CELLS_AT_ONCE = 2_000_000


def importances(
    blend: Blend, unseen: Inputs, names: Sequence[str], deadline: float | None
) -> dict[str, float]:
    """Each column's share of the loss to expect when one column's values are shuffled.

    The loss is expected under the blend's own answers. That needs far fewer rows than
    comparing with their labels does. `names` gives the user's column behind each of `unseen`.
    """
    columns = list(dict.fromkeys(names))
    places = {name: at for at, name in enumerate(columns)}
    owners = np.array([places[name] for name in names])
    rows = int(np.clip(_PREDICTED_ROWS // len(columns), *_ROWS_PER_COLUMN)) // _PASSES
    random, before = np.random.default_rng(SEED), blend.answers(unseen)
    losses = np.zeros(len(columns))
    step = max(_CELLS_AT_ONCE // (rows * len(names)), 1)
    for _ in range(_PASSES):
        for first in range(0, len(columns), step):
            changed = np.arange(len(columns))[first : first + step].repeat(rows)
            own, donors = random.integers(len(unseen), size=(2, len(changed)))
            shuffled = _swapped(unseen, own, donors, changed[:, None] == owners)
            np.add.at(losses, changed, blend.head.surprise(before[own], blend.answers(shuffled)))
        if deadline is not None and time.monotonic() > deadline:
            break
    shares: Floats = losses.clip(min=0) / max(losses.sum(), 1e-9)
    return {columns[at]: float(shares[at]) for at in np.argsort(-shares, kind="stable")}


def jumbled(inputs: Inputs, count: int) -> Inputs:
    """Made-up rows: each cell comes from another row of the table."""
    random = np.random.default_rng(SEED)

    def drawn(cells: np.ndarray) -> np.ndarray:
        return np.take_along_axis(
            cells, random.integers(len(cells), size=(count, cells.shape[1])), 0
        )

    return replace(inputs, cells=drawn(inputs.cells), texts=drawn(inputs.texts))


def _swapped(inputs: Inputs, own: Ints, donors: Ints, swap: np.ndarray) -> Inputs:
    width = inputs.cells.shape[1]
    return replace(
        inputs,
        cells=np.where(swap[:, :width], inputs.cells[donors], inputs.cells[own]),
        texts=np.where(swap[:, width:], inputs.texts[donors], inputs.texts[own]),
    )
