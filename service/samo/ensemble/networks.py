"""Fusion networks as members. Each group of features is one of their views.

Fitting one loads JAX, so only a pool that has them imports this module.
"""

from typing import Any

import numpy as np

from samo.arrays import Floats
from samo.ensemble.blueprint import MemberSpec
from samo.ensemble.views import Lesson, Member, View
from samo.errors import InputError
from samo.fusion.classifiers import CoAdMuClassifier, EmbraceClassifier, MGFClassifier
from samo.fusion.regression import FusionRegressor

_NETWORKS = {"mgf": MGFClassifier, "embrace": EmbraceClassifier, "coadmu": CoAdMuClassifier}


def fit_network(spec: MemberSpec, lesson: Lesson) -> Member:
    groups = [*lesson.experience.feature_groups.values()]
    if len(groups) < 2:
        raise InputError("The fusion recipe needs features that come in groups. Use another.")

    def rows(view: View) -> Floats:
        """Embrace fusion does without a group that is wholly undefined; the others impute it."""
        absent = np.zeros(view.scaled.shape, bool)
        if spec.kind == "embrace":
            for group in groups:
                absent[:, group] = np.isnan(view.cases.features[:, group]).all(1, keepdims=True)
        return np.where(absent, np.nan, view.scaled)

    parameters: dict[str, Any] = spec.parameters
    model = FusionRegressor(_NETWORKS[spec.kind](groups, **parameters))
    model.fit(rows(lesson.view), lesson.residuals, lesson.experience.weights)
    return lambda view: model.predict(rows(view))
