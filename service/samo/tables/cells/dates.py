"""Dates in their usual spellings, as days since a spreadsheet's day zero."""

from contextlib import suppress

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


Moments = NDArray[np.datetime64]


def days(moments: Moments) -> Floats:
    return np.asarray((moments.astype("datetime64[us]") - _DAY_ZERO) / np.timedelta64(1, "D"))


def look_like_dates(text: pa.Array) -> bool:
    return bool(np.mean(pc.match_substring_regex(text, _PARTS).to_pylist()) > 0.5)


def parse_dates(text: pa.Array, day_first: bool | None) -> Floats:
    """NaN where a text is no date. Times with an offset are moved to UTC."""
    with suppress(pa.ArrowInvalid):
        return days(np.asarray(text.cast(pa.timestamp("us"))))
    day, time = pc.extract_regex(text, _PARTS).flatten()
    words = pc.replace_substring_regex(day, r"(?i)([a-z]{3})[a-z]*|st|nd|rd|th", r" \1 ")
    words = pc.utf8_trim_whitespace(pc.replace_substring_regex(words, "[-/., 年月日]+", " "))
    dates = _parse(words, *_UNAMBIGUOUS)
    dates = np.where(np.isnat(dates), _in_either_order(words, day, day_first), dates)
    # dateutil would take GMT+1 to be west of Greenwich.
    time = pc.replace_substring_regex(time, r"(?i)(?:UTC|GMT) ?([-+])", r"\1")
    clock = _parse(pc.binary_join_element_wise("2000-01-01", time, " "), "ISO8601", "mixed")
    return days(dates + (clock - np.datetime64("2000-01-01")))


def _in_either_order(words: pa.Array, written: pa.Array, day_first: bool | None) -> Moments:
    by_day = _parse(words, "%d %m %Y", "%d %m %y")
    by_month = _parse(words, "%m %d %Y", "%m %d %y")
    if day_first is None:
        lead = np.isnat(by_month).sum() - np.isnat(by_day).sum()
        differing = written.filter(np.abs(days(by_day) - days(by_month)) > 0)
        # Nobody writes the month first with dots.
        if lead == 0 and len(differing) and "." not in differing[0].as_py():
            raise InputError(
                f"{quoted(differing[0].as_py())} could have the day or the month first. "
                "Set `day_first`, or write the dates like 2024-01-31."
            )
        day_first = bool(lead >= 0)
    return by_day if day_first else by_month


def _parse(text: pa.Array, *formats: str) -> Moments:
    """Each text by the first format that fits it."""
    codes, distinct = pd.factorize(text.fill_null("").to_pandas())
    parsed = np.full(len(distinct), np.datetime64("NaT", "us"))
    for spelling in formats:
        if (left := np.isnat(parsed)).any():
            moments = pd.to_datetime(distinct[left], format=spelling, utc=True, errors="coerce")
            if "%y" in spelling:
                moments = moments.where(moments < _CENTURY_TURNS, moments - _CENTURY)
            parsed[left] = moments.tz_localize(None)
    return np.asarray(parsed[codes])
