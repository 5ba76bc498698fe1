from dataclasses import replace

import numpy as np
import pytest

from samo.ensemble.judging import regret_of_picks
from samo.ensemble.pool import MemberPool
from samo.ensemble.recipes import RECIPES
from samo.ensemble.search import search
from samo.ensemble.selection import SearchSettings, Selection
from samo.ensemble.selector import EnsembleMean, Selector
from samo.errors import InputError
from tests.ensemble.planted import planted

FUSION = RECIPES["fusion"]
NETWORKS = {spec.kind: spec for spec in FUSION.pool(0)[-3:]}
GROUPED = replace(planted(), feature_groups={"noise": [3, 4, 5], "signal": [0, 1, 2]})
UNSEEN = planted(400, seed=1)


def alone(kind, scored=GROUPED):
    member_pool = MemberPool(scored, FUSION, [NETWORKS[kind]])
    return EnsembleMean(member_pool, [(np.ones(6, bool), np.ones(1))])


def share_of_constant_regret(merits):
    return regret_of_picks(merits, UNSEEN.regret).mean() / UNSEEN.regret.mean(axis=0).min()


@pytest.mark.parametrize("kind", ["mgf", "embrace", "coadmu"])
def test_each_network_learns_the_planted_rule(kind):
    assert share_of_constant_regret(alone(kind).merits(UNSEEN.cases)) < 0.3


def test_embrace_fusion_does_without_a_missing_group():
    def with_noise_as(values):
        features = UNSEEN.cases.features.copy()
        features[:, 3:] = values
        return embrace.merits(replace(UNSEEN.cases, features=features))

    embrace = alone("embrace")
    assert share_of_constant_regret(with_noise_as(np.nan)) < 0.3
    assert not np.allclose(
        with_noise_as(np.nan), with_noise_as(embrace.member_pool.scaling.medians[3:])
    )


def test_the_search_may_seat_networks_and_a_stored_choice_refits_alike(monkeypatch):
    monkeypatch.setattr("samo.ensemble.problem.INNER_FOLDS", 2)
    blueprint = search(GROUPED, SearchSettings(recipe="fusion", ants=5, iterations=3))
    usual = RECIPES["default"].pool(0)
    assert blueprint.pool[: len(usual)] == usual
    assert any(any(point.weights[-3:]) for point in blueprint.front if point.chosen)
    stored = Selection.model_validate_json(blueprint.model_dump_json())
    first, second = (Selector(GROUPED, each).merits(UNSEEN.cases) for each in (blueprint, stored))
    assert np.array_equal(first, second)
    assert share_of_constant_regret(first) < 0.15


def test_features_without_groups_are_refused():
    with pytest.raises(InputError, match="come in groups"):
        alone("mgf", planted())
