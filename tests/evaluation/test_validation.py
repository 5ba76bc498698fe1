import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from samo.catalogue.encoders import MAX_LEVELS, Standard
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from samo.evaluation.validation import cross_validate
from samo.tables.dataset import Dataset
from samo.tasks.classification import stratified_folds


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


@pytest.mark.parametrize("algorithm", PAPER)
def test_every_candidate_learns_a_mixed_table(algorithm):
    result = cross_validate(mixed_table(), CATALOGUE[algorithm])
    assert (result.status, len(result.folds)) == ("measured", 5)
    assert result.mean("accuracy") > 0.75
    assert result.mean("roc_auc") > 0.8


def test_scores_equal_those_of_a_plain_pipeline():
    table = mixed_table()
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    columns = make_column_transformer((numbers, ["signal", "echo"]), (OneHotEncoder(), ["colour"]))
    pipeline = make_pipeline(columns, SVC())
    plain = cross_val_score(
        pipeline, table.features, table.labels, cv=stratified_folds(table.labels)
    )
    assert [
        fold.accuracy for fold in cross_validate(table, CATALOGUE["svm"]).folds
    ] == pytest.approx(plain)


def test_a_failure_has_a_reason_and_no_score():
    result = cross_validate(mixed_table().take(np.array([0, 1, 3, 4])), CATALOGUE["knn"])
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
    encoded = Standard().fit_transform(Dataset(features, np.arange(400) % 2, ("a", "b")).inputs)
    assert encoded.shape == (400, MAX_LEVELS + 2)
    assert encoded[:, 0] == pytest.approx(-encoded[:, -1])


def test_out_of_fold_probabilities_are_kept_on_request(tmp_path):
    table = mixed_table()
    result = cross_validate(table, CATALOGUE["lr"], keep=tmp_path / "digest" / "lr")
    with np.load(tmp_path / "digest" / "lr.npz") as kept:
        right = kept["probabilities"].argmax(axis=1) == kept["labels"]
    assert right.mean() == pytest.approx(result.mean("accuracy"))
