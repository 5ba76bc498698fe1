"""All that a predictor knows of classes: probabilities, the decision rule, and their scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from samo.arrays import Floats, Ints
from samo.catalogue.learner import softmax
from samo.predictors.report import Confusion
from samo.tables.dataset import Dataset
from samo.tables.sampling import in_proportion
from samo.tables.schema import Label, Schema
from samo.tasks.classification import class_scores, quality
from samo.tasks.metrics import METRICS, QualityMetric
from samo.tasks.task import Prediction, Stakes

_LEAST_PROBABILITY = 1e-4
"""A forest's 0 means only that none of its trees saw such a row."""
_MOST_CONFUSED = 50
_WEIGHTED_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Truth:
    """The classes of some rows, and how many rows each of them is worth."""

    labels: Ints
    weights: Floats

    def __getitem__(self, rows: Any) -> "Truth":
        return Truth(self.labels[rows], self.weights[rows])

    def summed_loss(self, probabilities: Floats) -> float:
        own = probabilities[np.arange(len(self.labels)), self.labels]
        return float(-self.weights @ np.log(own + 1e-300))


def in_order(labels: Sequence[Label]) -> Ints:
    """A table sorts its classes as texts, but users expect 2 before 10."""
    return np.argsort(np.array(labels), kind="stable")


def logits_of(model: BaseEstimator, features: Any, classes: int) -> Floats:
    return as_logits(model, class_scores(model, features), classes)


def logits_of_probabilities(probabilities: Floats) -> Floats:
    return np.log(probabilities.astype(np.float64, copy=False) + _LEAST_PROBABILITY)


def as_logits(model: BaseEstimator, scores: Floats, classes: int) -> Floats:
    """Probabilities or margins on one scale, with a column even for a class that it never saw."""
    if hasattr(model, "predict_proba"):
        scores = logits_of_probabilities(scores)
    if scores.shape[1] == classes:
        return scores
    logits = np.tile(scores.max(axis=1, keepdims=True) + np.log(_LEAST_PROBABILITY), classes)
    logits[:, model.classes_] = scores
    return logits


def log_loss_and_slope(logits: Floats, truth: Truth) -> tuple[float, Floats]:
    """Summed over the rows. A blend minimises this whatever the metric: it is the least noisy."""
    slope = softmax(logits)
    loss = truth.summed_loss(slope)
    slope[np.arange(len(logits)), truth.labels] -= 1
    return loss, slope * truth.weights[:, None]


def surprise(before: Floats, after: Floats) -> Floats:
    """For each row, the loss to expect from believing `after` where `before` is right."""
    return np.asarray((before * np.log((before + 1e-15) / (after + 1e-15))).sum(axis=-1))


@dataclass(frozen=True)
class Goal:
    """The user's metric, on a target with these classes."""

    metric: QualityMetric
    classes: tuple[str, ...]
    stakes: Stakes

    @classmethod
    def of(cls, metric: QualityMetric, dataset: Dataset, schema: Schema) -> tuple[Self, Ints]:
        """With the rows' labels, renumbered in the order of a predictor's probabilities."""
        order, given = in_order(schema.labels), Stakes.of(dataset)
        places = np.argsort(order)
        positive, rarer = (
            at if at is None else int(places[at]) for at in (given.positive, given.rarer)
        )
        classes = tuple(schema.classes[at] for at in order)
        return cls(metric, classes, Stakes(positive, rarer=rarer)), places[dataset.labels]

    @property
    def positive(self) -> int | None:
        return self.stakes.positive

    def decision_rule(self, probabilities: Floats, truth: Truth) -> Floats:
        """A factor for each class: the prediction is the class whose product is the largest."""
        even = np.ones(len(self.classes))
        shares = np.bincount(truth.labels, truth.weights, len(even)) + 0.5
        if self.metric != "f1":
            return np.asarray((shares.min() / shares) ** METRICS[self.metric].tilt)
        if self.positive is None:
            rules = [(shares.min() / shares) ** power for power in np.linspace(0, 1, 11)]
        else:
            chosen = np.arange(len(even)) == self.positive
            rules = [np.where(chosen, factor, 1) for factor in np.geomspace(1, 100, 25)]
        scores = [self.score(probabilities, probabilities * rule, truth) for rule in rules]
        # Neighbouring rules vouch for each other, so that one lucky row cannot decide.
        smooth = np.convolve(np.pad(scores, 1, "edge"), [1, 2, 1], "valid")
        return np.asarray(rules[int(np.argmax(smooth))])

    def describe(self, rule: Floats) -> str:
        if np.ptp(rule) == 0:
            return "The most probable class."
        if len(rule) > 2:
            return f"The most probable class, with rarer ones favoured to suit {self.metric}."
        favoured = int(rule.argmax())
        threshold = rule.min() / rule.sum()
        return f"{self.classes[favoured]!r} where its probability is above {threshold:.3g}."

    def score(self, probabilities: Floats, merits: Floats, truth: Truth) -> float:
        """`merits` are the probabilities times the decision rule. NaN if it is undefined."""
        prediction = Prediction(merits.argmax(axis=1), probabilities, np.arange(len(self.classes)))
        labels = truth.labels
        if np.ptp(truth.weights):
            drawn = in_proportion(truth.weights, max(_WEIGHTED_ROWS, 2 * len(labels)))
            labels, prediction = labels[drawn], prediction[drawn]
        return quality(labels, prediction, self.stakes, [self.metric])[self.metric]

    def baseline(self, shares: Floats, truth: Truth) -> float:
        """The score of a model that knows only each class's share of the training rows."""
        probabilities = np.tile(shares, (len(truth.labels), 1))
        return self.score(probabilities, probabilities, truth)

    def worsened(self, score: float, ratio: float) -> float:
        """The score whose distance from perfect is `ratio` times this one's."""
        metric = METRICS[self.metric]
        perfect = metric.bounds[metric.higher_is_better]
        return metric.bounded(perfect + (score - perfect) * ratio)

    def confusion(self, merits: Floats, truth: Truth) -> Confusion:
        counts = np.zeros((len(self.classes),) * 2, np.int64)
        np.add.at(counts, (truth.labels, merits.argmax(axis=1)), 1)
        shown = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[:_MOST_CONFUSED])
        labels = [self.classes[at] for at in shown]
        return Confusion(labels=labels, counts=counts[np.ix_(shown, shown)].tolist())
