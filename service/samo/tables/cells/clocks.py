"""Times of day and durations, in seconds: 9:30, 1:05 PM, 37:20:05 or 2 days 03:00:00."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samo.arrays import Floats

_PARTS = (
    r"(?i)^(?:(?P<days>-?\d{1,9}) days?,? \+?)?"
    r"(?P<minus>-)?(?P<first>\d{1,9}):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?:[.,](?P<fraction>\d+))?[ \x{202f}]?(?:(?P<half>[ap])\.?m\.?)?$"
)


def look_like_clocks(text: pa.Array) -> bool:
    return bool(pc.sum(pc.match_substring_regex(text, _PARTS), min_count=0).as_py() > len(text) / 2)


@dataclass(frozen=True)
class ClockFormat:
    stopwatch: bool = False
    """Whether the hours get left out: 59:30 beside 1:02:03, or 1:23.4."""
    kind: Literal["times"] = "times"

    @classmethod
    def fit(cls, text: pa.Array) -> tuple[Self, Floats]:
        _, _, first, _, third, fraction, half = pc.extract_regex(text, _PARTS).flatten()
        hours, short = _hours(first, half), np.isnan(_numbers(third))
        timed = (hours[short] >= 24).any() and not short[np.isfinite(hours)].all()
        fitted = cls(bool(timed or np.isfinite(_numbers(fraction)[short]).any()))
        return fitted, fitted.parse(text)

    def parse(self, text: pa.Array) -> Floats:
        """NaN where a text is no time."""
        days, minus, first, second, third, fraction, half = pc.extract_regex(text, _PARTS).flatten()
        seconds = _numbers(third)
        total = 3600 * _hours(first, half) + 60 * _numbers(second) + np.nan_to_num(seconds)
        total[np.isnan(seconds) & (self.stopwatch | np.isfinite(_numbers(fraction)))] /= 60
        total += _numbers(pc.binary_join_element_wise("0.", fraction, ""))
        return np.where(_is(minus, "-"), -total, total) + 86_400 * np.nan_to_num(_numbers(days))


def _hours(digits: pa.Array, half: pa.Array) -> Floats:
    hours, afternoon = _numbers(digits), _is(half, "p")
    return np.where(afternoon | _is(half, "a"), hours % 12 + 12 * afternoon, hours)


def _numbers(digits: pa.Array) -> Floats:
    return np.asarray(pc.if_else(pc.equal(digits, ""), None, digits).cast(pa.float64()))


def _is(part: pa.Array, sign: str) -> np.ndarray:
    return np.asarray(pc.equal(pc.ascii_lower(part), sign).fill_null(False))
