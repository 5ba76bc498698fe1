"""Decides whether a column holds numbers, dates or words, and reads more cells in that way."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samo.arrays import Floats
from samo.errors import InputError
from samo.tables.cells.clocks import ClockFormat, look_like_clocks
from samo.tables.cells.dates import DateFormat, Written, days, look_like_dates
from samo.tables.cells.levels import Levels
from samo.tables.cells.numbers import (
    CURRENCY_CODE,
    MISSING,
    MISSING_TEXTS,
    NumberFormat,
    plain_numbers,
)

Format = NumberFormat | ClockFormat | DateFormat

_SAMPLE = 200
_WORTH_SHARING = 100_000
_NUMBER_START = re.compile(rf"(?:{CURRENCY_CODE}|[A-Z]{{1,2}}\$)?\W*\d")
_CODE = r"^\s*(?:\d{5,}(?:-\d{4})?|[+0][\d ]{9,})\s*$"


@dataclass(frozen=True)
class Numbers:
    values: Floats
    format: Format
    unreadable: tuple[str, ...] = ()
    """Texts that are neither values nor a usual spelling of a gap. They have become gaps."""
    rezoned: bool = False
    """Whether a time zone had to be assumed or ignored."""

    @property
    def dates(self) -> bool:
        return self.format.kind == "dates"


def is_untyped(cells: pa.ChunkedArray) -> bool:
    return cells.type in (pa.string(), pa.large_string())


def interpret(
    cells: pa.ChunkedArray, decimal: str | None, day_first: bool | None
) -> Numbers | Levels:
    if not is_untyped(cells):
        return _typed(cells, decimal, day_first) or Levels.of(cells)
    if _are_codes(cells):
        return Levels.of(cells)
    if _NUMBER_START.match(cells[0].as_py() or ""):
        values = plain_numbers(cells, decimal)
        if values is not None:
            return Numbers(values, NumberFormat(decimal or "."))
    levels = Levels.of(cells)
    sample = levels.texts[:: len(levels.texts) // _SAMPLE + 1]
    texts = [text for text in sample.to_pylist() if text not in MISSING]
    if sum(bool(re.search(r"\d", text)) for text in texts) <= len(texts) / 2:
        return levels
    if look_like_dates(pa.array(texts)):
        return _parsed(levels, lambda text: DateFormat.fit(text, day_first))
    if sum(bool(_NUMBER_START.match(text)) for text in texts) >= len(texts) / 2:
        return _parsed(levels, lambda text: _fit_amounts(text, decimal))
    return levels


def read_as(
    form: Format, cells: pa.ChunkedArray, decimal: str | None, gaps: tuple[str, ...] = ()
) -> Numbers:
    """Each cell by itself. `gaps` are the texts that were unreadable when `form` was fitted."""
    if typed := _typed(cells, None, None):
        kinds = (form.kind, "times") if getattr(form, "maybe_seconds", False) else (form.kind,)
        if typed.format.kind not in kinds and not np.isnan(typed.values).all():
            raise InputError(
                f"there are {typed.format.kind}, but the training rows had {form.kind}. "
                "Convert them."
            )
        if typed.dates and isinstance(form, DateFormat):
            values, rezoned = form.read(Written.of(cells.combine_chunks()))
            return Numbers(values, form, rezoned=rezoned)
        return typed
    pointed = isinstance(form, NumberFormat) and form.mark == "." and decimal != ","
    if pointed and is_untyped(cells) and (plain := plain_numbers(cells, ".")) is not None:
        return Numbers(plain, form)
    levels = Levels.of(cells)
    text, rezoned = levels.texts, False
    if isinstance(form, DateFormat):
        values, rezoned = form.read(Written.of(text))
    elif isinstance(form, ClockFormat):
        values = form.parse(text)
    elif np.isnan(values := form.parse(text, decimal)).any():
        # What the column's own notation cannot read may still have only one meaning.
        truths = pc.index_in(pc.ascii_lower(text), pa.array(["false", "true"]))
        others = replace(form, mark="," if form.mark == "." else ".").parse(text)
        second = np.isnan(values) & ~np.asarray(pc.is_in(text, pa.array(gaps, pa.string())))
        values = np.where(second, np.fmax(others, np.asarray(truths)), values)
    odd = set(text.filter(np.isnan(values)).to_pylist()) - MISSING
    return Numbers(levels.spread(values, np.nan), form, tuple(sorted(odd)), rezoned)


def _typed(cells: pa.ChunkedArray, decimal: str | None, day_first: bool | None) -> Numbers | None:
    kind, bare = cells.type, NumberFormat(decimal or ".")
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        # NumPy joins them in huge pages, which fill three times as fast as Arrow's small ones.
        chunks = [chunk.to_numpy(zero_copy_only=False) for chunk in cells.chunks]
        if len(chunks) == 1 and len(cells) > _WORTH_SHARING:
            return Numbers(np.asarray(chunks[0], np.float64), bare)
        return Numbers(np.concatenate([np.empty(0), *chunks]), bare)
    if pa.types.is_decimal(kind):
        return Numbers(cells.cast(pa.string()).cast(pa.float64()).to_numpy(), bare)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return Numbers(days(cells.to_numpy()), DateFormat(day_first, getattr(kind, "tz", None)))
    if pa.types.is_duration(kind):
        return Numbers(cells.to_numpy() / np.timedelta64(1, "s"), ClockFormat())
    if pa.types.is_time(kind):
        return Numbers(cells.cast(pa.time64("ns")).cast(pa.int64()).to_numpy() / 1e9, ClockFormat())
    return None


def _fit_amounts(text: pa.Array, decimal: str | None) -> tuple[Format, Floats]:
    return ClockFormat.fit(text) if look_like_clocks(text) else NumberFormat.fit(text, decimal)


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


def _parsed(levels: Levels, fit: Callable[[pa.Array], tuple[Format, Floats]]) -> Numbers | Levels:
    """A few odd cells do not make a column of numbers categorical, but 0, 1, 2, 3+ stays so."""
    filled = ~np.asarray(pc.is_in(levels.texts, MISSING_TEXTS))
    values = np.full(len(filled), np.nan)
    form, values[filled] = fit(levels.texts.filter(filled))
    good = ~np.isnan(values)
    odd = filled & ~good
    odd_cells, good_cells = levels.counts[odd].sum(), levels.counts[good].sum()
    if odd_cells > 0.02 * good_cells and (odd.sum() > 0.1 * good.sum() or odd_cells > good_cells):
        return levels
    unreadable = sorted(levels.texts.filter(odd).to_pylist())
    return Numbers(levels.spread(values, np.nan), form, tuple(unreadable))
