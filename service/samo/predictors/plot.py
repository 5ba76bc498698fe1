"""A report's held-out rows, drawn."""

from matplotlib.axes import Axes

from samo.predictors.report import Report


def plot(report: Report, axes: Axes | None) -> Axes:
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.subplots(figsize=(5, 5), layout="tight")[1]
    if points := report.scatter:
        axes.scatter(points.actual, points.predicted, s=12, alpha=0.5)
        axes.axline((points.actual[0], points.actual[0]), slope=1, color="grey", linewidth=1)
    elif confusion := report.confusion:
        axes.imshow([*zip(*confusion.counts, strict=True)], cmap="Purples", origin="lower")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(range(len(confusion.labels)), confusion.labels, parse_math=False)
    axes.set_xlabel(f"Actual {report.dataset.target}", parse_math=False)
    axes.set_ylabel(f"Predicted {report.dataset.target}", parse_math=False)
    return axes
