"""The result of an evaluation, for programs and for people."""

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Algorithm
from samo.ensemble.record import SelectorRecord
from samo.tasks.metrics import MetricName

TextTable = tuple[str, list[str], list[list[str]]]


class DatasetOutcome(BaseModel, frozen=True):
    name: str
    fold: int
    picks: dict[str, Algorithm]
    scores: dict[Algorithm, float] = Field(description="A failed candidate is left out")


class Lead(BaseModel, frozen=True):
    """Another selector's regret less that of `samo`, with a paired 95% interval."""

    mean: float
    interval: tuple[float, float]


class Uncertainty(BaseModel, frozen=True):
    interval_coverage: float
    median_interval_width: float
    median_score_error: float
    top_pick_probability: float = Field(description="The mean stated chance of being best")
    top_pick_wins: float = Field(description="How often it was; tied winners share a win")


class Summary(BaseModel, frozen=True):
    metric: MetricName
    standings: dict[str, dict[str, SelectorRecord]] = Field(
        description="By group, then by selector"
    )
    samo_lead: dict[str, Lead]
    uncertainty: dict[str, Uncertainty]


class Evaluation(BaseModel, frozen=True):
    datasets: list[DatasetOutcome]
    summary: Summary

    def tables(self) -> list[TextTable]:
        """(title, header, rows). Regrets, widths and errors are in points."""
        return [self._overall(), self._by_group(), self._uncertainty()]

    def _overall(self) -> TextTable:
        leads = self.summary.samo_lead
        header = ["Selector", "Regret (95%)", "Gap closed", "Top-1 error", "Within 1 point"]
        rows = [
            [
                name,
                _points(standing.mean_regret, standing.mean_regret_interval),
                _percent(standing.gap_closed),
                _percent(standing.top1_error),
                _percent(standing.within_one_point),
                _points(standing.top3_regret),
                f"{standing.rank_correlation:.2f}",
                _points(leads[name].mean, leads[name].interval) if name in leads else "",
            ]
            for name, standing in self._best_first()
        ]
        title = f"{self.summary.metric}, on outer folds of {len(self.datasets)} datasets"
        return title, [*header, "Top-3 regret", "Rank correlation", "Behind samo (95%)"], rows

    def _by_group(self) -> TextTable:
        groups = {name: group for name, group in self.summary.standings.items() if name != "all"}
        header = [f"{name.replace('_', ' ')} ({g['samo'].datasets})" for name, g in groups.items()]
        rows = [
            [name]
            + [
                f"{_points(group[name].mean_regret)} ({_percent(group[name].gap_closed)})"
                for group in groups.values()
            ]
            for name, _ in self._best_first()
        ]
        return "Regret (and gap closed) by group", ["Selector", *header], rows

    def _uncertainty(self) -> TextTable:
        header = ["Selector", "90% intervals cover", "Median width", "Median error"]
        rows = [
            [
                name,
                _percent(own.interval_coverage),
                _points(own.median_interval_width),
                _points(own.median_score_error),
                _percent(own.top_pick_probability),
                _percent(own.top_pick_wins),
            ]
            for name, own in self.summary.uncertainty.items()
        ]
        return "Uncertainty", [*header, "Top pick's stated chance", "Its wins"], rows

    def _best_first(self) -> list[tuple[str, SelectorRecord]]:
        return sorted(self.summary.standings["all"].items(), key=lambda item: item[1].mean_regret)


def _points(value: float, interval: tuple[float, float] | None = None) -> str:
    bounds = f" ({100 * interval[0]:.2f} to {100 * interval[1]:.2f})" if interval else ""
    return f"{100 * value:.2f}{bounds}"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"
