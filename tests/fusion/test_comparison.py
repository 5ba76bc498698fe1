from itertools import permutations

import numpy as np
import pytest

from samo.fusion import acquisition_curve, catalogue, retrieval_map
from tests.fusion.planted import NEW_X, NEW_Y, SMALL, VIEWS, X, Y

METHODS = catalogue(dict(zip(["left", "right", "noise"], VIEWS, strict=True)), **SMALL)
BEFORE, AFTER = [0, 1, 0, 1], [1, 0, 0, 1]


def test_fusing_does_what_no_single_view_can():
    names = ["view:left", "view:noise", "best_view", "soft_vote", "concat", "random_forest"]
    left, noise, best, *fused = (METHODS[name].fit(X, Y).score(NEW_X, NEW_Y) for name in names)
    assert noise < 0.45 < min(left, best) <= max(left, best) < 0.75 < 0.9 < min(fused)


def test_the_votes_follow_their_rules():
    soft, confident, best = (
        METHODS[name].fit(X, Y) for name in ("soft_vote", "most_confident", "best_view")
    )
    votes = np.stack([member.predict_proba(NEW_X) for member in soft.members_], axis=1)
    assert soft.predict_proba(NEW_X) == pytest.approx(votes.mean(axis=1))
    assert confident.predict_proba(NEW_X) == pytest.approx(
        np.array([max(v, key=max) for v in votes])
    )
    assert best.predict_proba(NEW_X) == pytest.approx(votes[:, best.best_view_])


def test_the_catalogue_leaves_out_a_tensor_that_would_be_refused():
    assert "tfn" in METHODS
    assert "tfn" not in catalogue({str(column): [column] for column in range(17)})


def test_an_acquisition_curve_counts_mended_and_spoiled_rows():
    curve = acquisition_curve([4, 3, 2, 1], BEFORE, AFTER, [0.25, 0.5, 1])
    assert curve.accuracy.tolist() == [0.75, 0.5, 0.5]
    assert curve.effective_rate.tolist() == [1, 0.5, 0.25]


def test_ties_score_the_mean_of_their_orders():
    every = [acquisition_curve([*order, -1], BEFORE, AFTER) for order in permutations(range(3))]
    tied = acquisition_curve([0, 0, 0, -1], BEFORE, AFTER).to_numpy()
    assert tied == pytest.approx(np.mean(every, axis=0), nan_ok=True)


def test_retrieval_ranks_by_angle_and_skips_queries_that_cannot_hit():
    items = [[9, 0], [1, 1], [0, 0.1]]
    score = retrieval_map([[1, 0], [0, 1], [1, 1]], list("abz"), items, list("aba"))
    assert score == pytest.approx(((1 + 2 / 3) / 2 + 1 / 2) / 2)
