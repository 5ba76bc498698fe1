"""What holds for every estimator."""

import pickle
import subprocess
import sys

import jax
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from samo.errors import InputError
from samo.fusion import (
    CoAdMuClassifier,
    EmbraceClassifier,
    FusionClassifier,
    FusionRegressor,
    MFMDLEmbedding,
    MGFClassifier,
    ViewBenefit,
)
from samo.fusion.targets import validation_split
from samo.fusion.views import Scaling
from tests.fusion.planted import NEW_X, NEW_Y, SMALL, VIEWS, X, Y

CLASSIFIERS = [MGFClassifier, EmbraceClassifier, CoAdMuClassifier, ViewBenefit]
ESTIMATORS = [*CLASSIFIERS, MFMDLEmbedding]


def answers(model, rows=NEW_X):
    return model.transform(rows) if hasattr(model, "transform") else model.predict_proba(rows)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_it_beats_what_any_one_view_allows_in_cross_validation_and_a_grid_search(kind):
    assert cross_val_score(kind(VIEWS, **SMALL), X, Y, cv=2).min() > 0.9
    search = GridSearchCV(kind(VIEWS, **SMALL), {"learning_rate": [1e-7, 0.01]}, cv=2).fit(X, Y)
    assert search.best_params_ == {"learning_rate": 0.01}
    assert search.score(NEW_X, NEW_Y) > 0.9


def test_the_embedding_feeds_a_pipeline():
    pipeline = make_pipeline(MFMDLEmbedding(VIEWS, **SMALL), LogisticRegression())
    assert pipeline.set_output(transform="pandas").fit(X, Y).score(NEW_X, NEW_Y) > 0.9


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_the_seed_decides_the_model_and_a_pickle_keeps_it(kind):
    model = kind(VIEWS, **SMALL).fit(X, Y)
    expected = answers(model)
    assert (answers(clone(model).fit(X, Y)) == expected).all()
    assert (answers(pickle.loads(pickle.dumps(model))) == expected).all()
    assert (answers(clone(model).set_params(random_state=1).fit(X, Y)) != expected).any()
    assert answers(model, NEW_X[:1]) == pytest.approx(expected[:1], abs=1e-6)


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_other_rows_and_rates_compile_nothing(kind, caplog):
    answers(kind(VIEWS, **SMALL).fit(X, Y))
    with jax.log_compiles():
        model = kind(VIEWS, **SMALL).set_params(learning_rate=0.02, weight_decay=0.1)
        answers(model.fit(NEW_X, NEW_Y), X[:7])
        assert "Compiling" not in caplog.text
        jax.jit(lambda number: number + 1)(1)
        assert "Compiling" in caplog.text


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_three_rows_with_gaps_and_constants_can_be_fitted(kind):
    rows = X[:3].copy()
    rows[:, 0], rows[0, 2], rows[:, 3:] = np.nan, np.nan, 7
    assert np.isfinite(answers(kind(VIEWS, **SMALL).fit(rows, [5, 6, 7]))).all()


def test_a_frame_as_users_have_it_gives_what_the_array_gives():
    rows = X.round().astype(int).astype(float)
    rows[::9, :3] = np.nan
    frame = pd.DataFrame(rows, columns=list("uvwxyz"), index=np.arange(len(X))[::-1])
    frame = frame.astype({"u": "Int64", "v": "category", "w": "string"}).assign(note="unused")
    by_name = MGFClassifier([["u", "v"], frame.columns[2:4], range(4, 6)], **SMALL)
    by_name.fit(frame, pd.Series(Y, dtype="category"))
    assert (
        answers(by_name, frame) == answers(MGFClassifier(VIEWS, **SMALL).fit(rows, Y), rows)
    ).all()
    with pytest.raises(ValueError, match="same order"):
        by_name.predict(frame.iloc[:, ::-1])


@pytest.mark.parametrize("dtype", ["Int64", object, float])
def test_labels_come_back_as_they_were_given(dtype):
    labels = pd.Series(Y).map({"a": 30, "b": -1, "c": 4}).astype(dtype)
    predicted = MGFClassifier(VIEWS, **SMALL).fit(X, labels).predict(X)
    assert (predicted == labels.to_numpy()).mean() > 0.9


def test_rows_without_weight_teach_nothing():
    rows, labels = np.vstack([X, X * 100]), np.concatenate([Y, Y[::-1]])
    weighted = MGFClassifier(VIEWS, **SMALL).fit(rows, labels, np.repeat([3, 0], len(X)))
    assert answers(weighted) == pytest.approx(answers(MGFClassifier(VIEWS, **SMALL).fit(X, Y)))


def test_smoothing_leaves_the_probabilities_calibrated():
    model = FusionClassifier(VIEWS, label_smoothing=0.3, **SMALL).fit(X, Y)
    assert answers(model).max(axis=1).mean() == pytest.approx(model.score(NEW_X, NEW_Y), abs=0.04)


@pytest.mark.parametrize(
    ("views", "message"),
    [
        ([[0, 1]], "At least 2 views"),
        ([0, 1], "a list of columns for each view"),
        (None, "a list of columns for each view"),
        ({"left": [0], "right": [1]}, "a list of columns for each view"),
        ([[0], []], "View 1 has no columns"),
        ([[0], [6]], "View 1 has the column 6, but X has 6"),
        ([[-1], [2]], "View 0 has the column -1"),
        ([[0, 0], [2]], "View 0 lists a column twice"),
        ([[0], ["age"]], "none of that name"),
        ([[0], [1.0]], "no column's position or name"),
        ([[True, False], [2]], "no column's position or name"),
    ],
)
def test_bad_views_are_refused(views, message):
    for kind in ESTIMATORS:
        with pytest.raises(InputError, match=message):
            kind(views).fit(X, Y)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (MGFClassifier(VIEWS, width=0), "width must be an integer"),
        (MGFClassifier(VIEWS, dropout=1), r"dropout must be a number in \[0, 1\)"),
        (MGFClassifier(VIEWS, pair_operator="plus"), "no operator 'plus'"),
        (MGFClassifier(VIEWS, **SMALL | {"learning_rate": 1e38}), "diverged"),
        (CoAdMuClassifier(VIEWS, primary=3), "primary must be the number of a view"),
        (CoAdMuClassifier(VIEWS, primary=0, fixed_gates={1: 2}), "between 0 and 1"),
        (CoAdMuClassifier(VIEWS, two_stage=True, representation=False), "needs one"),
        (ViewBenefit([[0, 1], [1, 2]]), "Column 1 is in the costly view and in a held one"),
        (FusionRegressor(LogisticRegression()), "one fusion network"),
    ],
)
def test_bad_settings_are_refused(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, Y)


def test_missing_labels_are_refused():
    with pytest.raises(InputError, match=r"no label \(NaN\) in 1 of"):
        MGFClassifier(VIEWS).fit(X, [*Y[1:], np.nan])


def test_scaling_knows_only_the_training_rows():
    scaling = Scaling(np.array([[1, 5, np.nan], [3, 5, np.nan], [np.nan, 5, np.nan]]))
    scaled = scaling(np.array([[4, 9, 9], [np.nan, 9, 9], [1e30, 9, 9]]))
    assert scaled.tolist() == [[2, 0, 0], [0, 0, 0], [10, 0, 0]]


@pytest.mark.parametrize("unit", [1e-200, 1e200, 1e306])
def test_scaling_ignores_the_unit(unit):
    assert Scaling(X * unit)(NEW_X * unit) == pytest.approx(Scaling(X)(NEW_X), abs=1e-6)


@pytest.mark.parametrize("wild", [-9999, 1e308])
def test_a_wild_training_value_does_not_flatten_its_column(wild):
    scaling = Scaling(np.vstack([X, np.full(6, wild)]))
    assert scaling(NEW_X) == pytest.approx(Scaling(X)(NEW_X), abs=1e-6)
    assert (scaling(np.full((1, 6), wild)) == 10 * np.sign(wild)).all()


def test_a_rare_value_of_a_mostly_constant_column_is_not_wild():
    rows = np.append(np.zeros(49), 500)[:, None]
    assert Scaling(rows)(rows)[-1] == pytest.approx(7)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("red", "'red'"), (np.inf, "infinity"), (pd.Timestamp("2024-01-01"), "dates")],
)
def test_a_column_that_is_not_numbers_is_named(cell, cause):
    frame = pd.DataFrame(X, columns=list("uvwxyz")).assign(x=cell)
    with pytest.raises(InputError, match=f"Column 'x' must hold finite numbers.*{cause}"):
        MGFClassifier(VIEWS).fit(frame, Y)


def test_integer_labels_that_are_not_positions_are_refused():
    frame = pd.DataFrame(X)
    model = MGFClassifier(VIEWS, **SMALL).fit(frame, Y)
    assert (answers(model, frame.set_axis(range(2020, 2026), axis=1)) == answers(model, X)).all()
    with pytest.raises(InputError, match="labelled 5 is at position 0"):
        model.predict(frame.iloc[:, ::-1])
    with pytest.raises(InputError, match="labelled 1 is at position 0"):
        model.fit(frame.set_axis(range(1, 7), axis=1), Y)


def test_validation_is_stratified_and_leaves_every_class_to_training():
    classes = np.concatenate([np.repeat([0, 1], [100, 50]), np.arange(2, 12)])
    training, validation = validation_split(classes, 0.2, np.random.default_rng(0))
    assert np.bincount(classes[validation]).tolist() == [20, 10]
    assert sorted([*training, *validation]) == list(range(160))


def test_scikit_learns_checks_pass():
    """All the classifiers share the code that these exercise, so the simplest stands for them."""
    model = FusionClassifier([[0], [1]], **SMALL | {"dropout": 0, "max_epochs": 3})
    random = {"check_sample_weight_equivalence_on_dense_data": "Repeated rows change the batches."}
    check_estimator(model, expected_failed_checks=random, on_skip=None)


def test_making_an_estimator_loads_no_jax():
    code = "import samo, sys; samo.fusion.catalogue({'a': [0]}); assert 'jax' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
