"""When to take a ranking with care. Each function returns its warning, or none."""

import math
from collections.abc import Sequence

import numpy as np

from samo.metabase.snapshot import Values
from samo.notices import Notice
from samo.profiling.canonical import REFERENCE_ROWS
from samo.tables.report import TableReport
from samo.tables.wording import listed
from samo.tasks.metrics import METRICS, MetricName

_LUCK = 3.2
_NEARLY_THE_BASELINE = 0.95
_ONLY_THE_MEAN = Notice(
    code="baseline_hard_to_beat",
    message="No candidate is likely to do clearly better than always answering the mean or the "
    "median. The columns may say little about the target, or the rows may be too few.",
)


def sampled(report: TableReport, features: Values) -> list[Notice]:
    rows = int(features["nr_inst"] or 0)
    if report.rows <= rows:
        return []
    message = (
        f"The ranking and scores describe a stratified sample of {rows:,} of the {report.rows:,}"
        " rows. With every row, flexible candidates such as forests may do better still."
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


def unranked(names: Sequence[str]) -> list[Notice]:
    if not names:
        return []
    message = (
        f"The active ranker has not learnt {listed(names)}, which can be verified and trained but "
        "not ranked. `samo metabase refresh` and `samo train` teach it any that is installed."
    )
    return [Notice(code="unranked_candidates", message=message)]


def no_signal(
    report: TableReport,
    metric: MetricName,
    expected_score: float,
    trial_accuracy: float,
    signal: float = math.nan,
) -> list[Notice]:
    """Warns when the leader is within two standard errors of ignoring the columns.

    `trial_accuracy` is the best that any quick learner reached on the table itself. It overrules a
    higher expectation, and stands in for the metrics that have no one level of chance. It also
    warns when the probe's `signal` is no more than luck gives to the best of its scouts.
    """
    if report.task == "regression":
        error = math.sqrt(max(1 - expected_score, 0)) if metric == "r2" else expected_score
        hopeless = error > _NEARLY_THE_BASELINE if math.isnan(signal) else signal <= _LUCK
        return [_ONLY_THE_MEAN] * bool(hopeless)
    counts = np.array([*report.class_counts.values()])
    macro = metric in ("precision", "recall", "f1") and report.positive is None
    if macro or metric == "roc_auc":
        score, chance = expected_score, 0.5 if metric == "roc_auc" else 1 / len(counts)
        effective_rows = len(counts) ** 2 / np.sum(1 / counts)  # small classes rule a macro average
        baseline = f"Guessing without the columns scores about {chance:.3f} ({metric})"
    else:
        score = min(expected_score, trial_accuracy) if metric == "accuracy" else trial_accuracy
        chance, effective_rows = counts.max() / report.rows, report.rows
        baseline = f"Always answering the most frequent class has an accuracy of {chance:.3f}"
    standard_error = np.sqrt(chance * (1 - chance) / min(effective_rows, REFERENCE_ROWS))
    beats_chance = score > chance + 2 * standard_error
    if not math.isnan(signal):  # which sees a rare class that accuracy does not
        judged_by_accuracy = not (macro or METRICS[metric].measured_as in ("accuracy", "roc_auc"))
        beats_chance = signal > _LUCK and (beats_chance or judged_by_accuracy)
    if beats_chance:
        return []
    message = (
        f"{baseline}, and no candidate is likely to do clearly better. The columns may say little"
        " about the target, or the metric may hide the rare classes."
    )
    return [Notice(code="majority_class_hard_to_beat", message=message)]
