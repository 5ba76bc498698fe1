import numpy as np
import pandas as pd
import pytest

from samo.errors import InputError
from samo.tables.amounts import strata_of
from samo.tables.options import Limits, ReadOptions
from samo.tables.preview import preview
from samo.tables.reading import read_table, table_from_frame
from tests.synthetic import make_prices

PRICES = make_prices(60)


@pytest.fixture
def read(tmp_path):
    def read(frame, footer="", separator=",", **options):
        path = tmp_path / "prices.csv"
        path.write_text(frame.to_csv(index=False, sep=separator) + footer, "utf-8")
        return read_table(path, ReadOptions(**{"target": "price"} | options))

    return read


def spelt(*cells):
    return PRICES.assign(price=[*PRICES.price[: -len(cells)], *cells])


def test_a_continuous_target_is_regression_and_the_report_says_why(read):
    table = read(PRICES)
    assert table.dataset.amounts.tolist() == PRICES.price.tolist()
    assert (table.report.task, table.report.classes) == ("regression", 0)
    assert "many different values" in table.report.task_reason
    assert table.report.target_summary.standard_deviation == pytest.approx(PRICES.price.std(ddof=0))


@pytest.mark.parametrize(
    ("spell", "separator"),
    [
        ("${:,.2f}".format, ","),
        ("{:.2f} €".format, ","),
        (lambda price: f"{price:,.2f}".translate(str.maketrans(",.", ".,")), ";"),
    ],
)
def test_amounts_are_read_as_in_any_column(read, spell, separator):
    frame = PRICES[["town"]].assign(price=PRICES.price.map(spell))
    assert read(frame, separator=separator).dataset.amounts.tolist() == PRICES.price.tolist()


THOUSANDS = 1001 + 37 * np.arange(60)


@pytest.mark.parametrize("separator", [";", "\t"])
@pytest.mark.parametrize("lowest", [0, 500])
def test_a_comma_in_dollars_marks_the_thousands(read, separator, lowest):
    amounts = THOUSANDS - lowest
    frame = PRICES[["town"]].assign(price=[f"${amount:,}" for amount in amounts])
    assert read(frame, separator=separator).dataset.amounts.tolist() == amounts.tolist()


@pytest.mark.parametrize(("thousands", "decimal"), [",.", ".,"])
def test_the_scale_of_the_target_is_never_guessed(read, thousands, decimal):
    frame = PRICES[["town"]].assign(price=[f"{n:,} €".replace(",", thousands) for n in THOUSANDS])
    with pytest.raises(InputError, match="could have a decimal mark or a thousands mark"):
        read(frame, separator=";")
    amounts = read(frame, separator=";", decimal=decimal).dataset.amounts
    assert amounts.tolist() == THOUSANDS.tolist()


def test_task_settles_a_doubt_either_way(read):
    stars = PRICES.assign(price=np.arange(60) % 5 + 1)
    assert read(stars).report.classes == 5
    assert "set `task` to regression" in read(stars).report.task_reason
    assert read(stars, task="regression").dataset.amounts.tolist() == stars.price.tolist()
    halves = PRICES.assign(price=np.arange(60) % 20 / 2)
    assert read(halves).report.task == "regression"
    assert read(halves, task="classification").report.classes == 20


def test_rows_without_an_amount_are_left_out_and_counted_together(read):
    table = read(spelt("NA", "", "n/a"))
    assert table.dataset.amounts.tolist() == PRICES.price[:-3].tolist()
    [dropped] = table.report.dropped_rows
    assert (dropped.reason, dropped.count, dropped.first) == ("no label", 3, (59, 60, 61))


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (spelt("call us", ">5000"), {}, "also holds '>5000'.*'call us'"),
        (spelt("inf"), {}, "infinite"),
        (PRICES.assign(price=4.5), {"task": "regression"}, "4.5 in every row"),
        (PRICES.assign(price=4.5), {}, "only one class or value, '4.5'"),
        (PRICES.assign(price=PRICES.town), {"task": "regression"}, "regression needs numbers"),
        (PRICES.assign(price=pd.date_range("2020-01-01", periods=60)), {}, "holds dates"),
        (PRICES, {"positive": "1"}, "`positive` names a class"),
        (PRICES, {"task": "regression", "categorical": "price"}, "out of `categorical`"),
        (PRICES, {"task": "regression", "target": None}, "could be 'price'"),
    ],
)
def test_an_unusable_target_gets_its_cause(read, frame, options, message):
    with pytest.raises(InputError, match=message):
        read(frame, **options)


@pytest.mark.parametrize("caption", ["Total", ""])
def test_a_row_of_totals_is_no_example(read, caption):
    sums = PRICES.sum(numeric_only=True)
    table = read(PRICES, f"{sums['size']:.2f},{sums.noise:.2f},{caption},{sums.price:.2f}\n")
    assert table.dataset.amounts.tolist() == PRICES.price.tolist()


def test_a_late_category_called_average_is_an_example(read):
    assert read(PRICES, "55.5,0.1,Average,1711.5\n").report.rows == 61


def test_the_target_in_another_unit_is_called_a_leak(read):
    table = read(PRICES.assign(log_price=np.log(PRICES.price)))
    assert [
        each.message.count("'log_price'") for each in table.warnings if each.code == "leak"
    ] == [1]
    assert "leak" not in [each.code for each in read(PRICES).warnings]


def test_a_year_is_a_trend_but_the_rank_of_a_sorted_table_is_not():
    def used(frame):
        return "year" in table_from_frame(frame, ReadOptions(target="price")).dataset.features

    years = np.arange(1960, 2020)
    assert used(PRICES.assign(year=years, price=PRICES.price + 150 * years))
    assert not used(PRICES.sort_values("price").assign(year=years))


@pytest.mark.parametrize(
    "amounts", [np.arange(100.0), np.r_[np.zeros(99), 5], np.r_[0, np.ones(99)], np.r_[1.0, 2, 3]]
)
def test_strata_all_occur_and_ignore_the_unit(amounts):
    strata = strata_of(amounts)
    assert 2 <= len(np.bincount(strata)) <= 4
    assert np.bincount(strata).all()
    assert (strata == strata_of(1000 * amounts - 7)).all()


def test_a_preview_says_what_each_column_would_be_as_the_target(tmp_path):
    PRICES.to_csv(path := tmp_path / "prices.csv", index=False)
    tasks = {each.name: each.task for each in preview(path, ReadOptions(), Limits()).columns}
    assert (tasks["price"], tasks["town"]) == ("regression", "classification")
