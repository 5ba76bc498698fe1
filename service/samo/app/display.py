"""A recommendation in a console, in a notebook and in a figure."""

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from samo.app.answers import Recommendation
    from samo.ranking.advice import RankedAlgorithm

_PREDICTED = "#7566e0"
_BAR_WIDTH = 200


def as_text(answer: "Recommendation") -> str:
    rows = [_header(answer), *map(_cells, answer.ranking)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ("  ".join(map(str.rjust, row, widths)) for row in rows)
    return "\n".join((_title(answer), *table, *_notes(answer)))


def as_html(answer: "Recommendation") -> str:
    """Sets no colour for text or background, so that it suits light and dark notebooks."""
    low = min(ranked.interval[0] for ranked in answer.ranking)
    span = max(ranked.interval[1] for ranked in answer.ranking) - low or 1

    def bar(ranked: "RankedAlgorithm") -> str:
        start, end, middle = (
            6 + (_BAR_WIDTH - 12) * (score - low) / span
            for score in (*ranked.interval, ranked.expected_score)
        )
        return (
            f'<svg width="{_BAR_WIDTH}" height="14" stroke="{_PREDICTED}" fill="none">'
            f'<path d="M{start:.1f} 7H{end:.1f}" stroke-width="10" opacity=".3"/>'
            f'<circle cx="{middle:.1f}" cy="7" r="4" stroke-width="2"/></svg>'
        )

    def row(tag: str, *cells: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", *_cells(ranked), bar(ranked)) for ranked in answer.ranking)
    notes = "".join(f"<li>{escape(note)}</li>" for note in _notes(answer))
    # The classes keep MathJax from reading a $ in a name as the start of a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(_title(answer))}</b></p>'
        f"<table><thead>{row('th', *_header(answer), '')}</thead><tbody>{body}</tbody></table>"
        f"<ul>{notes}</ul></div>"
    )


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
    axes.set_xlabel(f"Predicted {answer.metric}, with its 90% interval")
    axes.set_ylabel("Candidate (chance of being best)")
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _title(answer: "Recommendation") -> str:
    table = answer.dataset
    used = sum(column.used for column in table.columns)
    return (
        f"Predicted ranking for {table.target!r}: {table.rows:,} rows, {used:,} of "
        f"{len(table.columns):,} columns used, {table.classes:,} classes"
    )


def _header(answer: "Recommendation") -> tuple[str, ...]:
    return "rank", "algorithm", f"expected {answer.metric}", "90% interval", "P(best)"


def _cells(ranked: "RankedAlgorithm") -> tuple[str, ...]:
    return (
        *(str(ranked.rank), ranked.algorithm, f"{ranked.expected_score:.3f}"),
        *("{:.3f} - {:.3f}".format(*ranked.interval), f"{ranked.probability_best:.0%}"),
    )


def _notes(answer: "Recommendation") -> list[str]:
    tied = answer.leaders.tied
    tie = f"Too close to call: {', '.join(tied)}. The quickest is {answer.leaders.cheapest}."
    return [tie] * (len(tied) > 1) + [f"Warning: {each.message}" for each in answer.warnings]
