"""Turns features of unknown meaning, and scores in any unit, into what the ensemble reads."""

import numpy as np
from scipy.special import ndtri
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from samo.arrays import Floats
from samo.ensemble.cases import POINT, Cases, ScoredCases, regret_of
from samo.study.aslib.contrasts import fit_contrasts

# The ensemble's constants suit points of accuracy, so regret is brought to the meta-base's size.
_SINGLE_BEST_REGRET = 1.5 * POINT
_TYPICAL_NOISE = 4 * POINT
_NOISE_PENALTY = 200
# The ensemble takes a signed logarithm of each feature, which leaves small values as they are.
_SHRINK = 0.2


class Describer:
    """All that it learns comes from the training instances that it is given."""

    def __init__(self, features: Floats, scores: Floats) -> None:
        self._algorithms = scores.shape[1]
        self._standardise = make_pipeline(
            SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
        )
        regret = scores.max(axis=1, keepdims=True) - scores
        regret *= _SINGLE_BEST_REGRET / (regret.mean(axis=0).min() or regret.mean() or 1)
        self._contrasts = fit_contrasts(
            self._standardise.fit_transform(features),
            scores.max(axis=1),
            regret,
            np.full(len(scores), _TYPICAL_NOISE),
        )
        widened = self._with_contrasts(features)
        self._sorted = [np.sort(column[~np.isnan(column)]) for column in widened.T]
        self._is_contrast = np.arange(widened.shape[1]) >= features.shape[1]

        # Where the algorithms are far apart as a rule, a given regret says less.
        spread = np.log(np.median(regret_of(-regret), axis=1) + _TYPICAL_NOISE / 10)
        self._spread = Ridge(_NOISE_PENALTY).fit(
            self._normal_scores(features)[:, ~self._is_contrast], spread - spread.mean()
        )
        self.scored = ScoredCases(
            self.cases(features),
            -regret,
            families=np.arange(len(features)),
            feature_names=tuple(map(str, range(widened.shape[1]))),
            key_features=self._is_contrast,
        )

    def cases(self, features: Floats) -> Cases:
        count, normal = len(features), self._normal_scores(features)
        return Cases(
            features=_SHRINK * normal,
            evidence=np.empty((count, self._algorithms, 0)),
            estimate=np.zeros((count, self._algorithms)),
            deference=np.zeros(count),
            anchor=np.zeros(count),
            noise=_TYPICAL_NOISE * np.exp(self._spread.predict(normal[:, ~self._is_contrast])),
            doubts=np.empty((count, 0)),
        )

    def _with_contrasts(self, features: Floats) -> Floats:
        return np.column_stack([features, self._contrasts(self._standardise.transform(features))])

    def _normal_scores(self, features: Floats) -> Floats:
        """Each value's mid-rank in training, as a normal deviate; 0 where it is missing."""
        widened = self._with_contrasts(features)
        shares = [
            (known.searchsorted(column, "left") + known.searchsorted(column, "right") + 1)
            / (2 * len(known) + 2)
            for known, column in zip(self._sorted, widened.T, strict=True)
        ]
        return np.where(np.isnan(widened), 0, ndtri(np.column_stack(shares)))
