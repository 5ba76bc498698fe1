"""What a scout's probabilities are worth, as they are and once they are calibrated."""

import numpy as np

from samo.arrays import Floats, Ints
from samo.catalogue.candidate import Algorithm
from samo.profiling.probe.folds import ProbeFold
from samo.profiling.probe.names import POOLED, TUNED, score_name, tuned_name
from samo.tasks.classification import quality
from samo.tasks.task import Prediction, Stakes

_MAX_CELLS = 12_000
_SMOOTHING = 0.02
_SHARPNESS = np.array([0, 0.25, 0.5, 0.8, 1.2, 2, 3.5], np.float32)[:, None, None]


class GuessPool:
    """Gathers the guesses of successive folds, until it has enough."""

    def __init__(self) -> None:
        self._labels: list[Ints] = []
        self._probabilities: list[Floats] = []
        self._room = _MAX_CELLS
        self._stakes = Stakes()

    def add(self, guess: Prediction, fold: ProbeFold) -> None:
        if rows := min(len(fold.test_labels), self._room // fold.classes):
            known = np.isin(fold.test_labels[:rows], guess.classes)
            probabilities = np.zeros((rows, fold.classes))
            probabilities[:, guess.classes] = guess[:rows].probabilities()
            self._labels.append(fold.test_labels[:rows][known])
            self._probabilities.append(probabilities[known])
            self._room -= probabilities.size
            self._stakes = fold.stakes

    def values(self, algorithm: Algorithm) -> dict[str, float]:
        if not sum(map(len, self._labels)):
            return {}
        truth, raw = np.concatenate(self._labels), np.concatenate(self._probabilities)
        classes = np.arange(raw.shape[1])
        priors = (np.bincount(truth, minlength=len(classes)) + 0.5) / (
            len(truth) + len(classes) / 2
        )
        tuned = _calibrated(raw, truth, priors)
        as_is = Prediction(raw.argmax(axis=1), raw, classes)
        at_best = Prediction(tuned.argmax(axis=1), tuned, classes, priors=priors)
        return {
            name(algorithm, metric): value
            for name, guess, metrics in ((score_name, as_is, POOLED), (tuned_name, at_best, TUNED))
            for metric, value in quality(truth, guess, self._stakes, metrics).items()
        }


def _calibrated(raw: Floats, truth: Ints, priors: Floats) -> Floats:
    """Scales the evidence against the priors by whichever sharpness has the least log loss."""
    evidence = np.log(raw / priors + _SMOOTHING).T.astype(np.float32, order="C")
    odds = np.exp(_SHARPNESS * evidence) * priors[:, None].astype(np.float32)
    totals = odds.sum(axis=1)
    best = np.log(odds[:, truth, np.arange(len(truth))] / totals).sum(axis=1).argmax()
    return np.asarray((odds[best] / totals[best]).T, float)
