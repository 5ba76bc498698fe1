"""A target that is a number to predict."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from samo.arrays import Floats, Ints
from samo.errors import InputError
from samo.notices import Notice
from samo.tables.cells.levels import Levels
from samo.tables.cells.numbers import MISSING, check_scale
from samo.tables.cells.values import Format, Numbers, interpret, is_untyped
from samo.tables.report import TargetSummary
from samo.tables.wording import counted, listed, quoted

_STRATA = 4
_ROWS_PER_STRATUM = 10
_FEWEST_ROWS = 3
_LARGEST = 1e100
_TAIL = 0.02
_FENCE_RANGES = 20
_REMEDY = "Correct those cells, or empty them to leave their rows out."


def read_amounts(name: str, cells: pa.ChunkedArray, decimal: str | None) -> tuple[Floats, Format]:
    """NaN is a gap. Other cells are refused: leaving out each ">500" would bias the model."""
    subject = f"The target {quoted(name)}"
    try:
        numbers = interpret(cells, decimal, day_first=True)
        if not decimal and is_untyped(cells):
            check_scale(cells.unique())
    except InputError as error:
        raise InputError(f"In the target {quoted(name)}, {error}") from error
    if not isinstance(numbers, Numbers):
        raise InputError(
            f"{subject} holds {listed(_words_first(numbers))}, and regression needs numbers. "
            "Correct the cells, or set `task` to classification."
        )
    if numbers.dates:
        raise InputError(f"{subject} holds dates. Turn them into a number, such as days to wait.")
    if numbers.unreadable:
        odd = listed(numbers.unreadable)
        raise InputError(f"{subject} is a number in most rows, but also holds {odd}. {_REMEDY}")
    known = numbers.values[~np.isnan(numbers.values)]
    if (np.abs(known) > _LARGEST).any():
        raise InputError(f"{subject} has values that are infinite, or past 1e100. {_REMEDY}")
    if len(known) < _FEWEST_ROWS:
        raise InputError(f"{subject} has {counted(len(known), 'sample')}, and a test needs more.")
    if np.ptp(known) < 1 / _LARGEST:
        raise InputError(f"{subject} is {known[0]:g} in every row, so there is nothing to learn.")
    return numbers.values, numbers.format


def strata_of(amounts: Floats) -> Ints:
    """Up to four quantile groups, and at least two. Only the order of the amounts matters."""
    count = int(np.clip(len(amounts) // _ROWS_PER_STRATUM, 2, _STRATA))
    edges = np.unique(np.quantile(amounts, np.arange(1, count) / count, method="lower"))
    highest = amounts.max()
    edges = np.unique(edges.clip(max=amounts[amounts < highest].max()))
    return np.asarray(edges.searchsorted(amounts), np.int64)


def summarise(amounts: Floats, weights: Floats | None = None) -> TargetSummary:
    mean = np.average(amounts, weights=weights)
    median = np.quantile(amounts, 0.5, weights=weights, method="inverted_cdf")
    return TargetSummary(
        minimum=amounts.min(),
        maximum=amounts.max(),
        mean=mean,
        median=median,
        standard_deviation=np.sqrt(np.average(np.square(amounts - mean), weights=weights)),
        absolute_deviation=np.average(np.abs(amounts - median), weights=weights),
    )


def fences_of(amounts: Floats) -> tuple[float, float]:
    """Past these lie only wild values, such as a code of 99999999."""
    low = float(np.quantile(amounts, _TAIL, method="higher"))
    high = float(np.quantile(amounts, 1 - _TAIL, method="lower"))
    reach = _FENCE_RANGES * (high - low) if high > low else np.inf
    return low - reach, high + reach


def wild_notices(name: str, amounts: Floats) -> Iterator[Notice]:
    if len(wild := amounts[amounts != amounts.clip(*fences_of(amounts))]):
        yield Notice(
            code="extreme_target",
            message=f"The target {quoted(name)} is far from its other values in "
            f"{counted(len(wild), 'row')}, as with {wild[np.abs(wild).argmax()]:,.10g}. Those "
            "weigh heavily in every score. If they are codes or slips, empty the cells; if not, a "
            "fit for `mae` is swayed least.",
        )


def _words_first(levels: Levels) -> list[str]:
    texts = [text for text in levels.texts[:1000].to_pylist() if text not in MISSING]
    return sorted(texts, key=lambda text: text[-1].isdigit())[:3] or ["no value"]
