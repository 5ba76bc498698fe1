"""Which known datasets resemble a table, and what their scores say of it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from samo.arrays import Floats, Ints
from samo.ensemble.experience import Cases
from samo.ensemble.panel import Panel
from samo.ensemble.recipes import NETWORK_TRAINING

Distances = Callable[[Cases], Floats]
"""From each case to each of a panel's training cases."""

_NEIGHBOURS = 5
# Whitening makes a group's minor components as loud as its main ones, so few are kept.
_COMPONENTS = 8


def plain_distances(panel: Panel) -> Distances:
    return lambda cases: np.sqrt(panel.view(cases).distances)


def embedded_distances(panel: Panel, seed: int, **settings: Any) -> Distances:
    """One less the cosine, in an MFMDL embedding of the groups of features. Loads JAX."""
    from samo.fusion.embedding import MFMDLEmbedding

    groups = [*panel.experience.feature_groups.values()]
    embedding = MFMDLEmbedding(
        groups, **NETWORK_TRAINING, **settings, max_components=_COMPONENTS, random_state=seed
    )
    known = embedding.fit_transform(panel.scaling(panel.experience.cases.features))
    return lambda cases: cdist(embedding.transform(panel.scaling(cases.features)), known, "cosine")


def most_similar(distances: Floats) -> Ints:
    """The training cases to show, nearest first, along the last axis."""
    return np.argsort(distances, axis=-1, kind="stable")[..., :_NEIGHBOURS]


def neighbour_merits(panel: Panel, distances: Floats) -> Floats:
    """Minus each algorithm's mean rank on the most similar training cases."""
    ranks = rankdata(panel.experience.regret, axis=1)
    return np.asarray(-ranks[most_similar(distances)].mean(axis=1))
