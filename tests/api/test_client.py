import io
from functools import partial

import httpx2
import numpy as np
import pandas as pd
import pytest

import samo
from samo.errors import InputError, NotFoundError, NotTrainedError, SamoError, UnavailableError
from samo.library import client as module
from tests.synthetic import make_csv

FRAME = pd.read_csv(io.BytesIO(make_csv()))
X = FRAME.drop(columns="target").assign(
    price=[f"${1000 + 37 * row % 50:,}" for row in range(80)],
    code=pd.Categorical([row % 3 for row in range(80)]),
)
Y = (FRAME.target == "go").astype(int).rename("left")


@pytest.fixture
def through(monkeypatch):
    real = httpx2.Client

    def through(transport, key=None):
        monkeypatch.setattr(httpx2, "Client", partial(real, transport=transport))
        return samo.Client("http://testserver/", key)

    return through


@pytest.fixture
def remote(team, new_key, through):
    with through(team._transport, new_key("client")["Authorization"].split()[1]) as remote:
        yield remote


@pytest.mark.parametrize("features", [X, X[["width", "height"]].to_numpy()], ids=["frame", "array"])
def test_a_table_is_read_as_it_is_in_python(remote, features, trained_folder, monkeypatch):
    monkeypatch.setenv("SAMO_METABASE", str(trained_folder))
    there = remote.recommend(features, Y, probe=False, candidates=["nb", "lr"])
    here = samo.recommend(features, Y, probe=False, candidates=["nb", "lr"])
    assert (there.dataset, there.ranking) == (here.dataset, here.ranking)


def test_the_history_has_every_page(remote, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_PAGE", 1)
    (path := tmp_path / "t.csv").write_bytes(make_csv())
    first, second = remote.recommend(path, "target"), remote.recommend(FRAME, metric="f1")
    assert [entry.id for entry in remote.history()] == [second.id, first.id]
    assert [entry.dataset.name for entry in remote.history(metric="accuracy")] == ["t.csv"]


def test_a_fitted_model_predicts_as_its_download_does(remote, tmp_path):
    model = remote.fit(X, Y, candidates=["nb", "lr"], test=(X[:20], Y[:20].to_numpy()))
    model.save(tmp_path / "model.samo")
    local = samo.load(tmp_path / "model.samo")
    assert (model.report.test.rows, model.classes_.tolist()) == (20, [0, 1])
    for rows in (X[:2].assign(width=[np.nan, 1]), pd.concat([X] * 6)):
        assert remote.predict(model.id, rows).tolist() == local.predict(rows).tolist()
    assert model.predict_proba(X) == pytest.approx(local.predict_proba(X))
    with pytest.warns(UserWarning, match="unknown categories"):
        model.predict(X[:1].assign(colour="mauve"))
    [listed] = remote.predictors()
    listed.delete()
    with pytest.raises(NotFoundError, match="There is no predictor"):
        model.predict(X)


def test_refusals_come_in_the_servers_words(remote, team, through):
    with pytest.raises(InputError, match="There is no field 'metrik'"):
        remote.fit(X, Y, metrik="f1")
    with pytest.raises(SamoError, match="wrong or revoked"):
        through(team._transport, "samo_wrong").history()


def test_a_wait_outlasts_an_outage_and_ends_in_the_jobs_error(through, monkeypatch):
    monkeypatch.setattr(module, "_PAUSE_SECONDS", 0)
    table = {"name": "t", "target": "y", "rows": 9, "classes": 2}
    record = {"id": "1", "job_id": "2", "created_at": 0, "metric": "f1", "dataset": table}
    record |= {"status": "queued", "progress": 0, "error": None, "bytes": None}
    record |= {"metric_label": "macro F1"}
    answers = [
        httpx2.Response(202, json=record),
        None,
        httpx2.Response(502, text="<html>"),
        httpx2.Response(200, json=record | {"status": "failed", "error": "Too few rows."}),
    ]

    def answer(_):
        if answers and (response := answers.pop(0)):
            return response
        raise httpx2.ConnectError("Connection refused")

    remote = through(httpx2.MockTransport(answer))
    with pytest.raises(NotTrainedError, match="Too few rows"):
        remote.fit(X, Y)
    with pytest.raises(UnavailableError, match="testserver failed: Connection refused"):
        remote.history()
