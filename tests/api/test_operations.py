import errno
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
import sqlalchemy as sa
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from samo.api.application import create_app
from samo.app.server import Server
from samo.app.service import Service
from samo.errors import InputError
from samo.logs import JsonLines
from samo.settings import Settings
from tests.api.calls import ADMIN, LOCALHOST, bearer, detail_of, post_table
from tests.databases import KINDS, on_postgres
from tests.live import LiveServer, have_ended
from tests.synthetic import make_csv
from tests.waiting import eventually


def metric(client, name, **labels):
    families = text_string_to_metric_families(client.get("/metrics", headers=ADMIN).text)
    samples = [sample for family in families for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def test_requests_are_counted_by_their_routes_pattern(client):
    labels = {"method": "GET", "route": "/v1/jobs/{id}", "status": "404"}
    before = metric(client, "samo_requests_total", **labels)
    client.get("/v1/jobs/one")
    client.get("/v1/jobs/another")
    assert metric(client, "samo_requests_total", **labels) == before + 2


def test_a_request_id_is_echoed_if_it_is_plain(client):
    def answered(offered):
        return client.get("/healthz", headers={"X-Request-ID": offered}).headers["x-request-id"]

    assert answered("abc-123") == "abc-123"
    assert answered('"}{').isalnum()


def test_a_fault_is_logged_by_type_and_place_without_its_message(client, monkeypatch, caplog):
    caplog.handler.setFormatter(JsonLines())
    monkeypatch.setattr(Service, "list_models", lambda *_: float("a cell"))
    response = client.get("/v1/models")
    [line] = [line for line in map(json.loads, caplog.text.splitlines()) if "exception" in line]
    assert line["request_id"] in detail_of(response, 500)
    assert line["exception"][0] == "ValueError"
    assert __file__ in line["exception"][-1]
    assert "a cell" not in caplog.text


def test_a_full_queue_says_when_to_return_and_stores_nothing(
    team, team_service, new_key, monkeypatch
):
    monkeypatch.setattr(team_service, "settings", Settings(max_jobs=1))
    key = new_key("eager")
    first, second = (post_table(team, headers=key, exhaustive=True) for _ in range(2))
    assert "SAMO_MAX_JOBS" in detail_of(second, 429)
    assert int(second.headers["retry-after"]) > 0
    assert len(team.get("/v1/recommendations", headers=key).json()["items"]) == 1
    assert metric(team, "samo_jobs", kind="verify") >= 1
    team.delete(first.headers["location"], headers=key)


def test_a_crowded_server_turns_uploads_away_but_answers_quick_calls(tmp_path, monkeypatch):
    entered, released = threading.Event(), threading.Event()

    def stuck(*_):
        entered.set()
        released.wait()
        raise InputError("Released.")

    monkeypatch.setattr(Server, "recommend", stuck)
    with (
        Service(Settings(home=tmp_path, metabase=tmp_path, max_uploads=1)) as service,
        TestClient(create_app(service), LOCALHOST) as client,
        ThreadPoolExecutor() as threads,
    ):
        first = threads.submit(post_table, client)
        entered.wait(60)
        crowded, quick = post_table(client), client.get("/v1/models")
        released.set()
        assert "too many uploads" in detail_of(crowded, 503)
        assert int(crowded.headers["retry-after"]) > 0
        assert quick.is_success
        assert first.result().status_code == post_table(client).status_code == 422


@pytest.mark.skipif("postgresql" not in KINDS, reason="Needs .ci/with-postgres")
def test_a_database_outage_is_a_503_that_passes(team, team_service, new_key):
    key = new_key("patient")
    name = sa.make_url(team_service.settings.database_url.get_secret_value()).database
    on_postgres(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    on_postgres(
        f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    answers = [team.get("/v1/models", headers=who) for who in (key, ADMIN)]
    on_postgres(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert all("database is down" in detail_of(answer, 503) for answer in answers)
    assert team.get("/v1/models", headers=key).is_success


@pytest.mark.skipif("postgresql" not in KINDS, reason="Needs .ci/with-postgres")
def test_a_read_only_database_is_a_503_and_not_ready_until_it_passes(team, team_service):
    name = sa.make_url(team_service.settings.database_url.get_secret_value()).database
    on_postgres(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    on_postgres(
        f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    answers = [post_table(team, headers=ADMIN), team.get("/readyz")]
    reading = team.get("/v1/models", headers=ADMIN)
    on_postgres(f"ALTER DATABASE {name} RESET default_transaction_read_only")
    assert all("read-only" in detail_of(answer, 503) for answer in answers)
    assert reading.is_success
    eventually(lambda: team.get("/readyz").is_success)


@pytest.mark.parametrize(
    "writer", ["starlette.datastructures.UploadFile.write", "samo.app.profiler.Profiler._save"]
)
def test_a_full_temporary_folder_is_a_503_that_says_so(client, monkeypatch, writer):
    monkeypatch.setattr(writer, Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    assert "temporary folder is full" in detail_of(post_table(client), 503)


def test_under_a_prefix_links_carry_it_and_the_gate_still_holds(tmp_path):
    with LiveServer(tmp_path, metabase=tmp_path, root_path="/tools/samo/") as server:
        client = server.client
        eventually(lambda: "running on" in server.log.read_text())
        anonymous = {"Authorization": ""}
        assert detail_of(client.post("/v1/admin/retrain", headers=anonymous), 401)
        assert "/tools/samo/openapi.json" in client.get("/docs").text
        assert client.get("/openapi.json").json()["servers"] == [{"url": "/tools/samo"}]
        assert client.get("/static/main.js").is_success
        assert "/tools/samo/docs" in detail_of(client.get("/nothing"), 404)
        job = client.post("/v1/admin/retrain")
        assert job.headers["location"] == f"/tools/samo/v1/jobs/{job.json()['id']}"


def test_a_name_that_no_file_system_allows_is_refused(team):
    assert "255" in detail_of(post_table(team, name="x" * 3000, headers=ADMIN), 422)


def test_sigterm_drains_hands_jobs_back_and_leaves_no_child_or_secret(tmp_path, trained_folder):
    table = make_csv().replace(b",red,", b",hush-cell,")
    with LiveServer(tmp_path, metabase=trained_folder) as server, ThreadPoolExecutor() as threads:
        client, key = server.client, server.create_key("alice")
        server.wait_until_ready()
        client.get("/v1/hush-path", params={"key": key}, headers=bearer("hush-key"))
        post_table(client, table, target="hush-column", headers=bearer(key))
        job = client.post("/v1/admin/retrain", json={"ants": 500, "iterations": 2000}).json()
        eventually(lambda: len(server.workers()) == 2)
        children = server.process.children(recursive=True)
        [request_worker, _] = sorted(server.workers(), key=lambda worker: worker.create_time())
        request_worker.suspend()
        late = threads.submit(post_table, client, table, "hush-name.csv", headers=bearer(key))
        eventually(lambda: metric(client, "samo_requests_in_progress") == 2)
        server.process.terminate()
        eventually(lambda: "Shutting down" in server.log.read_text())
        request_worker.resume()
        assert late.result().status_code == 201
        assert server.process.wait() == 0
    eventually(lambda: have_ended(children))
    assert not list(server.scratch.glob("samo-*"))

    text = server.log.read_text()
    assert not [secret for secret in ("hush", "sesame", key) if secret in text]
    lines = [json.loads(line) for line in text.splitlines()]
    request_id = late.result().headers["x-request-id"]
    assert [line["status"] for line in lines if line.get("request_id") == request_id] == [201]
    assert [line.get("status") for line in lines if line.get("job_id") == job["id"]] == [
        None,
        "queued",
    ]
