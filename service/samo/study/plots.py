"""The Pareto fronts, with a panel for each target."""

import math
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from samo.tasks.metrics import MetricName

_MOST_COLUMNS = 4


def plot_fronts(
    fronts: Mapping[tuple[str, MetricName], Sequence[tuple[float, float]]],
) -> Figure:
    """`fronts` has the points of each optimizer on each target."""
    metrics = list(dict.fromkeys(metric for _, metric in fronts))
    columns = min(_MOST_COLUMNS, len(metrics) + 1)
    rows = math.ceil((len(metrics) + 1) / columns)
    figure = Figure(figsize=(3.2 * columns, 3 * rows), layout="constrained")
    panels = {
        metric: figure.add_subplot(rows, columns, place, title=metric)
        for place, metric in enumerate(metrics, start=1)
    }
    for (optimizer, metric), points in fronts.items():
        errors, similarities = zip(*points, strict=True)
        panels[metric].step(errors, similarities, ".-", where="post", label=optimizer, linewidth=1)
    for panel in panels.values():
        panel.locator_params(nbins=5)
    figure.supxlabel("Error rate, by the search's own folds")
    figure.supylabel("Q statistic: lower is more diverse")
    key = figure.add_subplot(rows, columns, len(metrics) + 1)
    key.legend(*panels[metrics[0]].get_legend_handles_labels(), loc="center", frameon=False)
    key.set_axis_off()
    return figure
