"""Trains a model, and measures its plan on outer folds."""

from collections.abc import Sequence
from dataclasses import fields
from importlib.metadata import packages_distributions, version

import numpy as np

from samo.arrays import Bools, Floats, Fold
from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.ensemble.calibration import Forecast
from samo.ensemble.cases import family_folds, regret_of
from samo.ensemble.judging import judge, regret_of_picks
from samo.ensemble.search import search
from samo.errors import InputError
from samo.execution.backlog import Progress
from samo.metabase.ranker import HeldOutRecord, Plan, Ranker, Rehearsed
from samo.metabase.snapshot import MIN_DATASETS, KnownDataset, Snapshot
from samo.ranking.fitted import FittedEnsemble, reference_merits, usable_datasets
from samo.ranking.gate import ProbeGate
from samo.ranking.inputs import Describer, family_codes, plan_scores, plan_utilities
from samo.ranking.similar import embedded_distances, neighbour_merits, plain_distances
from samo.tasks.metrics import METRICS, MetricName

OUTER_FOLDS = 5

_MIN_FAMILIES = 10
# The same for every plan, so that any two can be compared fold by fold.
_OUTER_SEED = 2027
_LIBRARIES = ("numpy", "scipy", "sklearn", "xgboost", "lightgbm")


def train_ranker(snapshot: Snapshot, plan: Plan, progress: Progress = lambda _: None) -> Ranker:
    """`progress` hears the finished share between generations, and may raise to cancel."""
    datasets = training_datasets(snapshot, plan.metric, plan.candidates)
    if not (rehearsed := rehearsed_ones(datasets, plan)):
        return _trained(snapshot, datasets, plan, progress).named()
    first = _trained(snapshot, datasets, plan, lambda done: progress(done / 2))
    second = _trained(snapshot, rehearsed, plan.with_rehearsal(), lambda d: progress((1 + d) / 2))
    part = Rehearsed(held_out=second.held_out, blueprint=second.blueprint)
    return first.model_copy(update={"rehearsed": part}).named()


def rehearsed_ones(datasets: Sequence[KnownDataset], plan: Plan) -> list[KnownDataset]:
    """Those that a second ensemble can learn from. None, unless they are most of them."""
    found = [dataset for dataset in datasets if dataset.is_rehearsed]
    wanted = plan.probe and not set(plan.candidates) <= set(PAPER)
    enough = len({dataset.family for dataset in found}) >= _MIN_FAMILIES
    return found if wanted and enough and 2 * len(found) > len(datasets) else []


def _trained(
    snapshot: Snapshot, datasets: Sequence[KnownDataset], plan: Plan, progress: Progress
) -> Ranker:
    last = OUTER_FOLDS / (OUTER_FOLDS + 1)
    record = _held_out(datasets, plan, lambda done: progress(done * last))
    parts, fitted = plan.parts(), list[FittedEnsemble]()
    for part in parts:
        fitted.append(
            _fit(
                datasets,
                part,
                lambda done: progress(last + (len(fitted) + done) / len(parts) * (1 - last)),
            )
        )
    installed = packages_distributions()
    return Ranker(
        plan=plan,
        snapshot_id=snapshot.id,
        versions=snapshot.versions,
        libraries={installed[name][0]: version(installed[name][0]) for name in _LIBRARIES},
        held_out=record,
        blueprint=fitted[0].blueprint,
        unprobed_blueprint=fitted[1].blueprint if plan.gated else None,
        reference_merits=reference_merits(*fitted).round(6).tolist(),
    )


def regret_on(
    snapshot: Snapshot, model: Ranker, beside: Plan, progress: Progress = lambda _: None
) -> float:
    """The held-out regret of the model's plan, refitted on this snapshot's outer folds.

    It is counted from the best of `beside`'s candidates, so that the two plans compare.
    """
    datasets = training_datasets(snapshot, model.plan.metric, model.plan.candidates)
    same = model.snapshot_id == snapshot.id
    record = model.held_out if same else _held_out(datasets, model.plan, progress)
    theirs, ours = (np.nanmax(plan_utilities(datasets, p), axis=1) for p in (beside, model.plan))
    return record.mean_regret + float(np.nanmean((theirs - ours)[real_ones(datasets)]))


def real_ones(datasets: Sequence[KnownDataset]) -> Bools:
    return np.array([not dataset.is_noise for dataset in datasets])


def training_datasets(
    snapshot: Snapshot, metric: MetricName, among: Sequence[Algorithm] = ()
) -> list[KnownDataset]:
    datasets = usable_datasets(snapshot, metric, among)
    families = len({dataset.family for dataset in datasets})
    if len(datasets) < MIN_DATASETS or families < _MIN_FAMILIES:
        raise InputError(
            f"Training needs {MIN_DATASETS} measured datasets in {_MIN_FAMILIES} families, and the"
            f" meta-base has {len(datasets)} in {families}. Add more with `samo metabase add`."
        )
    return datasets


def outer_folds(datasets: Sequence[KnownDataset]) -> list[Fold]:
    return family_folds(family_codes(datasets), OUTER_FOLDS, _OUTER_SEED)


def fit_fold(
    datasets: Sequence[KnownDataset], fold: Fold, plan: Plan, progress: Progress = lambda _: None
) -> FittedEnsemble:
    """Describes, searches and calibrates with the fold's training datasets alone."""
    return _fit([datasets[row] for row in fold[0]], plan, progress)


def in_dataset_order(parts: Sequence[Floats], folds: Sequence[Fold]) -> Floats:
    """Joins the folds' test rows."""
    return np.concatenate(parts)[np.argsort(np.concatenate([test for _, test in folds]))]


def joined(forecasts: Sequence[Forecast], folds: Sequence[Fold]) -> Forecast:
    return Forecast(
        *(
            in_dataset_order([getattr(part, field.name) for part in forecasts], folds)
            for field in fields(Forecast)
        )
    )


def single_best_merits(scores: Floats, folds: Sequence[Fold]) -> Floats:
    """For each dataset, minus each candidate's mean regret in the other folds."""
    regret = regret_of(scores)
    parts = [np.tile(-regret[train].mean(axis=0), (len(test), 1)) for train, test in folds]
    return in_dataset_order(parts, folds)


def record_of(forecast: Forecast, datasets: Sequence[KnownDataset], plan: Plan) -> HeldOutRecord:
    utilities, real = plan_utilities(datasets, plan), real_ones(datasets)
    single_best = single_best_merits(utilities, outer_folds(datasets))
    scores = METRICS[plan.metric].from_quality(plan_scores(datasets, plan).scores)
    measured = ~np.isnan(scores) & real[:, None]
    covered = (forecast.low <= scores) & (scores <= forecast.high)
    regret, families = regret_of(utilities[real]), family_codes(datasets)[real]
    return HeldOutRecord(
        **dict(judge(forecast.merits[real], single_best[real], regret, families)),
        interval_coverage=covered[measured].mean(),
        median_interval_width=np.median((forecast.high - forecast.low)[measured]),
    )


def _fit(datasets: Sequence[KnownDataset], plan: Plan, progress: Progress) -> FittedEnsemble:
    describer = Describer(datasets, plan)
    return FittedEnsemble(describer, search(describer.scored, plan, progress))


def _held_out(datasets: Sequence[KnownDataset], plan: Plan, progress: Progress) -> HeldOutRecord:
    trials = [trial for fold in outer_folds(datasets) for trial in _routed(datasets, fold, plan)]
    forecasts, neighbours = list[Forecast](), list[Floats]()
    for part, fold in trials:
        fitted = fit_fold(
            datasets, fold, part, lambda d: progress((len(forecasts) + d) / len(trials))
        )
        test = [datasets[row] for row in fold[1]]
        forecasts.append(fitted.forecast_known(test))
        if plan.similar_by == "embedding":
            neighbours.append(_neighbour_regrets(fitted, test))

    options = {}
    if plan.gated:
        probed = sum(len(test) for part, (_, test) in trials if part.probe)
        options["probed_share"] = probed / len(datasets)
    if neighbours:
        regrets = np.concatenate(neighbours).mean(axis=0).tolist()
        options["embedding_regret"], options["distance_regret"] = regrets
    forecast = joined(forecasts, [fold for _, fold in trials])
    return record_of(forecast, datasets, plan).model_copy(update=options)


def _routed(datasets: Sequence[KnownDataset], fold: Fold, plan: Plan) -> list[tuple[Plan, Fold]]:
    """The fold's test datasets, divided among the parts of the plan that would answer for them."""
    if not plan.gated:
        return [(plan, fold)]
    train, test = fold
    gate = ProbeGate(Describer([datasets[row] for row in train], plan))
    admitted = gate.admits([datasets[row].features for row in test])
    shares = zip(plan.parts(), (test[admitted], test[~admitted]), strict=True)
    return [(part, (train, rows)) for part, rows in shares if len(rows)]


def _neighbour_regrets(fitted: FittedEnsemble, test: Sequence[KnownDataset]) -> Floats:
    """Of following each dataset's neighbours: those in the embedding, then those by distance."""
    member_pool, plan = fitted.selector.member_pool, fitted.describer.plan
    cases, regret = fitted.describer.known_cases(test), regret_of(plan_utilities(test, plan))
    return np.column_stack(
        [
            regret_of_picks(neighbour_merits(member_pool, distances(cases)), regret)
            for distances in (
                embedded_distances(member_pool, plan.seed),
                plain_distances(member_pool),
            )
        ]
    )
