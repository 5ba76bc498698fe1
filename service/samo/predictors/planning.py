"""Which candidates to train, in which order, on how many folds. Nothing here reads a clock."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from samo.catalogue.candidate import Algorithm

_FAMILY_DISCOUNT = 0.4
"""What is left of a candidate's promise for each of its family that is already taken."""
_THRIFT = 0.5
"""The power of its cost that divides a candidate's promise."""
_ROWS_POWER = 0.7
_EFFORT_POWER = 0.8
"""Below 1, since many candidates stop before they have used their effort."""
_SMALL_TABLE = 400
_ENOUGH_MEMBERS = 9
_MOST_HELD_OUT = 50_000
_FEWEST_TRAINING_ROWS = 1000


@dataclass(frozen=True)
class Shape:
    rows: int
    width: int
    """Columns once categories and texts are encoded, roughly."""
    classes: int
    texts: int = 0


@dataclass(frozen=True)
class Prospect:
    """What is expected of a candidate before it is trained."""

    name: Algorithm
    family: str
    promise: float
    """What it would add to a blend that has none of its family; 1 for the most promising."""
    seconds: float
    """To fit and test one of five folds."""


@dataclass(frozen=True)
class Layout:
    """Each fold holds out one of `parts` parts of the rows."""

    parts: int
    folds: int
    """More than `parts` means shuffling again; one means a single holdout."""
    share: float = 1
    """Of a fold's other rows, how many it trains on."""
    effort: float = 1
    """Multiplies the work of the candidates that size themselves."""

    def seconds(self, prospect: Prospect) -> float:
        rows = self.share * (1 - 1 / self.parts) / 0.8
        return float(prospect.seconds * self.folds * rows**_ROWS_POWER * self.effort**_EFFORT_POWER)


# Spare time goes on members first, then on folds, and last on effort, which gains least.
_LAVISH = (
    Layout(10, 20, effort=4),
    Layout(10, 10, effort=4),
    Layout(10, 10, effort=2),
    Layout(10, 10),
)


def default_budget(shape: Shape) -> float:
    """Expected CPU seconds: 0.6 up to 1,000 rows, 4 at 10,000, and 38 at a million."""
    # Wide tables and many classes cost every learner more, and get part of that back.
    heft = max(1, shape.width / 50) ** 0.3 * max(1, shape.classes / 5) ** 0.3
    thousands = max(shape.rows / 1000, 1)
    return float(heft * min(0.6 * thousands**0.83, 4 * (thousands / 10) ** 0.49))


def order(prospects: Sequence[Prospect], budget: float) -> list[Prospect]:
    """By what each is expected to add to those before it, for its cost.

    `budget` is for one fold. Costs that are small beside it are not worth telling apart.
    """
    waiting, ordered, taken = list(prospects), [], Counter[str]()

    def worth(prospect: Prospect) -> float:
        gain = prospect.promise * _FAMILY_DISCOUNT ** taken[prospect.family]
        return float(gain / (prospect.seconds + budget / 10) ** _THRIFT)

    while waiting:
        waiting.remove(best := max(waiting, key=worth))
        ordered.append(best)
        taken[best.family] += 1
    return ordered


def within(ordered: Sequence[Prospect], layout: Layout, budget: float) -> list[Prospect]:
    """The first, and each later one that the rest of the budget pays for."""
    chosen: list[Prospect] = []
    for prospect in ordered:
        if not chosen or layout.seconds(prospect) <= budget:
            chosen.append(prospect)
            budget -= layout.seconds(prospect)
    return chosen


def lay_out(ordered: Sequence[Prospect], rows: int, budget: float, strict: bool) -> Layout:
    """The most folds that leave room for enough candidates.

    Only a `strict` budget, that of a deadline, is a reason to leave rows unused.
    """
    small = rows <= _SMALL_TABLE
    holdout = Layout(max(5 if rows < 20_000 else 10, math.ceil(rows / _MOST_HELD_OUT)), 1)
    choices = [(layout, _ENOUGH_MEMBERS) for layout in _LAVISH] if strict else []
    if small:
        choices.append((Layout(5, 10), 3))
    if rows <= 4 * _MOST_HELD_OUT or strict:
        choices += [(Layout(5, 5), 2), (Layout(3, 3), 1 if small else 2)]
    for layout, wanted in choices:
        if sum(map(layout.seconds, ordered[:wanted])) <= budget:
            return layout
    if not strict:
        return Layout(3, 3) if small else holdout
    share = (max(budget, 0) / 2 / holdout.seconds(ordered[0])) ** (1 / _ROWS_POWER)
    return Layout(holdout.parts, 1, min(max(share, _FEWEST_TRAINING_ROWS / rows), 1))
