"""Measures the race on set-aside tables: its regret on other folds, its cost and its deadline.

python -m benchmarks.race CORPUS [--cache FOLDER]
"""

import argparse
import hashlib
import json
import multiprocessing
import time
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from samo import bundled
from samo.catalogue.paper import NINE, PAPER
from samo.evaluation.race import race
from samo.evaluation.referee import Entrant, Referee
from samo.evaluation.trials import lay_out
from samo.execution.pool import LocalPool, use_one_thread
from samo.metabase.entries import snapshot_of
from samo.metabase.folder import read_folder
from samo.metabase.ranker import Plan
from samo.metabase.snapshot import KnownDataset, Snapshot
from samo.profiling.canonical import reference_sample
from samo.ranking.evaluation import is_set_aside
from samo.ranking.fitted import FittedEnsemble
from samo.ranking.training import fit_fold, training_datasets
from samo.tables.dataset import Dataset
from samo.tables.options import ReadOptions
from samo.tables.reading import read_table
from samo.tasks.classification import stratified_folds
from samo.tasks.folds import shuffled
from samo.tasks.task import FOLDS, SEED

PLAN = Plan(ants=6, iterations=3)
FEWEST_ROWS = 2000
TUNING_TABLES = 10
"""The referee's constants were chosen on the first tables of the draw, which are never measured."""


class InlinePool:
    """Runs each task at once, so that this process's CPU time is all that the race costs."""

    workers = 1

    def submit(self, work, seconds=None):
        future = Future()
        future.set_result(work())
        return future


class Stranger:
    """Predicts with a model that never saw a set-aside family."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.datasets = training_datasets(snapshot, PLAN.metric)
        self.known = {dataset.name: dataset for dataset in self.datasets}

    @cached_property
    def model(self) -> FittedEnsemble:
        aside = np.array([is_set_aside(dataset.family) for dataset in self.datasets])
        return fit_fold(self.datasets, (np.flatnonzero(~aside), np.flatnonzero(aside)), PLAN)

    def entrants(self, name: str) -> list[Entrant]:
        forecast = self.model.forecast_known([self.known[name]])
        seconds = self.model.describer.timing.seconds([self.known[name].features])[0]
        return [
            Entrant(NINE[at], float(forecast.expected[0, at]), float(seconds[at]))
            for at in np.argsort(-forecast.merits[0], kind="stable")
        ]


def draw(corpus: Path) -> list[str]:
    """One large table of each set-aside family, in an order that only their names decide."""
    manifest = pd.read_csv(corpus / "manifest.csv").query(f"rows > {FEWEST_ROWS}")
    lots = manifest[["family", "name"]].map(lambda s: hashlib.sha256(f"0 {s}".encode()).hexdigest())
    drawn = manifest.loc[lots.sort_values(["family", "name"]).index].drop_duplicates("family")
    unseen = drawn[TUNING_TABLES:]
    return unseen[unseen.family.map(is_set_aside)]["name"].tolist()


def read(corpus: Path, name: str) -> Dataset:
    return read_table(corpus / f"{name}.parquet", ReadOptions(target="target")).dataset


def run_race(dataset: Dataset, entrants: list[Entrant]) -> dict:
    """On other folds than those of the meta-base, whose scores are to judge it."""
    with TemporaryDirectory() as folder:
        started = time.process_time()
        split = replace(shuffled(dataset), folds=stratified_folds(dataset.labels, seed=SEED + 1))
        referee = Referee(lay_out(split, PLAN.metric, Path(folder)), entrants)
        standings = race(InlinePool(), referee)
    return {
        "predicted": entrants[0].candidate.name,
        "standings": standings.model_dump(mode="json"),
        "reference_seconds": sum(t.seconds for r in referee.references for t in referee.trials[r]),
        "process_seconds": time.process_time() - started,
    }


def judged(raced: dict, known: KnownDataset) -> dict:
    scores, standings = known.scores[PLAN.metric], raced.pop("standings")
    regret = {a: 100 * (max(scores.values()) - scores.get(a, min(scores.values()))) for a in PAPER}
    results = pd.DataFrame(standings["results"]).set_index("algorithm")
    finished = results[(results.folds == FOLDS) & results.index.isin(known.seconds)]
    return raced | {
        "winner": standings["winner"],
        "regret": regret[standings["winner"]],
        "predicted_regret": regret[raced["predicted"]],
        "best_is_tied": min(regret[name] for name in results.index[results.tied]) == 0,
        "finishers": len(finished),
        "seconds": standings["cpu_seconds"],
        "stored_seconds": FOLDS * sum(known.seconds.values()),
        "finishers_here": finished.seconds.sum(),
        "finishers_stored": sum(known.seconds[name] for name in finished.index),
    }


def against_exhaustive(corpus: Path, stranger: Stranger, tables: int, folder: Path) -> None:
    rows = {}
    for name in draw(corpus)[:tables]:
        if not (path := folder / f"{name}.json").exists():
            raced = run_race(reference_sample(read(corpus, name)), stranger.entrants(name))
            path.write_text(json.dumps(raced))
        rows[name] = judged(json.loads(path.read_text()), stranger.known[name])
    table = pd.DataFrame.from_dict(rows, orient="index")
    print(table.round(2).to_string())
    totals = table.sum(numeric_only=True)
    # The meta-base was timed elsewhere. Those who ran every fold in both places give the rate.
    slowness = totals.finishers_here / totals.finishers_stored
    share = totals / (exhaustive := slowness * totals.stored_seconds)
    print(
        f"\n{len(table)} tables, {exhaustive:.0f} CPU s to cross-validate all nine "
        f"({slowness:.2f} times the stored seconds)\n"
        f"whole cost: {share.process_seconds:.1%}, of which the candidates' fits "
        f"{share.seconds:.1%} and the references' {share.reference_seconds:.1%}\n"
        f"mean regret on other folds: {table.regret.mean():.3f} points (standard error "
        f"{table.regret.sem():.3f}, worst {table.regret.max():.2f})\n"
        f"  of the prediction alone: {table.predicted_regret.mean():.3f} (standard error "
        f"{table.predicted_regret.sem():.3f}, worst {table.predicted_regret.max():.2f})\n"
        f"the best is the winner or tied with it on {totals.best_is_tied:.0f}"
    )


def against_the_clock(dataset: Dataset, entrants: list[Entrant], seconds: float) -> None:
    """The clock runs from before the workers start until they are gone."""
    started, scored_at = time.monotonic(), []

    def note(standings) -> None:
        if standings.winner:
            scored_at.append(time.monotonic() - started)

    with TemporaryDirectory() as folder, LocalPool() as pool:
        pool.start()
        referee = Referee(lay_out(shuffled(dataset), PLAN.metric, Path(folder)), entrants)
        standings = race(pool, referee, seconds - (time.monotonic() - started), note)
    print(
        f"\n{dataset.rows:,} rows, a budget of {seconds:g} s, {pool.workers} workers: first score "
        f"after {min(scored_at, default=np.nan):.1f} s, over after "
        f"{time.monotonic() - started:.1f} s, "
        f"{len(multiprocessing.active_children())} processes left"
    )
    results = pd.DataFrame(map(dict, [*standings.results, *standings.references]))
    print(results[["algorithm", "status", "score", "rows", "folds"]].to_string(index=False))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="Parquet files and manifest.csv")
    parser.add_argument("--metabase", type=Path, default=bundled.METABASE, help="an export")
    parser.add_argument("--cache", type=Path, help="keeps finished races, so that a rerun resumes")
    parser.add_argument("--tables", type=int, default=10)
    arguments = parser.parse_args()
    use_one_thread()
    stranger = Stranger(snapshot_of(read_folder(arguments.metabase).entries))
    with TemporaryDirectory() as scratch:
        (folder := arguments.cache or Path(scratch)).mkdir(parents=True, exist_ok=True)
        against_exhaustive(arguments.corpus, stranger, arguments.tables, folder)
    against_the_clock(read(arguments.corpus, "letter"), stranger.entrants("letter"), seconds=10)
