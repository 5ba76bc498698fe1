"""A saved pipeline and SamoClassifier, given values that training never showed them."""

import pickle

import numpy as np
import pandas as pd
import pytest

from samo import SamoClassifier, export
from samo.tables.options import ReadOptions
from samo.tables.reading import read_table
from tests.tables.spellings import AMOUNTS_AND_TIMES, DATES, NUMBERS

ROW = np.arange(60)
LATE = ROW >= 30
ZONED = pd.Series(pd.date_range("2024-01-01", periods=60, freq="5min", tz="Asia/Tokyo"))


@pytest.fixture(params=["pipeline", "SamoClassifier"])
def train(request, tmp_path, monkeypatch, trained_folder):
    """A tree for the rows, through one door, after a trip through pickle."""
    monkeypatch.setenv("SAMO_METABASE", str(trained_folder))

    def train(X, y, save=pd.DataFrame.to_csv):
        if request.param == "SamoClassifier":
            model = SamoClassifier(probe=False, candidates=["id3"]).fit(X, y)
        else:
            save(X.assign(target=y), tmp_path / "rows", index=False)
            parts = export.encoder_of("id3"), export.estimator_of("id3")
            model = export.train(*parts, tmp_path / "rows")
        return pickle.loads(pickle.dumps(model))

    return train


@pytest.mark.filterwarnings("ignore:.*without a zone")
def test_every_spelling_of_the_reader(train, tmp_path):
    """The expected values are what the reader makes of the new cells, as a table of their own."""
    columns = [*NUMBERS, *DATES, *(cells for cells, _ in AMOUNTS_AND_TIMES)]
    X = pd.DataFrame({f"x{at}": np.resize(cells, 60) for at, cells in enumerate(columns)})
    new = X.map(lambda cell: cell.translate(str.maketrans("459", "847")))
    assert (new != X).any().all()
    new.assign(target=ROW % 2).to_csv(tmp_path / "new", index=False)
    expected = read_table(tmp_path / "new", ReadOptions(decimal=".")).dataset.inputs
    assert not expected.categorical.any()

    model = train(X, ROW % 3)
    read = model.schema_.transform if hasattr(model, "schema_") else model[0].transform
    for row in range(6):
        np.testing.assert_equal(read(new[row : row + 1]).cells[0], expected.cells[row])
    clean = pd.DataFrame(expected.cells, columns=X.columns)
    for name in X.columns[expected.dates]:
        clean[name] = pd.Timestamp("1899-12-30") + pd.to_timedelta(clean[name], "D")
    for name in X.columns[X.iloc[0].str.contains(":") & ~expected.dates]:
        clean[name] = pd.to_timedelta(clean[name], "s")
    np.testing.assert_equal(model.predict_proba(new), model.predict_proba(clean))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("cells", "new"),
    [
        ([f"{10.2 + 2 * (n // 2.5):.1f}K" for n in ROW], ["11.2K", "58.2K"]),
        ([f"{8 + n // 6}:{n % 6}0" for n in ROW], ["8:01", "17:51"]),
        (np.where(LATE, "02134", "01002"), [1002, 2134]),
        (LATE, [0, 1]),
        (LATE.astype(int), [False, True]),
    ],
)
def test_the_one_column_that_decides_the_class(train, cells, new):
    model = train(pd.DataFrame({"x": cells, "noise": ROW % 2}), LATE)
    reordered = pd.DataFrame({"extra": "?", "noise": 0, "x": new})
    assert model.predict(reordered).tolist() == [False, True]


def test_durations(train):
    X = pd.DataFrame({"x": pd.to_timedelta(ROW, "m")})
    assert (train(X, LATE, pd.DataFrame.to_parquet).predict(X + pd.Timedelta("1s")) == LATE).all()


def test_times_that_have_lost_their_zone(train):
    model = train(pd.DataFrame({"x": ZONED}), LATE)
    with pytest.warns(UserWarning, match="'x', times without a zone"):
        assert (model.predict(pd.DataFrame({"x": ZONED.dt.tz_localize(None)})) == LATE).all()


@pytest.mark.parametrize("save", [pd.DataFrame.to_csv, pd.DataFrame.to_parquet])
@pytest.mark.parametrize("classes", [[0, 1], [2, 10], [False, True], [1.0, 2.0], ["007", "x"]])
def test_labels_come_back_with_their_type(train, classes, save):
    X, y = pd.DataFrame({"x": ROW / 7}), np.take(classes, LATE)
    model = train(X, y, save)
    assert repr(model.predict(X).tolist()) == repr(y.tolist())
    assert (repr(model.classes_.tolist()), model.score(X, y)) == (repr(classes), 1)


@pytest.mark.filterwarnings("error::UserWarning")
def test_what_cannot_be_read_is_named(train):
    model = train(pd.DataFrame({"x": [f"{n} kg" for n in ROW % 50]}), LATE)
    with pytest.raises((UserWarning, ValueError), match="column 'x', '5 lb'"):
        model.predict(pd.DataFrame({"x": ["5 lb"]}))


def test_free_text_that_the_candidate_ignores_is_named(monkeypatch, trained_folder):
    monkeypatch.setenv("SAMO_METABASE", str(trained_folder))
    X = pd.DataFrame({"x": ROW / 7, "note": [f"called about invoice {n}" for n in ROW]})
    with pytest.warns(UserWarning, match="free text.*'note'"):
        SamoClassifier(probe=False, candidates=["id3"]).fit(X, LATE)
