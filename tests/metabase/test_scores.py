import numpy as np
import pytest

from samo.metabase.entries import Score
from samo.metabase.scores import metric_scores, score_table
from samo.metabase.snapshot import KnownDataset
from tests.synthetic import make_result

SLOW_AND_FAST = KnownDataset(
    name="pair",
    family="pair",
    features={},
    probe={},
    scores={"accuracy": {"rf": 0.90, "nb": 0.88}},
    seconds={"rf": 100, "nb": 1},
)


def test_speed_wins_arr1_and_accuracy_wins_arr3():
    assert metric_scores(SLOW_AND_FAST, "arr1") == pytest.approx(
        {"rf": 0.90 / 0.88 / 1.2, "nb": 0.88 / 0.90 / 0.8}
    )
    arr3 = metric_scores(SLOW_AND_FAST, "arr3")
    assert arr3["rf"] > arr3["nb"]


def test_an_unmeasured_candidate_has_no_score():
    assert np.isnan(score_table([SLOW_AND_FAST], "arr2").scores).sum() == 7


def test_measuring_the_same_fits_again_keeps_the_times_that_compare_with_their_peers():
    rng = np.random.default_rng(0)
    first, again = (Score.entering(make_result("rf", level, rng)) for level in (0.7, 0.9))
    kept = again.timed_as(first).result.folds
    assert [fold.fit_seconds for fold in kept] == [fold.fit_seconds for fold in first.result.folds]
    assert [fold.accuracy for fold in kept] == [fold.accuracy for fold in again.result.folds]
    assert again.timed_as(Score("an older version", first.result)) == again
