"""Pickles that release 0.2.0 wrote, against the answers that it gave."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import samo
from samo.errors import InputError
from tests.migrations import tables
from tests.migrations.released.write_0_2_0 import CLASSIFIERS, FUSION

pytestmark = [
    pytest.mark.filterwarnings("ignore:.*unknown categories"),
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(Path(__file__).parent / "released" / "0.2.0.zip", home)
    return home


@pytest.fixture(scope="module")
def answered(folder):
    return json.loads((folder / "answered.json").read_text())


@pytest.fixture
def opened(folder):
    return lambda name: pickle.loads((folder / f"{name}.pickle").read_bytes())


def includes(now, then):
    if isinstance(then, dict):
        return all(includes(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(includes, now, then))
    return now == then


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_classifier_predicts_as_it_did(opened, answered, name):
    (table, classes, _), model, then = CLASSIFIERS[name], opened(name), answered[name]
    assert type(model) is samo.SamoClassifier
    assert model.algorithm_ == name.partition("-")[0]
    assert repr(model.classes_.tolist()) == repr(sorted(classes))
    assert model.predict(table(new=True)).tolist() == then["predict"]
    # Today no probability is quite 0.
    tolerance = 1e-4 * len(classes)
    np.testing.assert_allclose(
        model.predict_proba(table(new=True)), then["predict_proba"], atol=tolerance
    )


@pytest.mark.parametrize("name", ["lr", "svm", "knn"])
def test_its_recommendation_is_whole(opened, answered, name):
    answer = opened(name).recommendation_
    assert includes(answer.model_dump(mode="json"), answered[name]["recommendation"])
    assert answer.beyond == []
    assert answer.task == "classification"
    assert name in str(answer)
    assert name in answer._repr_html_()
    assert answer.to_frame().algorithm.tolist() == [name]


def test_its_pipeline_still_takes_cleaned_columns(opened, answered):
    model = opened("knn")
    cleaned = pd.DataFrame(tables.plain(new=True), columns=model.pipeline_.feature_names_in_)
    assert model.classes_[model.pipeline_.predict(cleaned)].tolist() == answered["knn"]["predict"]


def test_it_reads_rows_in_the_ways_of_today(opened):
    model, rows = opened("lr"), tables.messy(new=True)
    expected = model.predict_proba(rows)
    retyped = rows.astype({"postcode": int, "member": int}).drop(columns=["id", "remark"])
    np.testing.assert_allclose(model.predict_proba(retyped.iloc[:, ::-1]), expected)
    np.testing.assert_allclose(model.predict_proba(rows[7:8]), expected[7:8])
    with pytest.raises(InputError, match=r"'size'.*dates"):
        model.predict(rows.assign(size=rows["local"]))


def test_its_training_rows_raise_no_doubt(opened):
    assert opened("lr").predictor_.answer(tables.messy()).warnings == []


@pytest.mark.parametrize("name", ["lr", "svm", "cnn", "knn", "nb"])
def test_it_can_be_stored_in_the_ways_of_today(opened, tmp_path, name):
    model, rows = opened(name), CLASSIFIERS[name][0](new=True)
    again = pickle.dumps(model)
    assert b"samo.migrations" not in again
    assert b"samo.advisor" not in again
    model.save(tmp_path / "model.samo")
    for copy in pickle.loads(again), samo.load(tmp_path / "model.samo"):
        np.testing.assert_array_equal(copy.predict(rows), model.predict(rows))
        np.testing.assert_allclose(copy.predict_proba(rows), model.predict_proba(rows))


def test_its_report_claims_no_measurement(opened):
    model = opened("svm")
    assert model.report_.estimate.score is None
    assert model.importances_.empty
    assert [notice.code for notice in model.report_.warnings] == ["not_measured"]
    assert model.leaderboard_.algorithm.tolist() == ["svm"]


def test_an_unfitted_one_keeps_its_arguments_and_gains_the_new(opened):
    model = opened("unfitted")
    expected = samo.SamoClassifier("f1", exclude=["id"], candidates=model.candidates)
    assert clone(model).get_params() == expected.get_params()
    assert len(model.candidates) == 9
    assert not hasattr(model, "predictor_")


@pytest.mark.parametrize("name", ["lr-pipeline", "cnn-pipeline"])
def test_a_saved_pipeline_predicts_as_it_did(folder, answered, name):
    said = joblib.load(folder / f"{name}.joblib").predict_proba(pd.read_csv(folder / "table.csv"))
    np.testing.assert_allclose(said, answered[name], atol=1e-5)


@pytest.mark.parametrize(("name", "method"), FUSION.items())
def test_a_fusion_estimator_answers_as_it_did(opened, answered, name, method):
    said = getattr(opened(name), method)(tables.plain(new=True)[:5])
    np.testing.assert_allclose(said, answered[name], atol=1e-5)


def test_joblib_opens_one_in_a_process_that_has_not_imported_samo(folder):
    code = "import joblib, sys; print(joblib.load(sys.argv[1]).predictor_)"
    printed = subprocess.check_output([sys.executable, "-c", code, folder / "lr.joblib"], text=True)
    assert printed == "Predictor(100% lr)\n"
