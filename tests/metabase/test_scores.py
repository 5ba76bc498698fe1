import numpy as np
import pytest

from samo.metabase.scores import metric_scores, score_table
from samo.metabase.snapshot import KnownDataset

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
