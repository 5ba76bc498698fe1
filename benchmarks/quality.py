"""Runs `samo evaluate` for every metric, and prints the tables of docs/results.md.

python -m benchmarks.quality FOLDER

Each evaluation's JSON is kept in FOLDER, so an interrupted run resumes.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from samo.ranking.scorecard import Evaluation, Summary
from samo.tasks.metrics import metrics_of

SHIPPED_SEARCH = ("--ants", "10", "--iterations", "8")
HEADER = [
    *("Metric", "samo", "Probe alone", "Single best", "samo, set aside", "Probe, set aside"),
    *("Without the probe", "Intervals cover"),
]


def evaluation(metric: str, whole: bool, folder: Path) -> Evaluation:
    path = folder / f"{metric}-{'all' if whole else 'nine'}.json"
    if not path.exists():
        command = [sys.executable, "-m", "samo", "evaluate", "--metric", metric, "--json"]
        command += [*SHIPPED_SEARCH, *["--whole-catalogue"] * whole]
        path.write_bytes(
            subprocess.check_output(command, env=os.environ | {"SAMO_HOME": str(folder / "home")})
        )
    return Evaluation.model_validate_json(path.read_bytes())


def outline(summary: Summary) -> list[str]:
    def regret(selector: str, group: str = "all") -> str:
        standing = summary.standings[group][selector]
        return f"{100 * standing.mean_regret:.2f} ({standing.gap_closed:.0%})"

    covered = (summary.uncertainty[name].interval_coverage for name in ("samo", "samo_no_probe"))
    return [
        f"`{summary.metric}`",
        *map(regret, ("samo", "probe")),
        f"{100 * summary.standings['all']['single_best'].mean_regret:.2f}",
        *(regret(selector, "set_aside") for selector in ("samo", "probe")),
        regret("samo_no_probe"),
        ", ".join(f"{share:.0%}" for share in covered),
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
    for task, whole, title in (
        ("classification", True, "The whole catalogue"),
        ("classification", False, "The nine"),
        ("regression", True, "Regression"),
    ):
        evaluations = [evaluation(metric, whole, folder) for metric in metrics_of(task)]
        print_table(title, HEADER, [outline(each.summary) for each in evaluations])
        for table in evaluations[0].tables():
            print_table(*table)


if __name__ == "__main__":
    main()
