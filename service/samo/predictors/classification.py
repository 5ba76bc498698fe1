"""All that a predictor knows of classes: probabilities, the decision rule, and their scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from samo.arrays import Floats, Ints
from samo.catalogue.rows import softmax
from samo.predictors.goal import Goal, Head, Truth
from samo.predictors.report import Confusion
from samo.tables.reading import Table
from samo.tables.sampling import in_proportion
from samo.tables.schema import Label
from samo.tasks.classification import class_scores, quality
from samo.tasks.metrics import METRICS, QualityMetric
from samo.tasks.task import Prediction, Stakes

_LEAST_PROBABILITY = 1e-4
"""A forest's 0 means only that none of its trees saw such a row."""
_MOST_CONFUSED = 50
_WEIGHTED_ROWS = 20_000


def in_order(labels: Sequence[Label]) -> Ints:
    """A table sorts its classes as texts, but users expect 2 before 10."""
    return np.argsort(np.array(labels), kind="stable")


def logits_of_probabilities(probabilities: Floats) -> Floats:
    return np.log(probabilities.astype(np.float64, copy=False) + _LEAST_PROBABILITY)


class TrueClasses(Truth):
    """A blend minimises their log loss whatever the metric: it is the least noisy."""

    def loss_and_slope(self, outputs: Floats) -> tuple[float, Floats]:
        slope = softmax(outputs)
        loss = self.nats(slope)
        slope[np.arange(len(self)), self.target] -= 1
        return loss, slope * self.weights[:, None]

    def nats(self, answers: Floats) -> float:
        return float(-self.weights @ np.log(answers[np.arange(len(self)), self.target] + 1e-300))


@dataclass(frozen=True, eq=False)
class Decision(Head):
    rule: Floats
    """A factor for each class: the prediction is the class whose product is the largest."""

    @property
    def width(self) -> int:
        return len(self.rule)

    def scores_of(self, model: BaseEstimator, features: Any) -> Floats:
        return class_scores(model, features)

    def outputs_of(self, model: BaseEstimator, scores: Floats) -> Floats:
        """Probabilities or margins on one scale, even for a class that the model never saw."""
        if hasattr(model, "predict_proba"):
            scores = logits_of_probabilities(scores)
        if scores.shape[1] == self.width:
            return scores
        logits = np.tile(scores.max(axis=1, keepdims=True) + np.log(_LEAST_PROBABILITY), self.width)
        logits[:, model.classes_] = scores
        return logits

    def answers(self, outputs: Floats) -> Floats:
        return softmax(outputs)

    def decide(self, answers: Floats) -> Ints:
        return np.asarray((answers * self.rule).argmax(axis=1))

    def details(self, answers: Floats) -> Floats:
        return answers

    def surprise(self, before: Floats, after: Floats) -> Floats:
        return np.asarray((before * np.log((before + 1e-15) / (after + 1e-15))).sum(axis=-1))


@dataclass(frozen=True, eq=False)
class ClassGoal(Goal):
    classes: tuple[str, ...]
    stakes: Stakes

    @classmethod
    def of(cls, metric: QualityMetric, table: Table, weights: Floats | None) -> tuple[Self, Ints]:
        """With the rows' labels, renumbered in the order of a predictor's probabilities."""
        order, given = in_order(table.schema.labels), Stakes.of(table.dataset)
        places = np.argsort(order)
        positive, rarer = (
            at if at is None else int(places[at]) for at in (given.positive, given.rarer)
        )
        classes, labels = (
            tuple(table.schema.classes[at] for at in order),
            places[table.dataset.labels],
        )
        counts, plain = np.bincount(labels, weights), Decision(np.ones(len(classes)))
        stakes = Stakes(positive, rarer=rarer)
        return cls(metric, plain, counts / counts.sum(), classes, stakes), labels

    def truth(self, target: Ints, weights: Floats) -> Truth:
        return TrueClasses(target.astype(np.int64, copy=False), weights)

    def head(self, outputs: Floats, truth: Truth) -> Decision:
        shares = np.bincount(truth.target, truth.weights, len(self.classes)) + 0.5
        if self.metric != "f1":
            return Decision((shares.min() / shares) ** METRICS[self.metric].tilt)
        if self.stakes.positive is None:
            rules = [(shares.min() / shares) ** power for power in np.linspace(0, 1, 11)]
        else:
            chosen = np.arange(len(shares)) == self.stakes.positive
            rules = [np.where(chosen, factor, 1) for factor in np.geomspace(1, 100, 25)]
        answers, heads = softmax(outputs), [*map(Decision, rules)]
        scores = [self.score(answers, head.decide(answers), truth) for head in heads]
        # Neighbouring rules vouch for each other, so that one lucky row cannot decide.
        smooth = np.convolve(np.pad(scores, 1, "edge"), [1, 2, 1], "valid")
        return heads[int(np.argmax(smooth))]

    def score(self, answers: Floats, predicted: Ints, truth: Truth) -> float:
        labels, prediction = (
            truth.target,
            Prediction(predicted, answers, np.arange(answers.shape[1])),
        )
        if np.ptp(truth.weights):
            drawn = in_proportion(truth.weights, max(_WEIGHTED_ROWS, 2 * len(labels)))
            labels, prediction = labels[drawn], prediction[drawn]
        return quality(labels, prediction, self.stakes, [self.metric])[self.metric]

    def described(self, head: Decision, predicted: Ints, truth: Truth) -> dict[str, Any]:
        positive = self.stakes.positive
        return {
            "positive": None if positive is None else self.classes[positive],
            "decision": self._in_words(head.rule),
            "confusion": self._confusion(predicted, truth),
        }

    def _in_words(self, rule: Floats) -> str:
        if np.ptp(rule) == 0:
            return "The most probable class."
        if len(rule) > 2:
            return f"The most probable class, with rarer ones favoured to suit {self.metric}."
        favoured = int(rule.argmax())
        threshold = rule.min() / rule.sum()
        return f"{self.classes[favoured]!r} where its probability is above {threshold:.3g}."

    def _confusion(self, predicted: Ints, truth: Truth) -> Confusion:
        counts = np.zeros((len(self.classes),) * 2, np.int64)
        np.add.at(counts, (truth.target, predicted), 1)
        shown = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[:_MOST_CONFUSED])
        labels = [self.classes[at] for at in shown]
        return Confusion(labels=labels, counts=counts[np.ix_(shown, shown)].tolist())
