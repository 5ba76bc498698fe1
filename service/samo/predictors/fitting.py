"""From a clean table and its ranking to a predictor: plan, train, mix and refit."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from samo.catalogue.candidate import Algorithm, Candidate
from samo.catalogue.registry import expanded
from samo.errors import InputError
from samo.evaluation.validation import stops_early
from samo.execution import scratch
from samo.execution.backlog import Progress
from samo.execution.pool import Pool
from samo.execution.threads import ThreadPool
from samo.notices import Notice
from samo.predictors import planning
from samo.predictors.assessing import Findings, HeldOut
from samo.predictors.blend import Blend, Model
from samo.predictors.brief import Brief, goal_of
from samo.predictors.folding import make_folds, rows_by_content
from samo.predictors.ground import MANY_ROWS, Ground
from samo.predictors.importance import jumbled
from samo.predictors.latency import mix_within
from samo.predictors.mixing import Mixture, mix
from samo.predictors.predictor import Predictor
from samo.predictors.prospects import prospects_of, shape_of
from samo.predictors.training import Attempt, Trainer
from samo.tasks.metrics import METRICS

_TRAINING_SHARE = 0.88
"""Of the time to a deadline. The rest is for mixing, and for refitting on all rows."""
_REFERENCE_ROWS = 16
_USUAL_MODELS = 10
_LATENCY_SHARE = 0.85
"""Of the limit, since no two measurements agree."""


def fit(brief: Brief, pool: Pool, progress: Progress = lambda _: None) -> Predictor:
    dataset = brief.table.dataset
    goal, target = goal_of(brief.metric, brief.table, brief.weights)
    rows = rows_by_content(dataset.inputs, target, brief.weights)
    layout, planned, reserves = _plan(brief, pool.workers)
    strata = target if dataset.amounts is None else dataset.labels
    folds = make_folds(rows, strata, layout, brief.split)
    taught = goal.taught(target)
    ground = Ground(
        dataset.inputs, taught, strata, brief.weights, goal.plain, rows, folds, layout.effort
    )
    held = HeldOut.of(ground, target, goal, brief.split)
    reference = jumbled(dataset.inputs[rows[:: math.ceil(len(rows) / 1000)]], _REFERENCE_ROWS)

    def predictor_of(mixture: Mixture, members: Mapping[Algorithm, Sequence[Model]]) -> Predictor:
        head = goal.head(mixture(outputs), held.truth)
        kept = {name: members[name] for name in mixture.weights}
        blend = Blend(kept if brief.options.seconds else _thinned(kept, mixture), mixture, head)
        return Predictor(brief.table.schema, blend, reference)

    def latency(mixture: Mixture) -> float:
        models = {
            name: each.models[: 1 if name in single else None] for name, each in trained.items()
        }
        return predictor_of(mixture, models).latency_ms()

    with _within_reach(ground, pool) as place:
        trainer = Trainer(pool, place, len(folds), progress)
        trainer.train(planned, reserves, brief.deadline(_TRAINING_SHARE))
        if not (trained := trainer.trained):
            raise _none_fitted(trainer.attempts)
        outputs = {name: attempt.outputs for name, attempt in trained.items()}
        mixture = mix(outputs, held.truth)
        single = {name for name, attempt in trained.items() if _needs_all_rows(attempt, brief)}
        if (limit := brief.options.max_latency_ms) and latency(mixture) > _LATENCY_SHARE * limit:
            single = set(trained)
            mixture = mix_within(_LATENCY_SHARE * limit, latency, outputs, held.truth)
        trainer.refit([trained[n] for n in mixture.weights if n in single], brief.deadline())

    final = {name: [a.whole] if a.whole else a.models for name, a in trained.items()}
    predictor = predictor_of(mixture, final)
    first_fold = {name: trained[name].models[:1] for name in mixture.weights}
    findings = Findings.of(brief, goal, held, trainer, replace(predictor.blend, members=first_fold))
    predictor.assessment = findings.report
    predictor.warnings = tuple(
        Notice(code="candidate_failed", message=f"{name} cannot be fitted here. {each.failure}")
        for name, each in trainer.attempts.items()
        if each.failure
    )
    progress(1)
    return predictor


def _plan(brief: Brief, workers: int) -> tuple[planning.Layout, list[Attempt], list[Attempt]]:
    """The layout, the candidates to train, and those that stand by in case they all fail."""
    dataset, deadline = brief.table.dataset, brief.deadline(_TRAINING_SHARE)
    shape = shape_of(dataset.inputs, len(brief.table.schema.classes))
    unit = METRICS[brief.metric].unit(brief.table.report.target_summary)
    prospects = prospects_of(brief.candidates, brief.ranking, brief.metric, shape, unit)
    budget = planning.default_budget(shape)
    if deadline is not None:
        budget = max(deadline - time.monotonic(), 0) * workers
    if brief.options.blend:
        ordered = planning.order(prospects, budget / 5)
    else:
        places = {each.algorithm: each.rank for each in brief.ranking}
        ordered = sorted(prospects, key=lambda p: (places.get(p.name, math.inf), -p.promise))
    candidates = {candidate.name: candidate for candidate in brief.candidates}
    # Whoever names a few candidates wants to see them all; a whole group is there to choose from.
    choosing = candidates.keys() >= set(
        expanded("paper" if dataset.amounts is None else "all", dataset.task)
    )
    entered = ordered if brief.options.blend else ordered[:1]
    if choosing and brief.options.blend:
        entered = [
            each for each in entered if _is_practical(candidates[each.name], shape)
        ] or entered
    layout = planning.lay_out(entered, shape.rows, budget, strict=deadline is not None)
    if choosing and deadline is None:
        paid = planning.within(entered, layout, budget)
        entered = [each for each in entered if each in paid or each.family == "own"]
    attempts = {p: Attempt(candidates[p.name], layout.seconds(p)) for p in ordered}
    return layout, [attempts.pop(prospect) for prospect in entered], list(attempts.values())


def _is_practical(candidate: Candidate, shape: planning.Shape) -> bool:
    """One that compiles would hold up every program that opens the model.

    The paper's others copy a long table several times over, and add nothing there.
    """
    frugal = candidate.tuned or candidate.family == "own" or shape.rows <= MANY_ROWS
    return frugal and not candidate.cost.compiles


def _thinned(
    members: Mapping[Algorithm, Sequence[Model]], mixture: Mixture
) -> Mapping[Algorithm, Sequence[Model]]:
    """Each model takes time at every prediction, and steadies the blend only by its weight.

    The members take turns at the folds, so that every row still counts.
    """
    kept, first = {}, 0
    for name, models in members.items():
        count = min(max(round(_USUAL_MODELS * mixture.weights[name]), 1), len(models))
        kept[name] = [models[(first + at) % len(models)] for at in range(count)]
        first += count
    return kept


def _needs_all_rows(attempt: Attempt, brief: Brief) -> bool:
    """A candidate that held-out rows guide does best as the mean of its folds' models.

    But folds by time never train on the latest rows, which say most about those to come.
    """
    by_time = brief.split is not None and brief.split.scheme == "time_ordered"
    return by_time or not stops_early(attempt.models[0].estimator)


@contextmanager
def _within_reach(ground: Ground, pool: Pool) -> Iterator[Ground | Path]:
    if isinstance(pool, ThreadPool):
        yield ground
    else:
        with scratch.scratch_folder() as folder:
            yield scratch.put(folder / "ground", ground)


def _none_fitted(attempts: Mapping[Algorithm, Attempt]) -> InputError:
    name, first = next(iter(attempts.items()))
    return InputError(
        f"No candidate can be fitted to this table ({name}: {first.failure}). "
        "Allow more `candidates`."
    )
