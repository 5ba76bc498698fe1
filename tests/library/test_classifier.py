import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import samo
from samo import SamoClassifier
from samo.catalogue.encoders import Standard
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from samo.errors import InputError
from samo.predictors.folding import rows_by_content
from samo.tables.reading import table_from_arrays


@pytest.fixture(autouse=True)
def _synthetic_metabase(monkeypatch, trained_folder):
    monkeypatch.setenv("SAMO_METABASE", str(trained_folder))


@pytest.fixture(scope="module")
def customers():
    rng, rows = np.random.default_rng(0), 150
    left = rng.random(rows) < 0.5
    X = pd.DataFrame(
        {
            "id": [f"C{number}" for number in range(rows)],
            "fee": np.where(rng.random(rows) < 0.1, np.nan, 3 * left + rng.normal(size=rows)),
            "plan": pd.Categorical(rng.choice(["basic", "plus", None], rows)),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
            "visits": pd.array(rng.choice([1, 2, 3, None], rows), "Int64"),
        }
    )
    return X, pd.Series(np.where(left, "left", "stayed"), name="outcome")


def test_it_passes_scikit_learns_checks():
    why = "Copies of a row fall into different folds, and one weighted row cannot."
    results = check_estimator(
        SamoClassifier(probe=False, candidates=("lr", "svm")),
        expected_failed_checks={
            f"check_sample_weight_equivalence_on_{kind}_data": why for kind in ("dense", "sparse")
        },
        on_skip=None,
    )
    assert sum(result["status"] == "passed" for result in results) > 50


def test_by_default_it_blends_the_catalogue_and_saves_itself(customers, tmp_path):
    X, y = customers[0], np.where(customers[1] == "left", 10, 2)
    with pytest.warns(UserWarning, match="'id'"):
        model = SamoClassifier().fit(X, y)
    board = model.leaderboard_.set_index("algorithm")
    assert set(board.index) == set(CATALOGUE)
    assert board.status["lightgbm"] == "trained"
    assert model.algorithm_ == board.weight.idxmax()
    assert model.importances_.idxmax() == "fee"
    assert model.pipeline_.predict(model.schema_.transform(X)).max() == 1
    model.save(tmp_path / "model.samo")
    loaded = samo.load(tmp_path / "model.samo")
    assert loaded.classes_.tolist() == [2, 10]
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert (loaded.predict(X) == y).mean() > 0.85


def test_an_estimator_of_your_own_is_blended_at_once(customers):
    model = SamoClassifier(probe=False, candidates=["id3", ("ridge", RidgeClassifier())])
    assert model.fit(*customers).algorithm_ == "ridge"


def test_a_candidate_that_the_ranker_has_not_learnt_is_trained_all_the_same(customers):
    model = SamoClassifier(probe=False, candidates=["regularised_linear"]).fit(*customers)
    assert (model.algorithm_, model.recommendation_) == ("regularised_linear", None)
    assert "not_ranked" in [warning.code for warning in model.report_.warnings]


def test_a_group_column_makes_the_folds_and_is_no_feature(customers):
    X, y = customers[0].assign(shop=np.arange(150) % 15), customers[1]
    model = SamoClassifier(probe=False, candidates=["lda"], group="shop").fit(X, y)
    assert (model.report_.scheme, "shop" in model.importances_) == ("grouped", False)


def test_it_works_inside_cross_validation(customers):
    model = SamoClassifier(candidates=["svm", "lda"])
    assert cross_val_score(model, *customers, cv=3, scoring="roc_auc").min() > 0.85


def test_it_fits_what_recommend_puts_first(customers):
    model = SamoClassifier(candidates="paper", blend=False).fit(*customers)
    ranking = samo.recommend(*customers).ranking
    assert model.recommendation_.ranking == ranking
    assert model.algorithm_ == ranking[0].algorithm


@pytest.mark.parametrize("algorithm", PAPER)
def test_a_saved_model_predicts_as_the_candidate_itself(customers, algorithm):
    model = SamoClassifier(probe=False, candidates=[algorithm]).fit(*customers)
    data = table_from_arrays(*customers).dataset
    rows = rows_by_content(data.inputs, data.labels, None)
    alone = make_pipeline(Standard(), CATALOGUE[algorithm].estimator())
    expected = alone.fit(data.inputs[rows], data.labels[rows]).predict(data.inputs)
    predicted = pickle.loads(pickle.dumps(model)).predict(customers[0])
    assert predicted.tolist() == [data.classes[label] for label in expected]


def test_a_row_gets_the_same_answer_alone_and_among_others(customers):
    X, y = customers
    model = SamoClassifier(probe=False, candidates=["lr"]).fit(X, y)
    odd = pd.DataFrame([{"id": "new", "fee": None, "plan": "gold", "joined": None, "visits": None}])
    rows = [*(X[at : at + 1] for at in range(10)), odd]
    alone = np.vstack([model.predict_proba(row) for row in rows])
    np.testing.assert_allclose(alone[:10], model.predict_proba(X)[:10])
    assert np.isfinite(alone).all()


@pytest.mark.parametrize("names", [list("abcde"), range(5)])
def test_columns_are_found_by_name(customers, names):
    X, y = customers[0].set_axis(names, axis=1), customers[1]
    model = SamoClassifier(probe=False, candidates=["nb"]).fit(X, y)
    assert (model.predict_proba(X[X.columns[::-1]]) == model.predict_proba(X)).all()


@pytest.mark.parametrize(("gap", "cause"), [(None, "no label in 1 of"), ("?", "blank or '\\?'")])
def test_rows_without_a_label_are_refused(customers, gap, cause):
    X, y = customers
    with pytest.raises(InputError, match=cause):
        SamoClassifier().fit(X, y.where(y.index > 0, gap))


def test_a_nan_in_a_list_of_names_is_no_class(customers):
    X, y = customers
    with pytest.raises(InputError, match="no label in 1 of"):
        SamoClassifier().fit(X, [np.nan, *y[1:]])


@pytest.mark.parametrize(
    ("classes", "dtype"),
    [([False, True], "boolean"), ([False, True], object), ([2**60, 2**60 + 1], "Int64")],
)
def test_labels_come_back_as_they_were_given(customers, classes, dtype):
    X, y = customers
    labels = pd.Series([classes[label == "left"] for label in y], dtype=dtype)
    model = SamoClassifier(probe=False, candidates=["nb"]).fit(X, labels)
    assert repr(np.unique(model.predict(X)).tolist()) == repr(classes)


def test_a_candidate_that_cannot_be_fitted_is_passed_over():
    X, y = [[0.1], [0.2], [5.1], [5.2]], [0, 0, 1, 1]
    with pytest.warns(FitFailedWarning, match="knn"):
        assert SamoClassifier(probe=False, candidates=["knn", "lr"]).fit(X, y).algorithm_ == "lr"
    with pytest.raises(InputError, match="No cand"):
        SamoClassifier(probe=False, candidates=["knn"]).fit(X, y)
