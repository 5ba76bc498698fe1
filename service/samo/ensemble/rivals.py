"""The selectors that the paper compares with, at their libraries' default settings."""

from collections.abc import Callable
from typing import Any

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from samo.arrays import Floats
from samo.ensemble.cases import Cases, ScoredCases
from samo.ensemble.scaling import Scaling

_CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "knn": KNeighborsClassifier,
    "svm": SVC,
    "cart": lambda: DecisionTreeClassifier(random_state=0),
    "rf": lambda: RandomForestClassifier(random_state=0),
    "xgboost": lambda: XGBClassifier(random_state=0, n_jobs=1),
    "lightgbm": lambda: LGBMClassifier(random_state=0, n_jobs=1, verbose=-1),
}
_REGRESSORS: dict[str, Callable[[], Any]] = {
    "svr": SVR,
    "rfr": lambda: RandomForestRegressor(random_state=0),
}


def single_best(scored: ScoredCases, cases: Cases) -> Floats:
    """Ranks by mean regret in training, whatever the case."""
    return np.tile(-scored.regret.mean(axis=0), (len(cases), 1))


def paper_learners(scored: ScoredCases, cases: Cases) -> dict[str, Floats]:
    """Each learner's merits. One that names a winner ranks the rest as the single best does."""
    scaling = Scaling(scored.cases.features, scored.key_features)
    train, test = scaling(scored.cases.features), scaling(cases.features)
    winners, labels = np.unique(scored.best.argmax(axis=1), return_inverse=True)
    scores = np.nanmax(scored.scores, axis=1, keepdims=True) - scored.regret

    merits = {}
    for name, make in _CLASSIFIERS.items():
        picks = make().fit(train, labels).predict(test) if len(winners) > 1 else 0
        merits[name] = single_best(scored, cases)
        merits[name][np.arange(len(cases)), winners[picks]] = 1
    for name, make in _REGRESSORS.items():
        merits[name] = np.column_stack([make().fit(train, own).predict(test) for own in scores.T])
    return merits
