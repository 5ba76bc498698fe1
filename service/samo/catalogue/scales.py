"""A table's numbers on one robust scale, with the calendar parts of its dates."""

import math

import numpy as np

from samo.arrays import Floats
from samo.catalogue.rows import Singles
from samo.tables.inputs import Inputs

_SAMPLE_ROWS = 2000
_LARGEST = 1e100
_SOFTENED_UP_TO = math.sinh(3.5)
_MOST_RAMPS = 300
_DAY_ZERO = np.datetime64("1899-12-30")


class Numbers:
    """Learns each column's median and spread, and the knots of up to `pieces` ramps for each."""

    def __init__(self, X: Inputs, pieces: int = 0) -> None:
        self.columns, self.dates = np.flatnonzero(~X.categorical), np.flatnonzero(X.dates)
        sample = self._raw(X[:: -(-len(X) // _SAMPLE_ROWS)])
        ordered, known = np.sort(sample, axis=0), (~np.isnan(sample)).sum(axis=0)

        def quantiles(shares: Floats) -> Floats:
            at = np.rint(shares[:, None] * np.maximum(known - 1, 0)).astype(int)
            return np.nan_to_num(np.take_along_axis(ordered, at, axis=0))

        low, self.medians, high = quantiles(np.array([0.16, 0.5, 0.84]))
        # A column that is mostly one value is measured by its other values.
        away = np.nan_to_num(np.abs(sample - self.medians))
        others = away.sum(axis=0) / np.maximum((away > 0).sum(axis=0), 1)
        spreads = np.where(high > low, (high - low) / 2, others)
        self.spreads = np.where(spreads > 1 / _LARGEST, spreads, 1)
        gaps = np.isnan(sample)
        self.gappy = np.flatnonzero(gaps.any(axis=0) & (known > 0))
        if len(self.gappy):  # columns that are missing together share a flag
            patterns = {gaps[:, column].tobytes(): column for column in self.gappy}
            self.gappy = np.array(list(patterns.values()))

        pieces = min(pieces, _MOST_RAMPS // max(sample.shape[1], 1))
        knots = softened(self._scaled(quantiles(np.linspace(0.005, 0.995, pieces + 1))))
        rising = np.diff(knots, axis=0) > 1e-4
        piece, self.ramped = np.nonzero(rising & (rising.sum(axis=0) > 1))
        self.starts = knots[piece, self.ramped]
        self.lengths = knots[piece + 1, self.ramped] - self.starts

    def scaled(self, X: Inputs) -> Singles:
        """Gaps stay NaN."""
        return self._scaled(self._raw(X))

    def filled(self, X: Inputs) -> list[Singles]:
        """The softened numbers with the median in their gaps, the gaps' flags, and the ramps."""
        numbers = self.scaled(X)
        gaps = np.isnan(numbers)
        numbers[gaps] = 0
        numbers = softened(numbers)
        ramps = (numbers[:, self.ramped] - self.starts) / self.lengths
        return [numbers, gaps[:, self.gappy].astype(np.float32), ramps.clip(0, 1)]

    def _scaled(self, raw: Floats) -> Singles:
        return np.asarray(((raw - self.medians) / self.spreads).clip(-1e30, 1e30), np.float32)

    def _raw(self, X: Inputs) -> Floats:
        numbers = X.cells[:, self.columns].clip(-_LARGEST, _LARGEST)
        return (
            np.hstack([numbers, *calendar(X.cells[:, self.dates])]) if len(self.dates) else numbers
        )


def softened(numbers: Singles) -> Singles:
    """Linear near the median, logarithmic in the tails, and bounded."""
    # Twice the arcsinh of a half, up to 7. NumPy's own arcsinh takes several times as long.
    half = np.minimum(np.abs(numbers) / 2, _SOFTENED_UP_TO)
    return np.asarray(np.copysign(2 * np.log(half + np.sqrt(half * half + 1)), numbers))


def calendar(days: Floats) -> list[Floats]:
    """The hour, the weekday from Monday as 0, the day of the month and the month, both from 1."""
    days = days.clip(-1e7, 1e7)
    whole = np.floor(days)
    dates = _DAY_ZERO + np.nan_to_num(whole).astype("timedelta64[D]")
    months = dates.astype("datetime64[M]")
    one_or_gap = whole * 0 + 1
    return [
        np.round((days - whole) * 24, 3),
        (whole - 2) % 7,
        (dates - months).astype(int) + one_or_gap,
        months.astype(int) % 12 + one_or_gap,
    ]
