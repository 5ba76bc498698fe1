"""Spellings of numbers and dates."""

import numpy as np
import pytest

from samo.errors import InputError
from tests.tables.spellings import AMOUNTS_AND_TIMES, DATES, NUMBERS


@pytest.fixture
def values(read):
    """What three cells mean, as a column of a file with semicolons."""

    def values(cells, **options):
        rows = [f"{cell};{label}" for cell in cells for label in "pq"]
        return read("\n".join(["x;y", *rows]), **options).dataset.features.x[::2].to_numpy()

    return values


@pytest.mark.parametrize("cells", NUMBERS)
def test_numbers(values, cells):
    assert values(cells).tolist() == [1234.5, -12, 0.25]


@pytest.mark.parametrize("gap", ["", " ", "?", "NA", "n/a", "NaN", "null", "None", "-", "#DIV/0!"])
def test_missing_numbers(values, gap):
    np.testing.assert_equal(values(["1.5", gap, "2"]), [1.5, np.nan, 2])


@pytest.mark.parametrize("gap", ["#NV", "#WERT!", "..", ".a", "(null)", "\\N"])
def test_gaps_of_other_programs(values, gap):
    np.testing.assert_equal(values(["1.5", gap, "2"]), [1.5, np.nan, 2])


@pytest.mark.parametrize(("cells", "expected"), AMOUNTS_AND_TIMES)
def test_amounts_and_times(values, cells, expected):
    assert values(cells).tolist() == expected


@pytest.mark.parametrize(
    "cells",
    [["$5", "€7", "£9"], ["16:10", "4:3", "1:1"], ["94110", "02134", "10001-1234"]],
)
def test_not_quantities(values, cells):
    assert values(cells).tolist() == cells


def test_percentage_among_fractions(values):
    assert values(["0.5", "25%", "0.75"]).tolist() == [0.5, 0.25, 0.75]


def test_different_units_are_not_one_scale(values):
    assert values(["5 kg", "3 lb", "9 g"]).tolist() == ["5 kg", "3 lb", "9 g"]


@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_decimal_or_thousands_mark(values, read, mark, other):
    cells = [f"1{mark}234", "987", f"12{mark}500"]
    with pytest.raises(InputError, match=r"column 'x'.*could have a decimal mark"):
        values(cells)
    assert values(cells, decimal=mark).tolist() == [1.234, 987, 12.5]
    assert values(cells, decimal=other).tolist() == [1234, 987, 12500]
    beside_decimals = "x;z;y\n" + "".join(f"{cell};0{other}5;p\n1;1;q\n" for cell in cells)
    assert read(beside_decimals).dataset.features.x[0] == 1234


@pytest.mark.parametrize("cells", DATES)
def test_dates(values, cells):
    np.testing.assert_equal(values([*cells, ""]), [45322, 45323, np.nan])


def test_time_of_day(values):
    assert values(["2024-01-31 06:00", "31 Jan 2024 6:00 pm"]).tolist() == [45322.25, 45322.75]


def test_years_of_two_digits(values):
    assert values(["1/31/55", "1/31/35"]).tolist() == values(["1955-01-31", "2035-01-31"]).tolist()


def test_day_or_month_first(values):
    cells = ["01/02/2024", "01/03/2024"]
    with pytest.raises(InputError, match="'01/02/2024' could have the day or the month first"):
        values(cells)
    assert values(cells, day_first=True).tolist() == [45323, 45352]
    assert values(cells, day_first=False).tolist() == [45293, 45294]
