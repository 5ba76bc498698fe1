"""With quick stand-ins for the networks. tests/cli/test_views.py runs the real ones."""

import csv

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.metrics import f1_score

from samo.evaluation.significance import holm
from samo.fusion import catalogue
from samo.fusion.command import fitting
from samo.fusion.command.comparing import Request, compare_views
from samo.fusion.command.files import Outputs, write_rows
from samo.fusion.command.fitting import Predictions
from samo.fusion.command.plot import picture
from samo.fusion.command.scoring import compare
from samo.tasks.classification import stratified_folds
from tests.fusion.command.tables import read
from tests.threads import ThreadPool

DOLLARS = r"$\nosuch{$"


class Telltale:
    """Gives a benefit of -1 to a row that it was fitted on. The first column tells rows apart."""

    def __init__(self, views, **_):
        pass

    def fit(self, X, y):
        self.seen, self.classes_ = X[:, 0], np.unique(y)
        return self

    def benefit(self, X):
        return np.where(np.isin(X[:, 0], self.seen), -1, 0.5 + X[:, 0] / 10)

    def predict_proba(self, X, acquired):
        return np.tile([0.75, 0.25], (len(X), 1))

    def predict(self, X):
        return np.ones(len(X), int)


class Broken(BaseEstimator):
    def fit(self, X, y):
        raise ZeroDivisionError("oops")


def quick_catalogue(views, seed):
    return dict.fromkeys(catalogue(views), DummyClassifier()) | {"mgf": Broken()}


@pytest.fixture(scope="module")
def answer(tmp_path_factory):
    """Seventeen views. Row 2 has only the costly one, and the last five rows lack it."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(45, 17))).add_prefix("c")
    frame["c0"] = np.arange(45) + 0.5
    frame["id"] = [f"=A{n}" for n in range(45)]
    frame["y"] = ["@no", "yes"] * 21 + [None] * 3
    frame.loc[0, "c0":"c15"] = frame.loc[40:, "c16"] = np.nan
    path = tmp_path_factory.mktemp("views") / "table.csv"
    frame.to_csv(path, index=False)
    table = read(path, {f"v{n}": f"c{n}" for n in range(16)} | {DOLLARS: "c16"})
    with pytest.MonkeyPatch.context() as patch, ThreadPool() as pool:
        patch.setattr(fitting, "ViewBenefit", Telltale)
        patch.setattr(fitting, "catalogue", quick_catalogue)
        request = Request(["TFN,mgf", "soft-vote"], folds=2)
        return compare_views(table, request, pool, lambda _: None)


def test_a_method_that_refuses_or_fails_does_not_stop_the_others(answer):
    comparison = answer[0].comparison
    assert [tuple(dict(each).values()) for each in comparison.unscored] == [
        ("mgf", "failed", "ZeroDivisionError: oops"),
        ("tfn", "refused", "It would be too large for 17 views."),
    ]
    fusions = {score.method for score in comparison.scores if score.role == "fusion"}
    assert fusions == {"soft_vote", "random_forest"}


def test_no_row_is_scored_by_a_model_that_saw_it(answer):
    report, ranking = answer
    rows = list(ranking.rows())
    assert sorted(row.row for row in rows) == list(range(3, 47))
    assert min(row.benefit for row in rows) > 0
    assert {row.confidence for row in rows} == {0.75}
    [unranked] = [each for each in report.warnings if each.code == "unranked_rows"]
    assert "1 row, first at row 2" in unranked.message


def test_rows_that_lack_the_costly_view_come_first(answer):
    acquisition = answer[0].acquisition
    assert (acquisition.costly, acquisition.rows, acquisition.waiting) == (DOLLARS, 39, 5)
    top = [(row.row, row.label) for row in acquisition.top]
    assert top == [(46, None), (45, None), (44, None), (43, "yes"), (42, "@no")]


def test_users_text_stays_text(answer, tmp_path):
    report, ranking = answer
    write_rows(tmp_path / "rows.csv", ranking.rows())
    first = next(csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
    assert (first["rank"], first["identifier"], first["predicted"]) == ("1", "'=A44", "'@no")
    assert f"Acquiring {DOLLARS}" in picture(report, "svg").decode()


def test_the_default_plot_replaces_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outputs = Outputs(tmp_path / "data" / "table.csv.gz", "table", None, tmp_path / "rows.csv")
    for content in (b"first", b"second"):
        outputs.check()
        outputs.write_plot(content)
    written = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert written == {"table-views.png": b"first", "table-views-2.png": b"second"}


def test_a_lead_is_tested_on_paired_rows():
    labels = np.arange(1000) % 2

    def wrong_in(rows):
        return Predictions(np.where(np.arange(1000) < rows, 1 - labels, labels), 0)

    said = {"view:a": wrong_in(400), "view:b": wrong_in(300), "same": wrong_in(300)}
    said["ahead"] = wrong_in(260)
    comparison = compare(labels, stratified_folds(labels), said, [])
    ahead, same, best, _ = comparison.scores
    assert comparison.best_view == "b"
    assert (ahead.accuracy, ahead.lead) == pytest.approx((0.74, 0.04))
    assert ahead.f1 == f1_score(labels, said["ahead"].classes, average="macro")
    assert ahead.interval[0] < best.interval[1]
    assert ahead.p_value < 0.05
    assert (same.lead, same.p_value, best.p_value) == (0, 1, None)


def test_p_values_are_adjusted_as_holm_did():
    assert holm([0.04, 0.01, 0.9, 0.03]) == pytest.approx([0.09, 0.04, 0.9, 0.09])
