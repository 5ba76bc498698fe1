from playwright.sync_api import expect

import samo
from tests.synthetic import make_csv
from tests.web.steps import choose, downloaded, narrow, press, rank

MARKUP = "<b>go</b>"
TABLE = make_csv().replace(b",go", f",{MARKUP}".encode())
DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "new.csv"));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


def test_an_answer_leads_to_a_report_predictions_and_a_file(page, api, tmp_path):
    narrow(page, "lr,lda")
    choose(page, TABLE, "shop.csv")
    page.get_by_label("Use height").uncheck()
    rank(page)
    page.get_by_text("How to train").click()
    page.get_by_label("Blend").select_option("false")
    press(page, "Train a predictor")
    expect(page.get_by_label("Estimate")).to_be_visible()
    [stored] = api.get("/predictors", params={"limit": 1}).json()["items"]
    report = stored["report"]
    assert (len(report["blend"]), set(report["importances"])) == (1, {"width", "colour"})
    expect(page.get_by_label("Estimate")).to_contain_text(f"{report['estimate']['score']:.3f}")
    expect(page.locator(".confusion tbody th")).to_have_text(report["confusion"]["labels"])
    counts = [str(count) for row in report["confusion"]["counts"] for count in row]
    expect(page.locator(".confusion td")).to_have_text(counts)

    page.evaluate(DROP, "colour,length\nred,3\n")
    expect(page.get_by_role("alert")).to_contain_text("lack columns")
    page.evaluate(DROP, "colour,width\nred,3\nmauve,-2\n")
    expect(page.get_by_label("Predictions")).to_contain_text("unknown categories")
    lines = downloaded(page, "Download the predictions").splitlines()
    assert [line.split(",")[0] for line in lines] == ["prediction", MARKUP, "stay"]
    with page.expect_download() as download:
        press(page, "Download the predictor")
    assert download.value.suggested_filename == "shop.samo"
    assert samo.load(download.value.path()).classes == (MARKUP, "stay")

    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Delete the predictor for shop.csv")
    expect(page.get_by_role("heading", level=1)).to_have_text("Trained predictors")
    assert api.get(f"/predictors/{stored['id']}").status_code == 404


def test_training_from_the_set_up_can_be_stopped(page):
    choose(page, make_csv(rows=3000), "slow.csv")
    press(page, "Train a predictor")
    press(page, "Stop")
    expect(page.get_by_role("status")).to_have_text("The training was stopped")
    page.get_by_role("link", name="Trained").click()
    expect(page.get_by_role("row").filter(has_text="slow.csv")).to_contain_text("cancelled")
