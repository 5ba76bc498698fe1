"""The use case: every method and the benefit estimator, on their folds, in a pool."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from samo.arrays import Ints
from samo.errors import InputError
from samo.evaluation.validation import describe_failure
from samo.execution.backlog import Gauge, Progress, Step, run_backlog
from samo.execution.pool import Pool, result_of
from samo.execution.scratch import put, scratch_folder
from samo.fusion import catalogue
from samo.fusion.command.acquiring import Purchase, Ranking
from samo.fusion.command.fitting import MAJORITY, Predictions, cross_benefit, cross_predict
from samo.fusion.command.folding import Folded, sample
from samo.fusion.command.report import Report, Unscored, View
from samo.fusion.command.scoring import ALONE, compare, role_of
from samo.fusion.command.table import ViewTable
from samo.notices import Notice
from samo.tables.wording import counted, quoted
from samo.tasks.task import FOLDS

# The slowest first, so that no worker is left alone with one at the end.
DEFAULT_METHODS = ("coadmu", "mgf", "embrace", "soft_vote", "concat")
_FOREST = "random_forest"


@dataclass(frozen=True)
class Request:
    """The single views, the random forest and the majority class run beside any `methods`."""

    methods: Sequence[str] = ()
    costly: str | None = None
    folds: int = FOLDS
    seed: int = 0
    top: int = 10


def compare_views(
    table: ViewTable, request: Request, pool: Pool, progress: Progress
) -> tuple[Report, Ranking]:
    methods = [*_chosen(request.methods), *(ALONE + name for name in table.views), MAJORITY]
    purchase = Purchase.of(table, request.costly, request.seed)
    usable = np.flatnonzero((table.labels >= 0) & table.present.any(axis=1))
    compared = sample(table, usable, request.seed)
    folded = Folded.of(table, compared, compared[:0], request.folds, request.seed)
    priced = Folded.of(table, purchase.tested, purchase.rest, request.folds, request.seed)

    rankings: list[Ranking] = []
    predictions: dict[str, Predictions] = {}
    unscored: list[Unscored] = []

    def keep(method: str, gauge: Gauge, future: Future[Any]) -> None:
        gauge.set(1)
        try:
            predictions[method] = result_of(future)
        except Exception as error:
            if role_of(method) != "fusion":
                raise
            unscored.append(_unscored(method, error))

    with scratch_folder() as scratch:
        first, *gauges = (Gauge(scratch / f"gauge-{at}") for at in range(len(methods) + 1))
        pricing = Step(
            partial(cross_benefit, put(scratch / "priced", priced), purchase.costly, first),
            lambda future: rankings.append(Ranking(purchase, result_of(future))),
        )
        path = put(scratch / "compared", folded)
        fits = (
            Step(partial(cross_predict, path, method, gauge), partial(keep, method, gauge))
            for method, gauge in zip(methods, gauges, strict=True)
        )
        run_backlog(
            pool,
            deque([pricing, *fits]),
            lambda: progress(fmean(gauge.read() for gauge in (first, *gauges))),
        )

    [ranking] = rankings
    counts = table.present[table.labels >= 0].sum(axis=0)
    views = tuple(
        View(name=name, columns=tuple(columns), rows=rows)
        for (name, columns), rows in zip(table.views.items(), counts, strict=True)
    )
    report = Report(
        dataset=table.report,
        views=views,
        seed=request.seed,
        comparison=compare(folded.labels, folded.folds, predictions, unscored),
        acquisition=ranking.summary(request.top),
        warnings=tuple(_notices(purchase, usable, compared)),
    )
    return report, ranking


def _chosen(given: Sequence[str]) -> list[str]:
    known = [name for name in catalogue({"a": [0], "b": [1]}) if role_of(name) == "fusion"]
    words = [word.strip().lower().replace("-", "_") for part in given for word in part.split(",")]
    if unknown := [word for word in words if word not in ("", "all", *known)]:
        raise InputError(
            f"There is no method {quoted(unknown[0])}. Use all, or some of {', '.join(known)}."
        )
    wanted = [*DEFAULT_METHODS, *known] if "all" in words else list(filter(None, words))
    return list(dict.fromkeys([*(wanted or DEFAULT_METHODS), _FOREST]))


def _unscored(method: str, error: Exception) -> Unscored:
    if isinstance(error, InputError):
        return Unscored(method=method, status="refused", reason=str(error))
    return Unscored(method=method, status="failed", reason=describe_failure(error))


def _notices(purchase: Purchase, usable: Ints, compared: Ints) -> Iterator[Notice]:
    table = purchase.table
    ranked = int((table.labels[purchase.rest] < 0).sum())
    for notice in table.warnings:
        if notice.code == "dropped_rows" and ranked:
            message = f"{notice.message} The ranking still has {ranked:,} of those with no label."
            yield Notice(code=notice.code, message=message)
        else:
            yield notice
    if len(compared) < len(usable):
        message = (
            f"The models were fitted and tested on a stratified sample of {len(compared):,} of "
            f"{len(usable):,} rows. The ranking is not limited to the sample."
        )
        yield Notice(code="sampled", message=message)
    if blank := table.report.rows - len(usable):
        message = f"Left out {counted(blank, 'labelled row')} in which every view is empty."
        yield Notice(code="empty_rows", message=message)
    unranked = np.delete(table.row_numbers, np.append(purchase.tested, purchase.rest))
    if len(unranked):
        message = (
            f"Not ranked, for want of any view but {quoted(purchase.name)}: "
            f"{counted(len(unranked), 'row')}, first at row {unranked.min()}."
        )
        yield Notice(code="unranked_rows", message=message)
    for name, gaps in zip(table.views, (~table.present[compared]).sum(axis=0), strict=True):
        if gaps:
            message = (
                f"The view {quoted(name)} is empty in {gaps:,} of the {len(compared):,} compared "
                "rows. Every score counts those rows, so that view alone can only guess there."
            )
            yield Notice(code="absent_view", message=message)
