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
        ("1234.5 kg", "-12kg", "0.25"),
    ],
)
def test_numbers(values, cells):
    assert values(cells).tolist() == [1234.5, -12, 0.25]


@pytest.mark.parametrize("gap", ["", " ", "?", "NA", "n/a", "NaN", "null", "None", "-", "#DIV/0!"])
def test_missing_numbers(values, gap):
    np.testing.assert_equal(values(["1.5", gap, "2"]), [1.5, np.nan, 2])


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
        ("45322", "45323"),
    ],
)
def test_dates(values, cells):
    np.testing.assert_equal(values([*cells, ""]), [45322, 45323, np.nan])


def test_time_of_day(values):
    assert values(["2024-01-31 06:00", "31 Jan 2024 6:00 pm"]).tolist() == [45322.25, 45322.75]


def test_day_or_month_first(values):
    cells = ["01/02/2024", "01/03/2024"]
    with pytest.raises(InputError, match="'01/02/2024' could have the day or the month first"):
        values(cells)
    assert values(cells, day_first=True).tolist() == [45323, 45352]
    assert values(cells, day_first=False).tolist() == [45293, 45294]
