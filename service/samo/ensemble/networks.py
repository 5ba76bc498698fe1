"""Fusion networks as members. Each group of features is one of their views.

Fitting one loads JAX, so only a pool that has them imports this module.
"""

from typing import Any

import numpy as np

from samo.arrays import Floats
from samo.ensemble.scaling import Member, MemberTraining, ScaledCases
from samo.ensemble.selection import MemberSpec
from samo.errors import InputError
from samo.fusion.classifiers import CoAdMuClassifier, EmbraceClassifier, MGFClassifier
from samo.fusion.regression import FusionRegressor

_NETWORKS = {"mgf": MGFClassifier, "embrace": EmbraceClassifier, "coadmu": CoAdMuClassifier}


def fit_network(spec: MemberSpec, training: MemberTraining) -> Member:
    groups = [*training.scored.feature_groups.values()]
    if len(groups) < 2:
        raise InputError("The fusion recipe needs features that come in groups. Use another.")

    def rows(view: ScaledCases) -> Floats:
        """Embrace fusion does without a group that is wholly undefined; the others impute it."""
        absent = np.zeros(view.scaled.shape, bool)
        if spec.kind == "embrace":
            for group in groups:
                absent[:, group] = np.isnan(view.cases.features[:, group]).all(1, keepdims=True)
        return np.where(absent, np.nan, view.scaled)

    parameters: dict[str, Any] = spec.parameters
    model = FusionRegressor(_NETWORKS[spec.kind](groups, **parameters))
    model.fit(rows(training.view), training.residuals, training.scored.weights)
    return lambda view: model.predict(rows(view))
