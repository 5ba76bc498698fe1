"""The paper's datasets and targets."""

from importlib.resources import files

from samo.advisor.snapshot import Snapshot
from samo.names import Metric

TARGETS: tuple[Metric, ...] = ("accuracy", "precision", "recall", "f1", "arr1", "arr2", "arr3")


def paper_part(snapshot: Snapshot) -> Snapshot:
    """The datasets that are, or closely match, one of the paper's 260."""
    names = set(files("samo.study").joinpath("paper_datasets.txt").read_text("utf-8").splitlines())
    kept = tuple(dataset for dataset in snapshot.datasets if dataset.name in names)
    return Snapshot(versions=snapshot.versions, datasets=kept)
