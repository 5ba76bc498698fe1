from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from samo.antlion.problem import HybridSolution
from samo.ensemble.judging import mean_interval, regret_of_picks
from samo.ensemble.pool import MemberPool
from samo.ensemble.problem import SelectionProblem
from samo.ensemble.recipes import RECIPES
from samo.ensemble.rivals import paper_learners, single_best
from samo.ensemble.search import search
from samo.ensemble.selection import SearchSettings, Selection
from samo.ensemble.selector import EnsembleMean, Selector, whole_pool
from tests.ensemble.planted import planted

WITHOUT_NETWORKS = ("default", "paper")
both_recipes = pytest.mark.parametrize("recipe", WITHOUT_NETWORKS)


def small_search(recipe):
    return SearchSettings(recipe=recipe, ants=5, iterations=3)


@cache
def blueprint(recipe):
    return search(planted(), small_search(recipe))


@both_recipes
def test_the_ensemble_finds_the_planted_rule(recipe):
    unseen = planted(400, seed=1)
    merits = Selector(planted(), blueprint(recipe)).merits(unseen.cases)
    constant = regret_of_picks(single_best(planted(), unseen.cases), unseen.regret)
    assert regret_of_picks(merits, unseen.regret).mean() < 0.15 * constant.mean()


@both_recipes
def test_intervals_and_probabilities_hold_on_unseen_cases(recipe):
    unseen = planted(400, seed=1)
    forecast = Selector(planted(), blueprint(recipe)).forecast(unseen.cases)
    covered = (forecast.low <= unseen.scores) & (unseen.scores <= forecast.high)
    assert covered.mean() == pytest.approx(0.9, abs=0.05)

    top = np.arange(400), forecast.merits.argmax(axis=1)
    assert forecast.probability_best.sum(axis=1) == pytest.approx(1)
    assert forecast.probability_best[top].mean() == pytest.approx(unseen.best[top].mean(), abs=0.06)

    by_rank = np.argsort(-forecast.merits, axis=1)
    for values in (forecast.expected, forecast.probability_best):
        assert (np.diff(np.take_along_axis(values, by_rank, axis=1)) <= 0).all()


def test_a_search_repeats_and_survives_json():
    again = search(planted(), small_search("default"))
    assert Selection.model_validate_json(again.model_dump_json()) == blueprint("default")


def test_an_unselected_feature_changes_no_vote():
    scored, unseen = planted(), planted(50, seed=1).cases
    member_pool = MemberPool(scored, RECIPES["paper"], RECIPES["paper"].pool(0))
    mask = np.arange(6) < 3
    committee = EnsembleMean(member_pool, [(mask, np.ones(30))])

    def merits_with_noise_in(columns):
        noise = np.random.default_rng(0).normal(size=(50, 6))
        return committee.merits(replace(unseen, features=np.where(columns, noise, unseen.features)))

    assert (merits_with_noise_in(~mask) == committee.merits(unseen)).all()
    assert (merits_with_noise_in(mask) != committee.merits(unseen)).any()


def test_with_shuffled_scores_no_selector_beats_the_single_best():
    everything = planted(400)
    shuffled = replace(everything, scores=np.random.default_rng(0).permutation(everything.scores))
    train, test = shuffled.take(np.arange(100)), shuffled.take(np.arange(100, 400))

    merits = paper_learners(train, test.cases)
    for recipe in WITHOUT_NETWORKS:
        selector = Selector(train, search(train, small_search(recipe)))
        merits[f"samo {recipe}"] = selector.merits(test.cases)
        merits[f"whole pool {recipe}"] = whole_pool(selector.member_pool).merits(test.cases)

    constant = single_best(train, test.cases)
    for name, own in merits.items():
        for loss in (test.regret, 1.0 - test.best):
            lead = regret_of_picks(constant, loss) - regret_of_picks(own, loss)
            low, high = mean_interval(lead, test.families)
            # Three standard errors, as there are a dozen selectors.
            assert lead.mean() <= 0.75 * (high - low), name


def test_repair_gives_an_empty_solution_a_feature_and_two_members():
    problem = SelectionProblem(planted(), small_search("paper"), np.random.default_rng(0))
    solution = problem.evaluate(HybridSolution(np.zeros(6, bool), np.linspace(0, 0.4, 30)))
    assert solution.mask.sum() == 1
    assert solution.code[solution.code > 0.5].tolist() == [0.51, 0.51]


@both_recipes
def test_gaps_failures_and_a_lone_winner_are_survived(recipe):
    scored = planted(20)
    scored.cases.features[:, 1] = np.nan
    scored.cases.features[:3, 2] = [np.inf, 1e300, np.nan]
    scored.scores[:, 2], scored.scores[:, 3] = 0.99, np.nan
    selector = Selector(scored, search(scored, small_search(recipe)))
    forecast = selector.forecast(scored.cases)
    assert (forecast.merits.argmax(axis=1) == 2).all()
    assert np.isfinite([forecast.low, forecast.high, forecast.probability_best]).all()
