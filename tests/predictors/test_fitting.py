import threading
import time

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score

from samo.errors import InputError
from samo.execution.pool import LocalPool
from samo.execution.threads import ThreadPool
from samo.predictors.predictor import Predictor
from samo.tasks.folds import grouped, time_ordered
from tests.predictors.fits import fitted, make_frame, read

FRAME, NEW = make_frame(), make_frame(3000, seed=1)


class Broken(DummyClassifier):
    def fit(self, X, y):
        raise RuntimeError("out of order")


class Stuck(DummyClassifier):
    released = threading.Event()

    def fit(self, X, y):
        self.released.wait(60)
        return super().fit(X, y)


@pytest.fixture(scope="module")
def predictor():
    return fitted(FRAME)


def test_the_report_foresees_the_score_on_new_rows(predictor):
    report = predictor.report
    low, high = report.estimate.interval
    assert low < accuracy_score(NEW.left, predictor.predict(NEW)) < high < low + 0.15
    assert report.estimate.baseline == pytest.approx(FRAME.left.value_counts(True).max())
    assert np.sum(report.confusion.counts, axis=1).tolist() == [
        *FRAME.left.value_counts().sort_index()
    ]
    assert sum(report.blend.values()) == pytest.approx(1)
    assert report.importances["fee"] > 0.9
    assert not report.warnings


def test_noise_is_called_no_better_than_the_majority():
    warnings = fitted(make_frame(signal=0)).report.warnings
    assert [warning.code for warning in warnings] == ["no_better_than_baseline"]


@pytest.mark.parametrize("pool", [lambda: ThreadPool(3), lambda: LocalPool(1)])
def test_the_model_depends_on_neither_the_workers_nor_the_order_of_rows(predictor, pool):
    again = fitted(FRAME.sample(frac=1, random_state=0), pool=pool())
    np.testing.assert_array_equal(again.predict_proba(NEW), predictor.predict_proba(NEW))


@pytest.mark.parametrize(
    ("metric", "measure"),
    [("recall", balanced_accuracy_score), ("f1", lambda *both: f1_score(*both, average="macro"))],
)
def test_the_decision_rule_suits_the_metric(metric, measure):
    rare, new = (make_frame(1500, seed, share=0.05, signal=1.2) for seed in (0, 1))
    plain, suited = (fitted(rare, ["lda"], name).predict(new) for name in ("accuracy", metric))
    assert measure(new.left, suited) > measure(new.left, plain) + 0.03


@pytest.mark.parametrize("candidate", ["regularised_linear", "lda"])
def test_weights_count_even_for_a_candidate_that_takes_none(candidate):
    frame = make_frame(400, signal=0)
    weights = np.where(frame.left == "yes", 9.0, 1.0)
    predictor = fitted(frame, [candidate], brief={"weights": weights})
    assert predictor.predict_proba(NEW)[:, 1].mean() == pytest.approx(0.9, abs=0.04)
    assert predictor.report.estimate.baseline == pytest.approx(0.9, abs=0.03)


def test_grouped_folds_do_not_reward_remembering_a_group():
    copies = make_frame(60, signal=0).loc[np.arange(240) // 4]
    split = grouped(read(copies).dataset, np.arange(240) // 4)
    assert fitted(copies, ["id3"]).report.estimate.score > 0.9
    assert fitted(copies, ["id3"], brief={"split": split}).report.estimate.score < 0.7


def test_with_folds_by_time_the_model_still_learns_from_the_latest_rows():
    frame = FRAME.assign(left=FRAME.left.mask(FRAME.index >= 175, "late"))
    frame.loc[175:, "noise"] += 10
    split = time_ordered(read(frame).dataset, np.arange(200.0))
    predictor = fitted(frame, ["regularised_linear"], brief={"split": split})
    assert set(predictor.predict(frame[175:])) == {"late"}


@pytest.mark.parametrize("candidate", ["lightgbm", "spline_linear", "text_linear"])
def test_a_large_table_is_encoded_in_parts_with_each_row_beside_its_label(candidate, monkeypatch):
    monkeypatch.setattr("samo.predictors.ground._ROWS_AT_ONCE", 50)
    monkeypatch.setattr("samo.predictors.ground._MOST_ENCODED_CELLS", 0)
    predictor = fitted(make_frame(450), [candidate])
    assert accuracy_score(NEW.left, predictor.predict(NEW)) > 0.79


def test_a_class_of_one_row_keeps_its_column():
    predictor = fitted(FRAME.assign(left=["odd", *FRAME.left[1:]]))
    assert predictor.classes == ("no", "odd", "yes")
    np.testing.assert_allclose(predictor.predict_proba(NEW).sum(axis=1), 1)


def test_a_failure_is_reported_and_sinks_nobody_else():
    report = fitted(FRAME, [("broken", Broken()), "lda"]).report
    assert [(row.status, row.reason) for row in report.leaderboard] == [
        ("trained", None),
        ("failed", "RuntimeError: out of order"),
    ]
    with pytest.raises(InputError, match=r"No candidate can be fitted.*out of order"):
        fitted(FRAME, [("broken", Broken())])


def test_a_deadline_that_has_passed_still_gives_a_model():
    predictor = fitted(FRAME, ["lda", "nb"], seconds=1, brief={"started": time.monotonic() - 5})
    assert accuracy_score(NEW.left, predictor.predict(NEW)) > 0.7


def test_a_deadline_does_not_wait_for_a_candidate_that_is_stuck(monkeypatch):
    monkeypatch.setattr("samo.predictors.planning.order", lambda prospects, _: prospects)
    try:
        predictor = fitted(FRAME, ["lda", ("stuck", Stuck())], seconds=1)
    finally:
        Stuck.released.set()
    assert [row.status for row in predictor.report.leaderboard] == ["trained", "skipped"]


def test_a_limit_on_latency_leaves_out_slow_members(monkeypatch):
    def latency(predictor):
        costs = {"regularised_linear": 1, "lda": 50, "nb": 50}
        return sum(costs[name] * len(own) for name, own in predictor.blend.members.items())

    monkeypatch.setattr(Predictor, "latency_ms", latency)
    report = fitted(FRAME, max_latency_ms=2).report
    assert (report.blend, report.latency_ms, report.warnings) == ({"regularised_linear": 1}, 1, [])
    assert fitted(FRAME, max_latency_ms=0.5).report.warnings[0].code == "latency_not_met"
