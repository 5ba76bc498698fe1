"""The paper's datasets and published figures."""

import csv
from importlib.resources import files

from samo.metabase.snapshot import Snapshot
from samo.tasks.metrics import PAPER_METRICS, MetricName


def paper_part(snapshot: Snapshot) -> Snapshot:
    """The datasets that are, or closely match, one of the paper's 260."""
    names = set(_lines("paper_datasets.txt"))
    return snapshot.with_datasets(each for each in snapshot.datasets if each.name in names)


def published(table: str, method: str) -> dict[MetricName, float]:
    """A row of the paper's Tables 4 to 14, by target; empty if the paper has no such row."""
    return {
        target: float(row[target])
        for row in csv.DictReader(_lines("published.csv"))
        if (row["table"], row["method"]) == (table, method)
        for target in PAPER_METRICS
    }


def _lines(name: str) -> list[str]:
    return files("samo.study").joinpath(name).read_text("utf-8").splitlines()
