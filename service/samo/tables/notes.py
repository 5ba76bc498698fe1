"""Finds titles and notes that have as many cells as a row of data, wherever they stand."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samo.arrays import Bools, Ints
from samo.tables.cells.levels import Levels
from samo.tables.cells.values import is_untyped
from samo.tables.formats.head import figure
from samo.tables.formats.raw import RawTable, empty_rows, is_prose

_SAMPLE = 200
_FEWEST_ROWS = 4
_ROWS_PER_CHOICE = 5


def labelled_notes(raw: RawTable, target: int, labels: Levels) -> Ints:
    """Rows that share their label with no row of data, and have nothing that such a row has."""
    others = [cells for at, cells in enumerate(raw.columns) if at != target]
    if not others or len(labels.codes) < _FEWEST_ROWS or not is_untyped(raw.columns[target]):
        return np.arange(0)
    alone = np.flatnonzero(labels.spread(labels.counts == 1, 0))
    # The first row was judged with the header, or by the user.
    notes = _foreign(others, alone[alone > 0])
    if target:
        return notes
    # Titles stand alone in the first column, and may be repeated on every page.
    bare = empty_rows(others)
    bare = bare[labels.codes[bare] >= 0]
    codes = labels.codes[bare]
    titles = bare[np.bincount(codes)[codes] == labels.counts[codes]]
    repeated = titles[labels.counts[labels.codes[titles]] > 1]
    short = [row for row in repeated if not is_prose([raw.columns[0][row].as_py()])]
    return np.union1d(notes, np.setdiff1d(titles, short))


def unlabelled_notes(raw: RawTable, numeric: Collection[int]) -> Ints:
    """New rows may have any category, so it takes phrases, and words in place of numbers."""
    if not all(map(is_untyped, raw.columns)) or len(raw.names) < 2:
        return np.arange(0)
    rows = np.arange(len(raw.row_numbers))
    for at in numeric:
        digits = pc.match_substring_regex(raw.columns[at].take(rows), r"^[^\pL]*\d[^\pL]*$")
        rows = rows[~np.asarray(digits.fill_null(False))] if len(rows) else rows
    spaced = np.zeros(len(rows), bool)
    for cells in raw.columns:
        spaced |= np.asarray(pc.match_substring(cells.take(rows), " ").fill_null(False))
    rows = rows[spaced]
    texts = zip(*(cells.take(rows).fill_null("").to_pylist() for cells in raw.columns), strict=True)
    notes: Bools = np.array([_is_note(list(map(str.strip, row)), numeric) for row in texts], bool)
    return rows[notes]


def _is_note(cells: list[str], numeric: Collection[int]) -> bool:
    filled = [cell for cell in cells if cell]
    signs = {figure(cells[at]) for at in numeric}
    if len(filled) == 1 and cells[0]:
        return is_prose(filled) and (-1 in signs or ": " in cells[0]) and 1 not in signs
    phrases = len({cell for cell in filled if " " in cell})
    return -1 in signs and 1 not in signs and 2 * phrases > len(filled) > 1


def _foreign(columns: list[pa.ChunkedArray], rows: Ints) -> Ints:
    """Those with no number and no usual value, but a word among numbers or two among choices."""
    signs = np.zeros(len(rows), np.int64)
    for cells in sorted(columns, key=is_untyped):
        if not len(rows):
            break
        if is_untyped(cells):
            texts = cells.take(rows).fill_null("").to_pylist()
            figures = np.array([figure(text.strip()) for text in texts])
            usual, words = figures > 0, figures < 0
            if words.any():
                levels = Levels.of(cells)
                usual |= words & (levels.spread(levels.counts, 0)[rows] > 1)
                choices = len(levels.texts) <= len(cells) / _ROWS_PER_CHOICE
                signs += words * (2 if _mostly_figures(cells) else choices)
        else:
            usual = np.asarray(cells.is_valid())[rows]
        rows, signs = rows[~usual], signs[~usual]
    return rows[signs >= 2]


def _mostly_figures(cells: pa.ChunkedArray) -> bool:
    sample = cells.take(np.arange(0, len(cells), len(cells) // _SAMPLE + 1)).drop_null()
    figures = [figure(text.strip()) for text in sample.to_pylist()]
    return figures.count(1) > 2 * figures.count(-1)
