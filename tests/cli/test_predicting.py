import io
import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import samo
from samo.cli.application import app
from tests.predictors.fits import make_frame

FIT = ("fit", "train.csv", "--target", "left", "--candidates", "lda,nb", "--no-blend")
FRAME, NEW = make_frame(120), make_frame(50, seed=1)


@pytest.fixture(autouse=True)
def _in_a_new_home(monkeypatch, tmp_path, tmp_path_factory):
    monkeypatch.setenv("SAMO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SAMO_METABASE", str(tmp_path_factory.mktemp("no_rankers")))
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("train.csv", index=False)
    NEW.to_csv("new.csv", index=False)


def run(*arguments, code=0):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def predictions(*arguments):
    return pd.read_csv(io.StringIO(run("predict", *arguments).stdout), dtype={"prediction": str})


def test_the_test_score_is_that_of_the_predictions_at_every_door():
    result = run(*FIT, "--test", "new.csv", "--out", "m.samo", "--json")
    report, said = json.loads(result.stdout), predictions("m.samo", "new.csv")
    assert "Training: 100%" in result.stderr
    assert list(said) == ["prediction", "probability_no", "probability_yes"]
    assert report["test"]["score"] == (said.prediction == NEW.left).mean()
    np.testing.assert_allclose(said.iloc[:, 1:], samo.load("m.samo").predict_proba(NEW), atol=1e-8)


def test_each_row_gets_a_prediction_whatever_the_columns_order_and_gaps():
    assert "majority class" in run(*FIT, "--out", "m.samo").stdout
    odd = NEW[["plan", "noise", "fee"]].copy()
    odd.loc[3] = None
    odd.loc[4, "plan"] = "unheard of"
    odd.to_csv("odd.csv", index=False)
    result = run("predict", "m.samo", "odd.csv", "--out", "said.csv")
    assert (result.stdout, result.stderr.count("unheard of")) == ("", 1)
    assert (
        pd.read_csv("said.csv").drop([3, 4]).equals(predictions("m.samo", "new.csv").drop([3, 4]))
    )


def test_a_refused_file_leaves_the_earlier_predictions():
    run(*FIT, "--out", "m.samo")
    NEW.drop(columns="fee").to_csv("short.csv", index=False)
    Path("said.csv").write_text("earlier")
    assert "'fee'" in run("predict", "m.samo", "short.csv", "--out", "said.csv", code=2).stderr
    assert Path("said.csv").read_text() == "earlier"


@pytest.mark.parametrize("labels", [[10, 2], [True, False]])
def test_a_loaded_model_gives_labels_with_their_type(labels):
    FRAME.assign(left=np.where(FRAME.left == "yes", *labels)).to_csv("train.csv", index=False)
    run(*FIT, "--out", "m.samo")
    assert repr(np.unique(samo.load("m.samo").predict(NEW)).tolist()) == repr(sorted(labels))


@pytest.mark.parametrize(
    ("labels", "written"),
    [(["-1", "<=50K"], {"-1", "<=50K"}), (["=SUM(A1)", "-"], {"'=SUM(A1)", "-"})],
)
def test_only_a_label_that_a_spreadsheet_would_run_is_changed(labels, written):
    FRAME.assign(left=np.where(FRAME.left == "yes", *labels)).to_csv("train.csv", index=False)
    run(*FIT, "--out", "m.samo")
    assert set(predictions("m.samo", "new.csv").prediction) == written


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((*FIT, "--out", "train.csv"), "would overwrite"),
        ((*FIT, "--out", "absent/m.samo"), "does not exist"),
        ((*FIT, "--out", "m.samo", "--seconds", "0"), "greater than 0"),
        ((*FIT, "--out", "m.samo", "--test", "unlabelled.csv"), "no column 'left'"),
        (("predict", "train.csv", "new.csv"), "not a samo model"),
        (("predict", "absent.samo", "new.csv"), "No such file"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    NEW.drop(columns="left").to_csv("unlabelled.csv", index=False)
    assert cause in run(*arguments, code=2).stderr


def test_the_version_is_the_installed_one():
    assert run("--version").stdout == f"samo {version('samo')}\n"
