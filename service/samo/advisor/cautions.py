"""When to take a ranking with care. Each function returns its warning, or none."""

from samo.advisor.advice import RankedAlgorithm
from samo.advisor.snapshot import Values
from samo.names import Metric
from samo.notices import Notice
from samo.tables.report import TableReport


def sampled(report: TableReport, features: Values) -> list[Notice]:
    rows = int(features["nr_inst"] or 0)
    if report.rows <= rows:
        return []
    message = (
        f"The ranking and scores describe a stratified sample of {rows:,} of the {report.rows:,}"
        " rows. With every row, flexible candidates such as rf and mlp may do better still."
    )
    return [Notice(code="sampled", message=message)]


def unfamiliar(nearest_distance: float, familiar_distance: float) -> list[Notice]:
    if nearest_distance <= familiar_distance:
        return []
    message = (
        "This table resembles nothing in the meta-base, so the ranking and its intervals are less"
        " certain than the model's record suggests. Cross-validate the leaders."
    )
    return [Notice(code="unfamiliar_dataset", message=message)]


def no_signal(report: TableReport, metric: Metric, first: RankedAlgorithm) -> list[Notice]:
    """Warns when the majority class scores at least halfway up to the leader's expected score.

    The way is measured from the low end of the leader's interval.
    """
    share = max(report.class_counts.values()) / report.rows
    majority_scores = {
        "accuracy": share,
        "precision": share / report.classes,
        "recall": 1 / report.classes,
        "f1": 2 * share / (1 + share) / report.classes,
        "roc_auc": 0.5,
    }
    cautious_score = (first.expected_score + first.interval[0]) / 2
    if metric not in majority_scores or cautious_score > majority_scores[metric]:
        return []
    message = (
        f"Always answering the most frequent class scores {majority_scores[metric]:.3f} ({metric}),"
        " and no candidate is likely to do clearly better. The columns may say little about the"
        " target, or the metric may hide the rare classes."
    )
    return [Notice(code="majority_class_hard_to_beat", message=message)]
