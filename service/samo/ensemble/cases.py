"""Problems described by features, and how each algorithm scored on them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from sklearn.model_selection import GroupKFold

from samo.arrays import Bools, Floats, Fold, Ints

TIE = 1e-6
"""Scores this close are equal; stored scores keep six digits."""

POINT = 0.01


@dataclass(frozen=True, eq=False)
class Cases:
    """All that is known before the algorithms are run. The first axis of each array is the case."""

    features: Floats
    """(cases, features), NaN where undefined. The search picks among these."""
    evidence: Floats
    """(cases, algorithms, clues): direct hints at each algorithm's score. There may be no clues."""
    estimate: Floats
    """(cases, algorithms): merits measured directly, without learning."""
    deference: Floats
    """(cases,): from 0 to 1, how far members give way to that estimate."""
    anchor: Floats
    """(cases,): a rough guess at the best score."""
    noise: Floats
    """(cases,): the standard error to expect of a score."""
    doubts: Floats
    """(cases, signs): anything else that makes a case's scores hard to foresee."""

    def __len__(self) -> int:
        return len(self.features)

    def take(self, rows: Ints) -> "Cases":
        return Cases(**{name: values[rows] for name, values in vars(self).items()})


@dataclass(frozen=True, eq=False)
class ScoredCases:
    """Cases with their scores: higher is better, and NaN marks an algorithm that failed."""

    cases: Cases
    scores: Floats
    families: Ints
    feature_names: tuple[str, ...]
    key_features: Bools
    """The features known to matter most, which weigh more in distances."""
    feature_groups: dict[str, list[int]] = field(default_factory=dict)
    """The features' positions by where they come from, for methods that fuse views."""

    def take(self, rows: Ints) -> "ScoredCases":
        return replace(
            self,
            cases=self.cases.take(rows),
            scores=self.scores[rows],
            families=self.families[rows],
        )

    @cached_property
    def weights(self) -> Floats:
        """Noisy cases teach less."""
        weights = 1 / (self.cases.noise + 2 * np.median(self.cases.noise))
        return np.asarray(weights / weights.mean())

    @cached_property
    def regret(self) -> Floats:
        return regret_of(self.scores)

    @cached_property
    def best(self) -> Bools:
        return np.asarray(self.regret == 0)

    @cached_property
    def merit(self) -> Floats:
        return merit_of(self.regret, self.cases.noise)


def family_folds(families: Ints, count: int, seed: int) -> list[Fold]:
    """(train, test) rows that keep each family together."""
    splitter = GroupKFold(min(count, len(set(families))), shuffle=True, random_state=seed)
    return list(splitter.split(families, groups=families))


def regret_of(scores: Floats) -> Floats:
    """How far each algorithm is behind the best; one that failed is as far as the worst."""
    regret = np.nanmax(scores, axis=1, keepdims=True) - scores
    regret = np.where(np.isnan(regret), np.nanmax(regret, axis=1, keepdims=True), regret)
    return np.where(regret < TIE, 0, regret)


def merit_of(regret: Floats, noise: Floats) -> Floats:
    """What members predict: minus a logarithm of regret, which stresses the race at the top.

    It is linear within the noise, or an erratic algorithm would gain merit from its lucky wins.
    """
    return centred(-np.log(regret + noise[:, None] + POINT))


def centred(values: Floats) -> Floats:
    """Less each case's mean over the algorithms."""
    return np.asarray(values - values.mean(axis=1, keepdims=True))
