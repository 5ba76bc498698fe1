import io
import os
import time

import pandas as pd
import pytest

import samo
from samo.app.service import Service
from samo.catalogue.paper import PAPER
from samo.profiling.metafeatures.names import NAMES
from samo.tables.options import ReadOptions
from tests.api.calls import detail_of, post_table
from tests.synthetic import make_csv


def newest(client):
    return client.get("/v1/recommendations", params={"limit": 1}).json()["items"]


def test_a_table_gets_nine_ranked_algorithms_and_leaves_no_file(client, trained, scratch):
    response = post_table(client, name="<b>naïve & co.csv")
    answer = response.json()
    assert response.status_code == 201
    assert [ranked["rank"] for ranked in answer["ranking"]] == list(range(1, 10))
    assert {ranked["algorithm"] for ranked in answer["ranking"]} == set(PAPER)
    assert tuple(answer["meta_features"]) == NAMES
    assert (answer["dataset"]["name"], answer["dataset"]["rows"]) == ("<b>naïve & co.csv", 80)
    assert answer["model"]["id"] == trained.models[0].id
    assert answer["model"]["held_out"]["datasets"] == 30
    assert answer["verification"] is None
    assert not list(scratch.iterdir())


def test_python_gives_the_same_answer(client, trained_folder, monkeypatch):
    monkeypatch.setenv("SAMO_METABASE", str(trained_folder))
    frame = pd.read_csv(io.BytesIO(make_csv()))
    here = samo.recommend(frame.drop(columns="target"), frame["target"]).model_dump(mode="json")
    served = post_table(client).json()
    for field in ("ranking", "meta_features", "model"):
        assert here[field] == served[field]


def test_fields_choose_the_model_the_candidates_and_the_columns(client, trained):
    fields = {"probe": "false", "candidates": ["RF, nb", "knn"], "exclude": ["width", "colour"]}
    answer = post_table(client, **fields, target="").json()
    assert answer["model"]["id"] == trained.models[1].id
    assert {ranked["algorithm"] for ranked in answer["ranking"]} == {"rf", "nb", "knn"}
    assert [c["name"] for c in answer["dataset"]["columns"] if c["used"]] == ["height"]


def test_an_answer_is_kept_to_the_byte_until_it_is_deleted(client, served):
    response = post_table(client, name="kept.csv", metric="f1")
    location, answer = response.headers["location"], response.json()
    assert client.get(location).content == response.content
    with Service(served.settings) as restarted:
        assert restarted.past_answer(answer["id"]) == response.text

    filters = {"dataset": "kept.csv", "top_algorithm": answer["ranking"][0]["algorithm"]}
    (entry,) = client.get("/v1/recommendations", params=filters).json()["items"]
    assert (entry["id"], entry["ranking"]) == (answer["id"], answer["ranking"])

    assert client.delete(location).status_code == 204
    assert answer["id"] in detail_of(client.get(location), 404)


def test_meta_features_are_those_of_a_recommendation_and_are_not_kept(client):
    recommended, before = post_table(client).json(), newest(client)
    measured = post_table(client, path="/v1/meta-features").json()
    assert measured["meta_features"] == recommended["meta_features"]
    assert newest(client) == before


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ({"content": b""}, 422, ""),
        ({"content": b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"}, 422, ""),
        ({"content": make_csv().replace(b",go", b",stay")}, 422, "class"),
        ({"content": make_csv(rows=6000)}, 413, "100,000 bytes"),
        ({"content": bytes(2**21)}, 413, "100,000 bytes"),
        ({"target": "targt"}, 422, "target"),
        ({"target": ["target", "colour"]}, 422, "'target' was sent 2 times"),
        ({"metric": "speed"}, 422, "Choose one of: accuracy"),
        ({"candidates": "rf,xgb"}, 422, "'knn'"),
        ({"probe": "perhaps"}, 422, "probe"),
        ({"metrik": "f1"}, 422, "no field 'metrik'"),
        ({"path": "/v1/recommendations?metric=f1"}, 422, "'metric' in the body"),
        ({"metric": "arr1"}, 503, "no model yet for arr1"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(client, scratch, arguments, status, cause):
    before = newest(client)
    assert cause in detail_of(post_table(client, **arguments), status)
    assert newest(client) == before
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    "body", [{}, {"data": {"file": "table.csv"}}, {"content": make_csv()}, {"json": {"file": "x"}}]
)
def test_a_request_without_an_upload_is_told_how_to_make_one(client, body):
    assert "-F file=@" in detail_of(client.post("/v1/recommendations", **body), 422)


def test_an_upload_of_undeclared_length_is_cut_off_at_the_limit(client):
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="t.csv"\r\n\r\n'
    response = client.post(
        "/v1/recommendations",
        content=iter([head, bytes(2**21)]),
        headers={"Content-Type": "multipart/form-data; boundary=x"},
    )
    assert "100,000 bytes" in detail_of(response, 413)


@pytest.mark.parametrize(
    ("mishap", "seconds", "cause"), [(os._exit, None, "died"), (time.sleep, 0.1, "stopped after")]
)
def test_a_lost_worker_fails_one_request(client, scratch, monkeypatch, mishap, seconds, cause):
    pool = client.app_state["server"]._pool
    submit = pool.submit
    with monkeypatch.context() as patch:
        patch.setattr(pool, "submit", lambda *_, **__: submit(mishap, 99, seconds=seconds))
        assert cause in detail_of(post_table(client, name=cause), 503)
    assert not list(scratch.iterdir())
    assert post_table(client, name=cause).status_code == 201


@pytest.mark.parametrize("path", ["/v1/recommendations", "/v1/meta-features"])
def test_every_reading_option_is_a_documented_field(client, path):
    document = client.get("/openapi.json").json()
    body = document["paths"][path]["post"]["requestBody"]["content"]["multipart/form-data"]
    form = document["components"]["schemas"][body["schema"]["$ref"].rpartition("/")[2]]
    assert {"file", *ReadOptions.model_fields} <= set(form["properties"])
