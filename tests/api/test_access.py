import re

import pytest
from fastapi.testclient import TestClient

from samo.api.application import create_app
from samo.app.service import Service
from samo.settings import Settings
from samo.store import keys
from tests.api.calls import ADMIN, LOCALHOST, bearer, detail_of, post_table

HEALTH = {"/healthz", "/readyz"}


def every_call(client):
    paths = client.get("/openapi.json").json()["paths"]
    return [(method, path) for path in paths.keys() - HEALTH for method in paths[path]]


def filled(path, value="x"):
    return re.sub("{.*}", value, path)


@pytest.fixture
def loopback(tmp_path):
    """Makes a client of a server without workers, whose 404 shows that a caller got in."""
    with Service(Settings(home=tmp_path, metabase=tmp_path, admin_token="sesame")) as service:

        def loopback(**settings):
            service.settings = service.settings.model_copy(update=settings)
            client = TestClient(create_app(service), LOCALHOST)
            return service, lambda headers=None: client.get("/v1/x", headers=headers).status_code

        yield loopback


@pytest.mark.parametrize("headers", [{}, bearer("wrong"), {"Authorization": "Basic sesame"}])
def test_every_route_refuses_a_missing_or_wrong_key(team, headers):
    calls = every_call(team)
    assert ("get", "/metrics") in calls
    for method, path in [*calls, ("get", "/a-route-of-the-future")]:
        response = team.request(method, filled(path), headers=headers)
        assert "samo keys create" in detail_of(response, 401), path
        assert response.headers["www-authenticate"] == "Bearer"
    assert all(team.get(path, headers=headers).is_success for path in HEALTH)


def test_a_key_is_not_the_admin_token(team, new_key):
    key = new_key("alice")
    for method, path in every_call(team):
        status = team.request(method, filled(path), headers=key).status_code
        assert (status == 403) == path.startswith("/v1/admin/"), path


def test_no_route_shows_or_deletes_another_keys_entries(team, new_key):
    alice, bob = new_key("alice"), new_key("bob")
    made = [post_table(team, headers=who, exhaustive=True).json() for who in (alice, ADMIN)]
    ids = [each for answer in made for each in (answer["id"], answer["verification"]["job_id"])]
    for method, path in every_call(team):
        for entry_id in ids:
            response = team.request(method, filled(path, entry_id), headers=bob)
            if "{" in path:
                assert response.status_code in (403, 404), path
            else:
                assert entry_id not in response.text, path

    def listed(who):
        return {item["id"] for item in team.get("/v1/recommendations", headers=who).json()["items"]}

    entry, job, admins_entry, _ = ids
    assert listed(alice) == {entry}
    assert listed(ADMIN) >= {entry, admins_entry}
    assert entry in team.get("/v1/recommendations.csv", headers=alice).text
    assert team.get(f"/v1/recommendations/{entry}/pipeline", headers=alice).is_success
    assert team.get(f"/v1/jobs/{job}", headers=alice).json()["status"] != "cancelled"
    assert team.delete(f"/v1/jobs/{job}", headers=alice).json()["status"] == "cancelled"
    assert team.delete(f"/v1/recommendations/{entry}", headers=alice).status_code == 204
    assert team.delete(f"/v1/recommendations/{admins_entry}", headers=ADMIN).status_code == 204


def test_the_first_key_closes_loopback_and_revoking_it_does_not_open_it(loopback):
    service, status = loopback()
    assert status() == 404
    with service.database.writing() as connection:
        key = bearer(keys.create(connection, "alice").key)
    assert (status(), status(key), status(ADMIN)) == (401, 404, 404)
    with service.database.writing() as connection:
        keys.revoke(connection, "alice")
    assert (status(), status(key), status(ADMIN)) == (401, 401, 404)


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Host": "127.0.0.1:8000"}, 404),
        ({"Host": "[::1]:8000"}, 404),
        ({"Host": "LOCALHOST"}, 404),
        ({"Origin": LOCALHOST, "Sec-Fetch-Site": "same-origin"}, 404),
        ({"Host": "samo.example"}, 403),
        ({"Host": "localhost.samo.example"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Origin": "https://samo.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"X-Forwarded-For": "127.0.0.1"}, 401),
    ],
)
def test_loopback_serves_only_this_machine_and_its_own_page(loopback, headers, expected):
    _, status = loopback()
    assert status(headers) == expected


def test_behind_a_proxy_a_setting_demands_keys_under_any_host(loopback):
    _, status = loopback(require_keys=True)
    assert (status(), status(ADMIN | {"Host": "samo.example"})) == (401, 404)
