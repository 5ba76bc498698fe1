"""What a fit needs to know of its kind of target. Each task fills these in, in its own module.

Models give *outputs*: logits, or amounts in standard units. A weighted sum of those becomes the
*answers*, which are probabilities or amounts, and the answers decide what is *predicted*.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

from sklearn.base import BaseEstimator

from samo.arrays import Floats, Target
from samo.tasks.metrics import METRICS, QualityMetric


@dataclass(frozen=True, eq=False)
class Truth(ABC):
    """The target of some rows, and how many rows each of them is worth."""

    target: Target
    weights: Floats

    def __len__(self) -> int:
        return len(self.target)

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, target=self.target[rows], weights=self.weights[rows])

    @abstractmethod
    def loss_and_slope(self, outputs: Floats) -> tuple[float, Floats]:
        """Minus the logarithm of the likelihood of all the rows, which a blend minimises."""

    @abstractmethod
    def nats(self, answers: Floats) -> float:
        """By how much that loss would rise if the answers' error doubled, to first order."""

    def dispersion(self, outputs: Floats) -> float:
        """How many times the loss overstates what these rows say about a blend's factors."""
        return 1


class Head(ABC):
    """The end of a blend."""

    @property
    @abstractmethod
    def width(self) -> int:
        """How many outputs there are for a row."""

    @abstractmethod
    def outputs_of(self, model: BaseEstimator, scores: Floats) -> Floats:
        """From what `scores_of` gave."""

    @abstractmethod
    def scores_of(self, model: BaseEstimator, features: Any) -> Floats: ...

    @abstractmethod
    def answers(self, outputs: Floats) -> Floats: ...

    @abstractmethod
    def decide(self, answers: Floats) -> Target: ...

    @abstractmethod
    def details(self, answers: Floats) -> Floats:
        """What goes with a prediction: the probabilities, or the ends of its interval."""

    @abstractmethod
    def surprise(self, before: Floats, after: Floats) -> Floats:
        """For each row, the loss to expect from answering `after` where `before` is right."""


@dataclass(frozen=True, eq=False)
class Goal(ABC):
    """The user's metric, on the user's target."""

    metric: QualityMetric
    plain: Head
    """Before anything is learnt from held-out rows."""
    guess: Floats
    """The answers of a model that knows nothing of the columns."""

    def taught(self, target: Target) -> Target:
        """The target as the models are to learn it."""
        return target

    @abstractmethod
    def truth(self, target: Target, weights: Floats) -> Truth: ...

    @abstractmethod
    def head(self, outputs: Floats, truth: Truth) -> Head:
        """Fitted to what a blend said of held-out rows."""

    @abstractmethod
    def score(self, answers: Floats, predicted: Target, truth: Truth) -> float:
        """NaN if it is undefined."""

    @abstractmethod
    def described(self, head: Any, predicted: Target, truth: Truth) -> dict[str, Any]:
        """The report's fields that are particular to the task."""

    def doubt(self, score: float) -> float:
        """What one row more or less could do to the sum of the rows' scores."""
        return 1

    def baseline(self, truth: Truth) -> float:
        answers = self.guess[None].repeat(len(truth), axis=0)
        return self.score(answers, self.plain.decide(answers), truth)

    def worsened(self, score: float, ratio: float) -> float:
        """The score whose distance from perfect is `ratio` times this one's."""
        metric = METRICS[self.metric]
        return metric.bounded(metric.perfect + (score - metric.perfect) * ratio)
