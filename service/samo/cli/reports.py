"""A fit's report, for people."""

from functools import partial

from samo.app.display import aim
from samo.cli.output import print_table, say
from samo.predictors.report import Estimate, Report
from samo.tasks.metrics import METRICS, label_of

_MOST_CLASSES = 12
_MOST_COLUMNS = 10
_GUESSES = {"rmse": "mean", "r2": "mean", "mae": "median"}
_FOLDS = {"shuffled": "shuffled", "grouped": "grouped", "time_ordered": "time-ordered"}


def fit_report(report: Report) -> None:
    table = report.dataset
    metric = label_of(report.metric, positive=report.positive)
    say(f"{table.name}: {table.rows:,} rows, {aim(table)}")
    if table.task == "regression":
        say(table.task_reason)
    say()
    say(f"Expected {metric} on new rows: {_in_words(report.estimate, report)}")
    if report.test:
        say(f"On the test file's {report.test.rows:,} rows: {_in_words(report.test, report)}")
    say(f"Prediction: {report.decision}")
    folds = f"{report.folds} {_FOLDS[report.scheme]} fold{'s' * (report.folds > 1)}"
    say(f"Trained in {report.seconds:.1f} s on {folds}. One row takes {report.latency_ms:.1f} ms.")
    say()
    _leaderboard(report, metric)
    if report.confusion and len(report.confusion.labels) <= _MOST_CLASSES:
        say()
        rows = zip(report.confusion.labels, report.confusion.counts, strict=True)
        header = ["True \\ predicted", *report.confusion.labels]
        print_table(header, ([label, *counts] for label, counts in rows))
    say()
    shown = list(report.importances.items())[:_MOST_COLUMNS]
    print_table(["Column", "Importance"], ((name, _share(share)) for name, share in shown))
    if left_out := [column.name for column in table.columns if not column.used]:
        say(f"Not used: {', '.join(left_out)}")
    for warning in report.warnings:
        say(f"Warning: {warning.message}")


def _leaderboard(report: Report, metric: str) -> None:
    trained = [row for row in report.leaderboard if row.status == "trained"]
    shown = METRICS[report.metric].shown
    print_table(
        ["Candidate", f"{metric[0].upper()}{metric[1:]} alone", "Weight", "Time"],
        (
            (
                r.algorithm,
                None if r.score is None else shown(r.score),
                _share(r.weight),
                f"{r.fit_seconds:.2f} s",
            )
            for r in trained
        ),
    )
    for row in report.leaderboard:
        if row.status == "failed":
            say(f"{row.algorithm} failed: {row.reason}")
    if skipped := [row for row in report.leaderboard if row.status == "skipped"]:
        say(f"{len(skipped)} not trained. {skipped[0].reason}")


def _in_words(estimate: Estimate, report: Report) -> str:
    if estimate.score is None:
        return "undefined for these rows."
    shown = partial(METRICS[report.metric].shown, places=4)
    words = shown(estimate.score)
    if estimate.interval:
        words += " (90% interval {} to {})".format(*map(shown, estimate.interval))
    if estimate.baseline is not None:
        guess = _GUESSES.get(report.metric, "majority class")
        words += f", against {shown(estimate.baseline)} for the {guess}"
    return f"{words}."


def _share(share: float) -> str:
    return f"{100 * share:.1f}%"
