import pytest

from samo.ranking.cautions import no_signal
from samo.tables.report import TableReport


@pytest.mark.parametrize(
    ("counts", "metric", "expected_score", "trial_accuracy", "warned"),
    [
        # Two standard errors of 400 balanced rows are 0.05.
        ((200, 200), "accuracy", 0.54, 0.6, True),
        ((200, 200), "accuracy", 0.56, 0.6, False),
        ((200, 200), "accuracy", 0.61, 0.53, True),
        ((200, 200), "f1", 0.53, 0.53, True),
        ((200, 200), "arr1", 1.2, 0.53, True),
        ((200, 200), "arr1", 1.0, 0.8, False),
        ((990, 10), "accuracy", 0.992, 0.992, True),
        ((990, 10), "roc_auc", 0.9, 0.99, False),
        ((990, 10), "recall", 0.6, 0.99, True),
    ],
)
def test_a_score_within_the_noise_of_chance_is_flagged(
    counts, metric, expected_score, trial_accuracy, warned
):
    by_class = dict(zip("ab", counts, strict=True))
    report = TableReport(
        name="t", target="y", rows=sum(counts), classes=2, class_counts=by_class, columns=()
    )
    assert bool(no_signal(report, metric, expected_score, trial_accuracy)) == warned


@pytest.mark.parametrize("metric", ["accuracy", "roc_auc", "log_loss", "average_precision"])
def test_a_lucky_probe_is_flagged_whatever_is_expected(metric):
    counts = {"a": 200, "b": 200}
    report = TableReport(name="t", target="y", rows=400, classes=2, class_counts=counts, columns=())
    assert no_signal(report, metric, 0.6, 0.6, signal=2.5)
    assert not no_signal(report, metric, 0.6, 0.6, signal=5)
