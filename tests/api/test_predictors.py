import io
import json

import pandas as pd
import pytest
import sqlalchemy as sa

import samo
from samo.api import forms, predictions
from samo.app.hosting import Host
from samo.app.replies import Reply
from samo.errors import NotFoundError
from samo.store import keys, schema
from samo.store.identity import new_id
from tests.api.calls import ADMIN, bearer, detail_of, start_fit
from tests.synthetic import make_csv
from tests.waiting import eventually

ROW = {"colour": "red", "height": 0.5, "width": 2}
NEW = pd.read_csv(io.BytesIO(make_csv(seed=1, rows=150))).drop(columns="target")


def ended(team, path):
    def look():
        found = team.get(path, headers=ADMIN).json()
        return found["status"] not in ("queued", "running") and found

    return eventually(look)


def held_by(service, table, owner):
    with service.database.reading() as connection:
        return connection.scalar(sa.select(sa.func.count()).where(table.c.owner == owner))


@pytest.fixture(scope="module")
def ada(team_service):
    with team_service.database.writing() as connection:
        return bearer(keys.create(connection, new_id()).key)


@pytest.fixture(scope="module")
def started(team, ada):
    return start_fit(team, ada, test=make_csv(seed=2, rows=30), metric="f1")


@pytest.fixture(scope="module")
def path(team, started):
    assert started.status_code == 202, started.text
    assert ended(team, started.headers["location"])["error"] is None
    return started.headers["location"]


@pytest.fixture(scope="module")
def local(team, ada, path, tmp_path_factory):
    file = tmp_path_factory.mktemp("model") / "model.samo"
    file.write_bytes(team.get(f"{path}/file", headers=ada).content)
    return samo.load(file)


@pytest.fixture
def ask(team, ada, path):
    def ask(query="", headers=(), **request):
        return team.post(f"{path}/predictions{query}", headers=ada | dict(headers), **request)

    return ask


@pytest.fixture
def setting(team_service, monkeypatch):
    return lambda name, value: monkeypatch.setitem(vars(team_service.settings), name, value)


def test_a_fit_ends_in_a_report_and_leaves_no_rows(team, team_service, ada, started, path, local):
    found = team.get(path, headers=ada).json()
    job = team.get(f"/v1/jobs/{started.json()['job_id']}", headers=ada).json()
    assert (found["status"], found["classes"]) == ("succeeded", ["go", "stay"])
    assert (job["kind"], job["result"]) == ("fit", {"predictor_id": found["id"]})
    assert found["report"] == local.report.model_dump(mode="json")
    assert (local.report.metric, local.report.test.rows) == ("f1", 30)
    assert {row.algorithm for row in local.report.leaderboard} == {"nb", "lr"}
    assert team.get("/v1/predictors", headers=ada).json()["items"] == [found]
    assert held_by(team_service, schema.uploads, job["id"]) == 0


@pytest.mark.parametrize("way", ["few rows", "many rows", "long JSON", "file"])
def test_every_way_of_asking_gives_the_files_own_predictions(ask, local, way):
    rows = NEW[:3] if way == "few rows" else NEW
    body = json.dumps({"rows": rows.to_dict("records")})
    if way == "file":
        response = ask(files={"file": ("new.csv", rows.to_csv(index=False))})
    else:
        padding = " " * forms.FEW_ROWS_BYTES * (way == "long JSON")
        response = ask(content=body + padding, headers={"Content-Type": "application/json"})
    reply = Reply.model_validate_json(response.content)
    assert reply.predictions == local.predict(rows).tolist()
    shares = pd.DataFrame(reply.probabilities)[["go", "stay"]].to_numpy()
    assert shares == pytest.approx(local.predict_proba(rows))


def test_csv_comes_on_request(ask, local):
    by_query = ask("?format=csv", json={"rows": [ROW]})
    by_header = ask(headers={"Accept": "text/csv"}, files={"file": ("n", NEW.to_csv(index=False))})
    assert by_query.text.startswith("prediction,probability_go,probability_stay\ngo,")
    assert by_header.headers["content-type"].startswith("text/csv")
    assert list(pd.read_csv(io.StringIO(by_header.text)).prediction) == list(local.predict(NEW))


def test_doubtful_cells_get_warnings_and_no_rows_get_no_predictions(ask):
    reply = ask(json={"rows": [ROW | {"colour": "mauve", "height": None, "width": 10**30}]}).json()
    assert [warning["code"] for warning in reply["warnings"]] == ["unseen_categories"]
    assert ask(json={"rows": []}).json() == {"predictions": [], "probabilities": [], "warnings": []}


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"json": {"rows": [{"width": 1}]}}, "lack columns"),
        ({"json": {"rows": [ROW | {"width": [1]}]}}, "rows.0.width: This is not a single value"),
        ({"json": [ROW]}, 'Send {"rows"'),
        ({"content": "width\n1"}, "The rows are missing"),
        ({"files": {"file": ("n", "width,other\n1,2\n")}}, "lack columns"),
        ({"files": {"file": ("n", "a")}, "data": {"target": "a"}}, "no field 'target'"),
        ({"files": [("file", ("n", "a"))] * 2}, "sent 2 times"),
        ({"query": "?format=xml", "json": {"rows": [ROW]}}, "format=csv"),
    ],
)
def test_unusable_rows_are_refused_in_words(ask, scratch, request_, words):
    assert words in detail_of(ask(**request_), 422)
    assert not list(scratch.iterdir())


def test_json_past_its_limit_is_sent_to_the_file(ask, monkeypatch):
    monkeypatch.setattr(predictions, "_MOST_JSON_BYTES", forms.FEW_ROWS_BYTES)
    assert "as a `file`" in detail_of(ask(json={"rows": [ROW] * 2000}), 413)


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"content-type": "application/json", "content-length": "99"}, False),
        ({"content-type": "application/json", "content-length": "99999"}, True),
        ({"content-type": "application/json"}, True),
        ({"content-type": "multipart/form-data", "content-length": "99"}, True),
    ],
)
def test_all_but_a_few_rows_pass_the_guards_of_uploads(headers, expected):
    scope = {"method": "POST", "root_path": "/samo", "path": "/samo/v1/predictors/1/predictions"}
    raw = [(name.encode(), value.encode()) for name, value in headers.items()]
    assert forms.is_upload(scope | {"headers": raw}) is expected


def test_another_key_finds_nothing(team, new_key, started, path, ask):
    ask(json={"rows": [ROW]}).raise_for_status()  # so that it is loaded
    bob = new_key("bob")
    assert team.get("/v1/predictors", headers=bob).json()["items"] == []
    for response in (
        team.get(path, headers=bob),
        team.get(f"{path}/file", headers=bob),
        team.post(f"{path}/predictions", json={"rows": [ROW]}, headers=bob),
        team.post(f"{path}/predictions", files={"file": ("n", make_csv())}, headers=bob),
        team.delete(path, headers=bob),
        team.delete(f"/v1/jobs/{started.json()['job_id']}", headers=bob),
    ):
        detail_of(response, 404)


def test_what_cannot_be_trained_is_refused_before_anything_is_stored(team, new_key, path, ada):
    key = new_key("eve")
    model = team.get(f"{path}/file", headers=ada).content
    detail_of(start_fit(team, key, content=model), 422)
    assert "no column 'tagret'" in detail_of(start_fit(team, key, target="tagret"), 422)
    assert "SAMO_MAX_FIT_SECONDS" in detail_of(start_fit(team, key, seconds=1e6), 422)
    assert team.get("/v1/predictors", headers=key).json()["items"] == []


def test_the_quota_counts_predictors_and_bytes(team, ada, path, setting):
    setting("max_predictors", 1)
    assert "SAMO_MAX_PREDICTORS" in detail_of(start_fit(team, ada), 429)
    setting("max_predictors", 2)
    setting("max_predictor_bytes", team.get(path, headers=ada).json()["bytes"])
    assert "SAMO_MAX_PREDICTOR_BYTES" in detail_of(start_fit(team, ada), 429)


def test_a_cancelled_fit_frees_its_place_and_one_past_the_quota_is_not_kept(
    team, team_service, new_key, setting
):
    key = new_key("cy")
    setting("max_predictors", 1)
    setting("max_predictor_bytes", 100)
    first = start_fit(team, key, candidates="all").json()
    asked = f"/v1/predictors/{first['id']}/predictions"
    assert "still in training" in detail_of(team.post(asked, json={"rows": []}, headers=key), 409)
    assert team.delete(f"/v1/jobs/{first['job_id']}", headers=key).json()["status"] == "cancelled"
    assert "cancelled" in detail_of(team.post(asked, json={"rows": []}, headers=key), 409)

    second = ended(team, start_fit(team, key).headers["location"])
    assert (second["status"], second["report"]) == ("failed", None)
    assert "do not fit into your quota" in second["error"]
    assert held_by(team_service, schema.predictor_files, second["id"]) == 0


def test_a_predictor_too_large_for_the_cache_is_left_to_a_worker(team_service, path, setting):
    setting("predictor_cache", 100)
    host, body = Host(team_service, None), json.dumps({"rows": [ROW]})
    assert host.predict_here(path.rpartition("/")[2], None, body, "json") is None


def test_a_deleted_predictor_is_gone_from_every_replica(team, team_service, new_key):
    key = new_key("di")
    # No ranker is trained for this metric, so the candidates keep a fixed order.
    found = ended(team, start_fit(team, key, metric="roc_auc").headers["location"])
    assert "not_ranked" in [warning["code"] for warning in found["report"]["warnings"]]
    replica, asked = Host(team_service, None), (found["id"], None, json.dumps({"rows": [ROW]}))
    assert replica.predict_here(*asked, "csv").startswith(b"prediction,")

    assert team.delete(f"/v1/predictors/{found['id']}", headers=key).status_code == 204
    with pytest.raises(NotFoundError):
        replica.predict_here(*asked, "csv")
    replica.sweep()
    assert not replica._cache
    assert held_by(team_service, schema.predictor_files, found["id"]) == 0
    detail_of(team.get(f"/v1/jobs/{found['job_id']}", headers=key), 404)
