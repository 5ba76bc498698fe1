import pytest
from fastapi.testclient import TestClient

from samo.api.application import create_app
from samo.app.service import Service
from samo.settings import admin_token
from tests.api.calls import detail_of, post_table


@pytest.mark.parametrize(
    ("call", "status", "cause"),
    [
        ("GET /v1/nothing", 404, "/docs"),
        ("GET /v1/jobs/nothing", 404, "no job 'nothing'"),
        ("PUT /v1/models", 405, "does not take PUT"),
        ("GET /v1/recommendations?limit=0", 422, "limit"),
        ("GET /v1/recommendations?since=yesterday", 422, "since"),
        ("GET /v1/recommendations?before=2027", 422, "like 2027-01-31"),
        ("GET /v1/recommendations?algorithm=rf", 422, "no field 'algorithm'"),
        ("GET /v1/datasets?cursor=x", 422, "next_cursor"),
    ],
)
def test_every_error_is_a_problem(client, call, status, cause):
    assert cause in detail_of(client.request(*call.split()), status)


def test_a_fault_is_a_problem_that_reveals_nothing(client, monkeypatch):
    monkeypatch.setattr(Service, "list_models", lambda *_: {}["secret"])
    assert "secret" not in detail_of(client.get("/v1/models"), 500)


@pytest.mark.parametrize(("path", "key"), [("/v1/datasets", "name"), ("/v1/models", "id")])
def test_pages_add_up_to_the_whole_list(client, path, key):
    walked, page = [], {"next_cursor": ""}
    while page["next_cursor"] is not None:
        page = client.get(path, params={"limit": 2, "cursor": page["next_cursor"]}).json()
        walked += [item[key] for item in page["items"]]
    assert len(walked) >= 3
    assert walked == [item[key] for item in client.get(path).json()["items"]]


def test_a_dataset_is_listed_with_its_scores_in_the_chosen_metric(client, trained):
    (listed,) = client.get("/v1/datasets", params={"limit": 1, "metric": "f1"}).json()["items"]
    scores = trained.entries[0].known().scores["f1"]
    assert (listed["scores"], listed["best_algorithm"]) == (scores, max(scores, key=scores.get))


def test_every_documented_answer_is_typed_and_every_error_a_problem(client):
    for operations in client.get("/openapi.json").json()["paths"].values():
        for operation in operations.values():
            for status, response in operation["responses"].items():
                if status[0] != "2":
                    assert list(response["content"]) == ["application/problem+json"]
                elif status != "204":
                    assert response["content"]
                    for kind, content in response["content"].items():
                        is_file = kind.startswith("text/") or kind == "application/octet-stream"
                        assert is_file or "$ref" in content["schema"]


def test_an_exposed_server_with_no_model_says_so(empty_service):
    with TestClient(create_app(empty_service, exposed=True)) as client:
        assert client.get("/healthz").status_code == 200
        assert detail_of(client.get("/readyz"), 503)
        client.headers["Authorization"] = f"Bearer {admin_token(empty_service.settings)}"
        assert "samo train" in detail_of(post_table(client), 503)
