import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from samo.predictors.cleaning import with_cleaning
from samo.tasks.folds import read_split
from samo.tasks.options import SplitOptions

ROWS = 60
DATES = pd.Series(pd.date_range("2023-01-02", periods=ROWS, freq="5D"))
AMOUNTS = pd.Series(np.linspace(-2500.25, 9000.5, ROWS))
EUROPEAN = str.maketrans(".,", ",.")


def repeated(*cells):
    return np.resize(np.array(cells, object), ROWS)


def with_gaps(cells, *gaps):
    return [*gaps, *cells[len(gaps) :]]


COLUMNS = {
    "iso": with_gaps(DATES.dt.strftime("%Y-%m-%d"), "", "?", "soon"),
    "day_first": DATES.dt.strftime("%d/%m/%Y"),
    "month_first": DATES.dt.strftime("%m/%d/%y"),
    "month_name": with_gaps(DATES.dt.strftime("%d %b %Y"), "2020-02-03"),
    "zoned": DATES.dt.strftime("%Y-%m-%dT10:30:00+02:00"),
    "dollars": with_gaps(AMOUNTS.map("${:,.2f}".format), "(12.50)", "-"),
    "euros": AMOUNTS.map(lambda amount: f"{amount:,.2f} €".translate(EUROPEAN)),
    "percent": AMOUNTS.map("{:.1f}%".format),
    "plain": with_gaps(AMOUNTS, "?", "inf", "missing", "oops"),
    "colour": with_gaps(repeated("Dark red", "green"), "GREEN", " green ", "", "?", "N/A"),
    "chord": repeated("C_M", "C_m", "D"),
    "code": repeated("007", "1.50", "12", ""),
    "flag": repeated("true", "false"),
    "cover": repeated("None", "Full", "Part"),
    "ticked": repeated("1", ""),
    " padded": AMOUNTS,
}


def cleaner_of(path, **options):
    """The cleaning alone, and what the reader made of the file."""
    options = SplitOptions(**{"target": "label"} | options)
    nothing = make_pipeline(FunctionTransformer())
    return with_cleaning(nothing, path, options)[:-1], read_split(path, options).X


def assert_same(cleaned, expected):
    plain = expected.astype(dict.fromkeys(expected.select_dtypes("category"), object))
    pd.testing.assert_frame_equal(
        cleaned[expected.columns].reset_index(drop=True),
        plain.reset_index(drop=True),
        check_dtype=False,
        rtol=1e-12,
    )


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("cleaning") / "table.csv"
    pd.DataFrame(COLUMNS | {"label": repeated("a", "b", "b", "a", "b")}).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def learnt(path):
    return cleaner_of(path, categorical=("code",))


@pytest.fixture
def clean(path, learnt):
    row = pd.read_csv(path).tail(1)
    return lambda name, cell: learnt[0].transform(row.assign(**{name: cell}))[name].item()


@pytest.mark.parametrize("reading", [{}, {"dtype": str, "keep_default_na": False}])
def test_the_users_file_is_cleaned_as_the_reader_cleans_it(path, learnt, reading):
    cleaner, expected = learnt
    assert len(expected.columns) == len(COLUMNS)
    frame = pd.read_csv(path, **reading)
    assert_same(cleaner.transform(frame), expected)
    for row in (0, 3):
        assert_same(cleaner.transform(frame.iloc[[row], ::-1]), expected.iloc[[row]])


@pytest.mark.parametrize(
    ("name", "cell", "meaning"),
    [
        ("colour", " DARK  Red.", "Dark red"),
        ("colour", "blue", ""),
        ("chord", " C_m", "C_m"),
        ("code", 7, "007"),
        ("day_first", "01/02/2024", 45323),
        ("month_first", "02/01/24", 45323),
        ("day_first", pd.Timestamp("2024-02-01"), 45323),
        ("dollars", "-$1,234,567.5", -1234567.5),
        ("dollars", "($3.50)", -3.5),
        ("euros", "1.234 €", 1234),
        ("euros", 1.234, 1.234),
    ],
)
def test_a_new_cell_is_read_as_its_column_was(clean, name, cell, meaning):
    assert clean(name, cell) == meaning


@pytest.mark.parametrize(
    ("name", "cell"),
    [("day_first", "02/13/2024"), ("iso", "01/02/2024"), ("dollars", "5 €"), ("plain", "1,5")],
)
def test_a_cell_in_another_notation_is_refused(clean, name, cell):
    with pytest.raises(ValueError, match=cell):
        clean(name, cell)


def test_rows_without_a_label_and_columns_without_a_name(tmp_path):
    frame = pd.DataFrame({0: COLUMNS["day_first"], 1: repeated("u", "v"), 2: repeated(*"ab", "")})
    frame.to_csv(tmp_path / "table.csv", index=False, header=False)
    cleaner, expected = cleaner_of(tmp_path / "table.csv", target="3", header=False)
    assert_same(cleaner.transform(frame[frame[2] != ""]), expected)


def test_typed_columns(tmp_path):
    frame = pd.DataFrame({"day": DATES, "on": AMOUNTS > 0, "label": repeated("a", "b")})
    frame.to_parquet(tmp_path / "table.parquet")
    cleaner, expected = cleaner_of(tmp_path / "table.parquet")
    assert_same(cleaner.transform(frame), expected)


def test_a_level_that_pandas_confuses_with_the_gaps_is_pointed_out(tmp_path):
    frame = pd.DataFrame({"cover": repeated("None", "Full", ""), "label": repeated("a", "b")})
    frame.to_csv(tmp_path / "table.csv", index=False)
    with pytest.warns(UserWarning, match="keep_default_na=False"):
        cleaner, expected = cleaner_of(tmp_path / "table.csv")
    assert_same(cleaner.transform(frame), expected)
