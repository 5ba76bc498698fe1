"""Trains a predictor on a file. Light to import: a server may only hand this to a worker."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from samo.app.answers import Question, Recommendation
from samo.app.dataset_files import name_of
from samo.app.workers import background_pool
from samo.catalogue.candidate import Candidate
from samo.catalogue.registry import chosen
from samo.errors import InputError, UnavailableError
from samo.execution.backlog import Progress
from samo.execution.pool import Pool
from samo.notices import Notice
from samo.predictors.options import FitOptions
from samo.settings import Settings
from samo.tasks.metrics import METRICS
from samo.tasks.options import SplitOptions

if TYPE_CHECKING:
    from samo.arrays import Floats
    from samo.predictors.predictor import Predictor
    from samo.tables.reading import Table
    from samo.tasks.folds import FoldedTable

Rank = Callable[[Question, "Table"], Recommendation]

_RANKED_SHARE = 0.08
"""Of the progress."""
_WORTH_RANKING = 2.5
"""With fewer seconds left, training has more use for them."""
_LOADING_A_RANKER = 3.0
_REPORTING = (0.05, 0.5)
"""A deadline keeps this share of the time, and so many seconds more, for the report."""


def fit_file(
    path: Path,
    question: Question,
    options: SplitOptions,
    wish: FitOptions,
    settings: Settings,
    rank: Rank,
    *,
    name: str | None = None,
    test: Path | None = None,
    pool: Pool | None = None,
    progress: Progress = lambda _: None,
    started: float | None = None,
) -> "Predictor":
    """The predictor comes with its report made. `wish.seconds` run from `started`, or from now."""
    started = time.monotonic() if started is None else started

    from samo.predictors.testing import read_test, tested
    from samo.tables.reading import read_table
    from samo.tasks.folds import split_table

    options = question.applied_to(options)
    read = partial(read_table, path, limits=settings.limits, name=name or name_of(path))
    table = read(options.reading())
    split = split_table(table, options, read) if options.fold_column is not None else None
    # Read first, so that a wrong test file is refused before the work and not after it.
    examples = read_test(test, table.schema, options.reading(), settings.limits) if test else None
    deadline = None
    if wish.seconds:
        deadline = started + wish.seconds
        kept = min(_REPORTING[0] * wish.seconds + _REPORTING[1], wish.seconds / 2)
        wish = wish.model_copy(update={"seconds": wish.seconds - kept})
    candidates = chosen(question.candidates or "all", table.report.task)
    predictor, _ = fit_table(
        table,
        question,
        candidates,
        wish,
        settings,
        rank,
        started=started,
        split=split,
        pool=pool,
        progress=progress,
    )
    report = predictor.report_by(deadline)
    if examples:
        predictor.assessment = tested(report, predictor, examples, table)
    return predictor


def fit_table(
    table: "Table",
    question: Question,
    candidates: Sequence[Candidate],
    wish: FitOptions,
    settings: Settings,
    rank: Rank,
    *,
    started: float,
    weights: "Floats | None" = None,
    split: "FoldedTable | None" = None,
    pool: Pool | None = None,
    progress: Progress = lambda _: None,
) -> "tuple[Predictor, Recommendation | None]":
    """Without a ranker that can answer, or the time to ask it, a fixed order stands in."""
    from samo.predictors.brief import Brief
    from samo.predictors.fitting import fit

    metric = METRICS[question.metric_for(table.report.task)].measured_as
    answer, notices = None, list(table.warnings)
    needed = _WORTH_RANKING + _LOADING_A_RANKER * ("samo.ranking.advisor" not in sys.modules)
    if wish.seconds is None or started + wish.seconds - time.monotonic() > needed:
        try:
            answer = rank(question, table)
        except (UnavailableError, InputError) as error:
            message = f"The candidates were trained in a fixed order. {error}"
            notices.append(Notice(code="not_ranked", message=message))
    progress(_RANKED_SHARE)
    ranking = answer.ranking if answer else []
    brief = Brief(table, metric, candidates, ranking, wish, started, weights, split, notices)
    with nullcontext(pool) if pool else _own_pool(settings) as workers:
        predictor = fit(brief, workers, lambda done: progress(done + _RANKED_SHARE * (1 - done)))
    return predictor, answer


def _own_pool(settings: Settings) -> Pool:
    from samo.execution.threads import ThreadPool

    return background_pool(settings) if settings.dask_scheduler else ThreadPool(settings.workers)
