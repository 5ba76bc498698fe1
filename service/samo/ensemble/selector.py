"""Ensembles refitted on all of their training cases, ready to rank new ones."""

from collections.abc import Sequence

import numpy as np

from samo.arrays import Bools, Floats
from samo.ensemble.blueprint import Blueprint
from samo.ensemble.calibration import Forecast, fit_best_score, forecast
from samo.ensemble.experience import Cases, Experience
from samo.ensemble.panel import Panel
from samo.ensemble.recipes import RECIPES


class Committee:
    """The mean of several ensembles, each a feature mask and a weight for every member."""

    def __init__(self, panel: Panel, ensembles: Sequence[tuple[Bools, Floats]]) -> None:
        self.panel = panel
        self._ensembles = [
            (panel.fit(mask, np.flatnonzero(weights)), mask, weights[weights > 0])
            for mask, weights in ensembles
        ]

    def merits(self, cases: Cases) -> Floats:
        view = self.panel.view(cases)
        known: dict[int, Floats] = {}
        verdicts = [
            np.average(self.panel.consult(members, mask, view, known), 0, weights)
            for members, mask, weights in self._ensembles
        ]
        return np.asarray(np.mean(verdicts, axis=0))


class Selector(Committee):
    """The ensembles that a search chose, with their calibration."""

    def __init__(self, experience: Experience, blueprint: Blueprint) -> None:
        chosen = [
            (np.isin(experience.feature_names, point.features), np.array(point.weights))
            for point in blueprint.front
            if point.chosen
        ]
        super().__init__(Panel(experience, RECIPES[blueprint.recipe], blueprint.pool), chosen)
        self._calibration = blueprint.calibration
        self._best_score = fit_best_score(experience)

    def forecast(self, cases: Cases) -> Forecast:
        return forecast(self._calibration, cases, self.merits(cases), self._best_score(cases))


def whole_pool(panel: Panel) -> Committee:
    """Every member on every feature with equal weights: what the search has to beat."""
    everything = np.ones(len(panel.experience.feature_names), bool)
    return Committee(panel, [(everything, np.ones(len(panel.pool)))])
