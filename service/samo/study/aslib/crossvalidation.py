"""Trains the selectors on each of a scenario's folds, and scores their picks."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args

import numpy as np
from pydantic import BaseModel

from samo.ensemble.selection import SearchSettings
from samo.execution.backlog import Progress
from samo.execution.pool import Pool
from samo.study.aslib.report import Report, report
from samo.study.aslib.scenario import Scenario
from samo.study.aslib.selectors import MOST_FITTED, MOST_SEARCHED, ensemble, forest, sample
from samo.study.runs import Runs

SelectorName = Literal["ensemble", "forest"]


class FoldPicks(BaseModel, frozen=True):
    selector: SelectorName
    settings: SearchSettings
    repetition: int
    fold: int


class Picks(BaseModel, frozen=True):
    algorithms: list[int]


def study_scenario(
    scenario: Scenario,
    search: SearchSettings,
    seeds: int,
    out: Path | None,
    pool: Pool,
    progress: Progress,
) -> Report:
    """The seeds count up from the search's. Without `out`, no fold's result is kept."""
    searches = [SearchSettings(**dict(search) | {"seed": search.seed + at}) for at in range(seeds)]
    with TemporaryDirectory() as scratch:
        runs = Runs(out or Path(scratch), scenario.id, pool, progress)
        return cross_validate(scenario, searches, runs)


def cross_validate(scenario: Scenario, searches: Sequence[SearchSettings], runs: Runs) -> Report:
    """The searches differ in their seeds alone."""
    selectors: tuple[SelectorName, ...] = get_args(SelectorName)
    places = {
        FoldPicks(selector=name, settings=settings, repetition=repetition, fold=fold): (name, at)
        for at, settings in enumerate(searches)
        for repetition, folds in enumerate(scenario.folds)
        for fold in np.unique(folds).tolist()
        for name in selectors
    }
    picks = {name: np.zeros((len(searches), *scenario.folds.shape), int) for name in selectors}
    most_trained = 0
    for run, result in runs.results(partial(pick, scenario), places, Picks).items():
        name, at = places[run]
        held_out = scenario.folds[run.repetition] == run.fold
        picks[name][at, run.repetition, held_out] = result.algorithms
        most_trained = max(most_trained, int((~held_out).sum()))

    limits = {"The search sees": MOST_SEARCHED, "Both selectors learn from": MOST_FITTED}
    notes = scenario.notes + [
        f"{who} a random {most:,} of a fold's training instances."
        for who, most in limits.items()
        if most_trained > most
    ]
    seeds = [settings.seed for settings in searches]
    return report(scenario, picks["ensemble"], picks["forest"], searches[0].recipe, seeds, notes)


def pick(scenario: Scenario, run: FoldPicks) -> Picks:
    held_out = scenario.folds[run.repetition] == run.fold
    train = np.flatnonzero(~held_out)
    train = train[sample(len(train), MOST_FITTED, run.settings.seed)]
    data = scenario.features[train], scenario.scores[train], scenario.features[held_out]
    if run.selector == "ensemble":
        merits = ensemble(*data, run.settings)
    else:
        merits = forest(*data, run.settings.seed)
    return Picks(algorithms=merits.argmax(axis=1).tolist())
