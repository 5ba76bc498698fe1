"""Where the table starts in a CSV file or a sheet, judged from its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high, mode

from samo.errors import InputError
from samo.notices import Notice
from samo.tables.cells.numbers import MISSING
from samo.tables.formats.raw import Body, RawTable
from samo.tables.names import USUAL_TARGETS
from samo.tables.options import ReadOptions

HEAD_ROWS = 100

_JUDGED_COLUMNS = 200
_FIGURE = re.compile(r"[-+\u2212(.,$€£¥ ]*\d")


@dataclass(frozen=True)
class Layout:
    names: list[str]
    header: int | None
    start: int
    """The position of the first row of data."""
    skipped: dict[str, Sequence[int]]

    def table(self, body: Body, decimal: str | None) -> RawTable:
        skipped = self.skipped | {"comment or footnote": body.notes}
        table = RawTable(self.names, body.columns, body.row_numbers, None, decimal, skipped)
        if self.header is None:
            message = "The first row was read as data, so the columns go by their numbers from 1."
            table.notices.append(Notice(code="no_header", message=message))
        return table


def find_layout(rows: list[list[str]], options: ReadOptions) -> Layout:
    head = _Head([[cell.strip() for cell in row] for row in rows])
    header = head.header(options)
    if header is None:
        names, top = [""] * head.width, head.first_row()
        start = top
    else:
        names, top = head.names(header), header
        start = header + 1
        while start < len(rows) - 1 and (not head.filled[start] or head.holds_units(start)):
            start += 1
    skipped: dict[str, Sequence[int]] = {
        "above the table": [at + 1 for at in range(top) if head.filled[at]],
        "units or notes on the columns": [
            at + 1 for at in range(top + 1, start) if head.filled[at]
        ],
    }
    return Layout(names, header, start, skipped)


class _Head:
    """The first rows. Their lower half is taken to be data, and shows what data looks like."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        self.filled = [len(row) - row.count("") for row in rows]
        body = [row for row, filled in zip(rows, self.filled, strict=True) if filled > 1]
        if not body:
            raise InputError(
                "The file has only one column. A table needs a target and at least one more "
                "column, separated by commas, semicolons, tabs, bars or spaces."
            )
        self.width = mode(map(len, body))
        body = [row for row in body if len(row) == self.width]
        self.usual = median_high(self.width - row.count("") for row in body)
        judged = sorted({*range(self.width)[:_JUDGED_COLUMNS], self.width - 1})
        # A header that is repeated further down must not pass for a recurring value.
        distinct = set(map(tuple, body))
        self.counts = {at: Counter(row[at] for row in distinct) for at in judged}
        lower = body[max(1, len(body) // 2) :][:20]
        votes = {at: [_figure(row[at]) for row in lower] for at in judged}
        self.numeric = {at for at in judged if votes[at].count(1) > 2 * votes[at].count(-1)}

    def header(self, options: ReadOptions) -> int | None:
        if options.header is False:
            return None
        # Titles, group names and units all have fewer distinct cells than the names do.
        wordy = [at for at in range(self._data_start()) if self._wide(at) and self._wordy(at)]
        if wordy:
            return max(wordy, key=lambda at: len(set(self.rows[at]) - {""}))
        wide = [at for at in range(len(self.rows)) if self._wide(at)]
        first = next((at for at in wide if self.filled[at] >= self.usual - 1), self.first_row())
        return first if options.header or self._reads_as_names(first, options) else None

    def first_row(self) -> int:
        return next(
            at for at, row in enumerate(self.rows) if len(row) >= self.width and self.filled[at] > 1
        )

    def names(self, header: int) -> list[str]:
        names = self.rows[header]
        # R writes no name above its row names; a trailing separator also adds a nameless column.
        if len(names) == self.width - 1 and any(self.counts[self.width - 1]):
            return ["", *names]
        if any(names[self.width :]):
            return names
        return (names + [""] * self.width)[: self.width]

    def holds_units(self, at: int) -> bool:
        """A row of data would at least share its label with another row."""
        row = self.rows[at]
        if not "".join(row).strip("-:="):
            return any(self.counts[c][row[c]] < 2 for c in self.counts if c < len(row))
        measured = any(re.fullmatch(r"[-+]?[\d.,]+", cell) for cell in row)
        return self._wordy(at) and not measured and not any(self._recurring(at))

    def _data_start(self) -> int:
        data = [self._wide(at) and sum(self._figures(at)) > 0 for at in range(len(self.rows))]
        return next((at for at, pair in enumerate(pairwise(data)) if all(pair)), len(data))

    def _reads_as_names(self, at: int, options: ReadOptions) -> bool:
        """For names that are numbers themselves, or stand above columns of words."""
        row, recurring = self.rows[at], self._recurring(at)
        if sum(recurring) > (0 if self.numeric else (len(recurring) - 1) // 2):
            return False
        numbers = [int(cell) for cell in row if re.fullmatch("[0-9]{1,9}", cell)]
        steps = {after - before for before, after in pairwise(numbers)}
        counts_up = len(numbers) >= max(3, len(self.numeric)) and len(steps) == 1 and min(steps) > 0
        targets = {*USUAL_TARGETS, (options.target or "").lower()}
        names_target = any(cell.lower() in targets for cell in row if _figure(cell) < 0)
        return not self.numeric or min(self._figures(at)) < 0 or counts_up or names_target

    def _wide(self, at: int) -> bool:
        return len(self.rows[at]) >= self.width - 1 and self.filled[at] > max(1, self.usual / 2)

    def _wordy(self, at: int) -> bool:
        """Words where the data has numbers, and not the words that the data has."""
        recurring = self._recurring(at)
        return sum(self._figures(at)) < 0 and sum(recurring) < len(recurring) / 2

    def _figures(self, at: int) -> list[int]:
        row = self.rows[at]
        return [_figure(row[column]) for column in self.numeric if column < len(row)] or [0]

    def _recurring(self, at: int) -> list[bool]:
        """For each word of the row, whether its column has it again."""
        row = self.rows[at]
        words = [column for column in self.counts if column < len(row) and _figure(row[column]) < 0]
        return [self.counts[column][row[column]] > 1 for column in words]


def _figure(cell: str) -> int:
    """1 for a number or date, -1 for a word and 0 for a gap."""
    return 1 if _FIGURE.match(cell) else 0 if cell in MISSING else -1
