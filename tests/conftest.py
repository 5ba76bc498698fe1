import os
from contextlib import closing

import pytest

from samo.app.service import Service
from samo.execution.pool import use_one_thread
from samo.metabase.folder import write_folder
from samo.settings import Settings
from samo.store.database import Database
from tests.databases import KINDS, fresh_database
from tests.synthetic import make_metabase


@pytest.fixture(scope="session", autouse=True)
def _apart_from_the_developers_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SAMO_")]:
            patch.delenv(name)
        patch.setenv("SAMO_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("SAMO_WORKERS", "1")
        patch.setenv("SAMO_NICENESS", "0")
        use_one_thread()
        yield


@pytest.fixture(scope="session")
def trained():
    """Thirty synthetic datasets, with models for accuracy (with and without the probe) and f1."""
    return make_metabase(("accuracy", True), ("accuracy", False), ("f1", True))


@pytest.fixture(scope="session")
def trained_folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("metabase")
    write_folder(folder, trained)
    return folder


@pytest.fixture
def service(trained_folder, tmp_path):
    with Service(Settings(home=tmp_path / "home", metabase=trained_folder)) as service:
        yield service


@pytest.fixture
def empty_service(tmp_path_factory):
    home, metabase = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("nothing")
    with Service(Settings(home=home, metabase=metabase)) as service:
        yield service


@pytest.fixture(params=KINDS)
def database_url(request):
    with fresh_database(request.param) as url:
        yield url


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        yield database


@pytest.fixture(scope="session")
def both_tasks():
    return make_metabase(("accuracy", True), ("rmse", True), ("rmse", False), ("mae", True))


@pytest.fixture(scope="session")
def both_tasks_folder(both_tasks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("metabase")
    write_folder(folder, both_tasks)
    return folder
