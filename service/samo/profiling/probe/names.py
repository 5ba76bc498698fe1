"""The names of the probe's values. Light to import."""

from dataclasses import dataclass

from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import NINE
from samo.tables.options import TaskName
from samo.tasks.metrics import MEASURED, QualityMetric

PROBE_VERSION = "1"
"""Raise it with any change to a value of the probe. New values need only a refresh."""

PAPER_SCOUTS: tuple[Algorithm, ...] = tuple(each.name for each in NINE if not each.scouts)
SCOUTED = (*PAPER_SCOUTS, "boosting", "text", "chance")
"""`text` runs only on a table with free text. `chance` answers with the classes' shares."""

TEAMS: tuple[tuple[Algorithm, ...], ...] = (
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


@dataclass(frozen=True)
class Roster:
    """One task's scouts, and what rankers read of them."""

    scouts: tuple[Algorithm, ...]
    teams: tuple[tuple[Algorithm, ...], ...]
    names: tuple[str, ...]
    opinions: tuple[QualityMetric, ...]
    """A ranker also reads those of these metrics that are not its own."""
    steadiest: QualityMetric
    """The metric that tells the scouts' skills apart with the least noise."""
    cut_short: tuple[Algorithm, ...]
    """The scouts that fall furthest short of their candidates on a large table."""
    generalists: tuple[Algorithm, ...]
    """These speak for a candidate that names no scouts, such as a user's own."""


_REGRESSION_TEAMS = (
    ("embedding_network", "spline_linear"),
    ("matern_kernel", "regularised_linear"),
    ("lightgbm", "lightgbm_median"),
    ("extra_trees", "chance"),
)
_REGRESSION_SCOUTS = tuple(scout for team in _REGRESSION_TEAMS for scout in team)
ROSTERS: dict[TaskName, Roster] = {
    "classification": Roster(
        SCOUTED,
        TEAMS,
        PROBE_NAMES,
        opinions=("accuracy", "f1", "roc_auc"),
        steadiest="log_loss",
        cut_short=("rf", "svm", "mlp"),
        generalists=("rf", "mlp", "lr"),
    ),
    "regression": Roster(
        _REGRESSION_SCOUTS,
        _REGRESSION_TEAMS,
        (
            *(
                score_name(s, metric)
                for s in _REGRESSION_SCOUTS
                for metric in MEASURED["regression"]
            ),
            *map(effort_name, _REGRESSION_SCOUTS),
            TESTED_ROWS,
        ),
        opinions=("rmse", "mae"),
        steadiest="rmse",
        cut_short=("matern_kernel",),
        generalists=("extra_trees", "embedding_network", "regularised_linear"),
    ),
}
