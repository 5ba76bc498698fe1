import io
import re

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect

from tests.synthetic import make_csv

MARKUP = "<img src=x onerror=alert(1)>"


def choose(page, content, name="table.csv"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("[type=file]").set_input_files(file)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def visit(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def rank(page):
    """Returns the answer as the API has it."""
    press(page, "Rank the classifiers")
    expect(page.locator(".predicted tbody tr")).to_have_count(9)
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


def refused(complaints, status):
    """The browser itself logs every refusal."""
    assert f"status of {status}" in complaints.pop()


def test_the_example_is_ranked_verified_exported_and_remembered(page):
    press(page, "Try the example")
    page.get_by_label("Use usage_gb").uncheck()
    page.get_by_label("Metric").select_option("f1")
    answer = rank(page)
    left_out = [column["name"] for column in answer["dataset"]["columns"] if not column["used"]]
    assert (answer["metric"], left_out) == ("f1", ["customer_id", "usage_gb"])
    assert order_in(page, "predicted") == [row["algorithm"] for row in answer["ranking"]]
    shown = [float(text[1:]) for text in page.get_by_role("cell", name="≈").all_inner_texts()]
    assert shown == pytest.approx([row["expected_score"] for row in answer["ranking"]], abs=6e-4)

    page.get_by_label("At most").select_option("600")
    press(page, "Verify")
    expect(page.locator(".measured .square").nth(1)).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("Measured best")
    race = stored(page)["verification"]
    measured = [row["algorithm"] for row in (*race["results"], *race["references"])]
    assert order_in(page, "measured") == measured
    expect(page.get_by_label("Verification")).not_to_contain_text("≈")
    assert f"Cross-validates {race['winner']} " in downloaded(page, "Download the script")

    visit(page, "History")
    page.get_by_label("Exact file name").fill("churn.csv")
    page.get_by_label("Metric").select_option("accuracy")
    expect(page.get_by_text("No answer matches")).to_be_visible()
    page.get_by_label("Metric").select_option("f1")
    expect(page.locator("tbody tr")).to_have_count(2)
    assert downloaded(page, "Export as CSV").count("churn.csv") == 2
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Delete").last.click()
    expect(page.locator("tbody tr")).to_have_count(1)
    assert page.request.get(f"/v1/recommendations/{answer['id']}").status == 404

    page.reload()
    page.get_by_role("link", name="churn.csv").click()
    expect(page.get_by_role("status")).to_contain_text("Measured best")


def test_markup_in_names_shows_as_text(page):
    table = make_csv().replace(b"width", MARKUP.encode()).replace(b"red", b"<b>red</b>")
    choose(page, table, name=f"{MARKUP}.csv")
    expect(page.get_by_role("cell", name=f"{MARKUP} numeric")).to_be_visible()
    page.get_by_label(f"Use {MARKUP}").uncheck()
    rank(page)
    expect(page.locator("s")).to_have_text(MARKUP)
    assert page.locator("main img").count() == 0
    visit(page, "History")
    expect(page.get_by_role("link", name=f"{MARKUP}.csv")).to_be_visible()


def rows_of(header, row):
    return "\n".join((header, *map(row, range(60)))).encode()


@pytest.mark.parametrize(
    ("table", "control", "choice"),
    [
        (rows_of("x,a,b", lambda n: f"{n / 7},{'pq'[n % 2]},{'rst'[n % 3]}"), "Target", "b"),
        (rows_of("day,label", lambda n: f"0{n % 7 + 1}/02/2024,{n % 2}"), "Dates like", "true"),
        (
            rows_of("x;label", lambda n: f"{('1.250', '7', '12')[n % 3]};{n % 2}"),
            "Decimal mark",
            ",",
        ),
    ],
    ids=["target", "day order", "decimal mark"],
)
def test_an_ambiguous_file_leads_to_the_control_that_settles_it(page, table, control, choice):
    choose(page, table)
    expect(page.get_by_label(control)).to_be_focused()
    page.get_by_label(control).select_option(choice)
    expect(page.get_by_text("unclear")).to_have_count(0)
    assert rank(page)["dataset"]["rows"] == 60


def test_another_sheet_is_a_click_away_from_the_warning(page):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet, rows in ((book.active, 80), (book.create_sheet("Small"), 40)):
        for line in make_csv(rows=rows).decode().splitlines():
            sheet.append(line.split(","))
    book.save(content)
    choose(page, content.getvalue(), name="book.xlsx")
    assert rank(page)["dataset"]["rows"] == 80
    page.get_by_role("listitem").filter(has_text="'Small'").get_by_role("link").click()
    expect(page.get_by_label("Sheet")).to_be_focused()
    page.keyboard.type("Small")
    page.keyboard.press("Tab")
    expect(page.get_by_text("40 rows")).to_be_visible()
    assert rank(page)["dataset"]["rows"] == 40


def test_a_refused_target_is_explained_at_its_control(page, complaints):
    choose(page, make_csv())
    page.get_by_label("Target", exact=True).select_option("width")
    press(page, "Rank the classifiers")
    expect(page.get_by_role("alert")).to_contain_text("regression problem")
    expect(page.get_by_label("Target", exact=True)).to_be_focused()
    refused(complaints, 422)


def test_a_dropped_file_that_is_no_table_is_explained(page, complaints):
    files = page.evaluate_handle("new DataTransfer()")
    files.evaluate("files => files.items.add(new File(['%PDF-1.7'], 'report.pdf'))")
    page.dispatch_event(".drop", "drop", {"dataTransfer": files})
    expect(page.get_by_role("alert")).to_contain_text("Save the table as CSV")
    refused(complaints, 422)


def test_an_admin_retrains_and_rolls_back(page, complaints):
    def active():
        versions = page.request.get("/v1/models").json()["items"]
        return {version["id"] for version in versions if version["active"]}

    before = active()
    visit(page, "Models")
    page.get_by_text("Search", exact=True).click()
    page.get_by_label("Ants").fill("4")
    page.get_by_label("Iterations").fill("2")
    press(page, "Retrain")
    page.get_by_label("API key or admin token").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("Retraining has finished.")
    refused(complaints, 401)
    # The same plan on the same datasets is no worse, so it takes over.
    assert len(active() - before) == 1
    with page.expect_response("**/activate"):
        press(page, "Activate")
    assert active() == before


def test_behind_a_proxy_the_page_asks_for_a_key_and_can_forget_it(page, complaints):
    page.set_extra_http_headers({"X-Forwarded-For": "127.0.0.1"})
    page.get_by_role("link", name="Models").click()
    for key, reason in (("guess", "This needs an API key"), ("sesame", "was not accepted")):
        expect(page.get_by_role("dialog")).to_contain_text(reason)
        page.get_by_label("API key or admin token").fill(key)
        press(page, "Continue")
    expect(page.get_by_role("heading", name="Active")).to_be_visible()
    press(page, "Forget key")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert page.locator("main").get_by_text("Active").count() == 0
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("This needs an API key")
    for _ in range(3):
        refused(complaints, 401)


def test_a_phone_and_a_keyboard_reach_every_view(page):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator("main")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Target", exact=True)).to_have_value("churned")
    assert fits()
    page.get_by_role("button", name="Rank the classifiers").press("Enter")
    expect(page.get_by_label("Prediction")).to_be_visible()
    for width in (1200, 1000, 800, 640, 360):
        page.set_viewport_size({"width": width, "height": 700})
        assert fits()
        assert page.locator("td.strip").first.bounding_box()["width"] > 180
    for view in ("History", "Models", "Meta-base"):
        visit(page, view)
        assert fits()
    expect(page.locator(".scatter .dot")).to_have_count(30)
    visit(page, "Models")
    page.get_by_role("link", name="F1").press("Enter")
    expect(page.get_by_role("heading", name=re.compile("members chosen"))).to_be_visible()
    expect(page.locator(".dot.accent").first).to_be_visible()
    assert fits()


def test_the_api_documentation_works_as_it_opens_and_needs_no_other_host(page):
    page.get_by_role("link", name="API").click()
    page.get_by_role("button", name="POST /v1/recommendations Recommend").click()
    press(page, "Try it out")
    choose(page, make_csv())
    with page.expect_response("**/v1/recommendations") as answered:
        press(page, "Execute")
    assert answered.value.status == 201, page.locator(".curl").inner_text() + answered.value.text()


def test_the_page_may_run_only_its_own_files(address):
    policy = httpx.get(address).headers["content-security-policy"]
    assert {"default-src 'none'", "script-src 'self'"} < set(policy.split("; "))
    assert "unsafe" not in policy


@pytest.mark.parametrize(("winner", "outcome"), [(1, "not shown worse"), (0, "led when stopped")])
def test_one_fold_of_a_stopped_race_is_not_told_as_a_tie_or_a_win(page, winner, outcome):
    choose(page, make_csv())
    answer = rank(page)
    names = [row["algorithm"] for row in answer["ranking"]]
    one_fold = {"status": "timed_out", "rows": 640, "folds": 1, "tied": True, "interval": [0.7, 1]}
    results = [
        {**one_fold, "rank": 1, "algorithm": names[winner], "score": 0.825, "behind": 0},
        {**one_fold, "rank": 2, "algorithm": names[1 - winner], "score": 0.7875, "behind": 0.0375},
        {"status": "timed_out", "rank": 3, "algorithm": names[2], "rows": 0, "folds": 0},
    ]
    race = {
        "job_id": "stopped",
        "status": "cancelled",
        "winner": names[winner],
        "not_shown_worse": True,
        "verdict": "It was stopped early. rf leads svm by 0.5 points.",
    }
    answer["verification"] = {**race, "results": results, "references": [], "winner_score": 0.825}
    history = {"items": [{**answer, "top_algorithm": names[0]}]}
    page.route(f"**/v1/recommendations/{answer['id']}", lambda call: call.fulfill(json=answer))
    page.route(re.compile(r"/v1/recommendations\??$"), lambda call: call.fulfill(json=history))

    page.reload()
    status = page.get_by_role("status")
    expect(status.get_by_role("heading")).to_have_text("It was stopped early")
    expect(status).to_contain_text("Random forest leads support vector machine by 0.5 points.")
    expect(page.get_by_text("stopped after 1 fold")).to_have_count(2)
    visit(page, "History")
    expect(page.get_by_role("cell", name=outcome)).to_be_visible()
