"""The paper's members: each learns to name the winner from a bootstrap sample of the cases.

A search fits a hundred thousand of them, so they avoid scikit-learn's checks of their input,
which would cost more than the fits.
"""

from functools import lru_cache

import numpy as np
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from samo.arrays import Floats, Ints
from samo.ensemble.scaling import Member, MemberTraining, nearest
from samo.ensemble.selection import MemberSpec


def fit_voter(spec: MemberSpec, training: MemberTraining) -> Member:
    cases, algorithms = training.scored.scores.shape
    drawn, rows, times = _bootstrap(cases, int(spec.parameters["random_state"]))
    winners, ballots = training.scored.best.argmax(axis=1), np.eye(algorithms)

    if spec.kind == "knn_vote" or np.ptp(winners[rows]) == 0:
        neighbours, votes = int(spec.parameters.get("neighbours", 1)), ballots[winners[drawn]]
        return lambda view: ballots[
            votes[nearest(view.distances[:, drawn], neighbours)].sum(axis=1).argmax(axis=1)
        ]

    if spec.kind == "svm_vote":
        model = SVC(kernel=_ready_made, C=spec.parameters["C"])
        model.fit(training.view.kernel[rows][:, rows], winners[rows], times)
        return lambda view: ballots[model.predict(view.kernel[:, rows])]
    model = DecisionTreeClassifier(**spec.parameters)
    model.fit(training.view.selected[rows].astype("f4"), winners[rows], times, check_input=False)
    return lambda view: ballots[model.predict(view.selected.astype("f4"), check_input=False)]


@lru_cache(maxsize=1024)
def _bootstrap(cases: int, seed: int) -> tuple[Ints, Ints, Ints]:
    """The cases drawn, the distinct ones, and how often each of those was drawn."""
    drawn = np.random.default_rng(seed).integers(cases, size=cases)
    return drawn, *np.unique(drawn, return_counts=True)


def _ready_made(kernel: Floats, _training: Floats) -> Floats:
    """Does what `kernel="precomputed"` does, without the checks."""
    return kernel
