"""How much of the gap between the single and the virtual best each selector closed."""

import numpy as np
from pydantic import BaseModel, Field

from samo.arrays import Floats, Ints
from samo.evaluation.significance import paired_p_value
from samo.ranking.scorecard import TextTable
from samo.study.aslib.scenario import Scenario

_RESAMPLES = 10_000
_MOST_GROUPS = 500


class Record(BaseModel, frozen=True):
    """Each instance's result is first averaged over the seeds and repetitions."""

    performance: float
    gap_closed: float | None = Field(description="None if the single best is always the best")
    gap_closed_interval: tuple[float, float] | None = Field(description="95%, over instances")
    gap_closed_by_seed: list[float | None]
    p_value: float = Field(description="Of a paired, two-sided test against the single best")


class Report(Record, frozen=True):
    """The inherited fields are the ensemble's record."""

    scenario: str
    measure: str
    maximize: bool
    par10: bool
    instances: int
    algorithms: int
    features: int
    folds: int = Field(description="In all repetitions together")
    recipe: str
    seeds: list[int]
    single_best_algorithm: str = Field(description="Chosen on all instances, in hindsight")
    single_best: float
    virtual_best: float
    random_forest: Record
    p_value_against_forest: float
    notes: list[str]

    def table(self) -> TextTable:
        seeds = ", ".join(map(str, self.seeds))
        title = (
            f"{self.scenario}: {self.instances:,} instances, {self.algorithms} algorithms, "
            f"{self.features:,} features, {self.folds} folds; seeds: {seeds}"
        )
        unit = f"{'PAR10' if self.par10 else self.measure} ({'max' if self.maximize else 'min'})"
        header = ["Selector", unit, "Gap closed", "95% interval", "By seed", "p, single best"]
        rows = [
            ["Virtual best", f"{self.virtual_best:.4f}", "100%", "", "", ""],
            _row(f"samo, {self.recipe} recipe", self),
            _row("Random forest", self.random_forest),
            [
                f"Single best: {self.single_best_algorithm}",
                f"{self.single_best:.4f}",
                "0%",
                "",
                "",
                "",
            ],
        ]
        return title, header, rows


def _row(name: str, record: Record) -> list[str]:
    def percent(share: float | None) -> str:
        return "-" if share is None else f"{share:.1%}"

    return [
        name,
        f"{record.performance:.4f}",
        percent(record.gap_closed),
        " to ".join(map(percent, record.gap_closed_interval or [None])),
        ", ".join(map(percent, record.gap_closed_by_seed)),
        f"{record.p_value:.2g}",
    ]


def report(
    scenario: Scenario, ours: Ints, forest: Ints, recipe: str, seeds: list[int], notes: list[str]
) -> Report:
    """The picks are algorithms by (seed, repetition, instance)."""
    rows = np.arange(len(scenario.performance))
    single = int(scenario.scores.mean(axis=0).argmax())
    single_best = scenario.performance[:, single]
    virtual_best = scenario.performance[rows, scenario.scores.argmax(axis=1)]
    own, rival = (scenario.charged[rows, picks].mean(axis=1) for picks in (ours, forest))
    return Report(
        **dict(_record(own, single_best, virtual_best)),
        scenario=scenario.name,
        measure=scenario.measure.name,
        maximize=scenario.measure.maximize,
        par10=scenario.measure.cutoff is not None,
        instances=len(rows),
        algorithms=len(scenario.algorithms),
        features=scenario.features.shape[1],
        folds=sum(len(np.unique(repetition)) for repetition in scenario.folds),
        recipe=recipe,
        seeds=seeds,
        single_best_algorithm=scenario.algorithms[single],
        single_best=single_best.mean(),
        virtual_best=virtual_best.mean(),
        random_forest=_record(rival, single_best, virtual_best),
        p_value_against_forest=_p_value((own - rival).mean(axis=0)),
        notes=notes,
    )


def _record(by_seed: Floats, single_best: Floats, virtual_best: Floats) -> Record:
    gains, gaps = by_seed - single_best, virtual_best - single_best
    gain, gap = gains.mean(axis=0), gaps.mean()
    return Record(
        performance=by_seed.mean(),
        gap_closed=gain.mean() / gap if gap else None,
        gap_closed_interval=_ratio_interval(gain, gaps) if gap else None,
        gap_closed_by_seed=[own.mean() / gap if gap else None for own in gains],
        p_value=_p_value(gain),
    )


def _ratio_interval(gains: Floats, gaps: Floats) -> tuple[float, float]:
    """A paired bootstrap. A resample without any gap has no ratio."""
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(gaps), size=len(gaps)) for _ in range(_RESAMPLES))
    ratios = [gains[drawn].sum() / gap for drawn in draws if (gap := gaps[drawn].sum())]
    low, high = np.quantile(ratios, [0.025, 0.975])
    return float(low), float(high)


def _p_value(leads: Floats) -> float:
    """In a large scenario instances flip in groups, which keeps the test valid and quick."""
    return paired_p_value(leads, np.arange(len(leads)) % _MOST_GROUPS)
