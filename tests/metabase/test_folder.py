import csv
from dataclasses import replace

import pytest

from samo.errors import InputError
from samo.evaluation.results import CandidateResult
from samo.metabase.entries import Score, snapshot_of
from samo.metabase.folder import Metabase, read_folder, write_folder
from tests.synthetic import make_entry


def test_awkward_entries_survive_the_round_trip_and_stay_text(tmp_path):
    names = sorted(["=SUM(A1)", "'quoted", 'a,"b"\nc', "carriage\rreturn", "naïve", "007"])
    entries = [make_entry(number, name=name, origin="") for number, name in enumerate(names)]
    failure = CandidateResult(algorithm="svm", status="timed_out", reason="-1, at last")
    entries[0].scores["svm"] = Score.entering(failure)
    result = entries[1].scores["rf"].result
    folds = tuple(fold.model_copy(update={"roc_auc": None}) for fold in result.folds)
    entries[1].scores["rf"] = Score.entering(result.model_copy(update={"folds": folds}))
    del entries[2].measurements["probe"]

    write_folder(tmp_path, Metabase(entries))

    read = read_folder(tmp_path)
    assert read.entries == entries
    assert list(read.snapshots) == [snapshot_of(entries).id]
    with (tmp_path / "datasets.csv").open(newline="", encoding="utf-8") as file:
        assert "'=SUM(A1)" in [row["name"] for row in csv.DictReader(file)]


def test_a_snapshot_is_written_only_when_the_tables_no_longer_give_it(trained, tmp_path):
    write_folder(tmp_path, replace(trained, entries=trained.entries[1:]))
    read = read_folder(tmp_path)
    assert {model.id for model in read.models} == {model.id for model in trained.models}
    assert len(read.snapshots[read.models[0].snapshot_id].datasets) == len(trained.entries)

    write_folder(tmp_path, trained)
    assert not list(tmp_path.glob("snapshots/*"))
    assert {path.name for path in tmp_path.glob("models/*")} == {
        "accuracy.json",
        "accuracy-no-probe.json",
        "f1.json",
    }


def test_exporting_never_overwrites_files_that_it_did_not_write(tmp_path):
    (tmp_path / "scores.csv").write_text("mine")
    with pytest.raises(InputError, match=r"scores\.csv"):
        write_folder(tmp_path, Metabase())
    assert (tmp_path / "scores.csv").read_text() == "mine"


def test_tables_edited_under_their_models_are_refused(trained, tmp_path):
    write_folder(tmp_path, trained)
    path = tmp_path / "datasets.csv"
    path.write_text(path.read_text().replace("set-00,set-00", "set-00,other"))
    with pytest.raises(InputError, match="no longer the ones that its models learnt from"):
        read_folder(tmp_path)


@pytest.mark.parametrize(
    ("table", "text", "cause"),
    [
        ("scores.csv", "name,algorithm\nset-00\n", r"Line 2 of scores\.csv"),
        ("probe.csv", "name,a\nstranger,1\n", "lacks 'stranger'"),
        ("features.csv", "name,a\nset-00,many\n", "'many'"),
        ("versions.json", "{", "Invalid JSON"),
    ],
)
def test_a_damaged_folder_is_refused_with_the_cause(tmp_path, table, text, cause):
    write_folder(tmp_path, Metabase([make_entry(0)]))
    (tmp_path / table).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_folder(tmp_path)
