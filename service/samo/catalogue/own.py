"""Users' own estimators as candidates: pairs in Python, and an entry point for a server."""

import re
from functools import partial
from importlib.metadata import entry_points
from typing import Any

from samo.catalogue.candidate import Candidate, Spec
from samo.errors import InputError

ENTRY_POINTS = "samo.candidates"


def own_candidate(name: object, estimator: Any) -> Candidate:
    """It gets the nine's encoding: standardised numbers without gaps, and one-hot categories."""
    import joblib
    from sklearn.base import clone

    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise InputError(f"{name!r} cannot name a candidate. Use small letters, digits, _ and -.")
    scores = hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")
    if isinstance(estimator, type) or not (scores and hasattr(estimator, "get_params")):
        raise InputError(
            f"The candidate {name!r} must be an instance of a scikit-learn classifier, with "
            "predict_proba or decision_function."
        )
    template, encoder = clone(estimator), Spec("samo.catalogue.encoders.Standard")
    version = joblib.hash(template)[:12]
    return Candidate(name, "own", partial(clone, template), encoder, version=version)


def installed_candidates() -> list[Candidate]:
    """Each entry point is an estimator, or a function that makes one."""
    candidates = []
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        found = point.load()
        candidates.append(own_candidate(point.name, found() if callable(found) else found))
    return candidates
