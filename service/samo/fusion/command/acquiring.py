"""Which rows to acquire the costly view for, and how well that order did on held-out rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from samo.arrays import Floats, Ints
from samo.errors import InputError
from samo.fusion.command.fitting import Benefits
from samo.fusion.command.folding import sample
from samo.fusion.command.report import Acquisition, Point, RankedRow
from samo.fusion.command.table import ViewTable
from samo.fusion.comparison import acquisition_curve, acquisition_orders
from samo.tables.wording import counted, listed, quoted

FEWEST_ROWS = 20

_SHARES = tuple(twentieths / 20 for twentieths in range(21))


@dataclass(frozen=True, eq=False)
class Purchase:
    """The `tested` rows teach what view number `costly` adds. The `rest` are only ranked."""

    table: ViewTable
    costly: int
    tested: Ints
    rest: Ints

    @classmethod
    def of(cls, table: ViewTable, name: str | None, seed: int) -> Self:
        """Unless it is named, the costly view is the one most often empty; of equals, the last."""
        names = list(table.views)
        if name is None:
            name = min(reversed(names), key=lambda of: table.present[:, names.index(of)].sum())
        elif name not in names:
            raise InputError(f"There is no view {quoted(name)}. The views are {listed(names)}.")
        costly = names.index(name)
        holding = np.delete(table.present, costly, axis=1).any(axis=1)
        complete = np.flatnonzero(holding & table.present[:, costly] & (table.labels >= 0))
        sizes = np.bincount(table.labels[complete])
        if len(complete) < FEWEST_ROWS or np.count_nonzero(sizes > 1) < 2:
            raise InputError(
                f"Learning what {quoted(name)} adds takes {FEWEST_ROWS} labelled rows that "
                "have it beside another view, with two classes that repeat. The table has "
                f"{counted(len(complete), 'such row')}, in {np.count_nonzero(sizes)} of its "
                "classes. Fill in more, or name another view with --costly."
            )
        tested = sample(table, complete, seed)
        return cls(table, costly, tested, np.setdiff1d(np.flatnonzero(holding), tested))

    @property
    def name(self) -> str:
        return list(self.table.views)[self.costly]


@dataclass(frozen=True, eq=False)
class Ranking:
    purchase: Purchase
    benefits: Benefits

    def rows(self) -> Iterator[RankedRow]:
        """Those that lack the costly view by falling benefit, and then those that have it."""
        table, said = self.purchase.table, self.benefits
        rows = np.append(self.purchase.tested, self.purchase.rest)
        acquired = table.present[rows, self.purchase.costly]
        order = np.lexsort((table.row_numbers[rows], -said.benefit, acquired))
        for rank, (at, row) in enumerate(zip(order, rows[order], strict=True), 1):
            identifier = None if table.identifiers is None else table.identifiers[row].as_py()
            yield RankedRow(
                rank=rank,
                row=table.row_numbers[row],
                identifier=None if identifier is None else str(identifier).strip(),
                acquired=bool(acquired[at]),
                benefit=round(said.benefit[at], 4),
                predicted=table.classes[said.predicted[at]],
                confidence=round(said.confidence[at], 4),
                label=table.classes[table.labels[row]] if table.labels[row] >= 0 else None,
            )

    def summary(self, top: int) -> Acquisition:
        purchase, said, tested = self.purchase, self.benefits, len(self.purchase.tested)
        labels = purchase.table.labels[purchase.tested]
        right = said.predicted[:tested] == labels, said.fused == labels

        def curve(priority: Floats) -> tuple[Point, ...]:
            points = acquisition_curve(priority[:tested], *right, _SHARES).replace({np.nan: None})
            return tuple(map(Point.model_validate, points.to_dict("records")))

        priorities = acquisition_orders(said.benefit, said.confidence)
        waiting = int((~purchase.table.present[purchase.rest, purchase.costly]).sum())
        return Acquisition(
            costly=purchase.name,
            rows=tested,
            curves={order: curve(priority) for order, priority in priorities.items()},
            waiting=waiting,
            top=tuple(islice(self.rows(), min(top, waiting or top))),
        )
