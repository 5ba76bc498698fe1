"""Dates in their usual spellings, as days since a spreadsheet's day zero."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import timezone
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samo.arrays import Floats
from samo.errors import InputError
from samo.tables.wording import quoted

# A date saved as a serial number then has the same value as one that is spelt out.
_DAY_ZERO = np.datetime64("1899-12-30", "us")
# Years of two digits run from 1940 to 2039: a birth in 55 is likelier than a deadline.
_CENTURY_TURNS, _CENTURY = pd.Timestamp("2040", tz="UTC"), pd.DateOffset(years=100)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_SPELLINGS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}[-/]\d\d|\d{4}年\d\d?月\d\d?日",
    r"\d\d?[-/]\d\d?[-/](?:\d{4}|\d\d)|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d",
    rf"{_DAY}[-/ ]{_MONTH}[-/, ]+(?:\d{{4}}|\d\d)|{_MONTH}[- ](?:{_DAY}[-, ]+)?\d{{4}}",
    rf"\d\d{_MONTH}(?:\d{{4}}|\d\d)",  # SAS and Stata
)
_PARTS = (
    rf"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>{'|'.join(_SPELLINGS)})"
    r"(?:(?:T|:|,? +)(?P<time>\d\d?:\d\d[\d:.]* ?(?:[ap]m)?"
    r" ?(?:Z|UTC|GMT)? ?(?:[-+]\d\d?(?::?\d\d)?)?)(?: [A-Z]{1,3}[SDE]T)?)?$"
)
_UNAMBIGUOUS = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %b %y", "%Y %m", "%b %Y")
_SHAPES = {"%Y": r"\d{4}", "%y": r"\d\d", "%m": r"\d\d?", "%d": r"\d\d?", "%b": "[A-Za-z]+"}
_NO_OFFSET = np.timedelta64("NaT", "us")

Moments = NDArray[np.datetime64]


def days(moments: Moments) -> Floats:
    return np.asarray((moments.astype("datetime64[us]") - _DAY_ZERO) / np.timedelta64(1, "D"))


def look_like_dates(text: pa.Array) -> bool:
    return bool(np.mean(pc.match_substring_regex(text, _PARTS).to_pylist()) > 0.5)


class Written(NamedTuple):
    """What each cell says by itself: its local time in either order, and any offset from UTC."""

    cells: pa.Array
    by_day: Moments
    by_month: Moments
    offsets: NDArray[np.timedelta64]

    @classmethod
    def of(cls, cells: pa.Array) -> Self:
        """From texts, dates or timestamps. NaT where a text is no date."""
        if getattr(cells.type, "tz", None):
            local = np.asarray(pc.local_timestamp(cells))
            return cls(cells, local, local, local - np.asarray(cells))
        with suppress(pa.ArrowInvalid):
            typed = cells.cast(pa.timestamp("us")) if cells.type == pa.string() else cells
            local = np.asarray(typed).astype("datetime64[us]")
            return cls(cells, local, local, np.full(len(cells), _NO_OFFSET))
        day, time = pc.extract_regex(cells, _PARTS).flatten()
        words = pc.replace_substring_regex(day, r"(?i)([a-z]{3})[a-z]*|st|nd|rd|th", r" \1 ")
        words = pc.utf8_trim_whitespace(pc.replace_substring_regex(words, "[-/., 年月日]+", " "))
        dates = _parse(words, *_UNAMBIGUOUS)
        # dateutil would take GMT+1 to be west of Greenwich.
        time = pc.replace_substring_regex(time, r"(?i)(?:UTC|GMT) ?([-+])", r"\1")
        bare = pc.replace_substring_regex(time, r"(?i) ?(?:[-+Z]|UTC|GMT).*", "")
        clock, offsets = _clock(bare), np.full(len(cells), _NO_OFFSET)
        zoned = np.asarray(pc.not_equal(bare, time).fill_null(False))
        offsets[zoned] = clock[zoned] - _clock(time.filter(zoned))
        clock[zoned & np.isnat(offsets)] = _NO_OFFSET
        by_day: Any
        by_month: Any
        by_day, by_month = (
            np.where(np.isnat(dates), _parse(words, f"{order} %Y", f"{order} %y"), dates) + clock
            for order in ("%d %m", "%m %d")
        )
        return cls(cells, by_day, by_month, offsets)


@dataclass(frozen=True)
class DateFormat:
    day_first: bool | None = None
    """None if neither the user nor the dates gave an order."""
    zone: str | None = None
    """That of a time which names none. With a zone, all times are moved to UTC.

    Empty in 0.2.0's models, which took such times to be in UTC and did not record any zone.
    """
    kind: Literal["dates"] = "dates"

    @classmethod
    def fit(cls, text: pa.Array, day_first: bool | None) -> tuple[Self, Floats]:
        written = Written.of(text)
        no_day, no_month = np.isnat(written.by_day), np.isnat(written.by_month)
        if day_first is None and (lead := int(no_month.sum() - no_day.sum())):
            day_first = lead > 0
        elif day_first is None and (_has_dotted_doubts(written) or (no_day != no_month).any()):
            day_first = True
        offsets, zone = pd.Series(written.offsets[~(no_day & no_month)]), None
        if offsets.notna().any():
            zone = "UTC" if offsets.hasnans else str(timezone(offsets.mode()[0]))
        fitted = cls(day_first, zone)
        return fitted, fitted.read(written)[0]

    def read(self, written: Written) -> tuple[Floats, bool]:
        """The days, and whether a zone had to be assumed or ignored."""
        _, by_day, by_month, offsets = written
        local = by_day if self.day_first else by_month
        if self.day_first is None:
            _has_dotted_doubts(written)
            local = np.where(np.isnat(by_day), by_month, by_day)
        known, zoned = ~np.isnat(local), ~np.isnat(offsets)
        if self.zone is None:
            return days(local), bool((known & zoned).any())
        universal = local - offsets
        if not self.zone:
            return days(np.where(zoned, universal, local)), False
        if (bare := known & ~zoned).any():
            placed = pd.DatetimeIndex(local[bare]).tz_localize(self.zone, True, "shift_forward")
            universal[bare] = placed.tz_convert(None)
        return days(universal), bool(bare.any())


def _has_dotted_doubts(written: Written) -> bool:
    """Refuses any other date that reads both ways: nobody writes the month first with dots."""
    differing = np.abs(days(written.by_day) - days(written.by_month)) > 0
    for text in written.cells.filter(differing).to_pylist() if differing.any() else ():
        if not re.search(r"\d\. ?\d+\.", text):
            raise InputError(
                f"{quoted(text)} could have the day or the month first. "
                "Set `day_first`, or write the dates like 2024-01-31."
            )
    return bool(differing.any())


def _clock(time: pa.Array) -> NDArray[np.timedelta64]:
    moments = _parse(pc.binary_join_element_wise("2000-01-01", time, " "), "ISO8601", "mixed")
    return moments - np.datetime64("2000-01-01")


def _parse(text: pa.Array, *formats: str) -> Moments:
    """Each text by the first format that fits it."""
    encoded = text.fill_null("").dictionary_encode()
    codes, distinct = np.asarray(encoded.indices), encoded.dictionary
    parsed = np.full(len(distinct), np.datetime64("NaT", "us"))
    for spelling in formats:
        # Each call of pandas takes most of a millisecond, so it gets only what might fit.
        shape = " ".join(_SHAPES.get(part, ".*") for part in spelling.split())
        left = np.isnat(parsed) & np.asarray(pc.match_substring_regex(distinct, f"^{shape}$"))
        if left.any():
            texts = np.asarray(distinct.filter(left))
            moments = pd.to_datetime(texts, format=spelling, utc=True, errors="coerce")
            if "%y" in spelling:
                moments = moments.where(moments < _CENTURY_TURNS, moments - _CENTURY)
            parsed[left] = moments.tz_localize(None)
    return np.asarray(parsed[codes])
