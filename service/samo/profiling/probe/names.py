"""The names of the probe's values. Light to import."""

from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import NINE
from samo.tasks.metrics import QUALITY_METRICS

PROBE_VERSION = "1"
"""Raise it with any change to a value of the probe."""

SCOUTED: tuple[Algorithm, ...] = tuple(each.name for each in NINE if not each.scouts)

TEAMS: tuple[tuple[Algorithm, ...], ...] = (
    ("rf",),
    ("mlp", "id3", "lda", "nb"),
    ("svm", "lr", "knn"),
)
"""The scouts in groups that can run side by side, the slowest first."""

WITH_GAINS: tuple[Algorithm, ...] = ("rf", "svm")
"""These also run with less effort, which shows how fast more effort still helps."""


def score_name(algorithm: Algorithm, metric: str) -> str:
    return f"probe.{algorithm}.{metric}"


def gain_name(algorithm: Algorithm, metric: str) -> str:
    return f"probe.{algorithm}.{metric}.gain"


def effort_name(algorithm: Algorithm) -> str:
    """The share of the real candidate's training that the probe could afford."""
    return f"probe.{algorithm}.effort"


PROBE_NAMES: tuple[str, ...] = (
    *(score_name(algorithm, metric) for algorithm in SCOUTED for metric in QUALITY_METRICS),
    *(gain_name(algorithm, metric) for algorithm in WITH_GAINS for metric in QUALITY_METRICS),
    *(effort_name(algorithm) for algorithm in SCOUTED),
)
