"""Finds the rows that are not examples: empty, unlabelled, totals, notes and repeated headers."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samo.arrays import Bools, Floats, Ints
from samo.errors import InputError
from samo.tables.cells.levels import Levels
from samo.tables.cells.values import Numbers, interpret, is_untyped
from samo.tables.formats.raw import RawTable

EMPTY = "empty"

_FOOTER_ROWS = 6
_MOST_SUBTOTALS = 1000
_CAPTION_COLUMNS = 3
_TOTAL = r"(grand |sub-?)?total[es]?( .*)?|sum|(gesamt|zwischen)?summe|gesamt|итого|[合总小][计計]"
_SUMMARY = re.compile(rf"({_TOTAL}|mean|average)\W*", re.IGNORECASE)


def rows_to_drop(raw: RawTable, target: int, labels: Levels) -> dict[str, Ints]:
    """Positions by reason. It takes two independent signs to drop a row that has a label."""
    unlabelled = np.flatnonzero(labels.codes < 0)
    empty = _filled_cells(raw, unlabelled) == 0
    dropped = {EMPTY: unlabelled[empty], "no label": unlabelled[~empty]}
    if pa.types.is_dictionary(raw.columns[target].type):
        return dropped
    headers = _repeated_headers(raw, target, labels)
    numbers = cache(lambda: _numbers(raw, target))
    totals = _subtotals(raw, numbers)
    ordinary = labels.codes >= 0
    totals = totals[ordinary[totals]]
    ordinary[headers] = ordinary[totals] = False
    alone = labels.spread(labels.counts == 1, 0).astype(bool)
    summaries, notes = _footer(raw, target, np.flatnonzero(ordinary), alone, numbers)
    return dropped | {
        "repeats the header": headers,
        "totals": np.union1d(totals, summaries),
        "note below the table": notes,
    }


def _filled_cells(raw: RawTable, rows: Ints) -> Ints:
    filled = np.zeros(len(rows), np.int64)
    for cells in raw.columns if len(rows) else ():
        if is_untyped(cells):
            filled += Levels.of(cells.take(rows)).codes >= 0
        else:
            filled += np.asarray(cells.is_valid())[rows]
    return filled


def _repeated_headers(raw: RawTable, target: int, labels: Levels) -> Ints:
    """Files joined end to end keep their headers."""
    named = labels.texts.index(raw.names[target]).as_py()
    rows = np.flatnonzero((labels.codes == named) & (named >= 0))
    for name, cells in zip(raw.names, raw.columns, strict=True):
        if len(rows):
            rows = rows[[str(cell).strip() == name for cell in cells.take(rows).to_pylist()]]
    return rows


def _subtotals(raw: RawTable, numbers: Callable[[], list[Floats]]) -> Ints:
    """Rows called Total, if every one adds up the rows since the last, or all the others."""
    called = np.zeros(len(raw.row_numbers), bool)
    for cells in islice(filter(is_untyped, raw.columns), _CAPTION_COLUMNS):
        matches = pc.match_substring_regex(cells, rf"(?i)^\s*({_TOTAL})[\s:]*$")
        called |= np.asarray(matches.fill_null(False))
    rows = np.flatnonzero(called)
    if not 0 < len(rows) <= _MOST_SUBTOTALS:
        return rows[:0]
    agreeing, given = np.zeros((2, len(rows)))
    for values in numbers():
        parts = np.where(called | ~np.isfinite(values), 0, values)
        sums, terms = (np.diff(np.cumsum(of)[rows], prepend=0) for of in (parts, parts != 0))
        given += np.isfinite(values[rows])
        whole = _close(values[rows], parts.sum()) & (np.count_nonzero(parts) > 1)
        agreeing += whole | (_close(values[rows], sums) & (terms > 1))
    return rows if (2 * agreeing > given).all() else rows[:0]


def _footer(
    raw: RawTable, target: int, rows: Ints, alone: Bools, numbers: Callable[[], list[Floats]]
) -> tuple[Ints, Ints]:
    """Summaries and notes, which look like one-row classes at the end of the table."""
    last = rows[-_FOOTER_ROWS:]
    suspects = last[np.logical_and.accumulate(alone[last][::-1])[::-1]]
    if len(rows) - len(suspects) < 3:
        suspects = suspects[:0]
    notes = (_filled_cells(raw, suspects) == 1) & (target == 0)
    summaries: list[int] = []
    for row in suspects[~notes]:
        above = np.setdiff1d(rows[rows < row], summaries, assume_unique=True)
        if _summarises(raw, target, row, above, numbers()):
            summaries.append(row)
    return np.array(summaries, np.int64), suspects[notes]


def _numbers(raw: RawTable, target: int) -> list[Floats]:
    numbers = []
    for cells in raw.columns[:target] + raw.columns[target + 1 :]:
        with suppress(InputError):
            meaning = interpret(cells, raw.decimal, day_first=True)
            if isinstance(meaning, Numbers) and not meaning.dates:
                numbers.append(meaning.values)
    return numbers


def _summarises(raw: RawTable, target: int, row: int, above: Ints, numbers: list[Floats]) -> bool:
    """A class may well be called Average, and one sum may be a coincidence."""
    captions = [
        at
        for at, cells in enumerate(raw.columns)
        if is_untyped(cells)
        and _SUMMARY.fullmatch((cells[row].as_py() or "").strip())
        and cells.index(cells[row]).as_py() == row
    ]
    sums = means = given = 0
    for values in numbers:
        own, others = values[row], values[above]
        others = others[np.isfinite(others)]
        if np.isfinite(own) and np.count_nonzero(others) > 1:
            given += 1
            sums += int(_close(own, others.sum()))
            means += int(_close(own, others.mean()))
    if captions == [target]:
        return max(sums, means) > given / 2
    return bool(captions) or sums > max(1, given / 2)


def _close(written: Floats, exact: Floats) -> Bools:
    """Equal but for the rounding of a spreadsheet's display."""
    return np.isclose(written, exact, rtol=1e-3, atol=0.006)
