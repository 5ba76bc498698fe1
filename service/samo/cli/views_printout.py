"""The answer of `samo views`, as people read it."""

from collections import defaultdict
from statistics import fmean

from samo.cli.output import print_table, say
from samo.fusion.command.report import Acquisition, Comparison, Order, Report
from samo.tables.wording import counted, listed, quoted

_SHARES_SHOWN = (0, 0.1, 0.2, 0.3, 0.5, 1)
_ORDERS: dict[Order, str] = {
    "benefit": "highest benefit",
    "lowest_confidence": "lowest confidence",
    "random": "random",
}
_COLUMNS_SHOWN = 4
_SIGNIFICANT = 0.05


def show(report: Report, *, named: bool) -> None:
    """`named` says that the user chose the costly view."""
    _views(report)
    say()
    _comparison(report.comparison)
    say()
    costly = report.acquisition.costly
    why = "the most often empty" if report.acquisition.waiting else "the last"
    say(
        f"The costly view is {quoted(costly)}{'' if named else f', {why}; --costly names another'}."
    )
    _curves(report.acquisition)
    if report.acquisition.top:
        say()
        _rows(report.acquisition)
    say()
    for warning in report.warnings:
        say(f"Warning: {warning.message}")
    if report.plot:
        say(f"The plot is in {report.plot}")


def _views(report: Report) -> None:
    table = report.dataset
    say(
        f"{table.name}: {table.rows:,} labelled rows, {table.classes:,} classes of "
        f"{quoted(table.target)}."
    )
    print_table(
        ("view", "rows with it", "columns", "names"),
        ((v.name, f"{v.rows:,}", f"{len(v.columns):,}", _ends(v.columns)) for v in report.views),
    )
    unused = defaultdict(list)
    for column in table.columns:
        if not column.used:
            unused[column.reason].append(column.name)
    for reason, names in unused.items():
        say(f"Not used ({reason}): {listed(names)}.")


def _ends(names: tuple[str, ...]) -> str:
    return ", ".join(names if len(names) <= _COLUMNS_SHOWN else (*names[:2], "...", names[-1]))


def _comparison(comparison: Comparison) -> None:
    say(f"On {comparison.folds} shared folds of {comparison.rows:,} rows:")
    print_table(
        ("method", "accuracy", "95% interval", "macro F1", "lead", "p", "per fold"),
        (
            (
                score.method,
                f"{score.accuracy:.3f}",
                "{:.3f} - {:.3f}".format(*score.interval),
                f"{score.f1:.3f}",
                None if score.lead is None else f"{score.lead:+z.3f}",
                None if score.p_value is None else f"{score.p_value:.2g}",
                f"{score.seconds:,.2f} s",
            )
            for score in comparison.scores
        ),
    )
    for each in comparison.unscored:
        say(f"{each.method} {each.status}: {each.reason}")
    ahead = [
        score.method
        for score in comparison.scores
        if score.p_value is not None and score.p_value < _SIGNIFICANT and (score.lead or 0) > 0
    ]
    verdict = f"Shown better: {', '.join(ahead)}." if ahead else "No fusion is shown better."
    say(f"The lead is over the best single view, {quoted(comparison.best_view)}. {verdict}")


def _curves(acquisition: Acquisition) -> None:
    means = {order: fmean(p.accuracy for p in curve) for order, curve in acquisition.curves.items()}
    say(f"Accuracy on {acquisition.rows:,} held-out rows, by the share that acquire it:")
    print_table(
        ("order", *(f"{share:.0%}" for share in _SHARES_SHOWN), "mean"),
        (
            (
                _ORDERS[order],
                *(f"{point.accuracy:.3f}" for point in points if point.share in _SHARES_SHOWN),
                f"{means[order]:.3f}",
            )
            for order, points in acquisition.curves.items()
        ),
    )
    best, curve = max(means, key=means.__getitem__), acquisition.curves["benefit"]
    if curve[-1].accuracy <= curve[0].accuracy:
        say("Acquiring it for every row did not raise the accuracy, so the ranking says little.")
    elif round(means[best], 3) > round(means["benefit"], 3):
        remedy = "" if best == "random" else " To follow it, sort the --rows file by confidence."
        say(f"On this table, {_ORDERS[best]} order did better than benefit order.{remedy}")


def _rows(acquisition: Acquisition) -> None:
    costly = quoted(acquisition.costly)
    if acquisition.waiting:
        say(f"Of {counted(acquisition.waiting, 'row')} without {costly}, these would gain most:")
    else:
        say(f"No row is waiting for {costly}. Without it, these would have gained most:")
    named = any(row.identifier for row in acquisition.top)
    print_table(
        ("row", *["identifier"] * named, "benefit", "predicted", "confidence", "label"),
        (
            (
                row.row,
                *[row.identifier] * named,
                f"{row.benefit:+z.3f}",
                row.predicted,
                f"{row.confidence:.3f}",
                row.label,
            )
            for row in acquisition.top
        ),
    )
    say("The benefit is the expected rise in the probability of the true class.")
