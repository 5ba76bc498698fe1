import numpy as np
import pytest

from samo.ensemble.cases import regret_of
from samo.metabase.entries import snapshot_of
from samo.metabase.scores import score_table
from samo.study.searches import Search, run_search
from tests.synthetic import TINY_SEARCH, make_entry

DATASETS = snapshot_of([make_entry(number) for number in range(30)]).datasets


def front_of(**changes):
    return run_search(DATASETS, Search(**TINY_SEARCH | {"pool_size": 6} | changes))


@pytest.mark.parametrize("optimizer", ["hybrid", "malo", "nsga2_composite"])
def test_the_picks_are_those_of_the_lowest_error(optimizer):
    front = front_of(optimizer=optimizer)
    regret = regret_of(score_table(DATASETS, "accuracy").scores)
    assert np.mean(regret[np.arange(30), front.picks] > 0) == pytest.approx(front.error)
    errors, similarities = np.transpose(front.points)
    assert (np.diff(errors) > 0).all()
    assert (np.diff(similarities) < 0).all()


def test_without_a_selection_everything_is_kept():
    assert front_of().features < 150
    assert front_of(without="feature_selection").features == 150
    assert front_of(without="ensemble_selection").members == 6


@pytest.mark.parametrize("part", ["enhanced_walk", "preference_elite", "bold_ants"])
def test_an_ablation_changes_the_search(part):
    assert front_of(without=part, iterations=5) != front_of(iterations=5)
