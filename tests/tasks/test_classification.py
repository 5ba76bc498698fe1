from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from samo.catalogue.registry import CATALOGUE
from samo.catalogue.rules import Tilted
from samo.evaluation.validation import cross_validate
from samo.tables.dataset import Dataset
from samo.tasks.classification import quality, stratified_folds
from samo.tasks.task import Prediction, Stakes


def guessed(classes, seed, rows=80):
    rng = np.random.default_rng(seed)
    scores = 1.0 + rng.integers(5, size=(rows, classes))
    scores /= scores.sum(axis=1, keepdims=True)
    return rng.integers(classes, size=rows), Prediction(
        scores.argmax(1), scores, np.arange(classes)
    )


@pytest.mark.parametrize("seed", range(5))
def test_metrics_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    # Class 0 was never trained on, and class 4 is not in the test fold.
    truth, trained = rng.integers(4, size=60), np.arange(1, 5)
    scores = 1.0 + rng.integers(5, size=(60, 4))
    scores /= scores.sum(axis=1, keepdims=True)
    predicted = trained[scores.argmax(axis=1)]

    def macro(score):
        return np.mean([score(truth == label, scores[:, label - 1]) for label in (1, 2, 3)])

    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        truth, predicted, labels=range(4), average="macro", zero_division=0
    )
    assert quality(truth, Prediction(predicted, scores, trained)) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, predicted),
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "roc_auc": macro(metrics.roc_auc_score),
            "log_loss": metrics.log_loss(truth[truth > 0], scores[truth > 0], labels=trained),
            "average_precision": macro(metrics.average_precision_score),
        }
    )


@pytest.mark.parametrize(("classes", "positive"), [(2, 0), (2, 1), (4, 2)])
def test_with_a_positive_class_the_metrics_are_of_that_class(classes, positive):
    truth, said = guessed(classes, seed=positive)
    ours = quality(truth, said, Stakes(positive))
    is_it, called = truth == positive, said.predicted == positive
    assert [ours["precision"], ours["recall"], ours["f1"]] == pytest.approx(
        metrics.precision_recall_fscore_support(is_it, called, average="binary")[:3]
    )
    assert ours["average_precision"] == pytest.approx(
        metrics.average_precision_score(is_it, said.scores[:, positive])
    )


def test_average_precision_of_two_classes_is_of_the_rarer():
    truth, said = (np.arange(80) % 10 > 0).astype(int), guessed(2, seed=0)[1]
    assert quality(truth, said)["average_precision"] == pytest.approx(
        metrics.average_precision_score(truth == 0, said.scores[:, 0])
    )


def test_a_sample_with_extra_rare_rows_scores_as_the_whole_table():
    truth, said = guessed(2, seed=3)
    whole = np.repeat(np.arange(80), np.where(truth == 0, 3, 1))
    scores = said.scores * [3, 1] / (said.scores @ [3, 1])[:, None]
    on_the_table = Prediction(scores.argmax(axis=1), scores, said.classes)[whole]
    assert quality(truth, said, Stakes(1, np.array([3.0, 1]))) == pytest.approx(
        quality(truth[whole], on_the_table, Stakes(1)), abs=1e-3
    )


def test_a_tuned_candidate_sets_its_rule_by_the_metric_and_so_does_its_pipeline():
    labels = (np.arange(2000) % 25 == 0).astype(np.int64)
    features = pd.DataFrame({"x": np.random.default_rng(0).normal(1.8 * labels)})
    table, tuned = Dataset(features, labels, ("no", "yes")), replace(CATALOGUE["lr"], tuned=True)
    plain, ruled = cross_validate(table, CATALOGUE["lr"]), cross_validate(table, tuned)
    assert ruled.mean("recall") > 0.78 > 0.65 > plain.mean("recall")
    assert ruled.mean("accuracy") == plain.mean("accuracy")
    pipeline = make_pipeline(tuned.encoder(), Tilted(tuned.estimator(), tilt=1))
    folds = stratified_folds(labels)
    scores = cross_val_score(pipeline, table.inputs, labels, cv=folds, scoring="balanced_accuracy")
    assert scores.mean() == pytest.approx(ruled.mean("recall"))
