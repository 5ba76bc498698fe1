"""Runs `samo evaluate` for all eight metrics, and prints the tables of docs/results.md.

python -m benchmarks.quality FOLDER

Each metric's JSON is kept in FOLDER, so an interrupted run resumes.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from samo.ranking.scorecard import Evaluation, Summary
from samo.tasks.metrics import METRICS

HEADER = [
    *("Metric", "samo", "Probe alone", "Whole pool", "Best of the paper's eight", "Single best"),
    *("samo, set-aside families", "Without the probe", "Its whole pool", "Intervals cover"),
]


def evaluation(metric: str, folder: Path) -> Evaluation:
    path = folder / f"{metric}.json"
    if not path.exists():
        command = [sys.executable, "-m", "samo", "evaluate", "--metric", metric, "--json"]
        path.write_bytes(
            subprocess.check_output(command, env=os.environ | {"SAMO_HOME": str(folder / "home")})
        )
    return Evaluation.model_validate_json(path.read_bytes())


def outline(summary: Summary) -> list[str]:
    def regret(selector: str, group: str = "all") -> str:
        standing = summary.standings[group][selector]
        return f"{100 * standing.mean_regret:.2f} ({standing.gap_closed:.0%})"

    overall = summary.standings["all"]
    learners = [name for name in overall if name.startswith("meta_")]
    learner = min(learners, key=lambda name: overall[name].mean_regret)
    return [
        f"`{summary.metric}`",
        *map(regret, ("samo", "probe", "whole_pool")),
        f"{regret(learner)}, {learner.removeprefix('meta_')}",
        f"{100 * overall['single_best'].mean_regret:.2f}",
        regret("samo", "set_aside"),
        *map(regret, ("samo_no_probe", "whole_pool_no_probe")),
        ", ".join(f"{own.interval_coverage:.0%}" for own in summary.uncertainty.values()),
    ]


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n{title}\n")
    for cells in (header, ["---", *["--:"] * (len(header) - 1)], *rows):
        print("|", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    evaluations = [evaluation(metric, folder) for metric in METRICS]
    for table in evaluations[0].tables():
        print_table(*table)
    print_table("Regret (and gap closed)", HEADER, [outline(e.summary) for e in evaluations])


if __name__ == "__main__":
    main()
