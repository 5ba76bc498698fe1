"""The names of the probe's values. Light to import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import NINE
from samo.tables.options import TaskName
from samo.tasks.metrics import MEASURED, QualityMetric

Kind = Literal["features", "probe", "rehearsal"]
"""What is measured of a table. A rehearsal tries the modern classifiers themselves."""
Teams = tuple[tuple[Algorithm, ...], ...]

PROBE_VERSION = "1"
"""Raise it with any change to a value of the probe. New values need only a refresh."""

PAPER_SCOUTS: tuple[Algorithm, ...] = tuple(each.name for each in NINE if not each.scouts)
SCOUTED = (*PAPER_SCOUTS, "boosting", "text", "chance")
"""`text` runs only on a table with free text. `chance` answers with the classes' shares."""

TEAMS: Teams = (
    ("rf", "chance"),
    ("mlp", "id3", "lda", "nb"),
    ("svm", "lr", "knn"),
    ("boosting", "text"),
)
"""The scouts in groups that can run side by side, the slowest first."""

BY_FOLD: tuple[QualityMetric, ...] = ("accuracy", "precision", "recall", "f1", "roc_auc")
POOLED: tuple[QualityMetric, ...] = ("log_loss", "average_precision")
"""Measured once on the test rows of several folds, which costs less."""
TUNED: tuple[QualityMetric, ...] = ("recall", "f1", "log_loss")
"""Also measured as for a candidate that is calibrated and sets its decision rule."""

AUC_NOISE = "probe.chance.auc_noise"
"""The standard error of a scout's AUC, were there nothing to learn."""
POSITIVE_SHARE = "probe.chance.positive_share"
TESTED_ROWS = "probe.chance.tested_rows"

WITH_GAINS: tuple[Algorithm, ...] = ("rf", "svm", "boosting")
"""These also run with less effort, which shows how fast more effort still helps."""


def score_name(algorithm: Algorithm, metric: str) -> str:
    return f"probe.{algorithm}.{metric}"


def gain_name(algorithm: Algorithm, metric: str) -> str:
    return f"probe.{algorithm}.{metric}.gain"


def effort_name(algorithm: Algorithm) -> str:
    """The share of the real candidate's training that the probe could afford."""
    return f"probe.{algorithm}.effort"


def tuned_name(algorithm: Algorithm, metric: str) -> str:
    return f"probe.{algorithm}.{metric}.tuned"


PROBE_NAMES: tuple[str, ...] = (
    *(score_name(algorithm, metric) for algorithm in SCOUTED for metric in (*BY_FOLD, *POOLED)),
    *(tuned_name(algorithm, metric) for algorithm in SCOUTED for metric in TUNED),
    *(gain_name(algorithm, metric) for algorithm in WITH_GAINS for metric in BY_FOLD),
    *(effort_name(algorithm) for algorithm in SCOUTED),
    AUC_NOISE,
    POSITIVE_SHARE,
)


def rehearsal_names(scouts: Sequence[Algorithm], task: TaskName) -> tuple[str, ...]:
    scores = (score_name(scout, metric) for scout in scouts for metric in MEASURED[task])
    return (*scores, *map(effort_name, scouts), *[TESTED_ROWS] * ("chance" in scouts))


@dataclass(frozen=True)
class Roster:
    """One task's scouts, and what rankers read of them."""

    teams: Mapping[Kind, Teams]
    """For each kind of measurement that is made by scouts."""
    opinions: tuple[QualityMetric, ...]
    """A ranker also reads those of these metrics that are not its own."""
    steadiest: QualityMetric
    """The metric that tells the scouts' skills apart with the least noise."""
    cut_short: tuple[Algorithm, ...]
    """The scouts that fall furthest short of their candidates on a large table."""
    generalists: tuple[Algorithm, ...]
    """These speak for a candidate that names no scouts, such as a user's own."""


ROSTERS: dict[TaskName, Roster] = {
    "classification": Roster(
        {
            "probe": TEAMS,
            "rehearsal": (
                ("embedding_network", "laplace_kernel"),
                ("matern_kernel", "regularised_linear"),
                ("lightgbm", "extra_trees"),
            ),
        },
        opinions=("accuracy", "f1", "roc_auc"),
        steadiest="log_loss",
        cut_short=("rf", "svm", "mlp"),
        generalists=("rf", "mlp", "lr"),
    ),
    "regression": Roster(
        {
            "probe": (
                ("embedding_network", "median_network"),
                ("lightgbm", "lightgbm_median", "extra_trees"),
                ("laplace_kernel", "spline_linear", "lr"),
                ("matern_kernel", "regularised_linear", "chance"),
            )
        },
        opinions=("rmse", "mae"),
        steadiest="rmse",
        cut_short=("matern_kernel",),
        generalists=("extra_trees", "embedding_network", "regularised_linear"),
    ),
}


def scouts_of(task: TaskName, kind: Kind) -> tuple[Algorithm, ...]:
    if (task, kind) == ("classification", "probe"):
        return SCOUTED  # in the order that stored rankers know
    return tuple(scout for team in ROSTERS[task].teams.get(kind, ()) for scout in team)


def names_of(task: TaskName, kind: Kind) -> tuple[str, ...]:
    if (task, kind) == ("classification", "probe"):
        return PROBE_NAMES
    return rehearsal_names(scouts_of(task, kind), task)
