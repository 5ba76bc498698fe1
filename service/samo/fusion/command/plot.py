"""One picture: the comparison, and what acquiring the costly view gives in each order."""

import io
import warnings

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from samo.fusion.command.report import Acquisition, Comparison, Order, Report, Role

_STYLE = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.grid": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
}
_BLUE, _ORANGE, _GREY = "#0072b2", "#d55e00", "#777777"
_ROLES: dict[Role, tuple[str, str]] = {
    "fusion": (_BLUE, "o"),
    "view": (_ORANGE, "s"),
    "baseline": (_GREY, "D"),
}
_ORDERS: dict[Order, tuple[str, str, str]] = {
    "benefit": ("highest benefit first", _BLUE, "-"),
    "lowest_confidence": ("lowest confidence first", _ORANGE, "--"),
    "random": ("random order", _GREY, ":"),
}
_LONGEST_NAME = 28


def picture(report: Report, file_format: str) -> bytes:
    """A `Figure` of its own needs no display. A letter that the font lacks is drawn as a box."""
    content = io.BytesIO()
    with mpl.rc_context(_STYLE), warnings.catch_warnings(action="ignore", category=UserWarning):  # type: ignore[arg-type]
        height = max(6.0, 1.5 + 0.28 * len(report.comparison.scores))
        figure = Figure(figsize=(12, height), layout="constrained")
        panels = figure.subplot_mosaic("CA;CE")
        _draw_comparison(panels["C"], report.comparison)
        _draw_acquisition(panels["A"], panels["E"], report.acquisition)
        figure.savefig(content, format=file_format, dpi=130)
    return content.getvalue()


def _draw_comparison(axes: Axes, comparison: Comparison) -> None:
    scores = comparison.scores
    for at, score in enumerate(scores):
        colour, marker = _ROLES[score.role]
        axes.plot(score.interval, [at, at], color=colour)
        axes.plot(score.accuracy, at, marker, color=colour)
    best = next(score for score in scores if score.role == "view")
    axes.axvline(best.accuracy, color=_ORANGE, linewidth=0.8, ls="--", label="best single view")
    axes.set_yticks(range(len(scores)), [f"{_short(s.method)}  {s.accuracy:.1%}" for s in scores])
    axes.set_ylim(len(scores) - 0.5, -0.5)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("accuracy, with its 95% interval")
    axes.set_title(f"Views and fusions: {comparison.folds} folds of {comparison.rows:,} rows")
    axes.legend(loc="upper left")


def _draw_acquisition(accuracy: Axes, rate: Axes, acquisition: Acquisition) -> None:
    for order, points in acquisition.curves.items():
        label, colour, line = _ORDERS[order]
        for axes, measure in ((accuracy, "accuracy"), (rate, "effective_rate")):
            values = [getattr(point, measure) for point in points]
            axes.plot([point.share for point in points], values, line, color=colour, label=label)
    costly = _short(acquisition.costly)
    accuracy.set_title(f"Acquiring {costly}: {acquisition.rows:,} held-out rows")
    accuracy.set_ylabel("accuracy")
    accuracy.legend()
    rate.set_title("Acquired rows that turn from wrong to right")
    rate.set_ylabel("effective sample rate")
    rate.set_ylim(bottom=0)
    rate.set_xlabel(f"share of rows for which {costly} is acquired")
    for axes in (accuracy, rate):
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
