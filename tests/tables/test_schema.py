"""New rows are read as the training rows were, whatever they arrive in or with."""

import io
from datetime import date, time

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from samo.errors import InputError
from samo.tables.formats.files import read_file
from samo.tables.inputs import UNSEEN
from samo.tables.options import Limits, ReadOptions
from samo.tables.reading import table_from_arrays

PARIS = [pd.Timestamp(f"2024-{month}-10 08:00", tz="Europe/Paris") for month in ("01", "07")]


def day(text):
    return (pd.Timestamp(text) - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)


def schema_of(cells, **options):
    X = pd.DataFrame({"x": cells * 12})
    return table_from_arrays(X, np.arange(len(X)) % 2, ReadOptions(**options)).schema


def meanings(schema, cells):
    """A value or level for each cell, None for a gap; and the codes of the doubts."""
    inputs, doubts = schema.read(pd.DataFrame({"x": cells}))
    values = [None if np.isnan(value) else value for value in inputs.cells[:, 0]]
    if categories := schema.columns[0].categories:
        levels = dict(enumerate(categories.levels))
        values = [levels.get(value, value) for value in values]
    assert all("column 'x'" in doubt.message for doubt in doubts)
    return values, [doubt.code for doubt in doubts]


@pytest.mark.parametrize(
    ("training", "new", "expected"),
    [
        (["13/01/2024", "02/03/2024"], ["04/05/2024"], [day("2024-05-04")]),
        (["01/13/2024", "02/03/2024", "n/a"], ["04/05/2024"], [day("2024-04-05")]),
        (["2024-01-13", "2024-03-02"], [date(2024, 5, 4), None], [day("2024-05-04"), None]),
        (["2024-01-13", "2024-03-02"], ["24/05/2024", "4.5.2024"], [45436, 45416]),
        (PARIS, ["2024-07-10T15:00+09:00"], [day("2024-07-10 06:00")]),
        (["1,5", "2,25", "1.000,5"], ["1,250", "2.500", "3.5", 1.234], [1.25, 2500, 3.5, 1.234]),
        (["$1,200.50", "$3.10"], ["$1,250", "7 $", None], [1250, 7, None]),
        (["10.2K", "56.2K"], ["58.2K", "1.5M", "950"], [58_200, 1.5e6, 950]),
        (["50%", "0.25", "0.75"], ["20%"], [0.2]),
        ([0.25, 0.75], ["20%"], [0.2]),
        ([1.5, 2.5], ["3.5", "NA", "$4", "2K", "1,5"], [3.5, None, 4, 2000, 1.5]),
        ([1.5, 2.5], pd.Categorical([3.5, None]), [3.5, None]),
        ([1.5, 2.5], [None, None], [None, None]),
        ([0, 1], [True, False], [1, 0]),
        ([0, 1], ["TRUE", "false"], [1, 0]),
        (["8:00", "9:30"], ["8:01"], [28_860]),
        (["8:00", "9:30"], [time(8, 1)], [28_860]),
        (["59:30", "1:02:03"], ["8:01"], [481]),
        ([*pd.to_timedelta([1, 2], "h")], ["0 days 00:10:00"], [600]),
        (["02134", "01002"], [2134, 1002], ["02134", "01002"]),
        (["02134", "01002"], [2134.0, None], ["02134", None]),
        ([True, False], [1, 0], ["True", "False"]),
        ([True, False], ["yes", "FALSE"], ["True", "False"]),
        (["0", "1", "2", "3+"], [1, 2], ["1", "2"]),
        (["red", "blue", "N/A"], [" RED", "NULL", "n/A"], ["red", None, None]),
        (["EU", "NA"], ["NA", None], ["NA", None]),
        ([1.0, None], [1, None], ["1", None]),
        (["$5", ""], ["$5.00", ""], ["5", None]),
    ],
)
def test_a_value_reads_the_same_in_another_dtype_or_spelling(training, new, expected):
    assert meanings(schema_of(training), new) == (expected, [])


@pytest.mark.parametrize(
    ("training", "new", "expected", "code"),
    [
        (["5 kg", "7 kg"], ["1 lb", "2 lb", "6 kg"], [None, None, 6], "unreadable_values"),
        (["$5", "$7"], ["5 €"], [None], "unreadable_values"),
        (["13/01/2024", "02/03/2024"], ["02/13/2024"], [None], "unreadable_values"),
        ([1.5, 2.5], [np.inf], [None], "infinite_values"),
        (["C_M", "C_m"], ["C_m", "c_m"], ["C_m", UNSEEN], "unseen_categories"),
        (["007", "7", "x", "y", "z"], [7], ["7"], "ambiguous_categories"),
        (
            PARIS,
            [t.tz_localize(None) for t in PARIS],
            [day("2024-01-10 07:00"), 45483.25],
            "time_zone",
        ),
        (
            [f"2024-01-0{n} 08:00+02:00" for n in "12"],
            ["2024-01-10 08:00"],
            [45301.25],
            "time_zone",
        ),
        (["2024-01-10", "2024-01-11"], PARIS[:1], [day("2024-01-10 08:00")], "time_zone"),
    ],
)
def test_a_doubtful_cell_is_named_with_its_column(training, new, expected, code):
    assert meanings(schema_of(training), new) == (expected, [code])


def test_a_day_order_that_the_table_never_showed_is_not_guessed():
    training = ["2024-01-13", "2024-03-02"]
    with pytest.raises(InputError, match=r"'x'.*day or the month"):
        meanings(schema_of(training), ["04/05/2024"])
    assert meanings(schema_of(training, day_first=True), ["04/05/2024"])[0] == [day("2024-05-04")]


@pytest.mark.parametrize(
    ("training", "new", "gap"), [(PARIS, [20240302], np.nan), ([1.5, 2.5], PARIS, pd.NaT)]
)
def test_dates_and_numbers_do_not_pass_for_each_other_but_their_gaps_do(training, new, gap):
    with pytest.raises(InputError, match=r"'x', there are .* the training rows had"):
        meanings(schema_of(training), new)
    assert meanings(schema_of(training), [gap]) == ([None], [])


def test_a_level_that_pandas_blanks(read, base):
    frame = base.assign(x=["None", "Full", "Part"] * 20)[["x", "y"]]
    assert meanings(read(frame).schema, [np.nan]) == (["None"], ["doubtful_gaps"])
    frame.loc[1, "x"] = ""
    assert meanings(read(frame).schema, [np.nan]) == ([None], ["doubtful_gaps"])


def test_a_file_of_bare_numbers_may_have_the_other_decimal_mark(read, base, tmp_path):
    (tmp_path / "new").write_text("a;b\n1,250;2,5\n3,5;4\n")
    rows = read_file(tmp_path / "new", ReadOptions(categorical=("a", "b")), Limits())
    assert read(base).schema.transform(rows).cells.tolist() == [[1.25, 2.5], [3.5, 4]]


class TestColumns:
    @pytest.mark.parametrize(
        "change",
        [
            lambda rows: rows[["y", "b", "a"]].assign(more="x"),
            lambda rows: rows.set_axis([" A", "B ", "y"], axis=1),
            lambda rows: rows.to_numpy(),
            lambda rows: rows[["a", "b"]].to_numpy().tolist(),
        ],
    )
    def test_they_are_found_by_name_or_else_by_position(self, read, base, change):
        schema = read(base).schema
        np.testing.assert_equal(schema.transform(change(base)).cells, base[["a", "b"]].to_numpy())

    def test_unused_ones_may_be_absent(self, read, base):
        schema = read(base.assign(id=[f"r{n}" for n in base.index])).schema
        assert schema.transform([{"b": 2, "a": 1}]).cells.tolist() == [[1, 2]]

    def test_numbers_as_names_are_no_positions(self, base):
        rows = base[["y", "a", "b"]].set_axis(range(3), axis=1)
        schema = table_from_arrays(rows[[1, 2]], base.y).schema
        np.testing.assert_equal(schema.transform(rows).cells, base[["a", "b"]].to_numpy())

    def test_a_file_without_a_header(self, read, base):
        text = base[["y", "a", "b"]].to_csv(index=False, header=False)
        schema, rows = read(text, "1").schema, pd.read_csv(io.StringIO(text), header=None)
        for new in rows, rows[[2, 1]], rows[[1, 2]].set_axis([0, 1], axis=1):
            np.testing.assert_equal(schema.transform(new).cells, base[["a", "b"]].to_numpy())

    @pytest.mark.parametrize(
        ("change", "cause"),
        [
            (lambda rows: rows[["a", "y"]], "needs: 'b'"),
            (lambda rows: rows[["a", "b", "a"]], "Several columns are named 'a'"),
            (lambda rows: rows[["a"]].to_numpy(), "have 1 column"),
            (lambda rows: rows.assign(a=[[1]] * 60), "column 'a'.*lists"),
        ],
    )
    def test_refusals(self, read, base, change, cause):
        with pytest.raises(InputError, match=cause):
            read(base).schema.read(change(base))


def random_rows(rng, count):
    amounts, whole = rng.normal(0, 900, count).round(2), rng.integers(0, 999, count)
    moments = pd.Timestamp("2020") + pd.to_timedelta(rng.integers(0, 10**8, count), "s")
    words = rng.choice(["slow", "parcel", "never", "came", "très", "good", "price"], (count, 6))
    columns = {
        "float": amounts,
        "count": pd.array(whole % 40, "Int64"),
        "dollars": [f"${amount:,.2f}" for amount in amounts],
        "euros": [f"{n}.{n % 9}00 €" if n % 2 else f"{n},{n % 9} €" for n in whole + 1],
        "views": [f"{n / 10}{rng.choice(['K', 'M', ''])}" for n in whole],
        "share": [f"{n % 100}%" if n % 2 else f"0.{n}" for n in whole],
        "lap": [f"{n % 59}:30" if n % 2 else f"1:{n % 59:02}:03" for n in whole],
        "lasted": pd.to_timedelta(whole, "m"),
        "day": moments.strftime("%d/%m/%Y"),
        "moment": moments,
        "zoned": moments.tz_localize("UTC").tz_convert("Europe/Paris"),
        "flag": pd.array(whole % 2 == 0, "boolean"),
        "postcode": rng.choice(["02134", "01002", "94110"], count),
        "colour": rng.choice(
            ["red", "green", " GREEN", f"new {count}"], count, p=[0.4, 0.5, 0.02, 0.08]
        ),
        "size": pd.Categorical(rng.choice(["S", "M", "L"], count)),
        "note": [" ".join(row) for row in words],
    }
    return pd.DataFrame(columns).mask(rng.random((count, len(columns))) < 0.1)


@pytest.mark.parametrize("seed", range(3))
def test_a_row_reads_the_same_alone_in_any_batch_and_after_any_trip(seed, tmp_path):
    rng, path = np.random.default_rng(seed), tmp_path / "rows"
    training, new = random_rows(rng, 200), random_rows(rng, 40)
    table = table_from_arrays(training, np.arange(200) % 2)
    assert table.dataset.inputs.shape[1] == training.shape[1]
    assert table.dataset.categorical.sum() == 4
    np.testing.assert_equal(vars(table.schema.read(training)[0]), vars(table.dataset.inputs))

    def saved(rows, save):
        save(rows, path, index=False)
        return path

    def from_file(rows, save):
        return read_file(saved(rows, save), ReadOptions(header=True), Limits())

    trips = {
        "pandas": lambda rows: rows,
        "objects": lambda rows: rows.astype(object),
        "records": lambda rows: rows.to_dict("records"),
        "Arrow": pa.Table.from_pandas,
        "polars": pl.from_pandas,
        "Parquet": lambda rows: from_file(rows, pd.DataFrame.to_parquet),
        "CSV": lambda rows: from_file(rows, pd.DataFrame.to_csv),
        "CSV and pandas": lambda rows: pd.read_csv(saved(rows, pd.DataFrame.to_csv)),
        "CSV and polars": lambda rows: pl.read_csv(saved(rows, pd.DataFrame.to_csv)),
        "CSV and Arrow's dtypes": lambda rows: pd.read_csv(
            saved(rows, pd.DataFrame.to_csv), dtype_backend="pyarrow"
        ),
    }
    expected, doubts = table.schema.read(new)
    assert {doubt.column for doubt in doubts} <= {"colour"}
    assert table.schema.read(new[:0])[0].shape == (0, training.shape[1])
    for name, trip in trips.items():
        for size in 1, 1, 3, 40:
            rows = rng.permutation(40)[:size]
            shuffled = new.iloc[rows, rng.permutation(new.shape[1])]
            inputs, _ = table.schema.read(trip(shuffled))
            np.testing.assert_equal(vars(inputs), vars(expected[rows]), err_msg=name)
