"""Measures the race against cross-validating all nine, and against its deadline.

python -m benchmarks.race CORPUS [--cache FOLDER]
"""

import argparse
import hashlib
import json
import multiprocessing
import time
from concurrent.futures import Future
from functools import cache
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
from samo.metabase.snapshot import Snapshot
from samo.profiling.canonical import reference_sample
from samo.ranking.fitted import FittedEnsemble
from samo.ranking.training import fit_fold, outer_folds, training_datasets
from samo.tables.dataset import Dataset
from samo.tables.options import ReadOptions
from samo.tables.reading import read_table
from samo.tasks.folds import shuffled
from samo.tasks.task import FOLDS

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


class Strangers:
    """Predicts each dataset with a model that never saw its family."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.datasets = training_datasets(snapshot, PLAN.metric)
        self.known = {dataset.name: dataset for dataset in self.datasets}
        self.folds = outer_folds(self.datasets)
        self.fitted = cache(self._fit)

    def _fit(self, fold: int) -> FittedEnsemble:
        return fit_fold(self.datasets, self.folds[fold], PLAN)

    def entrants(self, name: str) -> list[Entrant]:
        row, known = list(self.known).index(name), self.known[name]
        model = self.fitted(next(n for n, (_, test) in enumerate(self.folds) if row in test))
        forecast = model.forecast_known([known])
        seconds = model.describer.timing.seconds([known.features])[0]
        return [
            Entrant(NINE[at], float(forecast.expected[0, at]), float(seconds[at]))
            for at in np.argsort(-forecast.merits[0], kind="stable")
        ]


def draw(corpus: Path) -> list[str]:
    """One large table of each family, in an order that only their names decide."""
    manifest = pd.read_csv(corpus / "manifest.csv").query(f"rows > {FEWEST_ROWS}")
    lots = manifest[["family", "name"]].map(lambda s: hashlib.sha256(f"0 {s}".encode()).hexdigest())
    drawn = manifest.loc[lots.sort_values(["family", "name"]).index]
    return drawn.drop_duplicates("family")["name"].tolist()


def read(corpus: Path, name: str) -> Dataset:
    return read_table(corpus / f"{name}.parquet", ReadOptions(target="target")).dataset


def run_race(dataset: Dataset, entrants: list[Entrant]) -> dict:
    with TemporaryDirectory() as folder:
        started = time.process_time()
        referee = Referee(lay_out(shuffled(dataset), PLAN.metric, Path(folder)), entrants)
        standings = race(InlinePool(), referee)
    return {
        "predicted": entrants[0].candidate.name,
        "standings": standings.model_dump(mode="json"),
        "reference_seconds": sum(
            t.seconds for name in referee.references for t in referee.trials[name]
        ),
        "process_seconds": time.process_time() - started,
    }


def against_exhaustive(corpus: Path, strangers: Strangers, tables: int, folder: Path) -> None:
    rows = []
    for name in draw(corpus)[TUNING_TABLES:][:tables]:
        if not (path := folder / f"{name}.json").exists():
            raced = run_race(reference_sample(read(corpus, name)), strangers.entrants(name))
            path.write_text(json.dumps(raced))
        raced, known = json.loads(path.read_text()), strangers.known[name]
        scores, standings = known.scores["accuracy"], raced.pop("standings")
        best = max(scores, key=scores.get)
        regret = {a: 100 * (scores[best] - scores.get(a, min(scores.values()))) for a in PAPER}
        tied = [each["algorithm"] for each in standings["results"] if each["tied"]]
        rows.append(
            raced
            | {
                "name": name,
                "winner": standings["winner"],
                "regret": regret[standings["winner"]],
                "predicted_regret": regret[raced["predicted"]],
                "best_is_tied": min(regret[algorithm] for algorithm in tied) == 0,
                "seconds": standings["cpu_seconds"],
                "exhaustive_seconds": FOLDS * sum(known.seconds.values()),
            }
        )
    table = pd.DataFrame(rows).set_index("name")
    print(table.round(2).to_string())
    totals = table.sum(numeric_only=True)
    share = totals / totals.exhaustive_seconds
    print(
        f"\n{len(table)} tables, {totals.exhaustive_seconds:.0f} CPU s to cross-validate all nine\n"
        f"cost: {share.seconds:.1%} in all, "
        f"{(table.seconds / table.exhaustive_seconds).mean():.1%} on the mean table\n"
        f"  with the reference rows: {share.seconds + share.reference_seconds:.1%}\n"
        f"  with preprocessing, compilation and statistics too: {share.process_seconds:.1%}\n"
        f"mean regret: {table.regret.mean():.3f} points (standard error {table.regret.sem():.3f}, "
        f"worst {table.regret.max():.2f}); of the prediction {table.predicted_regret.mean():.3f}\n"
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
    parser.add_argument("--tables", type=int, default=40)
    arguments = parser.parse_args()
    use_one_thread()
    strangers = Strangers(snapshot_of(read_folder(arguments.metabase).entries))
    with TemporaryDirectory() as scratch:
        (folder := arguments.cache or Path(scratch)).mkdir(parents=True, exist_ok=True)
        against_exhaustive(arguments.corpus, strangers, arguments.tables, folder)
    against_the_clock(read(arguments.corpus, "letter"), strangers.entrants("letter"), seconds=10)
