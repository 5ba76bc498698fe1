"""SAMO against single meta-learners: the paper's Tables 4 and 11 to 14."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from pydantic import BaseModel
from sklearn.metrics import f1_score, precision_score, recall_score

from samo.arrays import Floats, Fold, Ints
from samo.catalogue.paper import PAPER
from samo.ensemble.cases import family_folds, regret_of
from samo.ensemble.problem import INNER_FOLDS
from samo.ensemble.rivals import paper_learners
from samo.evaluation.significance import holm, paired_p_value
from samo.metabase.ranker import Plan
from samo.metabase.scores import score_table
from samo.metabase.snapshot import KnownDataset
from samo.ranking.inputs import Describer, family_codes
from samo.ranking.training import fit_fold
from samo.study.design import Budget, Design
from samo.study.report import Findings, Table, by_target
from samo.study.runs import Runs
from samo.study.searches import Front, run_search, searches_of
from samo.tasks.metrics import MetricName

_OWN_FOLDS, _OUTER_FOLDS, _BASELINE = "samo_own_folds", "samo_outer_folds", "most_frequent"
_WHO_IS_WHO = (
    f"{_OWN_FOLDS} is scored on the folds that its search optimised, which flatters it; all others"
    " on outer folds. The default recipe searches with its own budget, and only `default` sees the"
    f" probe. A pick that ties for best is right. The brackets of {_BASELINE} follow from Table 4."
)


class Round(Budget, frozen=True):
    """One outer fold of one target, for every learner."""

    metric: MetricName
    seed: int
    fold: int


class Picks(BaseModel, frozen=True):
    """The candidate that each learner names for each of the datasets in `rows`."""

    rows: list[int]
    by_learner: dict[str, list[int]]


def study(datasets: Sequence[KnownDataset], design: Design, runs: Runs) -> Findings:
    picks = _all_picks(datasets, design, runs)
    regret = {metric: regret_of(score_table(datasets, metric).scores) for metric in design.metrics}
    lost = {
        key: regret[key[1]][np.arange(len(datasets)), by_seed] for key, by_seed in picks.items()
    }
    learners = list(dict.fromkeys(learner for learner, _ in picks))

    def table(
        name: str, title: str, measure: Callable[[str, MetricName], float], note: str = ""
    ) -> Table:
        return by_target(name, title, ".1f", learners, design.metrics, measure, note)

    def macro(score: Callable[..., float]) -> Callable[[str, MetricName], float]:
        return lambda learner, m: 100 * _macro(score, picks[learner, m], regret[m])

    def wins(candidate: str, metric: MetricName) -> float:
        return float(np.sum(regret[metric].argmin(axis=1) == PAPER.index(candidate)))

    wrong = {key: 100.0 * (own > 0).mean(axis=0) for key, own in lost.items()}
    tables = [
        by_target("wins", "Wins (Table 4)", ".0f", PAPER, design.metrics, wins),
        table("error", "Error rate, % (Table 11)", lambda *key: wrong[key].mean(), _WHO_IS_WHO),
        table("precision", "Precision, % (Table 12)", macro(precision_score)),
        table("recall", "Recall, % (Table 13)", macro(recall_score)),
        table("f1", "F1, % (Table 14)", macro(f1_score)),
        table("regret", "Regret, points", lambda *key: 100 * lost[key].mean()),
        _leads(
            {name: np.mean([wrong[name, m] for m in design.metrics], axis=0) for name in learners},
            family_codes(datasets),
        ),
    ]
    return tables, {}


def _all_picks(
    datasets: Sequence[KnownDataset], design: Design, runs: Runs
) -> dict[tuple[str, MetricName], Ints]:
    """For each learner and target, the candidate that it names by (seed, dataset)."""
    searches = searches_of(design)
    rounds = [
        Round(**design.budget, metric=search.metric, seed=search.seed, fold=fold)
        for search in searches
        for fold in range(INNER_FOLDS)
    ]
    picks: dict[tuple[str, MetricName], Ints] = {}

    def of(learner: str, metric: MetricName) -> Ints:
        return picks.setdefault((learner, metric), np.zeros((design.seeds, len(datasets)), int))

    fronts = runs.stage(0, 0.1).results(partial(run_search, datasets), searches, Front)
    for search, front in fronts.items():
        of(_OWN_FOLDS, search.metric)[search.seed] = front.picks
    for each, found in runs.stage(0.1, 1).results(partial(_play, datasets), rounds, Picks).items():
        for learner, named in found.by_learner.items():
            of(learner, each.metric)[each.seed, found.rows] = named
    return picks


def _play(datasets: Sequence[KnownDataset], each: Round) -> Picks:
    # These are the own folds of a search over all datasets, so all learners share their folds.
    fold: Fold = family_folds(family_codes(datasets), INNER_FOLDS, each.seed)[each.fold]
    train, test = ([datasets[row] for row in rows] for rows in fold)
    plan = partial(Plan, metric=each.metric, seed=each.seed)
    plans = {
        _OUTER_FOLDS: plan(**each.budget, recipe="paper", probe=False),
        "default_no_probe": plan(probe=False),
        "default": plan(probe=True),
    }
    merits = {
        name: fit_fold(datasets, fold, own).forecast_known(test).merits
        for name, own in plans.items()
    }
    describer = Describer(train, plans[_OUTER_FOLDS])
    merits |= paper_learners(describer.scored, describer.known_cases(test))
    merits[_BASELINE] = np.tile(describer.scored.best.mean(axis=0), (len(test), 1))
    named = {name: own.argmax(axis=1).tolist() for name, own in merits.items()}
    return Picks(rows=fold[1].tolist(), by_learner=named)


def _macro(score: Callable[..., float], picks: Ints, regret: Floats) -> float:
    """The mean over seeds. A dataset's label is the pick if that ties for best."""
    labels = np.where(regret[np.arange(len(regret)), picks] == 0, picks, regret.argmin(axis=1))
    by_seed = map(partial(score, average="macro", zero_division=0), labels, picks)
    return float(np.mean([*by_seed]))


def _leads(errors: dict[str, Floats], families: Ints) -> Table:
    """`errors` has each learner's error rate on each dataset, over all targets and seeds."""
    rows: dict[str, dict[str, float]] = {learner: {} for learner in errors}
    for rival in (_BASELINE, _OUTER_FOLDS):
        leads = {learner: errors[rival] - own for learner, own in errors.items()}
        others = [learner for learner in errors if learner != rival]
        p_values = holm([paired_p_value(leads[learner], families) for learner in others])
        tested = dict(zip(others, p_values, strict=True))
        for learner, row in rows.items():
            row[f"over {rival}"] = leads[learner].mean()
            row[f"p against {rival}"] = tested.get(learner, np.nan)
    return Table(
        name="leads",
        title="Lead in error rate, points, over all targets",
        formats=dict(zip(rows[_BASELINE], (".1f", ".4f") * 2, strict=True)),
        rows=rows,
        note="Two-sided permutation tests by family of datasets, with Holm's correction.",
    )
