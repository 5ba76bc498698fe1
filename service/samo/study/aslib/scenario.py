"""Reads a scenario's folder into matrices, scored by ASlib's rules."""

import hashlib
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from samo.arrays import Floats, Ints
from samo.errors import InputError, LimitError
from samo.study.aslib.description import Description, Measure, read_description
from samo.study.aslib.relation import Relation
from samo.tables.wording import counted, listed

MOST = {"instances": 100_000, "algorithms": 100, "features": 2_000}

_PENALTY = 10
_OWN_FOLDS = 10
_FEWEST_TO_TRAIN = 10
# Trees work in single precision.
_LARGEST_FEATURE = 1e30
_RUN_STATUSES = ("ok", "timeout", "memout", "not_applicable", "crash", "other")
_RUN_KEYS = ["instance_id", "algorithm"]


@dataclass(frozen=True, eq=False)
class Scenario:
    """Instances, algorithms and features are sorted by name, so a file's order changes nothing."""

    name: str
    measure: Measure
    algorithms: list[str]
    features: Floats
    """(instances, features), NaN where missing."""
    performance: Floats
    """(instances, algorithms), in the measure's unit; PAR10 for a runtime."""
    charged: Floats
    """The same for a selector, which has to compute the features first."""
    folds: Ints
    """(repetitions, instances): the fold in which each instance is held out."""
    notes: list[str]

    @property
    def scores(self) -> Floats:
        """Higher is better."""
        return self.performance if self.measure.maximize else -self.performance

    @property
    def id(self) -> str:
        """Of all that training reads."""
        content = [
            (part.shape, part.tobytes()) for part in (self.features, self.scores, self.folds)
        ]
        return hashlib.sha256(pickle.dumps(content)).hexdigest()


def read_scenario(folder: Path, measure_name: str | None = None) -> Scenario:
    notes: list[str] = []
    with _reading(folder / "description.txt") as path:
        description = read_description(path)
        measure = description.measure(measure_name)
    if description.algorithm_feature_steps:
        notes.append("The features that describe algorithms are not used.")
    with _reading(folder / "algorithm_runs.arff") as path:
        runs = _runs(Relation(path, "algorithm"), measure)
        performance = _performance(runs, measure, notes)
    instances = performance.index
    with _reading(folder / "feature_values.arff") as path:
        features = _features(Relation(path), description, instances, notes)
    charged = performance
    if measure.cutoff:
        charged = _charged(folder, description, runs, instances, notes)
    return Scenario(
        name=description.scenario_id,
        measure=measure,
        algorithms=performance.columns.tolist(),
        features=features.to_numpy(float).clip(-_LARGEST_FEATURE, _LARGEST_FEATURE),
        performance=performance.to_numpy(float),
        charged=charged.to_numpy(float),
        folds=_folds(folder, instances, notes),
        notes=notes,
    )


@contextmanager
def _reading(path: Path) -> Iterator[Path]:
    """Whatever is refused inside names the file."""
    if not path.is_file():
        raise InputError(f"There is no {path}. Give the folder of one ASlib scenario.")
    try:
        yield path
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error


def _enforce(**counts: int) -> None:
    for unit, count in counts.items():
        if count > MOST[unit]:
            raise LimitError(f"It has {count:,} {unit}, and the limit is {MOST[unit]:,}.")


def _runs(relation: Relation, measure: Measure) -> pd.Series:
    """Each run's value. A run that did not solve its instance takes an infinite time."""
    values = relation.numbers(measure.name)
    if not measure.cutoff:
        return values
    status = relation.text("runstatus").str.lower()
    relation.refuse("runstatus", ~status.isin(_RUN_STATUSES), f"one of {listed(_RUN_STATUSES)}")
    relation.refuse(measure.name, (status == "ok") & (values < 0), "at least 0")
    return values.where(status == "ok", np.inf)


def _par10(seconds: pd.Series, cutoff: float) -> pd.Series:
    return seconds.mask(seconds > cutoff, _PENALTY * cutoff)


def _par10_table(seconds: pd.Series, cutoff: float) -> pd.DataFrame:
    """Each repetition is held to the cutoff before they are averaged."""
    return _mean_of_runs(_par10(seconds, cutoff)).fillna(_PENALTY * cutoff)


def _mean_of_runs(values: pd.Series) -> pd.DataFrame:
    return values.sort_index().groupby(_RUN_KEYS).mean().unstack()


def _performance(runs: pd.Series, measure: Measure, notes: list[str]) -> pd.DataFrame:
    instances, algorithms = (len(runs.index.unique(key)) for key in _RUN_KEYS)
    _enforce(instances=instances, algorithms=algorithms)
    if algorithms < 2:
        raise InputError("It has one algorithm, so there is nothing to select.")
    table = _mean_of_runs(runs)
    for instance in table.index[table.isna().all(axis=1)][:1] if not measure.cutoff else ():
        raise InputError(f"No algorithm has a value for the instance {listed([instance])}.")
    if missing := int(table.isna().to_numpy().sum()):
        penalty = "a timeout" if measure.cutoff else "the instance's worst value"
        notes.append(f"Missing results count as {penalty}: {missing:,} of {table.size:,}.")
    if measure.cutoff:
        return _par10_table(runs, measure.cutoff)
    worst = table.min(axis=1) if measure.maximize else table.max(axis=1)
    return table.mask(table.isna(), worst, axis=0)


def _by_instance(values: pd.DataFrame | pd.Series, instances: pd.Index) -> pd.DataFrame:
    """The mean over repetitions."""
    return values.sort_index().groupby("instance_id").mean().reindex(instances)


def _require_rows(relation: Relation, instances: pd.Index) -> None:
    if absent := instances.difference(relation.index.unique("instance_id")).tolist():
        raise InputError(f"It has no row for {listed(absent)}, which algorithm_runs.arff has.")


def _features(
    relation: Relation, description: Description, instances: pd.Index, notes: list[str]
) -> pd.DataFrame:
    _require_rows(relation, instances)
    if unrun := len(relation.index.unique("instance_id")) - len(instances):
        notes.append(f"Left out for having no runs: {counted(unrun, 'instance')}.")
    names = sorted(description.features())
    levels = {name: relation.text(name) for name in names if relation.is_nominal(name)}
    _enforce(features=len(names) - len(levels) + sum(own.nunique() for own in levels.values()))
    columns = [
        pd.get_dummies(levels[name], dtype=float) if name in levels else relation.numbers(name)
        for name in names
    ]
    features = _by_instance(pd.concat(columns, axis=1, ignore_index=True), instances)
    if features.isna().all(axis=None):
        raise InputError("Every value of the default steps' features is missing.")
    return features


def _charged(
    folder: Path, description: Description, runs: pd.Series, instances: pd.Index, notes: list[str]
) -> pd.DataFrame:
    """PAR10 after the features' time. If computing them solves an instance, no algorithm runs."""
    steps, cutoff = description.steps(), description.algorithm_cutoff_time
    seconds = pd.DataFrame(np.nan, instances, steps)
    presolved, timed_out = pd.Series(0.0, instances), pd.DataFrame(0.0, instances, steps)

    if (path := folder / "feature_runstatus.arff").exists():
        with _reading(path):
            _require_rows(relation := Relation(path), instances)
            status = pd.DataFrame({step: relation.text(step).str.lower() for step in steps})
        presolved = _by_instance((status == "presolved").any(axis=1), instances)
        timed_out = _by_instance(status == "timeout", instances)
    if (path := folder / "feature_costs.arff").exists():
        with _reading(path):
            _require_rows(relation := Relation(path), instances)
            costs = pd.DataFrame({step: relation.numbers(step) for step in steps})
        seconds = _by_instance(costs.clip(lower=0), instances)
    else:
        notes.append("There is no feature_costs.arff, so features that finished cost nothing.")

    cost = seconds.fillna(timed_out * description.features_cutoff_time).sum(axis=1)
    after_features = _par10_table(runs.add(cost, level="instance_id"), cutoff)
    return after_features.mul(1 - presolved, axis=0).add(presolved * _par10(cost, cutoff), axis=0)


def _folds(folder: Path, instances: pd.Index, notes: list[str]) -> Ints:
    if not (path := folder / "cv.arff").exists():
        notes.append(
            f"There is no cv.arff, so the {_OWN_FOLDS} folds are random, from a fixed seed."
        )
        with _reading(folder / "algorithm_runs.arff"):
            return _trainable(
                np.random.default_rng(0).permutation(len(instances))[None] % _OWN_FOLDS
            )
    with _reading(path):
        relation = Relation(path)
        folds = relation.numbers("fold")
        relation.refuse("fold", folds % 1 != 0, "a whole number")
        table = folds.unstack().reindex(instances)
        if absent := instances[table.isna().any(axis=1)].tolist():
            raise InputError(f"Each repetition needs a fold for {listed(absent)}.")
        return _trainable(table.to_numpy(np.int64).T)


def _trainable(folds: Ints) -> Ints:
    fewest = folds.shape[1] - max(np.unique(row, return_counts=True)[1].max() for row in folds)
    if fewest < _FEWEST_TO_TRAIN:
        raise InputError(
            f"A fold leaves {counted(fewest, 'instance')} to train on, and {_FEWEST_TO_TRAIN} "
            "are needed."
        )
    return folds
