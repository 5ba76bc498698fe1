"""Times of day and durations, in seconds: 9:30, 1:05 PM, 37:20:05 or 2 days 03:00:00."""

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


def parse_clocks(text: pa.Array) -> Floats:
    """NaN where a text is no time."""
    days, minus, first, second, third, fraction, half = pc.extract_regex(text, _PARTS).flatten()
    hours, seconds = _numbers(first), _numbers(third)
    afternoon, morning = _is(half, "p"), _is(half, "a")
    hours = np.where(afternoon | morning, hours % 12 + 12 * afternoon, hours)
    total = 3600 * hours + 60 * _numbers(second) + np.nan_to_num(seconds)
    # A stopwatch leaves out the hours: 59:30 beside 1:02:03, or 1:23.4.
    short = np.isnan(seconds)
    timed = (hours[short] >= 24).any() and not short[np.isfinite(hours)].all()
    if timed or np.isfinite(_numbers(fraction)[short]).any():
        total[short] /= 60
    total += _numbers(pc.binary_join_element_wise("0.", fraction, ""))
    return np.where(_is(minus, "-"), -total, total) + 86_400 * np.nan_to_num(_numbers(days))


def _numbers(digits: pa.Array) -> Floats:
    return np.asarray(pc.if_else(pc.equal(digits, ""), None, digits).cast(pa.float64()))


def _is(part: pa.Array, sign: str) -> np.ndarray:
    return np.asarray(pc.equal(pc.ascii_lower(part), sign).fill_null(False))
