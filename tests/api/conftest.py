import tempfile

import pytest
from fastapi.testclient import TestClient

from samo.api.application import create_app
from samo.app.service import Service
from samo.settings import Settings
from samo.store import keys
from samo.store.identity import new_id
from tests.api.calls import LOCALHOST, bearer
from tests.databases import KINDS, fresh_database
from tests.waiting import eventually


@pytest.fixture(scope="session")
def served(trained_folder, tmp_path_factory):
    settings = Settings(
        home=tmp_path_factory.mktemp("home"),
        metabase=trained_folder,
        admin_token="sesame",
        limits={"max_bytes": 100_000},
    )
    with Service(settings) as service:
        yield service


@pytest.fixture(scope="session")
def client(served):
    """One server with real workers, shared because starting them takes seconds."""
    with TestClient(create_app(served), LOCALHOST) as client:
        eventually(lambda: client.get("/readyz").status_code == 200)
        yield client


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


@pytest.fixture(scope="session")
def team_service(trained_folder):
    """On PostgreSQL if there is one, which is the stricter about what it stores."""
    with fresh_database(KINDS[-1]) as url:
        settings = Settings(database_url=url, metabase=trained_folder, admin_token="sesame")
        with Service(settings) as service:
            yield service


@pytest.fixture(scope="session")
def team(team_service):
    """A client, without a key, of a server that is open to the network."""
    with TestClient(create_app(team_service, exposed=True)) as client:
        eventually(lambda: client.get("/readyz").status_code == 200)
        yield client


@pytest.fixture
def new_key(team_service):
    def new_key(name):
        with team_service.database.writing() as connection:
            return bearer(keys.create(connection, f"{name} {new_id()}").key)

    return new_key
