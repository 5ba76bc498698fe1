"""Where the table starts in a CSV file or a sheet, judged from its first rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high, mode

from samo.errors import InputError
from samo.notices import Notice
from samo.tables.cells.levels import PADDING
from samo.tables.cells.numbers import MISSING
from samo.tables.formats.raw import Body, RawTable, is_comment
from samo.tables.names import USUAL_TARGETS
from samo.tables.options import ReadOptions

HEAD_ROWS = 100

_JUDGED_COLUMNS = 200
_FIGURE = re.compile(r"[-+\u2212(.,$€£¥<> ]*\d")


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
    head = _Head([[cell.strip().strip(PADDING) for cell in row] for row in rows])
    header = head.header(options)
    if header is None:
        names, top = [""] * head.width, head.first_row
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
        candidates = [
            row for row in rows if len(row) - row.count("") > 1 and not is_comment(row[0])
        ]
        if not candidates:
            raise InputError(
                "The file has only one column. A table needs a target and at least one more "
                "column, separated by commas, semicolons, tabs, bars or spaces."
            )
        self.width = mode(map(len, candidates))
        body = [row for row in candidates if len(row) == self.width]
        self.first_row = rows.index(next(row for row in candidates if len(row) >= self.width))
        self.usual = median_high(self.width - row.count("") for row in body)
        judged = sorted({*range(self.width)[:_JUDGED_COLUMNS], self.width - 1})
        lower = body[max(1, len(body) // 2) :][:20]
        votes = {at: [_figure(row[at]) for row in lower] for at in judged}
        self.numeric = {at for at in judged if votes[at].count(1) > 2 * votes[at].count(-1)}
        # A header that is repeated further down must not pass for recurring values.
        seen = set(map(tuple, body)) if self.numeric else body
        self.counts = {at: Counter(row[at] for row in seen) for at in judged}
        self.repetitive = {at for at in judged if len(self.counts[at]) <= len(seen) / 2 + 1}

    def header(self, options: ReadOptions) -> int | None:
        def merit(at: int) -> tuple[bool, bool, int, bool]:
            """Titles, group names and units are shorter or more repetitive than the names."""
            row = self.rows[at]
            names_target = self._names(at, [options.target or ""])
            joins_data = any(self.filled[at + 1 : at + 2])
            return len(row) >= self.width, names_target, len(set(row) - {""}), joins_data

        if options.header is False:
            return None
        if wordy := [at for at in range(self._data_start()) if self._wide(at) and self._wordy(at)]:
            return max(wordy, key=merit)
        wide = [at for at in range(len(self.rows)) if self._wide(at)]
        first = next((at for at in wide if self.filled[at] >= self.usual - 1), self.first_row)
        # Above columns of words, only the target's name tells the names from a row of groups.
        for at in wide[: wide.index(first) + 3] if options.target and first in wide else ():
            if self._names(at, [options.target or ""]) and self._unlike_answers(at):
                return at
        named = self._names(first, [options.target] if options.target else USUAL_TARGETS)
        return first if options.header or named or self._reads_as_names(first) else None

    def names(self, header: int) -> list[str]:
        names = self.rows[header]
        if names[0] == "#" and len(names) == self.width + 1:
            return names[1:]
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
        measured = any(re.fullmatch(r"[-+<>]?[\d.,]+", cell) for cell in row)
        wordy = self._wordy(at) or (not self.numeric and self._unlike_answers(at))
        return wordy and not measured and not any(self._recurring(at, self.counts))

    def _unlike_answers(self, at: int) -> bool:
        """A word of its own in each of several columns that otherwise hold a few choices."""
        choices = [c for c, counts in self.counts.items() if len(counts) <= len(self.rows) / 5]
        recurring = self._recurring(at, choices)
        return len(recurring) >= 3 and not any(recurring)

    def _data_start(self) -> int:
        data = [self._wide(at) and sum(self._figures(at)) > 0 for at in range(len(self.rows))]
        return next((at for at, pair in enumerate(pairwise(data)) if all(pair)), len(data))

    def _names(self, at: int, targets: Sequence[str]) -> bool:
        words = {cell.lower() for cell in self.rows[at] if _figure(cell) < 0}
        return any(target.lower() in words for target in targets)

    def _reads_as_names(self, at: int) -> bool:
        """For names that stand above columns of words, or are years, positions or wavelengths."""
        recurring = self._recurring(at, self.repetitive)
        if not self.numeric:
            return sum(recurring) < max(1, len(recurring) / 2)
        if any(recurring):
            return False
        numbers = [float(cell) for cell in self.rows[at] if re.fullmatch(r"\d+(\.\d+)?", cell)]
        steps = {after - before for before, after in pairwise(numbers)}
        rising = len(numbers) >= max(3, len(self.numeric)) and min(steps) > 0
        return min(self._figures(at)) < 0 or (rising and (steps == {1} or bool(recurring)))

    def _wide(self, at: int) -> bool:
        row = self.rows[at]
        full = len(row) >= self.width - 1 and self.filled[at] > max(1, self.usual / 2)
        return full and (len(row) >= self.width or not is_comment(row[0]))

    def _wordy(self, at: int) -> bool:
        """Words where the data has numbers, and not the words that the data has."""
        recurring = self._recurring(at, self.counts)
        return sum(self._figures(at)) < 0 and sum(recurring) < len(recurring) / 2

    def _figures(self, at: int) -> list[int]:
        row = self.rows[at]
        return [_figure(row[column]) for column in self.numeric if column < len(row)] or [0]

    def _recurring(self, at: int, columns: Iterable[int]) -> list[bool]:
        """For each word of the row, whether its column has it again."""
        row = self.rows[at]
        words = [column for column in columns if column < len(row) and _figure(row[column]) < 0]
        return [self.counts[column][row[column]] > 1 for column in words]


def _figure(cell: str) -> int:
    """1 for a number or date, -1 for a word and 0 for a gap."""
    return 1 if _FIGURE.match(cell) else 0 if cell in MISSING else -1
