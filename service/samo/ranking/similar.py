"""Which known datasets resemble a table, and what their scores say of it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from samo.arrays import Floats, Ints
from samo.ensemble.cases import Cases
from samo.ensemble.pool import MemberPool
from samo.ensemble.recipes import NETWORK_TRAINING

Distances = Callable[[Cases], Floats]
"""From each case to each of a pool's training cases."""

_NEIGHBOURS = 5
# Whitening makes a group's minor components as loud as its main ones, so few are kept.
_COMPONENTS = 8


def plain_distances(member_pool: MemberPool) -> Distances:
    return lambda cases: np.sqrt(member_pool.view(cases).distances)


def embedded_distances(member_pool: MemberPool, seed: int, **settings: Any) -> Distances:
    """One less the cosine, in an MFMDL embedding of the groups of features. Loads JAX."""
    from samo.fusion.embedding import MFMDLEmbedding

    groups = [*member_pool.scored.feature_groups.values()]
    embedding = MFMDLEmbedding(
        groups, **NETWORK_TRAINING, **settings, max_components=_COMPONENTS, random_state=seed
    )
    known = embedding.fit_transform(member_pool.scaling(member_pool.scored.cases.features))
    return lambda cases: cdist(
        embedding.transform(member_pool.scaling(cases.features)), known, "cosine"
    )


def most_similar(distances: Floats) -> Ints:
    """The training cases to show, nearest first, along the last axis."""
    return np.argsort(distances, axis=-1, kind="stable")[..., :_NEIGHBOURS]


def neighbour_merits(member_pool: MemberPool, distances: Floats) -> Floats:
    """Minus each algorithm's mean rank on the most similar training cases."""
    ranks = rankdata(member_pool.scored.regret, axis=1)
    return np.asarray(-ranks[most_similar(distances)].mean(axis=1))
