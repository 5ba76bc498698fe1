import tempfile

import pytest
from fastapi.testclient import TestClient

from samo.api.application import create_app
from samo.app.service import Service
from samo.settings import Settings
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
    with TestClient(create_app(served)) as client:
        eventually(lambda: client.get("/readyz").status_code == 200)
        yield client


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path
