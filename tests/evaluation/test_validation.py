import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from samo.catalogue.paper import MAX_LEVELS, make_classifier, make_preprocessor
from samo.evaluation.validation import cross_validate, stratified_folds
from samo.names import ALGORITHMS
from samo.tables.dataset import Dataset
from samo.tasks.scoring import quality


def mixed_table(rows=90):
    rng = np.random.default_rng(0)
    labels = np.arange(rows) % 3
    features = pd.DataFrame(
        {
            "signal": np.where(rng.random(rows) < 0.05, np.nan, rng.normal(3 * labels)),
            "colour": pd.Categorical(rng.choice(["red", "blue", None], rows)),
            "echo": rng.normal(2 * labels),
        }
    )
    return Dataset(features, labels, ("a", "b", "c"))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_candidate_learns_a_mixed_table(algorithm):
    result = cross_validate(mixed_table(), algorithm)
    assert (result.status, len(result.folds)) == ("measured", 5)
    assert result.mean("accuracy") > 0.75
    assert result.mean("roc_auc") > 0.8


def test_scores_equal_those_of_a_plain_pipeline():
    table = mixed_table()
    pipeline = make_pipeline(make_preprocessor(table.categorical), make_classifier("svm"))
    plain = cross_val_score(
        pipeline, table.features, table.labels, cv=stratified_folds(table.labels)
    )
    assert [fold.accuracy for fold in cross_validate(table, "svm").folds] == pytest.approx(plain)


def test_a_failure_has_a_reason_and_no_score():
    result = cross_validate(mixed_table().take(np.array([0, 1, 3, 4])), "knn")
    assert (result.status, result.mean("accuracy")) == ("failed", None)
    assert "n_neighbors" in result.reason


def test_small_classes_mean_fewer_folds_and_no_lost_row():
    folds = stratified_folds(np.array([0, 0, 0, 1, 1, 2]))
    assert len(folds) == 3
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(6))


def test_preprocessing_keeps_the_column_order_and_pools_rare_levels():
    features = pd.DataFrame(
        {
            "first": np.arange(400.0),
            "many": pd.Categorical([f"k{row % 200}" for row in range(400)]),
            "last": -np.arange(400.0),
        }
    )
    encoded = make_preprocessor(np.array([False, True, False])).fit_transform(features)
    assert encoded.shape == (400, MAX_LEVELS + 2)
    assert encoded[:, 0] == pytest.approx(-encoded[:, -1])


@pytest.mark.parametrize("seed", range(5))
def test_metrics_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    # Class 0 was never trained on, and class 4 is not in the test fold.
    truth, trained = rng.integers(4, size=60), np.arange(1, 5)
    scores = rng.integers(5, size=(60, 4)).astype(float)
    predicted = trained[scores.argmax(axis=1)]

    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        truth, predicted, labels=range(4), average="macro", zero_division=0
    )
    auc = np.mean([metrics.roc_auc_score(truth == c, scores[:, c - 1]) for c in (1, 2, 3)])
    assert quality(truth, predicted, scores, trained) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, predicted),
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "roc_auc": auc,
        }
    )
