import pytest
from playwright.sync_api import expect

from samo.app.service import Service
from samo.settings import Settings
from tests.web.browsing import chromium, serving

PATIENCE_MILLISECONDS = 180_000


@pytest.fixture(scope="module")
def address(trained_folder, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    settings = Settings(home=home, metabase=trained_folder, admin_token="sesame")
    with Service(settings) as service, serving(service) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with chromium() as browser:
        yield browser


@pytest.fixture
def complaints():
    """The console's errors. A test that expects one takes it out."""
    return []


@pytest.fixture
def page(browser, address, complaints):
    page = browser.new_page(base_url=address)
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    requested = []
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/")
    yield page
    page.close()
    assert complaints == []
    assert [url for url in requested if url.startswith("http") and address not in url] == []
