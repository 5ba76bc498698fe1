"""Spellings of numbers and dates."""

import numpy as np
import pytest

from samo.errors import InputError


@pytest.fixture
def values(read):
    """What three cells mean, as a column of a file with semicolons."""

    def values(cells, **options):
        rows = [f"{cell};{label}" for cell in cells for label in "pq"]
        return read("\n".join(["x;y", *rows]), **options).dataset.features.x[::2].to_numpy()

    return values


@pytest.mark.parametrize(
    "cells",
    [
        ("1234.5", "-12", "0.25"),
        ("1234,5", "-12", ",25"),
        ("1,234.50", "\u221212", "+.25"),
        ("1.234,50", "12-", "0,25"),
        ("1 234,5", "-12,0", "2,5E-01"),
        ("1\u202f234,5 €", "-12 €", "0,25 €"),
        ("1'234.5", "-\uff11\uff12", "0.25"),
        ("$1,234.50", "($12.00)", "$0.25"),
        ("USD 1234.5", "-$12", "US$ 0.25"),
        ("1234.5%", "-12 %", "0.25%"),
        ("Rs. 1,234.50", "-Rs 12", "Rs0.25"),
        ("1234.5 sq ft", "-12 sq ft", "0.25 sq ft"),
        ("1234.5 lbs", "-12 lbs", "0.25 lb"),
        ("1.2345K", "-12", "0.25"),
        ("1234.5 kg", "-12kg", "0.25"),
    ],
)
def test_numbers(values, cells):
    assert values(cells).tolist() == [1234.5, -12, 0.25]


@pytest.mark.parametrize("gap", ["", " ", "?", "NA", "n/a", "NaN", "null", "None", "-", "#DIV/0!"])
def test_missing_numbers(values, gap):
    np.testing.assert_equal(values(["1.5", gap, "2"]), [1.5, np.nan, 2])


@pytest.mark.parametrize("gap", ["#NV", "#WERT!", "..", ".a", "(null)", "\\N"])
def test_gaps_of_other_programs(values, gap):
    np.testing.assert_equal(values(["1.5", gap, "2"]), [1.5, np.nan, 2])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ((" $1,234.50 ", " $(12.00)", " $-   "), [1234.5, -12, 0]),
        (("1.234,50 €", "-12,00 €", " -   € "), [1234.5, -12, 0]),
        (("950", "1.1k", "3M"), [950, 1100, 3e6]),
        (("0.5 M", "1", "2 M"), [0.5, 1, 2]),
        (("9:30", "13:05:01", "0:00"), [34_200, 47_101, 0]),
        (("9:30 AM", "1:05:01 p.m.", "12:00 am"), [34_200, 47_101, 0]),
        (("37:00:00", "1 day, 2:00:00", "-1 days +23:59:58.5"), [133_200, 93_600, -1.5]),
        (("59:30", "1:02:03", "9:10"), [3570, 3723, 550]),
        (("1:23.5", "2:00.25", "0:59"), [83.5, 120.25, 59]),
    ],
)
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


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-01-31", "2024-02-01"),
        ("2024/1/31", "2024/2/1"),
        ("31/01/2024", "01/02/2024"),
        ("1/31/24", "2/1/24"),
        ("31.01.2024", "1.2.2024"),
        ("31 Jan 2024", "01-FEB-24"),
        ("January 31st, 2024", "Thu, 1 February 2024"),
        ("2024-01-31", "1 Feb 2024"),
        ("2024-01-31T00:00:00Z", "2024-02-01 05:30+05:30"),
        ("1/31/2024 12:00 AM", "2/1/2024 0:00"),
        ("2024年1月31日", "2024年2月1日"),
        ("31jan2024", "01FEB24:00:00:00"),
        ("2024/01/31 1:00:00 AM GMT+1", "2024/02/01 12:00:00 AM EST"),
        ("45322", "45323"),
    ],
)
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
