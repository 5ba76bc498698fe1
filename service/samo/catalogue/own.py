"""Users' own estimators as candidates: pairs in Python, and an entry point for a server."""

import re
from functools import partial
from importlib.metadata import entry_points
from typing import Any

from samo.catalogue.candidate import Candidate
from samo.catalogue.paper import STANDARD
from samo.errors import InputError
from samo.tables.options import TaskName

ENTRY_POINTS = "samo.candidates"


def own_candidate(name: object, estimator: Any, task: TaskName | None = None) -> Candidate:
    """It gets the nine's encoding: standardised numbers without gaps, and one-hot categories."""
    import joblib
    from sklearn.base import clone, is_regressor

    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise InputError(f"{name!r} cannot name a candidate. Use small letters, digits, _ and -.")
    usable = not isinstance(estimator, type) and hasattr(estimator, "get_params")
    regressor = usable and hasattr(estimator, "__sklearn_tags__") and is_regressor(estimator)
    scores = hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")
    task = task or ("regression" if regressor else "classification")
    if not (regressor if task == "regression" else usable and scores):
        kind = "classifier, with predict_proba or decision_function"
        raise InputError(
            f"The candidate {name!r} must be an instance of a scikit-learn "
            f"{'regressor' if task == 'regression' else kind}."
        )
    template = clone(estimator)
    version = joblib.hash(template)[:12]
    return Candidate(name, "own", partial(clone, template), STANDARD, version=version, task=task)


def installed_candidates() -> list[Candidate]:
    """Each entry point is an estimator, or a function that makes one."""
    candidates = []
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        found = point.load()
        candidates.append(own_candidate(point.name, found() if callable(found) else found))
    return candidates
