"""Blends stored predictions, and orders the presets by what each adds for its cost."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from benchmarks.automl.tasks import REGRESSION, task_of
from benchmarks.presets.measuring import Split
from samo.catalogue.rows import softmax

BLEND_ROUNDS = 12
LOSS_FLOOR = 0.005
PRICE = 0.01
"""A blend may take e times as long if that lowers its loss by this share."""


@dataclass
class Outcomes:
    """One table's presets, each with a temperature fitted to its out-of-fold predictions."""

    split: Split
    measured: dict[str, dict[str, np.ndarray]]

    def __post_init__(self) -> None:
        truth = np.arange(len(self.split.held)), self.split.labels[self.split.held]
        self.labels = self.split.labels[self.split.test]
        self.right, self.test = {}, {}
        for name, result in self.measured.items():
            logits = np.log(result["held"])
            sharpness = _sharpness(logits, truth)
            self.right[name] = softmax(sharpness * logits)[truth]
            self.test[name] = softmax(sharpness * np.log(result["test"]))

    def loss(self, names: list[str]) -> float:
        """On the test rows, of a greedy selection with replacement by out-of-fold log loss."""
        right, picks = np.array([self.right[name] for name in names]), []
        for _ in range(BLEND_ROUNDS):
            picks.append(np.log(right + right[picks].sum(axis=0)).sum(axis=1).argmax())
        chances = np.mean([self.test[names[pick]] for pick in picks], axis=0)
        return LOSS_FLOOR + task_of(pd.Series(self.labels)).loss(self.labels, chances)

    def seconds(self, names: list[str]) -> float:
        return sum(float(self.measured[name]["seconds"]) for name in names)


class AmountOutcomes(Outcomes):
    def __post_init__(self) -> None:
        self.labels = self.split.labels[self.split.test]

    def loss(self, names: list[str]) -> float:
        truth, picks = self.split.labels[self.split.held], []
        misses = np.array([self.measured[name]["held"] - truth for name in names])
        for _ in range(BLEND_ROUNDS):
            picks.append(np.square(misses + misses[picks].sum(axis=0)).sum(axis=1).argmin())
        blend = np.mean([self.measured[names[pick]]["test"] for pick in picks], axis=0)
        return REGRESSION.loss(self.labels, blend)


def select(tables: list[Outcomes], baseline: np.ndarray, steps: int) -> pd.DataFrame:
    """A row for each preset. Losses are geometric means of the ratios to `baseline`."""

    floor = 0 if tables[0].split.regression else LOSS_FLOOR

    def judge(names: list[str]) -> tuple[float, float]:
        losses = np.array([table.loss(names) for table in tables]) / (baseline + floor)
        return _mean(losses), _mean([table.seconds(names) for table in tables])

    rows = {name: {} for name in tables[0].measured}
    chosen: list[str] = []
    for step in range(1, steps + 1):
        trials = {name: judge([*chosen, name]) for name in rows if name not in chosen}
        if not chosen:
            for name, (loss, seconds) in trials.items():
                rows[name] |= {"loss": loss, "seconds": seconds}
        best = min(trials, key=lambda name: trials[name][0] * trials[name][1] ** PRICE)
        chosen.append(best)
        rows[best] |= {
            "step": step,
            "blend_loss": trials[best][0],
            "blend_seconds": trials[best][1],
        }
    found = pd.DataFrame.from_dict(rows, orient="index").rename_axis("preset")
    return found.sort_values(["step", "loss"]).astype({"step": "Int64"})


def _sharpness(logits: np.ndarray, truth: tuple[np.ndarray, np.ndarray]) -> float:
    def loss(sharpness: float) -> float:
        return -np.log(softmax(sharpness * logits)[truth]).sum() + 2 * np.log(sharpness) ** 2

    return minimize_scalar(loss, bounds=(0.3, 4), options={"xatol": 0.02}).x


def _mean(values: np.ndarray | list[float]) -> float:
    return float(np.exp(np.log(values).mean()))
