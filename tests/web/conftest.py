import os

import httpx
import pytest
from playwright.sync_api import expect

from samo.app.service import Service
from samo.metabase.folder import Metabase, write_folder
from samo.settings import Settings
from tests.synthetic import make_metabase
from tests.web.browsing import launched, serving

PATIENCE_MILLISECONDS = 180_000


@pytest.fixture(scope="session")
def behind(trained, tmp_path_factory):
    """The one service behind the page. It has the shared models, and one for RMSE."""
    home, folder = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("metabase")
    both = make_metabase(("rmse", True))
    models, snapshots = [*trained.models, *both.models], trained.snapshots | both.snapshots
    write_folder(folder, Metabase(both.entries, models, snapshots))
    with Service(Settings(home=home, metabase=folder, admin_token="sesame")) as service:
        yield service


@pytest.fixture(scope="session")
def address(behind):
    with serving(behind) as address:
        yield address


@pytest.fixture
def api(address):
    headers = {"Authorization": "Bearer sesame"}
    with httpx.Client(
        base_url=f"{address}/v1", headers=headers, timeout=180, trust_env=False
    ) as api:
        yield api


@pytest.fixture(scope="module")
def browser():
    """While it is open, Playwright's event loop runs in the thread of any test that follows."""
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with launched(os.environ.get("TEST_BROWSER", "chromium")) as browser:
        yield browser


def _is_complaint(line):
    """Chromium also logs each call that is refused or cut off, which the page must show itself."""
    return line.type == "error" and "/v1/" not in line.location["url"]


@pytest.fixture
def page(browser, address):
    page = browser.new_page(base_url=address)
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    requested, complaints = [], []
    page.on("console", lambda line: _is_complaint(line) and complaints.append(line.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/")
    yield page
    page.close()
    assert complaints == []
    assert [url for url in requested if url.startswith("http") and address not in url] == []
