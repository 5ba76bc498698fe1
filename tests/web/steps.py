"""What a user does on the page."""

from playwright.sync_api import expect

from tests.synthetic import make_csv

NARROWING = """(names) => {
  const send = fetch;
  window.fetch = (address, request) => {
    if (/(recommendations|predictors)$/.test(address)) request.body.set("candidates", names);
    return send(address, request);
  };
}"""


def narrow(page, names):
    """Until a reload, only these candidates are raced and fitted. The page has no such control."""
    page.evaluate(NARROWING, names)


def choose(page, content, name="table.csv"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("[type=file]").first.set_input_files(file)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def visit(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def rank(page):
    """Returns the answer as the API has it."""
    page.get_by_role("button", name="Rank the").click()
    expect(page.get_by_label("Prediction")).to_be_visible()
    return stored(page)


def stored(page):
    return page.request.get(f"/v1/recommendations/{page.url.rpartition('/')[2]}").json()


def order_in(page, chart):
    rows = page.locator(f"table.{chart} tbody tr")
    return [row.get_attribute("data-algorithm") for row in rows.all()]


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_text("utf-8-sig")


def enter_key(page, key):
    page.get_by_label("API key or admin token").fill(key)
    press(page, "Continue")


def ask(api, name, **fields):
    """A recommendation that did not come from the page."""
    files = {"file": (name, make_csv())}
    fields = {"probe": False, **fields}
    return api.post("/recommendations", files=files, data=fields).raise_for_status().json()


def rows_of(header, row, count=60):
    return "\n".join((header, *map(row, range(count)))).encode()


def used_in(answer):
    return [column["name"] for column in answer["dataset"]["columns"] if column["used"]]
