"""`samo evaluate`: our models and their rivals, on the same outer folds."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import as_completed

import numpy as np

from samo.arrays import Bools, Floats, Fold
from samo.catalogue.paper import PAPER
from samo.ensemble.calibration import Forecast
from samo.ensemble.cases import regret_of
from samo.ensemble.judging import judge, mean_interval, regret_of_picks
from samo.ensemble.rivals import paper_learners, single_best
from samo.ensemble.selection import SearchSettings
from samo.ensemble.selector import whole_pool
from samo.execution.backlog import Progress
from samo.execution.pool import Pool
from samo.metabase.ranker import Plan
from samo.metabase.scores import metric_scores
from samo.metabase.snapshot import KnownDataset, Snapshot
from samo.ranking.inputs import Describer, family_codes, plan_scores, plan_utilities
from samo.ranking.scorecard import DatasetOutcome, Evaluation, Lead, Summary, Uncertainty
from samo.ranking.training import (
    fit_fold,
    in_dataset_order,
    joined,
    outer_folds,
    real_ones,
    rehearsed_ones,
    single_best_merits,
    training_datasets,
)
from samo.tasks.metrics import METRICS, MetricName

# Merits by selector, and the forecasts of those that make one.
FoldOutcome = tuple[dict[str, Floats], dict[str, Forecast]]


def is_set_aside(family: str) -> bool:
    """A seeded fifth of the families, which no design choice may look at."""
    return int(hashlib.sha256(f"0:{family}".encode()).hexdigest(), 16) % 5 == 0


def evaluate(
    snapshot: Snapshot,
    metric: MetricName,
    settings: SearchSettings,
    pool: Pool,
    progress: Progress = lambda _: None,
    whole_catalogue: bool = False,
) -> Evaluation:
    """Our rankers learn every candidate. By default they are judged on the nine classifiers."""
    whole_catalogue |= METRICS[metric].task == "regression"
    datasets = training_datasets(snapshot, metric, () if whole_catalogue else PAPER)
    folds = outer_folds(datasets)
    plan = Plan(**dict(settings), metric=metric).over(datasets)
    plans = {"": plan, "_no_probe": plan.without_probe()}
    if whole_catalogue and len(rehearsed_ones(datasets, plan)) == len(datasets):
        plans |= {"": plan.with_rehearsal(), "_no_rehearsal": plan}
    judged = plan if whole_catalogue else plan.model_copy(update={"candidates": PAPER})
    scouted = plans[""] if whole_catalogue else judged
    futures = [
        [pool.submit(_ours, datasets, fold, each, judged, suffix) for fold in folds]
        for suffix, each in plans.items()
    ]
    futures.append([pool.submit(_rivals, datasets, fold, scouted) for fold in folds])
    for done, _ in enumerate(as_completed(f for row in futures for f in row), start=1):
        progress(done / len(futures) / len(folds))

    merits = {"single_best": single_best_merits(plan_utilities(datasets, judged), folds)}
    forecasts = {}
    for row in futures:
        fold_merits, fold_forecasts = zip(*(future.result() for future in row), strict=True)
        for name in fold_merits[0]:
            merits[name] = in_dataset_order([part[name] for part in fold_merits], folds)
        for name in fold_forecasts[0]:
            forecasts[name] = joined([part[name] for part in fold_forecasts], folds)

    fold_of = {row: number for number, (_, test) in enumerate(folds) for row in test}
    return Evaluation(
        datasets=[
            DatasetOutcome(
                name=dataset.name,
                fold=fold_of[row],
                picks={name: judged.candidates[own[row].argmax()] for name, own in merits.items()},
                scores=metric_scores(dataset, metric),
            )
            for row, dataset in enumerate(datasets)
        ],
        summary=_summarise(datasets, judged, merits, forecasts),
    )


def _ours(
    datasets: Sequence[KnownDataset], fold: Fold, plan: Plan, judged: Plan, suffix: str
) -> FoldOutcome:
    fitted = fit_fold(datasets, fold, plan)
    cases = fitted.describer.known_cases([datasets[row] for row in fold[1]])
    among = np.isin(plan.candidates, judged.candidates)
    forecast = fitted.forecast(cases).among(among)
    unsearched = whole_pool(fitted.selector.member_pool).merits(cases)[:, among]
    merits = {f"samo{suffix}": forecast.merits, f"whole_pool{suffix}": unsearched}
    return merits, {f"samo{suffix}": forecast}


def _rivals(datasets: Sequence[KnownDataset], fold: Fold, plan: Plan) -> FoldOutcome:
    train, test = ([datasets[row] for row in rows] for rows in fold)
    describer = Describer(train, plan.model_copy(update={"recipe": "paper", "probe": False}))
    cases = describer.known_cases(test)
    # The probe's ties go to the candidate that is better on average.
    probe = describer.probe_estimates(test) + 1e-7 * single_best(describer.scored, cases)
    learners = paper_learners(describer.scored, cases) if plan.candidates == PAPER else {}
    return {"probe": probe} | {f"meta_{name}": own for name, own in learners.items()}, {}


def _summarise(
    datasets: Sequence[KnownDataset],
    plan: Plan,
    merits: dict[str, Floats],
    forecasts: dict[str, Forecast],
) -> Summary:
    regret, families = regret_of(plan_utilities(datasets, plan)), family_codes(datasets)
    table, real = plan_scores(datasets, plan), real_ones(datasets)
    ours = regret_of_picks(merits["samo"], regret)
    leads = {name: (regret_of_picks(own, regret) - ours)[real] for name, own in merits.items()}
    groups = {name: rows & real for name, rows in _groups(datasets).items()}
    if table.unmeasured[real].any():
        groups["fully_measured"] = real & ~table.unmeasured.any(axis=1)
    scores = METRICS[plan.metric].from_quality(table.scores)
    parts = {"": real, "_set_aside": groups["set_aside"], "_on_noise": ~real}
    return Summary(
        metric=plan.metric,
        standings={
            group: {
                name: judge(own[rows], merits["single_best"][rows], regret[rows], families[rows])
                for name, own in merits.items()
            }
            for group, rows in groups.items()
            if rows.any()
        },
        samo_lead={
            name: Lead(mean=lead.mean(), interval=mean_interval(lead, families[real]))
            for name, lead in leads.items()
            if name != "samo"
        },
        uncertainty={
            name + part: _uncertainty(forecast, scores, regret == 0, rows)
            for name, forecast in forecasts.items()
            for part, rows in parts.items()
            if rows.any()
        },
    )


def _groups(datasets: Sequence[KnownDataset]) -> dict[str, Bools]:
    rows = np.array([dataset.features["nr_inst"] for dataset in datasets], float)
    return {
        "all": np.ones(len(datasets), bool),
        "set_aside": np.array([is_set_aside(dataset.family) for dataset in datasets]),
        "up_to_200_rows": rows <= 200,
        "201_to_1000_rows": (rows > 200) & (rows <= 1000),
        "above_1000_rows": rows > 1000,
    }


def _uncertainty(forecast: Forecast, scores: Floats, best: Bools, rows: Bools) -> Uncertainty:
    measured = ~np.isnan(scores) & rows[:, None]
    top = np.flatnonzero(rows), forecast.merits[rows].argmax(axis=1)
    return Uncertainty(
        interval_coverage=((forecast.low <= scores) & (scores <= forecast.high))[measured].mean(),
        median_interval_width=np.median((forecast.high - forecast.low)[measured]),
        median_score_error=np.median(np.abs(forecast.expected - scores)[measured]),
        top_pick_probability=forecast.probability_best[top].mean(),
        top_pick_wins=(best / best.sum(axis=1, keepdims=True))[top].mean(),
    )
