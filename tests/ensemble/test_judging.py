import numpy as np
import pytest

from samo.ensemble.cases import family_folds, regret_of
from samo.ensemble.judging import judge, mean_interval


def test_a_failed_candidate_has_the_worst_measured_regret():
    assert regret_of(np.array([[0.9, np.nan, 0.7]]))[0] == pytest.approx([0, 0.2, 0.2])


def test_folds_keep_families_together_and_test_every_case_once():
    families = np.random.default_rng(0).integers(12, size=60)
    folds = family_folds(families, 5, seed=0)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(60))
    assert all(set(families[train]).isdisjoint(families[test]) for train, test in folds)


def test_a_standing_worked_out_by_hand():
    scores = np.array([[0.9, 0.9, 0.5, 0.4], [0.6, 0.7, 0.8, 0.9], [0.79, 0.8, 0.2, 0.1]])
    merits = np.array([[3, 4, 2, 1], [1, 2, 3, 0], [4, 3, 2, 1.0]])
    always_first = np.tile([1.0, 0, 0, 0], (3, 1))
    standing = judge(merits, always_first, regret_of(scores), np.arange(3))

    assert standing.mean_regret == pytest.approx(0.11 / 3)
    assert standing.gap_closed == pytest.approx(1 - 0.11 / 0.31)
    assert standing.top1_error == pytest.approx(2 / 3)
    assert standing.within_one_point == pytest.approx(2 / 3)
    assert standing.top3_regret == pytest.approx(0.1 / 3)
    assert standing.rank_correlation == pytest.approx((0.9487 - 0.2 + 0.8) / 3, abs=1e-4)


def test_copies_within_a_family_do_not_narrow_the_interval():
    values, families = np.random.default_rng(0).random(30), np.arange(30)
    copied = mean_interval(np.repeat(values, 10), np.repeat(families, 10))
    assert copied == pytest.approx(mean_interval(values, families))
