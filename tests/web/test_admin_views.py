"""The meta-base and the models."""

import pytest
from playwright.sync_api import expect

from tests.synthetic import make_csv
from tests.web.steps import choose, enter_key, press, visit


def test_a_dataset_opens_to_all_its_scores(page, api):
    listed = api.get("/datasets").json()["items"]
    dataset = [each for each in listed if each["complete"] and each["classes"]][-1]
    visit(page, "Meta-base")
    press(page, "Show more")
    assert page.evaluate("document.activeElement.tagName") == "SUMMARY"
    page.get_by_label("Find a dataset").fill(dataset["name"])
    page.get_by_text(dataset["name"], exact=True).click()
    shown = page.locator("details[open] li > :last-child").all_inner_texts()
    expected = sorted(dataset["scores"].values(), reverse=True)
    assert list(map(float, shown)) == pytest.approx(expected, abs=6e-4)


def test_a_dataset_is_sent_to_the_meta_base_and_can_be_stopped(page, api):
    visit(page, "Meta-base")
    choose(page, make_csv(), name="q3.csv")
    expect(page.get_by_label("Target")).to_have_value("target")
    for target, task in (("width", "regression"), ("target", "classification")):
        page.get_by_label("Target").select_option(target)
        expect(page.get_by_label("Task")).to_have_value(task)
    press(page, "Add")
    enter_key(page, "sesame")
    press(page, "Stop")
    expect(page.get_by_role("status")).to_have_text("Adding was stopped.")
    [job] = api.get("/jobs?kind=benchmark").json()["items"]
    assert job["status"] == "cancelled"
    api.delete("/admin/datasets/q3")


def test_a_retrain_is_found_after_a_reload_and_an_outage_and_its_reasons_last(page, api):
    def active():
        return {each["id"] for each in api.get("/models").json()["items"] if each["active"]}

    before = active()
    api.post("/admin/retrain", json={"metrics": ["f1"], "iterations": 2000}).raise_for_status()
    visit(page, "Models")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.route("**/v1/jobs?*", lambda call: call.abort())
    expect(page.get_by_role("alert")).to_contain_text("The page keeps trying")
    page.unroute("**/v1/jobs?*")
    press(page, "Stop")
    enter_key(page, "sesame")
    expect(page.get_by_role("status")).to_have_text("Retraining was stopped.")

    page.get_by_text("Search", exact=True).click()
    page.get_by_label("Ants").fill("4")
    page.get_by_label("Iterations").fill("2")
    press(page, "Retrain")
    expect(page.get_by_role("status")).to_have_text("Retraining has finished.")
    # The same plan on the same datasets is no worse, so it takes over.
    assert len(active() - before) == 1
    expect(page.get_by_role("heading", name="Not in use")).to_be_visible()
    page.reload()
    rows = page.get_by_role("row").filter(has_text="Accuracy, with the probe")
    expect(rows.first).to_contain_text("Promoted: No worse than the active model.")
    expect(rows.last).to_contain_text("Shipped with this release")
    with page.expect_response("**/activate"):
        press(page, "Activate")
    assert active() == before
