import numpy as np
import pandas as pd
import pytest

from samo.errors import InputError, LimitError
from samo.fusion.command import folding
from samo.fusion.command.acquiring import Purchase
from samo.fusion.command.folding import Folded
from tests.fusion.command.tables import read

VIEWS = {"held": "size:seen", "lab": "lab*"}


@pytest.fixture
def frame():
    """The last six rows have no lab results, and the last four no label."""
    rows = np.arange(36)
    frame = pd.DataFrame(
        {
            "id": [f"R{n}" for n in rows],
            "size": 1.125 + rows % 7 / 4,
            "colour": np.take(["red", "blue", "green"], rows % 3),
            "seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(rows * 2, "D"),
            "lab_a": np.where(rows < 30, rows % 5 + 0.5, np.nan),
            "lab_b": np.where(rows < 30, np.take(["low", "high"], rows // 3 % 2), None),
            "y": np.where(rows < 32, np.take(["no", "yes"], rows % 2), None),
        }
    )
    frame.loc[35, "colour"] = "pink"
    return frame


@pytest.fixture
def saved(frame, tmp_path):
    def save(before="", after="", **options):
        path = tmp_path / "table.csv"
        path.write_text(before + frame.to_csv(index=False, lineterminator="\n", **options) + after)
        return path

    return save


def test_unlabelled_rows_are_kept_with_their_place_in_the_file(frame, saved):
    table = read(saved(before="Samples\n\n"), VIEWS)
    assert table.row_numbers.tolist() == list(range(4, 40))
    assert table.identifiers.to_pylist() == frame["id"].tolist()
    assert table.labels.tolist() == [0, 1] * 16 + [-1] * 4
    assert table.present.tolist() == [[True, True]] * 30 + [[True, False]] * 6
    assert table.features["colour"].tolist() == frame["colour"].tolist()
    assert table.report.columns[0].reason == "in no view"


def test_every_way_of_saving_gives_the_same_views(frame, saved, tmp_path):
    plain = read(saved(), VIEWS).features
    frame.to_parquet(tmp_path / "table.parquet")
    frame.to_excel(tmp_path / "table.xlsx", index=False)
    german = saved(sep=";", decimal=",", date_format="%d/%m/%Y")
    for path in (german, tmp_path / "table.parquet", tmp_path / "table.xlsx"):
        pd.testing.assert_frame_equal(read(path, VIEWS).features, plain)


def test_a_total_or_a_note_is_not_a_row_to_rank(frame, saved):
    total = f"Total,{frame['size'].sum()},,,{frame['lab_a'].sum()},,\n"
    table = read(saved(after=f"{total},,Checked in May,,,,\n"), VIEWS)
    assert table.row_numbers.tolist() == list(range(2, 38))


def test_a_column_in_no_view_cannot_stop_the_reading(frame, saved):
    frame["due"] = [f"0{1 + n % 9}/0{1 + n % 4}/2024" for n in range(36)]
    assert "due" not in read(saved(), VIEWS).features


def test_unticked_boxes_are_not_an_absent_view(frame, saved):
    frame["box"] = ["x", None, None] * 12
    assert read(saved(), {"held": "size", "boxes": "box"}).present.all()


def test_a_view_without_a_usable_column_is_refused(saved):
    with pytest.raises(InputError, match=r"'names' has no column .*'id': its values hardly ever"):
        read(saved(), {**VIEWS, "names": "id"})


def test_folds_encode_from_their_training_rows_and_leave_absent_views_empty(saved):
    table = read(saved(), VIEWS)
    folded = Folded.of(table, np.arange(32), np.arange(32, 36), 4, seed=0)
    for fold, (train, _) in enumerate(folded.folds):
        cells = folded.matrix(fold, np.arange(36))
        assert cells[train, 0].mean() == pytest.approx(0, abs=1e-9)
        assert np.isnan(cells[30:, folded.positions["lab"]]).all()
        assert np.isnan(cells).sum() == 6 * len(folded.positions["lab"])


def test_the_costly_view_is_the_emptiest_or_else_the_last(saved):
    purchase = Purchase.of(read(saved(), {"lab": "lab*", "held": "size"}), None, seed=0)
    assert (purchase.name, purchase.rest.tolist()) == ("lab", list(range(30, 36)))
    assert Purchase.of(read(saved(), {"a": "size", "b": "colour"}), None, seed=0).name == "b"


def test_too_few_rows_with_the_costly_view_are_refused(frame, saved):
    frame.loc[10:, ["lab_a", "lab_b"]] = None
    with pytest.raises(InputError, match="has 10 such rows"):
        Purchase.of(read(saved(), VIEWS), None, seed=0)


def test_past_the_limits_rows_are_sampled_and_columns_refused(saved, monkeypatch):
    table = read(saved(), VIEWS)
    monkeypatch.setattr(folding, "MOST_ROWS", 20)
    purchase = Purchase.of(table, "lab", seed=0)
    assert np.bincount(table.labels[purchase.tested]).tolist() == [10, 10]
    assert sorted([*purchase.tested, *purchase.rest]) == list(range(36))
    monkeypatch.setattr(folding, "MOST_INPUTS", 8)
    with pytest.raises(LimitError, match="have 9 columns"):
        Purchase.of(table, "lab", seed=0)


def test_unlabelled_rows_keep_a_decimal_mark_that_the_file_leaves_in_doubt(frame, saved):
    frame["lab_a"] += 1.125
    table = read(saved(sep=";", decimal=","), VIEWS)
    assert table.features["size"].tolist() == frame["size"].tolist()
