import numpy as np
import pytest
from sklearn.linear_model import HuberRegressor, LogisticRegression
from sklearn.utils.estimator_checks import check_estimator

import samo
from samo import SamoRegressor
from samo.catalogue.registry import CATALOGUES
from samo.errors import InputError
from tests.synthetic import make_prices

QUICK = ("regularised_linear", "spline_linear")


@pytest.fixture(autouse=True)
def _synthetic_metabase(monkeypatch, both_tasks_folder):
    monkeypatch.setenv("SAMO_METABASE", str(both_tasks_folder))


def split(frame):
    return frame.drop(columns="price"), frame.price


def test_it_passes_scikit_learns_checks():
    why = "Copies of a row fall into different folds, and one weighted row cannot."
    results = check_estimator(
        SamoRegressor(probe=False, candidates=("lr", "regularised_linear")),
        expected_failed_checks={
            f"check_sample_weight_equivalence_on_{kind}_data": why for kind in ("dense", "sparse")
        },
        on_skip=None,
    )
    assert sum(result["status"] == "passed" for result in results) > 45


def test_by_default_it_blends_reports_and_saves_itself(tmp_path):
    (X, y), (new, truth) = split(make_prices(600)), split(make_prices(3000, seed=1))
    model = SamoRegressor().fit(X, y)
    said, report = model.predict(new), model.report_
    error = np.sqrt(np.mean((said - truth) ** 2))
    assert error < 0.27 * truth.std()
    assert report.estimate.score == pytest.approx(error, rel=0.15)
    assert report.estimate.baseline == pytest.approx(y.std(ddof=0))
    assert set(model.leaderboard_.algorithm) == set(CATALOGUES["regression"])
    assert list(model.importances_.index) == ["size", "town", "noise"]
    assert set(report.scatter.actual) <= set(y)
    assert len(report.plot().collections[0].get_offsets()) == 400

    low, high = model.predict_interval(new).T
    held, small = (low <= truth) & (truth <= high), new["size"] < 60
    assert 0.86 < held.mean() < 0.94
    assert (high - low)[small].mean() < 0.7 * (high - low)[~small].mean()

    model.save(tmp_path / "prices.samo")
    loaded = samo.load(tmp_path / "prices.samo")
    assert loaded.predict(new).tolist() == said.tolist()
    assert loaded.predict_interval(new[:5]) == pytest.approx(np.c_[low, high][:5], rel=1e-4)
    with pytest.raises(InputError, match="no probabilities"):
        loaded.predict_proba(new)


def test_the_targets_unit_and_the_rows_order_change_no_ranking():
    X, y = split(make_prices())
    usual = samo.recommend(X, y)
    assert (usual.task, usual.metric, usual.beyond) == ("regression", "rmse", [])
    assert {row.algorithm for row in usual.ranking} == set(CATALOGUES["regression"])
    for factor, shift in ((1000, 0), (1e-9, 0), (1, -1e6)):
        other = samo.recommend(X[::-1], factor * y[::-1] + shift).to_frame()
        assert list(other.algorithm) == list(usual.to_frame().algorithm)
        expected = factor * usual.to_frame().expected_score
        assert list(other.expected_score) == pytest.approx(list(expected), rel=0.01)


def test_a_metric_settles_the_task_and_one_of_the_other_task_is_refused():
    X, y = split(make_prices())
    assert samo.recommend(X, y // 1500, "mae").task == "regression"
    assert samo.recommend(X, y // 1500).metric == "accuracy"
    with pytest.raises(InputError, match=r"taken for regression.*rmse, mae, r2"):
        samo.recommend(X, y, "f1")
    with pytest.raises(InputError, match="no candidate 'nb' for regression"):
        samo.recommend(X, y, candidates=["nb"])


def test_noise_gets_a_warning():
    X, y = split(make_prices())
    answer = samo.recommend(X, np.random.default_rng(0).permutation(y))
    assert "baseline_hard_to_beat" in [each.code for each in answer.warnings]


def test_mae_aims_at_the_median_and_rmse_at_the_mean():
    X, _ = split(make_prices(400))
    y = np.random.default_rng(0).lognormal(0, 1.2, 400)
    means, medians = (SamoRegressor(metric).fit(X, y).predict(X) for metric in ("rmse", "mae"))
    assert means.mean() == pytest.approx(y.mean(), rel=0.15)
    assert medians.mean() == pytest.approx(np.median(y), rel=0.2)


def test_counts_and_their_intervals_stay_above_zero():
    X, y = split(make_prices())
    counts = np.random.default_rng(0).poisson((y / 4000) ** 4)
    assert SamoRegressor(candidates=QUICK).fit(X, counts).predict_interval(X).min() == 0


@pytest.mark.parametrize("code", [999_999, 99_999_999])
def test_a_few_wild_amounts_are_named_and_do_not_sway_a_median(code):
    (X, y), (new, truth) = split(make_prices(400)), split(make_prices(500, seed=1))
    clean = SamoRegressor("mae").fit(X, y)
    with pytest.warns(UserWarning, match=f"in 3 rows, as with {code:,}"):
        model = SamoRegressor("mae").fit(X, y.mask(y.index.isin([7, 100, 300]), code))
    errors = [(each.predict(new) - truth).abs().mean() for each in (clean, model)]
    assert errors[1] < 1.15 * errors[0]
    assert model.report_.estimate.score > 2.9 * code / 400
    assert "no_better_than_baseline" not in [each.code for each in model.report_.warnings]


def test_a_fit_on_noise_is_called_no_better_than_the_baseline():
    X, y = split(make_prices(300))
    report = SamoRegressor(candidates=QUICK).fit(X[["noise"]], y).report_
    assert "no_better_than_baseline" in [each.code for each in report.warnings]


def test_no_prediction_of_a_skewed_price_is_zero():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(900, 2))
    y = np.exp(1.5 * X[:, 0] + rng.normal(0, 0.3, 900))
    model = SamoRegressor(candidates=["lr"]).fit(X[:600], y[:600])
    assert 0 < model.predict(X[600:]).min() < np.median(y)


@pytest.mark.parametrize(("trend", "drifts"), [(0, False), (20, True)])
def test_a_trend_that_no_column_explains_gets_a_warning(trend, drifts):
    X, y = split(make_prices(300).assign(day=np.arange(300)))
    report = SamoRegressor(candidates=QUICK, time="day").fit(X, y + trend * X.day).report_
    assert ("target_drifts" in [each.code for each in report.warnings]) == drifts


def test_it_scores_amounts_as_it_read_them():
    X, y = split(make_prices())
    model = SamoRegressor(candidates=QUICK).fit(X, written := y.map("${:,.2f}".format))
    assert model.score(X, written) == model.score(X, y) > 0.9


def test_a_metric_of_classes_points_to_the_classifier():
    with pytest.raises(InputError, match="or use SamoClassifier"):
        SamoRegressor("accuracy").fit(*split(make_prices()))


def test_weights_decide_which_rows_count():
    X, y = split(make_prices())
    spoilt = np.arange(200) % 2
    model = SamoRegressor(candidates=QUICK).fit(X, y + 1e5 * spoilt, 1 - spoilt)
    assert model.score(X, y) > 0.9


def test_it_takes_a_users_regressor_but_no_classifier():
    X, y = split(make_prices())
    assert SamoRegressor(candidates=[("huber", HuberRegressor())]).fit(X, y).score(X, y) > 0.9
    with pytest.raises(InputError, match="scikit-learn regressor"):
        SamoRegressor(candidates=[("wrong", LogisticRegression())]).fit(X, y)
