"""Trains the benchmark's rankers, on the shipped meta-base less every family that it judges.

python -m benchmarks.automl.unseen WORK FOLDER
"""

import argparse
from pathlib import Path

from benchmarks.automl import results
from samo import bundled
from samo.execution.pool import use_one_thread
from samo.metabase.entries import snapshot_of
from samo.metabase.folder import Metabase, read_folder, write_folder
from samo.metabase.ranker import Plan
from samo.ranking.evaluation import is_set_aside
from samo.ranking.training import train_ranker


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("work", "folder"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    use_one_thread()
    tables = results.tables_of(arguments.work)
    metrics = ["rmse"] if results.is_regression(tables) else ["roc_auc", "log_loss"]
    plans = [Plan(metric=metric, ants=10, iterations=8) for metric in metrics]
    task, judged = plans[0].task, set(tables.family)
    entries = [
        entry
        for entry in read_folder(bundled.METABASE, [task]).entries
        if entry.info.family not in judged and not is_set_aside(entry.info.family)
    ]
    snapshot = snapshot_of(entries, task=task)
    models = [train_ranker(snapshot, plan.over(snapshot.datasets)) for plan in plans]
    write_folder(arguments.folder, Metabase(entries, models, {snapshot.id: snapshot}))


if __name__ == "__main__":
    main()
