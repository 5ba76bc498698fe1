import pytest

from tests.api.calls import ADMIN, detail_of, post_table
from tests.synthetic import TINY_SEARCH
from tests.waiting import eventually


def start_retrain(client, **request):
    response = client.post("/v1/admin/retrain", json=request, headers=ADMIN)
    assert response.status_code == 202
    return response.headers["location"]


def job_past(client, location, *statuses):
    return eventually(
        lambda: (job := client.get(location).json())["status"] not in statuses and job
    )


@pytest.mark.parametrize(
    "header", [None, "Bearer wrong", "Bearer ", "Basic sesame", b"Bearer \xe9"]
)
@pytest.mark.parametrize("call", ["POST /v1/admin/retrain", "POST /v1/admin/models/x/activate"])
def test_admin_calls_need_the_token(client, call, header):
    response = client.request(*call.split(), headers={"Authorization": header} if header else {})
    assert "Authorization: Bearer" in detail_of(response, 401)
    assert response.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"json": {"metric": "f1"}}, "no field 'metric'"),
        ({"json": {"metrics": []}}, "at least 1"),
        ({"json": {"ants": 1}}, "ants"),
        ({"json": {"probe_share": 50}}, "probe_share"),
        ({"json": {"probe_share": 0.5, "probe": False}}, "for models with the probe"),
        ({"data": {"force": "true"}}, "application/json"),
    ],
)
def test_a_bad_retrain_request_is_refused(client, body, cause):
    assert cause in detail_of(client.post("/v1/admin/retrain", headers=ADMIN, **body), 422)


def test_a_cancelled_retrain_makes_way_for_the_next_which_can_be_rolled_back(client):
    past = post_table(client, metric="f1")
    old_id = past.json()["model"]["id"]
    endless = start_retrain(client, metrics=["f1"], ants=500, iterations=2000)
    job_past(client, endless, "queued")
    assert post_table(client, metric="f1").status_code == 201
    assert "admin token" in detail_of(client.delete(endless), 401)
    assert client.delete(endless, headers=ADMIN).json()["status"] == "cancelled"

    quick = start_retrain(client, metrics=["f1"], probe=True, **TINY_SEARCH)
    job = job_past(client, quick, "queued", "running")
    assert (job["status"], job["progress"], job["error"]) == ("succeeded", 1, None)
    (new,) = job["result"]["models"]
    assert new["promoted"]
    assert new["regret"] == new["previous_regret"]
    assert post_table(client, metric="f1").json()["model"]["id"] == new["id"] != old_id
    assert client.get(past.headers["location"]).content == past.content
    assert client.get(endless).json()["result"] is None

    assert client.post(f"/v1/admin/models/{old_id}/activate", headers=ADMIN).json()["active"]
    assert post_table(client, metric="f1").json()["model"]["id"] == old_id
    versions = client.get("/v1/models").json()["items"]
    assert [v["active"] for v in versions if v["metric"] == "f1"] == [False, True]
