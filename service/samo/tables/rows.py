"""Finds the rows that are not examples: empty, unlabelled, totals, notes and repeated headers."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa

from samo.arrays import Bools, Ints
from samo.errors import InputError
from samo.tables.cells.levels import Levels
from samo.tables.cells.values import Numbers, interpret, is_untyped
from samo.tables.formats.raw import RawTable

EMPTY, UNLABELLED = "empty", "no label"

_FOOTER_ROWS = 6
_SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|totale|sum|summe|gesamt|mean|average|итого|合计|总计|合計)\W*",
    re.IGNORECASE,
)


def rows_to_drop(raw: RawTable, target: int, labels: Levels) -> dict[str, Ints]:
    """Positions by reason. A row that shares its label with an ordinary row is never dropped."""
    unlabelled = np.flatnonzero(labels.codes < 0)
    empty = _filled_cells(raw, unlabelled) == 0
    dropped = {EMPTY: unlabelled[empty], UNLABELLED: unlabelled[~empty]}
    if is_untyped(raw.columns[target]):
        dropped["repeats the header"] = _repeated_headers(raw, target, labels)
    if not pa.types.is_dictionary(raw.columns[target].type):
        alone = labels.spread(labels.counts == 1, 0).astype(bool)
        dropped |= _footer(raw, target, np.flatnonzero(labels.codes >= 0), alone)
    return dropped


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


def _footer(raw: RawTable, target: int, labelled: Ints, alone: Bools) -> dict[str, Ints]:
    """Totals and notes look like one-row classes at the end of the table."""
    totals: list[int] = []
    notes: list[int] = []
    last = labelled[-_FOOTER_ROWS:]
    suspects = last[np.logical_and.accumulate(alone[last][::-1])[::-1]]
    if len(labelled) - len(suspects) < 3 or not len(suspects):
        return {}
    numbers = _numbers(raw, target)
    for row, filled in zip(suspects, _filled_cells(raw, suspects), strict=True):
        above = np.setdiff1d(labelled[labelled < row], totals + notes, assume_unique=True)
        if filled == 1 and target == 0:
            notes.append(row)
        elif _summarises(raw, target, row, above, numbers):
            totals.append(row)
    return {"totals": np.array(totals, np.int64), "note below the table": np.array(notes, np.int64)}


def _numbers(raw: RawTable, target: int) -> list[Numbers]:
    numbers = []
    for cells in raw.columns[:target] + raw.columns[target + 1 :]:
        with suppress(InputError):
            meaning = interpret(cells, raw.decimal, day_first=True)
            if isinstance(meaning, Numbers) and not meaning.dates:
                numbers.append(meaning)
    return numbers


def _summarises(raw: RawTable, target: int, row: int, above: Ints, numbers: list[Numbers]) -> bool:
    """Takes two signs, as a class may well be called Average, and a sum may be a coincidence."""
    captions = [
        at
        for at, cells in enumerate(raw.columns)
        if is_untyped(cells)
        and _SUMMARY.fullmatch((cells[row].as_py() or "").strip())
        and cells.index(cells[row]).as_py() == row
    ]
    sums = means = given = 0
    for column in numbers:
        own, others = column.values[row], column.values[above]
        others = others[np.isfinite(others)]
        if np.isfinite(own) and np.count_nonzero(others) > 1:
            given += 1
            sums += np.isclose(own, others.sum(), rtol=1e-3)
            means += np.isclose(own, others.mean(), rtol=1e-3, atol=0.006)
    if captions == [target]:
        return max(sums, means) > given / 2
    return bool(captions) or sums > max(1, given / 2)
