"""Decides from a table's cheap features whether a costly group of them is worth measuring."""

from collections.abc import Sequence

import numpy as np

from samo.arrays import Bools, Floats
from samo.ensemble.cases import Cases, ScoredCases
from samo.ensemble.recipes import NETWORK_TRAINING
from samo.ensemble.scaling import Scaling
from samo.metabase.snapshot import Values
from samo.ranking.inputs import Describer


class Benefit:
    """How much likelier the `costly` group makes it to name the winner, judged from the `held`."""

    def __init__(self, scored: ScoredCases, held: Sequence[str], costly: str, seed: int) -> None:
        from samo.fusion.benefit import ViewBenefit

        views = [scored.feature_groups[group] for group in (*held, costly)]
        self._scaling = Scaling(scored.cases.features, scored.key_features)
        self._estimator = ViewBenefit(views, **NETWORK_TRAINING, random_state=seed)
        self._estimator.fit(self._scaling(scored.cases.features), scored.regret.argmin(1))
        self._in_training = self(scored.cases)

    def __call__(self, cases: Cases) -> Floats:
        return self._estimator.benefit(self._scaling(cases.features))

    def threshold(self, share: float) -> float:
        """The benefit that this share of the training cases reach."""
        return float(np.quantile(self._in_training, 1 - share))


class ProbeGate:
    """Lets through the tables that gain most from the probe, about the plan's share of all."""

    def __init__(self, describer: Describer) -> None:
        scored, plan = describer.scored, describer.plan
        held = [group for group in scored.feature_groups if group != "probe"]
        self._describer = describer
        self._benefit = Benefit(scored, held, "probe", plan.seed)
        self._threshold = self._benefit.threshold(plan.probe_share)

    def admits(self, features: Sequence[Values]) -> Bools:
        unprobed = self._describer.cases(features, [{}] * len(features))
        return self._benefit(unprobed) >= self._threshold
