"""0.2.0's pickled `SamoClassifier` becomes today's, with a blend of one model."""

from typing import Any

import numpy as np
from pydantic import BaseModel
from sklearn.calibration import CalibratedClassifierCV

from samo.app.answers import Recommendation
from samo.catalogue.registry import find_candidate
from samo.library import estimators
from samo.migrations.encoder import converted
from samo.notices import Notice
from samo.predictors.blend import Blend, Model
from samo.predictors.classification import Decision
from samo.predictors.mixing import Mixture
from samo.predictors.predictor import Predictor
from samo.predictors.report import Confusion, Estimate, Report, Standing
from samo.tables.schema import Schema
from samo.tasks.metrics import METRICS

_REFERENCE_ROWS = 16
_UNMEASURED = Notice(
    code="not_measured",
    message="samo 0.2.0 trained this model, and held out no rows. For an estimate of its score "
    "and for importances, fit it again.",
)


class SamoClassifier:
    """Exists only from when a pickle makes it until the pickle fills it."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        model: Any = self
        model.__class__ = estimators.SamoClassifier
        replay, columns = state.pop("_replay", None), state.pop("_columns", None)
        vars(model).update(vars(estimators.SamoClassifier()) | state)
        if replay is None:
            return
        answer = Recommendation.model_validate(_fields(model.recommendation_))
        classes = model.classes_.astype(str)
        labels = model.classes_ if model.classes_.dtype.kind in "biuf" else classes
        schema = Schema(
            names=(*map(str, columns), answer.dataset.target),
            target=len(columns),
            classes=tuple(classes.tolist()),
            labels=tuple(labels.tolist()),
            columns=replay.parsers(),
        )
        model.recommendation_, model.schema_ = answer, schema
        model.predictor_ = _predictor(schema, model.algorithm_, model.pipeline_, answer)


def _fields(stored: Any) -> Any:
    """Unpickled answers lack the fields that have been added since. Validation supplies them."""
    if isinstance(stored, BaseModel):
        return {name: _fields(value) for name, value in vars(stored).items()}
    return [*map(_fields, stored)] if isinstance(stored, list | tuple) else stored


def _predictor(schema: Schema, name: str, pipeline: Any, answer: Recommendation) -> Predictor:
    encoder, rows = converted(pipeline["prepare"], schema.columns)
    estimator, factor = pipeline["classify"], 1.0
    if isinstance(estimator, CalibratedClassifierCV):  # a blend has its own temperature
        (calibrated,) = estimator.calibrated_classifiers_
        estimator, factor = calibrated.estimator, float(calibrated.calibrators[0].beta_)
    elif name == "cnn":
        import jax

        estimator.network_ = jax.tree.map(np.asarray, estimator.network_)  # so that it can be saved
    mixture = Mixture({name: 1.0}, {name: factor})
    blend = Blend(
        {name: [Model(encoder, estimator)]}, mixture, Decision(np.ones(len(schema.classes)))
    )
    predictor = Predictor(schema, blend, rows[-_REFERENCE_ROWS:])
    predictor.assessment = _report(predictor, answer)
    return predictor


def _report(predictor: Predictor, answer: Recommendation) -> Report:
    (name,) = weights = predictor.blend.mixture.weights
    family = find_candidate(name).family
    return Report(
        metric=METRICS[answer.metric].measured_as,
        positive=None,
        estimate=Estimate(score=None, interval=None, baseline=None, rows=0),
        leaderboard=[Standing(algorithm=name, family=family, status="trained", weight=1)],
        blend=weights,
        decision="The most probable class.",
        confusion=Confusion(labels=[], counts=[]),
        importances={},
        latency_ms=predictor.latency_ms(),
        seconds=0,
        scheme="shuffled",
        folds=0,
        dataset=answer.dataset,
        warnings=[_UNMEASURED],
    )
