"""What the first rows of a CSV file or a sheet are: titles, names, descriptions or data."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from statistics import median_high, mode

from samo.errors import InputError
from samo.tables.cells.numbers import MISSING
from samo.tables.formats.raw import is_comment
from samo.tables.names import USUAL_TARGETS
from samo.tables.options import ReadOptions

_JUDGED_COLUMNS = 200
_HEADER_ROWS = 3
_ENOUGH_ROWS = 20
_FIGURE = re.compile(r"[-+\u2212(.,$€£¥<> ]*\d(?!.*(?:[^\W\d]{3} [^\W\d]{3}|\?$))")
_MEASURED = re.compile(r"[-+<>]?[\d.,]+")


class Head:
    """The first rows. Their lower half is taken to be data, and shows what data looks like."""

    def __init__(self, rows: list[list[str]], numeric: set[int] | None = None) -> None:
        """New rows can be too few to show which columns are `numeric`, and can have just one."""
        self.rows = rows
        self.filled = [len(row) - row.count("") for row in rows]
        candidates = [
            row for row in rows if len(row) - row.count("") > 1 and not is_comment(row[0])
        ]
        if numeric is not None and not candidates:
            candidates = [row for row in rows if any(row)][:1]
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
        lower = body[max(1, len(body) // 2) :][:_ENOUGH_ROWS]
        votes = {at: [figure(row[at]) for row in lower] for at in judged}
        self.numeric = {at for at in judged if votes[at].count(1) > 2 * votes[at].count(-1)}
        self.numeric |= {*judged} & (numeric or set())
        # Names that are repeated, further down or in a description, are no recurring values.
        seen = list(dict.fromkeys(map(tuple, body))) if self.numeric else list(map(tuple, body))
        top = self._above_data(seen)
        self.counts = {
            at: Counter([*{row[at] for row in seen[:top]}, *(row[at] for row in seen[top:])])
            for at in judged
        }
        self.repetitive = {at for at in judged if len(self.counts[at]) <= len(seen) / 2 + 1}
        self.choices = [at for at in judged if len(self.counts[at]) <= len(rows) / 5]

    def header(self, options: ReadOptions) -> int | None:
        def merit(at: int) -> tuple[bool, bool, int, bool]:
            """Titles, group names and units are shorter or more repetitive than the names."""
            row = self.rows[at]
            names_target = self._names(at, [options.target or ""])
            joins_data = any(self.filled[at + 1 : at + 2])
            return len(row) >= self.width, names_target, len(set(row) - {""}), joins_data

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

    def joined_names(self, at: int, target: str | None) -> list[str] | None:
        """One header from two rows, if the upper has names that span several of the lower."""
        upper, lower = ((row + [""] * self.width)[: self.width] for row in self.rows[at : at + 2])
        if self.filled[at] < 2 or not (grouped := _grouped(upper, lower)):
            return None
        repeats = Counter(lower)
        return [
            (own if repeats[own] == 1 else f"{grouped[column]}: {own}")
            if own and (column in grouped or (own == target and repeats[own] == 1))
            else above or own
            for column, (above, own) in enumerate(zip(upper, lower, strict=True))
        ]

    def split_header(self, target: str | None) -> int | None:
        """The upper of two rows, neither of which is data, and which need each other."""
        for at in range(len(self.rows) - 2):
            upper, lower = self.rows[at : at + 2]
            if self.joined_names(at, target) and not any(map(self.has_measurement, (at, at + 1))):
                grouped = _grouped(upper, lower)
                # The name of a tick box is also its value, so only the other columns tell.
                others = self.counts.keys() - grouped
                gap = any(above and not own for above, own in zip(upper, lower, strict=False))
                twins = len(set(lower) - {""}) < self.filled[at + 1]
                named = self._names(at, [target or ""]) and not self._names(at + 1, [target or ""])
                unlike = min(self._figures(at + 1)) < 0 or (
                    (gap or twins) and self._recurring(at + 1, others & self.repetitive)
                )
                recurring = self._recurring(at, self.counts) + self._recurring(at + 1, others)
                if (gap or twins or named) and unlike and not any(recurring):
                    return at
            if self._wide(at):
                break
        return None

    def describes(self, at: int, header: int) -> bool:
        """Units, types or questions. A row of data would share some word with another row."""
        row, names = self.rows[at], self.rows[header]
        if not "".join(row).strip("-:="):
            return any(self.counts[c][row[c]] < 2 for c in self.counts if c < len(row))
        if self.has_measurement(at):
            return False
        if any(map(self._annotates, range(at, header + _HEADER_ROWS))):
            return True
        if any(self._recurring(at, self.counts)):
            return False
        # Less will do in a row that repeats a name, or that follows a description.
        echoes = any(own and own == name for own, name in zip(row, names, strict=False))
        if (echoes or any(self.filled[header + 1 : at])) and max(self._figures(at)) <= 0:
            blank = not any(row[column] for column in self.numeric if column < len(row))
            if blank and self._recurring(at, self.choices):
                return True
        return self._wordy(at) or (not self.numeric and self._unlike_answers(at))

    def has_measurement(self, at: int) -> bool:
        return any(map(_MEASURED.fullmatch, self.rows[at]))

    def _annotates(self, at: int) -> bool:
        """Every cell is a record in braces, unlike the next row's."""
        rows = self.rows[at : at + 2]
        braced = [len(row) > 1 and all(c.startswith("{") for c in row) for row in rows]
        return braced == [True, False]

    def _above_data(self, body: Sequence[Sequence[str]]) -> int:
        if not self.numeric:
            return _HEADER_ROWS if len(body) >= _ENOUGH_ROWS else 0
        signs = (sum(figure(row[at]) for at in self.numeric) for row in body[: 2 * _HEADER_ROWS])
        return len(list(takewhile(lambda sign: sign < 0, signs)))

    def _unlike_answers(self, at: int) -> bool:
        """A word of its own in each of several columns that otherwise hold a few choices."""
        recurring = self._recurring(at, self.choices)
        return len(recurring) >= 3 and not any(recurring)

    def _data_start(self) -> int:
        data = [self._wide(at) and sum(self._figures(at)) > 0 for at in range(len(self.rows))]
        return next((at for at, pair in enumerate(pairwise(data)) if all(pair)), len(data))

    def _names(self, at: int, targets: Sequence[str]) -> bool:
        words = {cell.lower() for cell in self.rows[at] if figure(cell) < 0}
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
        return [figure(row[column]) for column in self.numeric if column < len(row)] or [0]

    def _recurring(self, at: int, columns: Iterable[int]) -> list[bool]:
        """For each word of the row, whether its column has it again."""
        row = self.rows[at]
        words = [column for column in columns if column < len(row) and figure(row[column]) < 0]
        return [self.counts[column][row[column]] > 1 for column in words]


def _grouped(upper: list[str], lower: list[str]) -> dict[int, str]:
    """The columns whose name in the upper row runs on, through blanks or copies, over others."""
    grouped, first = {}, 0
    for at, (above, own) in enumerate(zip(upper, lower, strict=False)):
        if above and above != upper[first]:
            first = at
        elif at > first and upper[first] and own and own != lower[at - 1]:
            grouped[first] = grouped[at] = upper[first]
    return grouped


def figure(cell: str) -> int:
    """1 for a number or date, -1 for a word and 0 for a gap."""
    return 1 if _FIGURE.match(cell) else 0 if cell in MISSING else -1
