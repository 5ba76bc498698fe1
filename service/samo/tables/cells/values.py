"""Decides whether a column holds numbers, dates or words."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samo.arrays import Floats
from samo.tables.cells.dates import days, look_like_dates, parse_dates
from samo.tables.cells.levels import Levels
from samo.tables.cells.numbers import (
    CURRENCY_CODE,
    MISSING,
    MISSING_TEXTS,
    parse_numbers,
    plain_numbers,
)

_SAMPLE = 200
_NUMBER_START = re.compile(rf"(?:{CURRENCY_CODE}|[A-Z]{{1,2}}\$)?\W*\d")
_CODE = r"^\s*(?:\d{5,}(?:-\d{4})?|[+0][\d ]{9,})\s*$"


@dataclass(frozen=True)
class Numbers:
    values: Floats
    dates: bool = False
    unreadable: tuple[str, ...] = ()
    """Texts that are neither values nor a usual spelling of a gap. They have become gaps."""


def is_untyped(cells: pa.ChunkedArray) -> bool:
    return cells.type in (pa.string(), pa.large_string())


def interpret(
    cells: pa.ChunkedArray, decimal: str | None, day_first: bool | None
) -> Numbers | Levels:
    kind = cells.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        # NumPy joins them in huge pages, which fill three times as fast as Arrow's small ones.
        chunks = [chunk.to_numpy(zero_copy_only=False) for chunk in cells.chunks]
        return Numbers(np.concatenate([np.empty(0), *chunks]))
    if pa.types.is_decimal(kind):
        return Numbers(cells.cast(pa.string()).cast(pa.float64()).to_numpy())
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return Numbers(days(cells.to_numpy()), dates=True)
    if pa.types.is_duration(kind):
        return Numbers(cells.to_numpy() / np.timedelta64(1, "s"))
    if pa.types.is_time(kind):
        return Numbers(cells.cast(pa.time64("ns")).cast(pa.int64()).to_numpy() / 1e9)
    if is_untyped(cells) and _are_codes(cells):
        return Levels.of(cells)
    if is_untyped(cells) and _NUMBER_START.match(cells[0].as_py() or ""):
        values = plain_numbers(cells, decimal)
        if values is not None:
            return Numbers(values)
    levels = Levels.of(cells)
    if not is_untyped(cells):
        return levels
    sample = levels.texts[:: len(levels.texts) // _SAMPLE + 1]
    texts = [text for text in sample.to_pylist() if text not in MISSING]
    if sum(bool(re.search(r"\d", text)) for text in texts) <= len(texts) / 2:
        return levels
    if look_like_dates(pa.array(texts)):
        return _parsed(levels, lambda text: parse_dates(text, day_first), dates=True)
    if sum(bool(_NUMBER_START.match(text)) for text in texts) >= len(texts) / 2:
        return _parsed(levels, lambda text: parse_numbers(text, decimal), dates=False)
    return levels


def _are_codes(cells: pa.ChunkedArray) -> bool:
    """Postcodes and telephone numbers show themselves by a leading zero or plus."""
    first = (cells[0].as_py() or "").strip()
    if first not in MISSING and not re.match(_CODE, first):
        return False
    for part in cells[:_SAMPLE], cells:
        gap = pc.is_in(pc.utf8_trim_whitespace(part), MISSING_TEXTS)
        if not pc.all(pc.or_(gap, pc.match_substring_regex(part, _CODE)), min_count=0).as_py():
            return False
    return bool(pc.any(pc.match_substring_regex(cells, r"^\s*[+0][\d ]{4}")).as_py())


def _parsed(
    levels: Levels, parse: Callable[[pa.Array], Floats], *, dates: bool
) -> Numbers | Levels:
    """A few odd cells do not make a column of numbers categorical, but 0, 1, 2, 3+ stays so."""
    filled = ~np.asarray(pc.is_in(levels.texts, MISSING_TEXTS))
    values = np.full(len(filled), np.nan)
    values[filled] = parse(levels.texts.filter(filled))
    good = ~np.isnan(values)
    odd = filled & ~good
    odd_cells, good_cells = levels.counts[odd].sum(), levels.counts[good].sum()
    if odd_cells > 0.02 * good_cells and (odd.sum() > 0.1 * good.sum() or odd_cells > good_cells):
        return levels
    unreadable = sorted(levels.texts.filter(odd).to_pylist())
    return Numbers(levels.spread(values, np.nan), dates, tuple(unreadable))
