"""A small selection problem with a known answer."""

import numpy as np

from samo.ensemble.cases import Cases, ScoredCases


def planted(count=120, seed=0):
    """Feature 0 decides between algorithms 0 and 1; algorithms 2 and 3 always trail."""
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(count, 6))
    lead = 0.05 * np.tanh(2 * features[:, 0])
    scores = 0.8 + np.column_stack([lead, -lead, np.full(count, -0.03), np.full(count, -0.1)])
    cases = Cases(
        features,
        evidence=np.empty((count, 4, 0)),
        estimate=np.zeros((count, 4)),
        deference=np.zeros(count),
        anchor=np.full(count, 0.8),
        noise=np.full(count, 0.01),
        doubts=np.empty((count, 0)),
    )
    return ScoredCases(
        cases,
        scores + rng.normal(0, 0.01, scores.shape),
        families=np.arange(count) // 2,
        feature_names=tuple("abcdef"),
        key_features=np.zeros(6, bool),
    )
