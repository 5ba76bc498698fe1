"""Finds the rows that are not examples: empty, unlabelled, totals, notes and repeated headers."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import islice, takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samo.arrays import Bools, Floats, Ints
from samo.errors import InputError
from samo.tables.cells.levels import PADDING, Levels
from samo.tables.cells.values import Numbers, interpret, is_untyped
from samo.tables.formats.raw import RawTable
from samo.tables.notes import labelled_notes

EMPTY, HEADERS, TOTALS, NOTES = "empty", "repeats the header", "totals", "title or note"
NO_LABEL = "no label"

_FOOTER_ROWS = 10
_MOST_SUBTOTALS = 1000
_MANY_ROWS = 2000
_CAPTION_COLUMNS = 3
_TOTAL = r"(grand |sub-?)?total[es]?( .*)?|sum|(gesamt|zwischen)?summe|gesamt|итого|[合总小][计計]"
_CALLED_TOTAL = rf"(?i)^\s*({_TOTAL})[\s:]*$"
_SUMMARY = re.compile(rf"({_TOTAL}|count|mean|average)\W*", re.IGNORECASE)
_STATISTIC = re.compile(
    rf"{_SUMMARY.pattern}|(n|median|m(in|ax)(imum)?|sd|st[ .]*d(ev)?|variance|(25|50|75)%)\W*",
    re.IGNORECASE,
)


@np.errstate(over="ignore", invalid="ignore")  # A sum past 1e308 matches no total, and that is all.
def rows_to_drop(raw: RawTable, target: int, labels: Levels) -> dict[str, Ints]:
    """Positions by reason. It takes two independent signs to drop a row that has a label."""
    unlabelled = np.flatnonzero(labels.codes < 0)
    empty = _filled_cells(raw, unlabelled) == 0
    dropped = {EMPTY: unlabelled[empty], NO_LABEL: unlabelled[~empty]}
    if pa.types.is_dictionary(raw.columns[target].type):
        return dropped
    headers = _repeated_headers(raw, target, labels)
    called = _called_total(raw)
    numbers = cache(lambda: _numbers(raw, called))
    totals = _subtotals(called, lambda: [of for at, of in numbers().items() if at != target])
    ordinary = labels.codes >= 0
    totals = totals[ordinary[totals]]
    ordinary[headers] = ordinary[totals] = False
    asides = labelled_notes(raw, target, labels)
    asides = asides[ordinary[asides]]
    alone = labels.spread(labels.counts == 1, 0).astype(bool)
    ordinary[asides] = False
    if 2 * alone.sum() > len(alone):
        alone = _adds_up(raw, target, ordinary)
    summaries = _summaries(raw, target, np.flatnonzero(ordinary), alone, numbers)
    below = asides > np.flatnonzero(ordinary).max(initial=-1)
    return dropped | {
        HEADERS: headers,
        TOTALS: np.union1d(totals, summaries),
        NOTES: asides[~below],
        "note below the table": asides[below],
    }


@np.errstate(over="ignore", invalid="ignore")
def captioned_totals(raw: RawTable) -> Ints:
    """The totals that show themselves without a label: they are called so, and they add up."""
    called = _called_total(raw)
    return _subtotals(called, lambda: list(_numbers(raw, called).values()))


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
            rows = rows[[str(cell).strip(PADDING) == name for cell in cells.take(rows).to_pylist()]]
    return rows


def _called_total(raw: RawTable) -> Bools:
    called = np.zeros(len(raw.row_numbers), bool)
    for cells in islice(filter(is_untyped, raw.columns), _CAPTION_COLUMNS):
        repetitive = len(cells) > _MANY_ROWS and len(cells[:_MANY_ROWS].unique()) < _MANY_ROWS / 10
        if (
            repetitive
            and not pc.any(pc.match_substring_regex(cells.unique(), _CALLED_TOTAL)).as_py()
        ):
            continue
        matches = pc.match_substring_regex(cells, _CALLED_TOTAL)
        called |= np.asarray(matches.fill_null(False))
    return called


def _subtotals(called: Bools, numbers: Callable[[], list[Floats]]) -> Ints:
    """Rows called Total, if every one adds up the rows since the last, or all the others."""
    rows = np.flatnonzero(called)
    if not 0 < len(rows) <= _MOST_SUBTOTALS:
        return rows[:0]
    agreeing, given = np.zeros((2, len(rows)))
    for values in numbers():
        parts = np.where(called | ~np.isfinite(values), 0, values)
        sums, terms = (np.diff(np.cumsum(of)[rows], prepend=0) for of in (parts, parts != 0))
        given += np.isfinite(values[rows])
        whole = _close(values[rows], parts.sum(), parts) & (np.count_nonzero(parts) > 1)
        agreeing += whole | (_close(values[rows], sums, parts) & (terms > 1))
    return rows if (2 * agreeing > given).all() else rows[:0]


def _adds_up(raw: RawTable, target: int, ordinary: Bools) -> Bools:
    """Among amounts, a value stands out not by being alone but as the sum or mean of the others."""
    found, rows = np.zeros(len(ordinary), bool), np.flatnonzero(ordinary)
    with suppress(InputError):
        meaning = interpret(raw.columns[target], raw.decimal, day_first=True)
        if not isinstance(meaning, Numbers):
            return ordinary
        values = meaning.values[rows]
        for end in range(max(len(rows) - _FOOTER_ROWS, 2), len(rows)):
            above = values[:end][np.isfinite(values[:end]) & ~found[rows[:end]]]
            if len(above):
                exact = np.array([above.sum(), above.mean()])
                found[rows[end]] = np.isnan(values[end]) or _close(values[end], exact, above).any()
    return found


def _summaries(
    raw: RawTable, target: int, rows: Ints, alone: Bools, numbers: Callable[[], dict[int, Floats]]
) -> Ints:
    """Totals and statistics, which look like one-row classes at the end of the table."""
    last = rows[-_FOOTER_ROWS:]
    odd = takewhile(lambda row: alone[row] or _captions(raw, row, _STATISTIC), last[::-1])
    suspects = np.fromiter(odd, np.int64)[::-1]
    if len(rows) - len(suspects) < 3:
        return rows[:0]
    summaries: list[int] = []
    for row in suspects:
        # One mean or total vouches for the Min, Max and SD below it.
        if summaries and _captions(raw, row, _STATISTIC):
            summaries.append(row)
        elif alone[row] or _captions(raw, row, _SUMMARY):
            above = rows[(rows < row) & ~np.isin(rows, summaries)]
            if _summarises(raw, target, row, above, numbers(), alone=alone[row]):
                summaries.append(row)
    return np.array(summaries, np.int64)


def _numbers(raw: RawTable, called: Bools) -> dict[int, Floats]:
    """The numeric columns, by position."""
    numbers = {}
    for at, cells in enumerate(raw.columns):
        if is_untyped(cells) and called.any():
            # Without its caption, a column of bare numbers is read the quick way.
            captions = pc.filter(cells, called).unique()
            captions = captions.filter(pc.match_substring_regex(captions, _CALLED_TOTAL))
            cells = pc.if_else(pc.is_in(cells, captions), "", cells)
        with suppress(InputError):
            meaning = interpret(cells, raw.decimal, day_first=True)
            if isinstance(meaning, Numbers) and not meaning.dates:
                numbers[at] = meaning.values
    return numbers


def _captions(raw: RawTable, row: int, words: re.Pattern[str]) -> list[int]:
    """The columns in which the row is the first to have one of these words."""
    return [
        at
        for at, cells in enumerate(raw.columns)
        if is_untyped(cells)
        and words.fullmatch((cells[row].as_py() or "").strip())
        and cells.index(cells[row]).as_py() == row
    ]


def _summarises(
    raw: RawTable, target: int, row: int, above: Ints, numbers: dict[int, Floats], *, alone: bool
) -> bool:
    """A class may well be called Average, and one sum may be a coincidence."""
    captions = _captions(raw, row, _SUMMARY)
    sums, means, given = set(), set(), 0
    for at, values in numbers.items():
        own, others = values[row], values[above]
        others = others[np.isfinite(others)]
        if np.isfinite(own) and np.count_nonzero(others) > 1:
            given += at != target
            sums |= {at} if _close(own, others.sum(), others) else set()
            means |= {at} if _close(own, others.mean(), others) else set()
    if captions == [target] or not alone:
        return max(len(sums - {target}), len(means - {target})) > given / 2
    agreeing = max(len(sums), len(means) * (target in means))
    return bool(captions) or agreeing > max(1, given / 2)


def _close(written: Floats, exact: Floats, terms: Floats) -> Bools:
    """Equal but for the rounding of a spreadsheet's display, which tiny terms would not survive."""
    return np.isclose(written, exact, rtol=1e-3, atol=min(0.006, np.abs(terms).max() / 100))
