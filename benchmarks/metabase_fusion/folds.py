"""What is measured on each of the outer folds of `samo evaluate`, for accuracy."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from pydantic import BaseModel

from samo import bundled
from samo.arrays import Floats, Fold
from samo.ensemble.cases import Cases, regret_of
from samo.ensemble.judging import regret_of_picks
from samo.ensemble.pool import MemberPool
from samo.ensemble.recipes import RECIPES
from samo.ensemble.selector import EnsembleMean, whole_pool
from samo.metabase.entries import snapshot_of
from samo.metabase.folder import Metabase, read_folder
from samo.metabase.ranker import Plan
from samo.metabase.scores import score_table
from samo.metabase.snapshot import KnownDataset, Snapshot, Values
from samo.profiling.metafeatures.names import FAMILIES
from samo.ranking.fitted import FittedEnsemble
from samo.ranking.gate import Benefit
from samo.ranking.inputs import Describer
from samo.ranking.readings import matrix_of
from samo.ranking.similar import embedded_distances, neighbour_merits, plain_distances
from samo.ranking.training import fit_fold, outer_folds, training_datasets

NETWORKS = ("mgf", "embrace", "coadmu")
SHARES = (0.25, 0.5, 0.75)


class Trial(BaseModel, frozen=True):
    study: str
    probe: bool
    fold: int

    def rows(self) -> Fold:
        return outer_folds(datasets())[self.fold]

    def split(self) -> list[list[KnownDataset]]:
        return [[datasets()[row] for row in rows] for rows in self.rows()]

    def regret(self, merits: Floats) -> Floats:
        return regret_of_picks(merits, regret_of(score_table(self.split()[1], "accuracy").scores))


class Outcome(BaseModel, frozen=True):
    columns: dict[str, list[float]]
    """A value for each test dataset."""
    seated: dict[str, list[bool]] = {}
    """For each kind of member, whether each of the ranker's ensembles has one."""


@cache
def shipped() -> Metabase:
    return read_folder(bundled.METABASE)


@cache
def snapshot() -> Snapshot:
    return snapshot_of(shipped().entries)


@cache
def datasets() -> list[KnownDataset]:
    return training_datasets(snapshot(), "accuracy")


def run(trial: Trial) -> Outcome:
    return STUDIES[trial.study](trial)


def _default(trial: Trial) -> Outcome:
    fitted = fit_fold(datasets(), trial.rows(), Plan(probe=trial.probe))
    return Outcome(columns=_answers(trial, fitted))


def _without_complexity(trial: Trial) -> Outcome:
    gaps = dict.fromkeys(FAMILIES["complexity"])
    blind = [_with(dataset, gaps) for dataset in datasets()]
    train, test = trial.rows()
    fitted = fit_fold(blind, (train, test), Plan(probe=trial.probe))
    forecast = fitted.forecast_known([blind[row] for row in test])
    confidence = forecast.probability_best.max(axis=1)
    return Outcome(columns={"regret": trial.regret(forecast.merits), "confidence": confidence})


def _fusion(trial: Trial) -> Outcome:
    fitted = fit_fold(datasets(), trial.rows(), Plan(recipe="fusion", probe=trial.probe))
    member_pool, cases = fitted.selector.member_pool, fitted.describer.known_cases(trial.split()[1])
    kinds = np.array([spec.kind for spec in member_pool.pool])
    everything = np.ones(cases.features.shape[1], bool)
    alone = {
        kind: EnsembleMean(member_pool, [(everything, 1.0 * (kinds == kind))]) for kind in kinds
    }
    columns = _answers(trial, fitted)
    columns |= {kind: trial.regret(members.merits(cases)) for kind, members in alone.items()}
    for group, imputed in _imputed(trial, fitted.describer).items():
        features = imputed.features.copy()
        features[:, member_pool.scored.feature_groups[group]] = np.nan
        for how, given in (("imputed", imputed), ("absent", replace(imputed, features=features))):
            columns[f"embrace, {group} {how}"] = trial.regret(alone["embrace"].merits(given))
    chosen = np.array([point.weights for point in fitted.blueprint.front if point.chosen])
    return Outcome(
        columns=columns, seated={kind: chosen[:, kinds == kind].any(axis=1) for kind in NETWORKS}
    )


def _similar(trial: Trial) -> Outcome:
    train, test = trial.split()
    describer = Describer(train, plan := Plan(probe=trial.probe))
    member_pool = MemberPool(describer.scored, RECIPES[plan.recipe], [])
    cases = describer.known_cases(test)
    finders = {
        "Plain distance": plain_distances(member_pool),
        "MFMDL": embedded_distances(member_pool, plan.seed),
        "Single fusion": embedded_distances(member_pool, plan.seed, fusion_layers=1),
    }
    return Outcome(
        columns={
            name: trial.regret(neighbour_merits(member_pool, distances(cases)))
            for name, distances in finders.items()
        }
    )


def _gate(trial: Trial) -> Outcome:
    """Which datasets get the probe or, where there is none, the complexity family."""
    train, test = trial.split()
    describer = Describer(train, plan := Plan(probe=trial.probe))
    costly = "probe" if trial.probe else "complexity"
    # The contrasts are derived from complexity too.
    barred = {"probe"} if trial.probe else {"complexity", "contrasts"}
    held = [group for group in describer.scored.feature_groups if group not in barred]
    benefit = Benefit(describer.scored, held, costly, plan.seed)
    own = benefit(describer.known_cases(test))
    return Outcome(columns={str(s): 1.0 * (own >= benefit.threshold(s)) for s in SHARES})


def _answers(trial: Trial, fitted: FittedEnsemble) -> dict[str, Floats]:
    cases, member_pool = fitted.describer.known_cases(trial.split()[1]), fitted.selector.member_pool
    forecast = fitted.forecast(cases)
    return {
        "regret": trial.regret(forecast.merits),
        "confidence": forecast.probability_best.max(axis=1),
        "whole pool": trial.regret(whole_pool(member_pool).merits(cases)),
        "baseline": trial.regret(member_pool.view(cases).baseline),
        **{
            f"{group} imputed": trial.regret(fitted.selector.merits(imputed))
            for group, imputed in _imputed(trial, fitted.describer).items()
        },
    }


def _imputed(trial: Trial, describer: Describer) -> dict[str, Cases]:
    """The test cases with training medians for one family, also in all that derives from it."""
    train, test = trial.split()
    return {
        family: describer.known_cases([_with(dataset, medians) for dataset in test])
        for family, medians in ((f, _medians(train, names)) for f, names in FAMILIES.items())
    }


def _medians(train: Sequence[KnownDataset], names: Sequence[str]) -> Values:
    medians = np.nanmedian(matrix_of([dataset.features for dataset in train], names), axis=0)
    return dict(zip(names, medians.tolist(), strict=True))


def _with(dataset: KnownDataset, values: Values) -> KnownDataset:
    return dataset.model_copy(update={"features": dataset.features | values})


STUDIES = {
    "similar": _similar,
    "gate": _gate,
    "default": _default,
    "fusion": _fusion,
    "without complexity": _without_complexity,
}
