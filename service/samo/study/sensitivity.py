"""What each setting and each part of the method is worth, one change at a time."""

from collections.abc import Sequence
from functools import partial
from typing import Any, get_args

import numpy as np
from scipy.stats import ttest_1samp

from samo.advisor.snapshot import KnownDataset
from samo.ensemble.blueprint import Diversity
from samo.study.design import Design
from samo.study.report import Findings, Table
from samo.study.runs import Runs
from samo.study.searches import Front, Part, Search, run_search

Changes = dict[str, dict[str, Any]]
"""For each row of a table, its departures from the usual search. The first row is the reference."""

_FORMATS = {
    "error, %": ".1f",
    "error sd": ".1f",
    "diversity": ".2f",
    "features": ".0f",
    "members": ".1f",
    "HV": ".3f",
    "p of HV": ".3f",
}


def _experiments(design: Design) -> dict[str, tuple[str, Changes]]:
    longer = {"iterations": 3 * design.iterations}
    genetic = ("nsga2_composite", "nsga2", "spea2_composite", "spea2")
    return {
        "indicators": (
            "Diversity indicators; each has its own scale of diversity and HV",
            {name: {"diversity": name} for name in get_args(Diversity)},
        ),
        "pool": ("Pool size", {str(size): {"pool_size": size} for size in (30, 9, 60)}),
        "ablations": (
            "Ablations",
            {"whole": {}} | {f"no {part}": {"without": part} for part in get_args(Part)},
        ),
        "encodings": ("The rivals' encodings", {name: {"optimizer": name} for name in genetic}),
        "budget": (
            "Three times the evaluations",
            {name: longer | {"optimizer": name} for name in ("hybrid", "nsga2_composite")},
        ),
    }


def study(datasets: Sequence[KnownDataset], design: Design, runs: Runs) -> Findings:
    def searches(change: dict[str, Any]) -> list[Search]:
        return [
            Search(**design.budget | change, metric=metric, seed=seed)
            for seed in range(design.seeds)
            for metric in design.metrics
        ]

    experiments = _experiments(design)
    changes = [change for _, rows in experiments.values() for change in rows.values()]
    everything = [search for change in changes for search in searches(change)]
    fronts = runs.results(partial(run_search, datasets), everything, Front)
    tables = [
        _table(name, title, {row: [fronts[s] for s in searches(own)] for row, own in rows.items()})
        for name, (title, rows) in experiments.items()
    ]
    return tables, {}


def _table(name: str, title: str, fronts: dict[str, list[Front]]) -> Table:
    reference, *_ = fronts.values()

    def row(own: list[Front]) -> dict[str, float]:
        errors = [100 * front.error for front in own]
        leads = [a.hypervolume - b.hypervolume for a, b in zip(own, reference, strict=True)]
        figures = (
            np.mean(errors),
            np.std(errors),
            *np.mean([(f.diversity, f.features, f.members, f.hypervolume) for f in own], axis=0),
            # A t-test, since a few seeds have too few sign patterns for a permutation test.
            ttest_1samp(leads, 0).pvalue if np.ptp(leads) else np.nan,
        )
        return dict(zip(_FORMATS, map(float, figures), strict=True))

    rows = {label: row(own) for label, own in fronts.items()}
    return Table(name=name, title=title, formats=_FORMATS, rows=rows)
