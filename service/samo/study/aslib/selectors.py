"""The ensemble and its rival. Each learns from features and scores, and rates unseen instances."""

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer

from samo.arrays import Floats, Ints
from samo.ensemble.search import search
from samo.ensemble.selection import SearchSettings
from samo.ensemble.selector import Selector
from samo.study.aslib.inputs import Describer

# Kernel members take cubic time, and the search fits them thousands of times.
MOST_SEARCHED = 500
MOST_FITTED = 4_000


def sample(count: int, most: int, seed: int) -> Ints:
    return np.sort(np.random.default_rng(seed).permutation(count)[:most])


def ensemble(features: Floats, scores: Floats, unseen: Floats, settings: SearchSettings) -> Floats:
    describer = Describer(features, scores)
    searched = describer.scored.take(sample(len(features), MOST_SEARCHED, settings.seed))
    return Selector(describer.scored, search(searched, settings)).merits(describer.cases(unseen))


def forest(features: Floats, scores: Floats, unseen: Floats, seed: int) -> Floats:
    """A regression forest for each algorithm, with Breiman's settings for regression."""
    imputer = SimpleImputer(strategy="median", keep_empty_features=True)
    features, unseen = imputer.fit_transform(features), imputer.transform(unseen)
    model = RandomForestRegressor(max_features=1 / 3, min_samples_split=5, random_state=seed)
    return np.column_stack([model.fit(features, own).predict(unseen) for own in scores.T])
