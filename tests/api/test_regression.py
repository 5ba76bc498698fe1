"""One table of prices through the server, and on into a script and the command line."""

import io
import runpy

import joblib
import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from samo import export
from samo.api.application import create_app
from samo.app.service import Service
from samo.app.transfer import export_folder
from samo.catalogue.registry import CATALOGUES
from samo.cli.application import app
from samo.metabase.folder import read_folder
from samo.settings import Settings
from tests.api.calls import ADMIN, LOCALHOST, detail_of, post_table, start_fit
from tests.synthetic import TINY_SEARCH, make_prices
from tests.waiting import eventually

PRICES, NEW = make_prices(), make_prices(40, seed=1)


def as_csv(frame):
    return frame.assign(price=frame.price.map("${:,.2f}".format)).to_csv(index=False).encode()


@pytest.fixture(scope="module")
def service(both_tasks_folder, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with Service(Settings(home=home, metabase=both_tasks_folder, admin_token="sesame")) as service:
        yield service


@pytest.fixture(scope="module")
def client(service):
    with TestClient(create_app(service), LOCALHOST) as client:
        eventually(lambda: client.get("/readyz").status_code == 200)
        yield client


def finished(client, job_id):
    def job():
        return client.get(f"/v1/jobs/{job_id}", headers=ADMIN).json()

    eventually(lambda: job()["status"] not in ("queued", "running"))
    assert job()["status"] == "succeeded", job()
    return job()["result"]


def test_it_is_ranked_verified_remembered_and_exported(client, tmp_path):
    fields = {"target": "price", "candidates": "lr,knn,spline_linear", "exhaustive": "true"}
    answer = post_table(client, as_csv(PRICES), **fields).json()
    assert (answer["task"], answer["metric_label"]) == ("regression", "RMSE")
    assert answer["dataset"]["target_summary"]["mean"] == pytest.approx(PRICES.price.mean())
    race = finished(client, answer["verification"]["job_id"])
    scores = {row["algorithm"]: row["score"] for row in race["results"] + race["references"]}
    assert scores["mean"] == pytest.approx(PRICES.price.std(), rel=0.02)
    assert scores[race["winner"]] == min(scores["lr"], scores["spline_linear"]) < scores["knn"]
    [entry] = client.get("/v1/recommendations?metric=rmse").json()["items"]
    assert (entry["id"], entry["dataset"]["task"]) == (answer["id"], "regression")

    script, data = tmp_path / "script.py", tmp_path / "prices.csv"
    data.write_bytes(as_csv(PRICES))
    path = f"/v1/recommendations/{answer['id']}/pipeline"
    script.write_text(client.get(path, params={"algorithm": "spline_linear"}).text)
    names = runpy.run_path(str(script))
    parts = names["encoder"], names["estimator"], data
    score = export.cross_validate(*parts, "rmse", **names["OPTIONS"])
    assert score == pytest.approx(scores["spline_linear"])
    joblib.dump(export.train(*parts, **names["OPTIONS"]), tmp_path / "saved")
    assert joblib.load(tmp_path / "saved").score(NEW, NEW.price) > 0.85
    assert "for regression" in detail_of(client.get(path, params={"algorithm": "nb"}), 422)


def test_a_predictor_answers_alike_in_json_csv_and_on_the_command_line(client, tmp_path):
    fields = {"target": "price", "candidates": "lr,spline_linear", "metric": "mae"}
    started = start_fit(client, None, as_csv(PRICES), as_csv(NEW), **fields).json()
    finished(client, started["job_id"])
    path = f"/v1/predictors/{started['id']}"
    report = client.get(path).json()["report"]
    reply = client.post(f"{path}/predictions", json={"rows": NEW.to_dict("records")}).json()
    assert report["test"]["score"] == pytest.approx(np.abs(reply["predictions"] - NEW.price).mean())
    assert (reply["probabilities"], report["confusion"]) == (None, None)

    text = client.post(f"{path}/predictions?format=csv", files={"file": as_csv(NEW)}).text
    table = pd.read_csv(io.StringIO(text))
    assert list(table) == ["prediction", "lower", "upper"]
    assert table.to_numpy() == pytest.approx(np.c_[reply["predictions"], reply["intervals"]])
    (model := tmp_path / "prices.samo").write_bytes(client.get(f"{path}/file").content)
    (rows := tmp_path / "new.csv").write_bytes(as_csv(NEW))
    assert CliRunner().invoke(app, ["predict", str(model), str(rows)]).stdout == text


def test_a_dataset_joins_its_own_meta_base_which_retrains_and_exports(client, service, tmp_path):
    def names(metric):
        return [
            each["name"] for each in client.get(f"/v1/meta-base?metric={metric}").json()["datasets"]
        ]

    upload = {"path": "/v1/admin/datasets", "headers": ADMIN, "target": "price"}
    added = finished(
        client, post_table(client, as_csv(PRICES), "prices.csv", **upload).json()["id"]
    )
    assert set(added["computed"]) == {"features", "probe", *CATALOGUES["regression"]}
    assert "prices" in names("rmse")
    assert "prices" not in names("accuracy")

    request = {"metrics": ["r2"], "probe": True, **TINY_SEARCH}
    finished(client, client.post("/v1/admin/retrain", json=request, headers=ADMIN).json()["id"])
    answer = post_table(client, as_csv(NEW), target="price", metric="r2").json()
    assert 0.5 < answer["ranking"][0]["expected_score"] <= 1

    export_folder(service.database, tmp_path)
    exported = read_folder(tmp_path)
    [entry] = [each for each in exported.entries if each.info.name == "prices"]
    assert entry.info.task == "regression"
    assert 0.15 < entry.scores["lr"].result.mean("rmse") < 0.35
    assert {model.plan.metric for model in exported.models} == {"accuracy", "rmse", "mae", "r2"}
