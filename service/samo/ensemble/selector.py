"""Ensembles refitted on all of their training cases, ready to rank new ones."""

from collections.abc import Sequence

import numpy as np

from samo.arrays import Bools, Floats
from samo.ensemble.calibration import Forecast, fit_best_score, forecast
from samo.ensemble.cases import Cases, ScoredCases
from samo.ensemble.pool import MemberPool
from samo.ensemble.recipes import RECIPES
from samo.ensemble.selection import Selection


class EnsembleMean:
    """The mean of several ensembles, each a feature mask and a weight for every member."""

    def __init__(self, member_pool: MemberPool, ensembles: Sequence[tuple[Bools, Floats]]) -> None:
        self.member_pool = member_pool
        self._ensembles = [
            (member_pool.fit(mask, np.flatnonzero(weights)), mask, weights[weights > 0])
            for mask, weights in ensembles
        ]

    def merits(self, cases: Cases) -> Floats:
        view = self.member_pool.view(cases)
        known: dict[int, Floats] = {}
        verdicts = [
            np.average(self.member_pool.consult(members, mask, view, known), 0, weights)
            for members, mask, weights in self._ensembles
        ]
        return np.asarray(np.mean(verdicts, axis=0))


class Selector(EnsembleMean):
    """The ensembles that a search chose, with their calibration."""

    def __init__(self, scored: ScoredCases, blueprint: Selection) -> None:
        chosen = [
            (np.isin(scored.feature_names, point.features), np.array(point.weights))
            for point in blueprint.front
            if point.chosen
        ]
        super().__init__(MemberPool(scored, RECIPES[blueprint.recipe], blueprint.pool), chosen)
        self._calibration = blueprint.calibration
        self._best_score = fit_best_score(scored)

    def forecast(self, cases: Cases) -> Forecast:
        return forecast(self._calibration, cases, self.merits(cases), self._best_score(cases))


def whole_pool(member_pool: MemberPool) -> EnsembleMean:
    """Every member on every feature with equal weights: what the search has to beat."""
    everything = np.ones(len(member_pool.scored.feature_names), bool)
    return EnsembleMean(member_pool, [(everything, np.ones(len(member_pool.pool)))])
