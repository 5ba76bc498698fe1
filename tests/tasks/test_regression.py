import math

import numpy as np
import pytest
from sklearn import metrics

from samo.tasks.metrics import MEASURED, METRICS
from samo.tasks.regression import errors
from samo.tasks.task import Prediction


@pytest.mark.parametrize("weighted", [False, True])
def test_the_metrics_are_scikit_learns(weighted):
    truth, said, weights = np.random.default_rng(0).lognormal(size=(3, 50))
    options = {"sample_weight": weights if weighted else None}
    found = errors(truth, Prediction.of_amounts(said), weights=options["sample_weight"])
    assert found == pytest.approx(
        {
            "rmse": metrics.root_mean_squared_error(truth, said, **options),
            "mae": metrics.mean_absolute_error(truth, said, **options),
            "r2": metrics.r2_score(truth, said, **options),
        }
    )


def test_r2_is_undefined_where_the_truth_is_constant():
    assert math.isnan(errors(np.full(3, 0.1), Prediction.of_amounts([1, 2, 3]))["r2"])


@pytest.mark.parametrize("name", MEASURED["regression"])
def test_a_better_score_has_a_higher_quality_and_comes_back_whole(name):
    metric, scores = METRICS[name], np.array([0, 0.01, 0.5, 0.99])
    qualities = metric.as_quality(scores)
    assert (metric.sign * np.diff(qualities) > 0).all()
    assert metric.from_quality(qualities) == pytest.approx(scores)


def test_errors_of_any_size_keep_their_digits():
    shown = [*map(METRICS["rmse"].shown, (0.00001234, 1.5, 203.93, 45678.9))]
    assert shown == ["1.234e-05", "1.500", "203.9", "45,679"]
    assert METRICS["mae"].rounded(1.23456789e-9, 5) == 1.23457e-9
