"""Turns a table's meta-features and probe into what the ensemble reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from samo.advisor.model import Plan
from samo.advisor.snapshot import KnownDataset, Values
from samo.advisor.targets import TIME_PRICES, adjusted_ratio, score_matrix
from samo.advisor.timing import Timing
from samo.arrays import Floats, Ints
from samo.ensemble.experience import Cases, Experience, centred, merit_of, regret_of
from samo.metafeatures.names import NAMES
from samo.metafeatures.probe_names import SCOUTED, WITH_GAINS, effort_name, gain_name, score_name
from samo.names import ALGORITHMS

_SIZES = ("nr_inst", "nr_attr", "nr_class", "attr_to_inst")
_LANDMARKS = ("linear_discr", "naive_bayes", "one_nn", "elite_nn", "best_node")
_MLP, _LR = SCOUTED.index("mlp"), SCOUTED.index("lr")


class Describer:
    """Describes tables for one plan. All that it learns comes from `datasets`, the training set."""

    def __init__(self, datasets: Sequence[KnownDataset], plan: Plan) -> None:
        self.plan = plan
        self.timing = Timing(datasets)
        description = self._describe([d.features for d in datasets], [d.probe for d in datasets])
        names = tuple(description.features)
        key = {*names} - {*NAMES} | {*_SIZES} if plan.recipe == "default" else set()
        self.experience = Experience(
            description.cases,
            score_matrix(datasets, plan.metric),
            family_codes(datasets),
            names,
            np.array([name in key for name in names]),
        )

    def cases(self, features: Sequence[Values], probes: Sequence[Values]) -> Cases:
        return self._describe(features, probes).cases

    def known_cases(self, datasets: Sequence[KnownDataset]) -> Cases:
        return self.cases([d.features for d in datasets], [d.probe for d in datasets])

    def probe_scores(self, datasets: Sequence[KnownDataset]) -> Floats:
        """The probe's own estimate of the plan's metric, by (dataset, candidate)."""
        quality = _Probe([dataset.probe for dataset in datasets]).scores(self._quality)
        return self._in_plan_metric(quality, [dataset.features for dataset in datasets])

    @property
    def _quality(self) -> str:
        return "accuracy" if self.plan.metric in TIME_PRICES else self.plan.metric

    def _in_plan_metric(self, quality: Floats, features: Sequence[Values]) -> Floats:
        if self.plan.metric not in TIME_PRICES:
            return quality
        return adjusted_ratio(quality, self.timing.seconds(features), TIME_PRICES[self.plan.metric])

    def _describe(self, features: Sequence[Values], probes: Sequence[Values]) -> "_Description":
        columns = _columns(features, NAMES)
        landmarks = {name: np.nan_to_num(columns[f"{name}.mean"], nan=0.5) for name in _LANDMARKS}
        landmarks["n3"] = 1 - np.nan_to_num(columns["n3.mean"], nan=0.5)
        rows = np.nan_to_num(columns["nr_inst"], nan=1).clip(min=1)
        doubts = [np.log(rows), np.log(np.nan_to_num(columns["nr_class"], nan=2).clip(min=2))]
        if self.plan.recipe == "default":
            columns |= _contrasts(landmarks, columns["nodes_per_inst"])

        probe = _Probe(probes)
        if self.plan.probe:
            quality = probe.scores(self._quality)
        else:
            quality = np.tile(np.max([*landmarks.values()], axis=0)[:, None], len(ALGORITHMS))
        best = quality.max(axis=1)
        noise = np.sqrt(np.maximum(best * (1 - best), 0.002) / rows)
        estimates = self._in_plan_metric(quality, features)

        clues = [merit_of(estimates), centred(estimates)]
        if self.plan.probe:
            others = [m for m in ("accuracy", "f1", "roc_auc") if m != self._quality][-2:]
            clues += [merit_of(probe.scores(metric)) for metric in others]
            clues.append(centred(-np.sqrt(regret_of(estimates) + noise[:, None])))
            gains, shortfalls = probe.gains(self._quality), probe.shortfalls()
            clues += [gains, shortfalls, gains * shortfalls, clues[0] * (np.log(rows)[:, None] - 7)]
            doubts.append(shortfalls.mean(axis=1))
            columns |= _by_candidate("probe.merit", clues[0], SCOUTED)
            columns |= _by_candidate(f"probe.{others[-1]}_merit", clues[3], SCOUTED)
            columns |= _by_candidate("probe.gain", gains, WITH_GAINS)
            columns |= _by_candidate("probe.shortfall", shortfalls, ("rf", "svm", "mlp"))
            columns["probe.best"] = best

        cases = Cases(
            features=np.column_stack([*columns.values()]),
            evidence=np.stack(clues, axis=2),
            anchor=estimates.max(axis=1),
            noise=noise,
            doubts=np.column_stack(doubts),
        )
        return _Description(cases, tuple(columns))


def family_codes(datasets: Sequence[KnownDataset]) -> Ints:
    return np.unique([dataset.family for dataset in datasets], return_inverse=True)[1]


@dataclass(frozen=True, eq=False)
class _Description:
    cases: Cases
    features: tuple[str, ...]


class _Probe:
    """The probe's values by (table, candidate). The CNN borrows from its nearest relatives."""

    def __init__(self, probes: Sequence[Values]) -> None:
        self._probes = probes

    def scores(self, metric: str) -> Floats:
        """A scout that failed scores as the worst; chance stands in where all did."""
        scores = self._matrix([score_name(name, metric) for name in SCOUTED])
        scores = np.where(np.isnan(scores), np.fmin.reduce(scores, axis=1)[:, None], scores)
        scores = np.nan_to_num(scores, nan=0.5)
        # Just below the MLP at best, so that a guess never outranks the measurement behind it.
        cnn = np.minimum(scores[:, _MLP] - 1e-5, (2 * scores[:, _MLP] + scores[:, _LR]) / 3)
        return np.column_stack([scores, cnn])

    def gains(self, metric: str) -> Floats:
        return np.nan_to_num(self._matrix([gain_name(name, metric) for name in ALGORITHMS]))

    def shortfalls(self) -> Floats:
        """The logarithm of how much more the real candidate trains than its scout did."""
        efforts = self._matrix([effort_name(name) for name in (*SCOUTED, "mlp")])
        return np.asarray(-np.log(np.nan_to_num(efforts, nan=1).clip(1e-3, 1)))

    def _matrix(self, names: Sequence[str]) -> Floats:
        return np.array([[probe.get(name) for name in names] for probe in self._probes], float)


def _columns(features: Sequence[Values], names: Sequence[str]) -> dict[str, Floats]:
    matrix = np.array([[values.get(name) for name in names] for values in features], float)
    return dict(zip(names, matrix.T, strict=True))


def _by_candidate(prefix: str, values: Floats, names: Sequence[str]) -> dict[str, Floats]:
    return {
        f"{prefix}.{name}": values[:, at] for at, name in enumerate(ALGORITHMS) if name in names
    }


def _contrasts(landmarks: dict[str, Floats], nodes_per_row: Floats) -> dict[str, Floats]:
    """How the landmarking learners compare with each other.

    Their accuracies mostly say how hard a table is; only the small differences between them say
    what kind of learner suits it, and neither distances nor trees find those unaided.
    """
    best = np.max([*landmarks.values()], axis=0)
    contrasts = {f"{name}_behind": np.sqrt(best - score) for name, score in landmarks.items()}
    for first, second in combinations(landmarks, 2):
        lead = landmarks[first] - landmarks[second]
        contrasts[f"{first}_over_{second}"] = np.sign(lead) * np.sqrt(np.abs(lead))
    # A tree that is small for the error rate has found the structure that the others miss.
    for name in ("one_nn", "linear_discr"):
        ratio = (np.abs(nodes_per_row) + 0.001) / (np.abs(1 - landmarks[name]) + 0.01)
        contrasts[f"nodes_per_{name}_error"] = np.log(ratio)
    return contrasts
