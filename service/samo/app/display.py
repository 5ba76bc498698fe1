"""A recommendation as lines and tables of text, and those in a console, a notebook or a figure."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from samo.tasks.metrics import METRICS, MetricName

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from samo.app.answers import MetaFeatures, Recommendation
    from samo.evaluation.standings import RaceRow
    from samo.ranking.advice import RankedAlgorithm
    from samo.store.verifications import Verification
    from samo.tables.report import TableReport

_PREDICTED = "#7566e0"
_MEASURED = "#1f9d74"
_BAR_WIDTH = 200

Rows = list[tuple[str, ...]]
"""A table, with its header first."""
_Score = tuple[float | None, tuple[float, float] | None]


def heading(answer: "MetaFeatures") -> str:
    table = answer.dataset
    used = sum(column.used for column in table.columns)
    return (
        f"{table.name}: {table.rows:,} rows, {used:,} of {len(table.columns):,} columns used, "
        f"{aim(table)}"
    )


def aim(table: "TableReport") -> str:
    if table.task == "regression":
        return f"regression on {table.target}"
    return f"{table.classes:,} classes of {table.target}"


def ranking(answer: "Recommendation") -> Rows:
    """The rows of `beyond` follow, without a chance of being best: theirs is among other rivals."""

    def cells(row: "RankedAlgorithm", ranked: bool) -> tuple[str, ...]:
        rank, chance = (str(row.rank), f"{row.probability_best:.0%}") if ranked else ("beyond", "-")
        return (
            *(rank, row.algorithm, *_scored(row.expected_score, row.interval, answer.metric)),
            *(chance, f"{row.expected_seconds:,.3f} s"),
        )

    header = (
        "rank",
        "algorithm",
        f"expected {answer.metric_label}",
        "90% interval",
        "P(best)",
        "fit time",
    )
    return [header, *(cells(row, row in answer.ranking) for row in _predicted(answer))]


def notes(answer: "Recommendation") -> list[str]:
    lines, record = [answer.verdict], answer.model.held_out
    metric, regret = METRICS[answer.metric], f"{record.mean_regret:.3f}"
    if metric.in_units:
        regret = f"{record.mean_regret:.1%} of the baseline's error"
        baseline = metric.shown(metric.unit(answer.dataset.target_summary))
        centre = "median" if answer.metric == "mae" else "mean"
        lines.append(f"Always answering the {centre} has an {metric.title} of {baseline}.")
    if answer.task == "regression":
        lines.append(f"Taken as regression. {answer.dataset.task_reason}")
    if similar := [f"{each.name} ({each.best_algorithm})" for each in answer.similar_datasets]:
        lines.append(f"Similar datasets, and what won there: {', '.join(similar)}.")
    if moved := [f"{each.meaning} (for {each.favours})" for each in answer.influences]:
        lines.append(f"What moved the ranking most: {'; '.join(moved)}.")
        if answer.task == "regression":
            lines[-1] += " Where these speak of classes, the target was cut into quantiles."
    lines.append(
        f"These are predictions. On {record.datasets} held-out datasets, this model's first choice "
        f"trailed the best by {regret} on average."
    )
    return lines + warnings(answer)


def warnings(answer: "MetaFeatures") -> list[str]:
    return [f"Warning: {each.message}" for each in answer.warnings]


def standings(race: "Verification", answer: "Recommendation") -> Rows:
    def cells(rank: str, row: "RaceRow", remark: str = "") -> tuple[str, ...]:
        status = row.status.replace("_", " ") + remark
        if row.score is None or row.interval is None:
            return rank, row.algorithm, *"-----", status
        return (
            *(rank, row.algorithm, *_scored(row.score, row.interval, answer.metric)),
            f"{row.rows:,}",
            *("sample" if row.sampled else str(row.folds), f"{row.seconds:,.3f} s", status),
        )

    scores = f"measured {answer.metric_label}", "95% interval"
    return [
        ("rank", "algorithm", *scores, "trained on", "folds", "fit time", "status"),
        *(cells(str(row.rank), row) for row in race.results),
        *(cells("-", row, ", beyond the nine") for row in race.beyond),
        *(cells("-", row, ", for reference") for row in race.references),
    ]


def race_notes(race: "Verification") -> list[str]:
    failed = (row for row in race.rows if row.status == "failed")
    return [race.verdict, *(f"{row.algorithm} failed. {row.reason}" for row in failed)]


def _predicted(answer: "Recommendation") -> list["RankedAlgorithm"]:
    return [*answer.ranking, *answer.beyond]


def _scored(score: float, interval: tuple[float, float], metric: MetricName) -> tuple[str, str]:
    shown = METRICS[metric].shown
    return shown(score), " - ".join(map(shown, interval))


def as_text(answer: "Recommendation") -> str:
    def aligned(rows: Rows) -> list[str]:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return ["  ".join(map(str.rjust, row, widths)) for row in rows]

    lines = [heading(answer), *aligned(ranking(answer)), *notes(answer)]
    if race := answer.verification:
        lines += ["", *aligned(standings(race, answer)), *race_notes(race)]
    return "\n".join(lines)


def as_html(answer: "Recommendation") -> str:
    """Sets no colour for text or background, so that it suits light and dark notebooks."""
    expected = [(row.expected_score, row.interval) for row in _predicted(answer)]
    html = _html_section(ranking(answer), expected, _PREDICTED, notes(answer))
    if race := answer.verification:
        scores = [(row.score, row.interval) for row in race.rows]
        table = standings(race, answer)
        html += _html_section(table, scores, _MEASURED, race_notes(race))
    # The classes keep MathJax from reading a $ in a name as the start of a formula.
    title = f"<p><b>{escape(heading(answer))}</b></p>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{title}{html}</div>'


def _html_section(table: Rows, scores: Sequence[_Score], colour: str, lines: list[str]) -> str:
    ends = [end for _, interval in scores for end in interval or ()]

    def bar(score: float | None, interval: tuple[float, float] | None) -> str:
        if score is None or interval is None:
            return ""
        start, end, middle = (
            6 + (_BAR_WIDTH - 12) * (value - min(ends)) / (max(ends) - min(ends) or 1)
            for value in (*interval, score)
        )
        return (
            f'<svg width="{_BAR_WIDTH}" height="14" stroke="{colour}" fill="none">'
            f'<path d="M{start:.1f} 7H{end:.1f}" stroke-width="10" opacity=".3"/>'
            f'<circle cx="{middle:.1f}" cy="7" r="4" stroke-width="2"/></svg>'
        )

    def row(tag: str, texts: Sequence[str], figure: str = "") -> str:
        cells = (f"<{tag}>{cell}</{tag}>" for cell in (*map(escape, texts), figure))
        return f"<tr>{''.join(cells)}</tr>"

    header, *rows = table
    body = "".join(row("td", texts, bar(*score)) for texts, score in zip(rows, scores, strict=True))
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return f"<table><thead>{row('th', header)}</thead><tbody>{body}</tbody></table><ul>{items}</ul>"


def plot(answer: "Recommendation", axes: "Axes | None") -> "Axes":
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.subplots(figsize=(7, 1 + 0.35 * len(answer.ranking)), layout="tight")[1]
    for place, ranked in enumerate(answer.ranking):
        colour = _PREDICTED if ranked.algorithm in answer.leaders.tied else "grey"
        axes.hlines(place, *ranked.interval, colors=colour, linewidth=9, alpha=0.3)
        axes.plot(ranked.expected_score, place, "o", color=colour, mfc="white", mew=2)
    labels = [f"{ranked.algorithm} ({ranked.probability_best:.0%})" for ranked in answer.ranking]
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_xlabel(f"Predicted {answer.metric_label}, with its 90% interval")
    axes.set_ylabel("Candidate (chance of being best)")
    axes.spines[["top", "right"]].set_visible(False)
    return axes
