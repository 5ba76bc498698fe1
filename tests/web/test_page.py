import io
import re

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect

from tests.synthetic import make_csv
from tests.web.steps import (
    ask,
    choose,
    downloaded,
    narrow,
    order_in,
    press,
    rank,
    rows_of,
    stored,
    used_in,
    visit,
)

MARKUP = "<img src=x onerror=alert(1)>"
BROKEN_WORDS = r"""[...document.querySelectorAll("thead th")].flatMap((cell) =>
  [...cell.childNodes].filter((node) => node instanceof Text).flatMap((text) =>
    [...text.data.matchAll(/\w+/g)].filter((word) => {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const tops = new Set([...range.getClientRects()].map((box) => box.top));
      return tops.size > 1 || range.getBoundingClientRect().width > cell.offsetWidth + 1;
    }).map(String)))"""
SMALL_TARGETS = """[...document.querySelectorAll("button, select, summary, .choice, nav a, td a")]
  .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 44)
  .map((each) => each.outerHTML)"""


def test_the_example_is_ranked_verified_exported_and_remembered(page):
    narrow(page, "nb,lr,lda")
    press(page, "Try the example")
    page.get_by_label("Use usage_gb").uncheck()
    page.get_by_label("Metric").select_option("f1")
    answer = rank(page)
    expect(page.get_by_text("ranked by macro F1")).to_be_visible()
    left_out = [column["name"] for column in answer["dataset"]["columns"] if not column["used"]]
    assert (answer["metric"], left_out) == ("f1", ["customer_id", "usage_gb"])
    rows = [*answer["ranking"], *answer["beyond"]]
    assert order_in(page, "predicted") == [row["algorithm"] for row in rows]
    shown = [float(text[1:]) for text in page.get_by_role("cell", name="≈").all_inner_texts()]
    assert shown == pytest.approx([row["expected_score"] for row in rows], abs=6e-4)

    page.get_by_label("At most").select_option("600")
    press(page, "Verify")
    expect(page.locator(".measured .square").nth(1)).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("Measured best")
    race = stored(page)["verification"]
    measured = [
        row["algorithm"] for row in (*race["results"], *race["beyond"], *race["references"])
    ]
    assert order_in(page, "measured") == measured
    assert stored(page)["id"] == answer["id"]
    expect(page.get_by_label("Verification")).not_to_contain_text("≈")
    assert f"Cross-validates {race['winner']} " in downloaded(page, "Download the script")

    visit(page, "History")
    page.get_by_label("File name").fill("HURN")
    page.get_by_label("Metric").select_option("roc_auc")
    expect(page.get_by_text("No answer matches")).to_be_visible()
    page.get_by_label("Metric").select_option("f1")
    expect(page.locator("tbody tr")).to_have_count(1)
    assert downloaded(page, "Export as CSV").count("churn.csv") == 1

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


def test_the_sheet_on_show_is_named_and_ranked_and_the_others_are_listed(page):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet, rows in ((book.active, 80), (book.create_sheet("Small"), 40)):
        for line in make_csv(rows=rows).decode().splitlines():
            sheet.append(line.split(","))
    book.active["F3"] = "a note in the margin"
    book.save(content)
    choose(page, content.getvalue(), name="book.xlsx")
    expect(page.get_by_text("Sheet “Sheet” · 80 rows")).to_be_visible()
    page.get_by_label("Target", exact=True).select_option("target")
    assert rank(page)["dataset"]["rows"] == 80
    page.get_by_role("link", name="Change options").click()
    page.get_by_label("Sheet").select_option("Small")
    expect(page.get_by_text("Sheet “Small” · 40 rows")).to_be_visible()
    assert rank(page)["dataset"]["rows"] == 40


def test_the_ticked_columns_are_the_ones_that_run(page):
    """Id predicts the class, so the reader alone would use it."""

    def row(n):
        number = 7 * n % 60
        label = "pq"[number >= 35 - n % 2 * 25]
        return f"{number + 1},{1000 + 2 * n + n // 30},{n / 7},1,{label}"

    choose(page, rows_of("Id,serial,x,same,label", row))
    expect(page.get_by_label("Use Id")).not_to_be_checked()
    expect(page.get_by_label("Use serial")).not_to_be_checked()
    expect(page.get_by_label("Use same")).to_be_disabled()
    assert used_in(rank(page)) == ["x"]
    page.get_by_role("link", name="Change options").click()
    page.get_by_label("Use serial").check()
    assert used_in(rank(page)) == ["serial", "x"]


def test_the_new_options_reach_the_answer(page):
    notes = ("fine", "too late", "broken")
    choose(page, rows_of("x,note,label", lambda n: f"{n / 7},{notes[n % 3]},{'pq'[n % 2]}"))
    page.get_by_label("Target", exact=True).select_option("label")
    page.get_by_label("Metric").select_option("f1")
    page.get_by_label("Candidates").select_option("all")
    page.get_by_label("Read note as").select_option("text")
    page.get_by_text("How to judge").click()
    page.get_by_label("Class that matters").fill("q")
    answer = rank(page)
    assert [column["kind"] for column in answer["dataset"]["columns"]] == ["numeric", "text"]
    expect(page.get_by_text("ranked by F1 of 'q'")).to_be_visible()
    expect(page.get_by_text("has not learnt to rank LightGBM")).to_be_visible()


def test_candidates_beyond_the_nine_and_a_loss_are_shown_as_they_are(page, api):
    answer = ask(api, "loss.csv")
    times = {"expected_fit_seconds": 12, "expected_predict_seconds": 0.03}
    row = {**answer["ranking"][0], **times, "expected_score": 1.75, "interval": [1.5, 2.5]}
    beyond = [row | {"algorithm": name} for name in ("xgboost", "retired")]
    answer |= {"metric": "log_loss", "beyond": beyond}
    answer["model"]["held_out"]["mean_regret"] = 0.02
    page.route(f"**/v1/recommendations/{answer['id']}", lambda call: call.fulfill(json=answer))
    page.goto(f"/#/answers/{answer['id']}")
    expect(page.locator("[data-algorithm=xgboost]")).to_contain_text(
        re.compile("XGBoost.*1.750.*12 s30 ms")
    )
    expect(page.locator("[data-algorithm=retired]")).to_contain_text("Retired")
    expect(page.get_by_text("Lower is better")).to_contain_text("the best by 0.020 on")


def test_messages_name_controls_and_leave_the_users_names_alone(page):
    choose(page, rows_of("x,`keep`,label", lambda n: f"{n / 7},{'ab'[n % 2]},{'pq'[n % 2]}"))
    assert page.get_by_label("Metric").select_option(label="Balanced accuracy") == [
        "balanced_accuracy"
    ]
    page.get_by_label("Metric").select_option(label="Macro F1")
    answer = rank(page)
    leak = page.get_by_role("listitem").filter(has_text="Possible leak")
    expect(leak).to_contain_text("'`keep`'. Untick a column under Columns")
    expect(page.get_by_role("columnheader", name="Expected macro F1")).to_be_visible()
    for influence in answer["influences"]:
        expect(page.get_by_title(influence["feature"], exact=True)).to_have_text(
            influence["meaning"], ignore_case=True
        )
    leak.get_by_role("link", name="Change").click()
    expect(page.get_by_role("region", name="Columns")).to_be_focused()


def test_a_refused_target_is_explained_at_its_control(page):
    choose(page, rows_of("x,same,target", lambda n: f"{n / 7},a,{'pq'[n % 2]}"))
    target, task = page.get_by_label("Target", exact=True), page.get_by_label("Task")
    expect(target).to_have_value("target")
    task.select_option("regression")
    press(page, "Rank the regressors")
    expect(page.get_by_role("alert")).to_contain_text("set Task to classification")
    expect(task).to_be_focused()
    target.select_option("same")
    press(page, "Rank the classifiers")
    expect(page.get_by_role("alert")).to_contain_text("only one class")
    expect(target).to_be_focused()


def test_a_dropped_file_that_is_no_table_is_explained(page):
    page.set_viewport_size({"width": 360, "height": 700})
    files = page.evaluate_handle("new DataTransfer()")
    files.evaluate("files => files.items.add(new File(['%PDF-1.7'], 'report.pdf'))")
    page.dispatch_event(".drop", "drop", {"dataTransfer": files})
    expect(page.get_by_role("alert")).to_contain_text("Save the table as CSV")
    assert (
        page.get_by_role("alert").bounding_box()["y"]
        < page.get_by_label("First row").bounding_box()["y"]
    )


def test_a_phone_and_a_keyboard_reach_every_view(page):
    def fits():
        assert page.evaluate(BROKEN_WORDS) == []
        assert page.viewport_size["width"] > 360 or page.evaluate(SMALL_TARGETS) == []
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
    expect(page.locator(".scatter .dot").nth(29)).to_be_visible()
    visit(page, "Models")
    page.get_by_role("link", name="Macro F1").first.press("Enter")
    expect(page.get_by_role("heading", name=re.compile("members chosen"))).to_be_visible()
    expect(page.locator(".dot.accent").first).to_be_visible()
    assert fits()


def test_the_api_documentation_works_as_it_opens_and_needs_no_other_host(page):
    page.clock.install()
    page.get_by_role("link", name="API").click()
    page.get_by_role("button", name="POST /v1/recommendations Recommend").click()
    press(page, "Try it out")
    choose(page, make_csv())
    exclude = page.locator("tr[data-property-name=exclude]")
    for at, name in enumerate(("width", "colour")):
        exclude.get_by_role("button", name="Add string item").click()
        exclude.locator("input[type=text]").nth(at).fill(name)
    expect(exclude.locator("input[type=text]")).to_have_count(2)
    page.clock.run_for(1000)  # the viewer takes in what was typed only after a pause
    with page.expect_response("**/v1/recommendations") as answered:
        press(page, "Execute")
    assert answered.value.status == 201, page.locator(".curl").inner_text() + answered.value.text()
    assert used_in(answered.value.json()) == ["height"]


def test_the_page_may_run_only_its_own_files(address):
    policy = httpx.get(address).headers["content-security-policy"]
    assert {"default-src 'none'", "script-src 'self'"} < set(policy.split("; "))
    assert "unsafe" not in policy


@pytest.mark.parametrize(("winner", "outcome"), [(1, "not shown worse"), (0, "led when stopped")])
def test_one_fold_of_a_stopped_race_is_not_told_as_a_tie_or_a_win(page, api, winner, outcome):
    answer = ask(api, "stopped.csv")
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
    answer["verification"] = {
        **race,
        "results": results,
        "beyond": [],
        "references": [],
        "winner_score": 0.825,
    }
    history = {"items": [{**answer, "top_algorithm": names[0]}]}
    page.route(f"**/v1/recommendations/{answer['id']}", lambda call: call.fulfill(json=answer))
    page.route(re.compile(r"/v1/recommendations\?"), lambda call: call.fulfill(json=history))

    page.goto(f"/#/answers/{answer['id']}")
    status = page.get_by_role("status")
    expect(status.get_by_role("heading")).to_have_text("It was stopped early")
    expect(status).to_contain_text("Random forest leads support vector machine by 0.5 points.")
    expect(page.get_by_text("stopped after 1 fold")).to_have_count(2)
    visit(page, "History")
    expect(page.get_by_role("cell", name=outcome)).to_be_visible()
