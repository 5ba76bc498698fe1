"""A number to predict, from the set-up to new rows."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.steps import choose, downloaded, narrow, order_in, press, rank, stored, visit

RENTS = (Path(__file__).parents[2] / "examples" / "rents.csv").read_bytes()
WRITTEN = """async ([amounts, ranges]) => {
  const { amount } = await import("./static/words.js");
  const { linearScale } = await import("./static/charts/scale.js");
  const ticks = ({ ticks, label }) => ticks.map(label).join(" ");
  return [amounts.map(amount), ranges.map((range) => ticks(linearScale(range)))];
}"""


def numbers_in(cells):
    texts = " ".join(cells.all_inner_texts()).replace(",", "")
    return [float(number) for number in re.findall(r"-?[\d.]+", texts)]


def test_rents_are_ranked_verified_trained_on_and_predicted(page, api):
    narrow(page, "lr,knn")
    choose(page, RENTS, "rents.csv")
    target = page.get_by_label("Target", exact=True)
    expect(target).to_contain_text("rent")
    target.select_option("rooms")
    expect(page.get_by_label("Task")).to_have_value("classification")
    page.get_by_text("How to judge").click()
    page.get_by_label("Class that matters").fill("2")
    target.select_option("rent")
    expect(page.get_by_label("Task")).to_have_value("regression")
    expect(page.get_by_label("Metric").locator("option")).to_have_text(["RMSE", "MAE", "R²"])
    expect(page.get_by_label("Class that matters")).to_be_hidden()

    answer = rank(page)
    expect(page.get_by_text("a number with many different values")).to_be_visible()
    baseline = answer["dataset"]["target_summary"]["standard_deviation"]
    prediction = page.get_by_label("Prediction")
    expect(prediction).to_contain_text(f"the mean has an RMSE of {baseline:.1f}")
    expect(prediction).to_contain_text("Linear regression")
    expected = [row["expected_score"] for row in answer["ranking"]]
    assert numbers_in(page.get_by_role("cell", name="≈")) == pytest.approx(expected, rel=1e-3)
    expect(page.get_by_label("Candidate", exact=True)).not_to_contain_text("Naive Bayes")

    page.get_by_label("At most").select_option("600")
    press(page, "Verify")
    expect(page.get_by_role("status")).to_contain_text("Measured best: linear regression")
    assert order_in(page, "measured") == ["lr", "knn", "mean", "median", "lightgbm"]
    measured = stored(page)["verification"]["results"][0]["score"]

    press(page, "Train a predictor")
    expect(page.get_by_label("Estimate")).to_contain_text("Always the mean")
    path = f"/predictors/{page.url.rpartition('/')[2]}"
    plotted = api.get(path).json()["report"]["scatter"]
    too_high = page.locator(".paired .dot").evaluate_all(
        "dots => dots.map(({ cx, cy }) => cx.baseVal.valueInSpecifiedUnits"
        " + cy.baseVal.valueInSpecifiedUnits < 100)"
    )
    assert too_high == [said > truth for truth, said in zip(*plotted.values(), strict=True)]
    expect(page.locator(".diagonal")).to_be_visible()

    new = b"\n".join(RENTS.splitlines()[:2])
    choose(page, new, "new.csv")
    cells = page.get_by_label("Predictions").locator("td.number")
    expect(cells).to_have_count(2)
    _, row = downloaded(page, "Download the predictions").splitlines()
    assert numbers_in(cells) == pytest.approx(list(map(float, row.split(","))), abs=0.5)

    visit(page, "History")
    entry = page.get_by_role("row").filter(has_text="rents.csv")
    expect(entry).to_contain_text(f"Linear regressionRMSE {measured:.1f}")
    visit(page, "Meta-base")
    page.get_by_label("Metric").select_option("rmse")
    expect(page.get_by_text("Wins on 20 datasets")).to_be_visible()
    expect(page.get_by_text("RMSE is given as a share").first).to_be_visible()


def test_amounts_and_axes_of_any_size_keep_their_digits(page):
    amounts = {1.2344e-7: "1.234e-7", 0.05: "0.05000", 54321.2: "54,321", 1.2344e12: "1.234T"}
    ranges = {
        (1e-7, 3e-7): "1e-7 1.5e-7 2e-7 2.5e-7 3e-7",
        (2e-7, 2e-7): "1.98e-7 1.99e-7 2e-7 2.01e-7 2.02e-7",
        (0.8, 1): "0.80 0.85 0.90 0.95 1.00",
        (0, 2e12): "0 500B 1T 1.5T 2T",
        (1e9, 1e9 + 0.5): " ".join(f"1,000,000,000.{tenth}" for tenth in range(6)),
    }
    written = page.evaluate(WRITTEN, [list(amounts), list(map(list, ranges))])
    assert written == [list(amounts.values()), list(ranges.values())]
