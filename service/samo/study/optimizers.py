"""The hybrid ant lion optimizer against its rivals: the paper's Tables 5 to 10."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

import numpy as np

from samo.antlion.indicators import non_dominance_ratios, spacing
from samo.evaluation.significance import holm, paired_p_value
from samo.metabase.snapshot import KnownDataset
from samo.study.design import Design
from samo.study.plots import plot_fronts
from samo.study.report import Findings, Table, by_target
from samo.study.runs import Runs
from samo.study.searches import Front, run_search, searches_of
from samo.tables.wording import counted
from samo.tasks.metrics import MetricName

# The sensitivity study shows that the genetic algorithms do better on the composite encoding.
OPTIMIZERS = ("hybrid", "malo", "nsga2_composite", "smpso", "spea2_composite", "random")
PLOT_FILE = "fronts.png"

Fronts = dict[tuple[str, MetricName], list[Front]]
"""For each optimizer and target, one front for each seed."""


def study(datasets: Sequence[KnownDataset], design: Design, runs: Runs) -> Findings:
    searches = [search for name in OPTIMIZERS for search in searches_of(design, optimizer=name)]
    fronts: Fronts = {}
    for search, front in runs.results(partial(run_search, datasets), searches, Front).items():
        fronts.setdefault((search.optimizer, search.metric), []).append(front)
    first_seed = {key: by_seed[0].points for key, by_seed in fronts.items()}

    def table(name: str, title: str, style: str, measure: Callable[[Front], float]) -> Table:
        def mean(optimizer: str, metric: MetricName) -> float:
            defined = [v for v in map(measure, fronts[optimizer, metric]) if not math.isnan(v)]
            return fmean(defined) if defined else math.nan

        return by_target(name, title, style, OPTIMIZERS, design.metrics, mean)

    shares = partial(_non_dominance_ratio, fronts)
    hypervolumes = table("hypervolume", "Hypervolume (Table 9)", ".3f", lambda f: f.hypervolume)
    tables = [
        table("search_error", "Lowest error rate, % (Table 5)", ".1f", lambda f: 100 * f.error),
        table("diversity", "Lowest Q statistic (Table 6)", ".3f", lambda f: f.diversity),
        table("pareto_solutions", "Pareto solutions (Table 7)", ".1f", lambda f: len(f.points)),
        by_target("non_dominance_ratio", "NR (Table 8)", ".3f", OPTIMIZERS, design.metrics, shares),
        hypervolumes,
        table("spacing", "Spacing (Table 10)", ".3f", lambda f: spacing(np.array(f.points))),
        _leads(fronts, design.metrics, hypervolumes),
    ]
    return tables, {PLOT_FILE: plot_fronts(first_seed)}


def _non_dominance_ratio(fronts: Fronts, optimizer: str, metric: MetricName) -> float:
    """Seed by seed, since a seed also fixes the pool and the folds."""
    contests = zip(*(fronts[each, metric] for each in OPTIMIZERS), strict=True)
    shares = [non_dominance_ratios([np.array(f.points) for f in contest]) for contest in contests]
    return fmean(share[OPTIMIZERS.index(optimizer)] for share in shares)


def _leads(fronts: Fronts, metrics: Sequence[MetricName], hypervolumes: Table) -> Table:
    hybrid, *rivals = OPTIMIZERS
    runs = {
        name: np.array([(f.hypervolume, f.error) for m in metrics for f in fronts[name, m]]).T
        for name in OPTIMIZERS
    }
    volume_leads = [runs[hybrid][0] - runs[rival][0] for rival in rivals]
    error_leads = [runs[rival][1] - runs[hybrid][1] for rival in rivals]
    means, theirs = hypervolumes.rows, hypervolumes.published
    columns = {
        "HV ratio": [np.divide(means[hybrid]["mean"], means[rival]["mean"]) for rival in rivals],
        "targets won": [sum(means[hybrid][m] > means[r][m] for m in metrics) for r in rivals],
        "runs won": [np.count_nonzero(lead > 0) for lead in volume_leads],
        "p of HV": holm([*map(paired_p_value, volume_leads)]),
        "error lower by": [100 * lead.mean() for lead in error_leads],
        "p of error": holm([*map(paired_p_value, error_leads)]),
    }
    return Table(
        name="leads",
        title=f"The hybrid optimizer's lead in {counted(len(volume_leads[0]), 'paired run')}",
        formats=dict(zip(columns, (".2f", ".0f", ".0f", ".4f", ".1f", ".4f"), strict=True)),
        rows={
            rival: {column: values[at] for column, values in columns.items()}
            for at, rival in enumerate(rivals)
        },
        published={
            rival: {"HV ratio": theirs[hybrid]["mean"] / theirs[rival]["mean"]}
            for rival in rivals
            if rival in theirs
        },
        note="Two-sided permutation tests of runs paired by target and seed, with Holm's"
        " correction. Errors are in points, by the search's own folds.",
    )
