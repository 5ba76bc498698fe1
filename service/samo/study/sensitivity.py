"""What each setting and each part of the method is worth, one change at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, get_args

import numpy as np
from scipy.stats import ttest_1samp

from samo.arrays import Floats
from samo.ensemble.selection import Diversity
from samo.evaluation.significance import holm
from samo.metabase.snapshot import KnownDataset
from samo.study.design import Design
from samo.study.report import Findings, Table
from samo.study.runs import Runs
from samo.study.searches import Front, Part, Search, run_search, searches_of

Changes = dict[str, dict[str, Any]]
"""For each row of a table, its departures from the usual search. The first row is the reference."""

_FORMATS = {
    "error, %": ".1f",
    "error sd": ".1f",
    "p of error": ".3f",
    "diversity": ".2f",
    "features": ".0f",
    "members": ".1f",
    "HV": ".3f",
    "p of HV": ".3f",
}
_NOTE = (
    "Errors are by the search's own folds, and sd is between seeds. Paired t-tests against the"
    " first row, with Holm's correction."
)
_ROUNDING = 1e-9


def _experiments(design: Design) -> dict[str, tuple[str, Changes]]:
    longer = {"iterations": 3 * design.iterations}

    def encodings(name: str) -> Changes:
        return {"composite": {"optimizer": f"{name}_composite"}, "relaxed": {"optimizer": name}}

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
        "nsga2_encodings": ("The encodings of NSGA-II", encodings("nsga2")),
        "spea2_encodings": ("The encodings of SPEA2", encodings("spea2")),
        "budget": (
            "Three times the evaluations",
            {name: longer | {"optimizer": name} for name in ("hybrid", "nsga2_composite")},
        ),
    }


def study(datasets: Sequence[KnownDataset], design: Design, runs: Runs) -> Findings:
    experiments = _experiments(design)
    changes = [change for _, rows in experiments.values() for change in rows.values()]
    everything = [search for change in changes for search in searches_of(design, **change)]
    fronts = runs.results(partial(run_search, datasets), everything, Front)
    tables = [
        _table(name, title, {row: searches_of(design, **own) for row, own in rows.items()}, fronts)
        for name, (title, rows) in experiments.items()
    ]
    return tables, {}


def _table(
    name: str, title: str, searches: dict[str, list[Search]], fronts: dict[Search, Front]
) -> Table:
    rows = list(searches.values())

    def measured(measure: Callable[[Front], float]) -> Floats:
        """By (row, run)."""
        return np.array([[measure(fronts[search]) for search in row] for row in rows])

    errors, volumes = measured(lambda f: 100 * f.error), measured(lambda f: f.hypervolume)
    seeds = len({search.seed for search in rows[0]})
    by_seed = errors.reshape(len(rows), seeds, -1).mean(axis=2)
    one_scale = len({row[0].diversity for row in rows}) == 1
    undefined = np.full(len(rows), np.nan)
    columns = (
        errors.mean(axis=1),
        by_seed.std(axis=1, ddof=1) if seeds > 1 else undefined,
        _against_first(errors),
        measured(lambda f: f.diversity).mean(axis=1),
        measured(lambda f: f.features).mean(axis=1),
        measured(lambda f: f.members).mean(axis=1),
        volumes.mean(axis=1),
        _against_first(volumes) if one_scale else undefined,
    )
    figures = [dict(zip(_FORMATS, row, strict=True)) for row in np.column_stack(columns).tolist()]
    labelled = dict(zip(searches, figures, strict=True))
    return Table(name=name, title=title, formats=_FORMATS, rows=labelled, note=_NOTE)


def _against_first(figures: Floats) -> Floats:
    """A t-test for each row, since a few seeds have too few sign patterns to permute."""
    leads, p_values = figures - figures[0], np.full(len(figures), np.nan)
    if (varying := np.ptp(leads, axis=1) > _ROUNDING).any():
        p_values[varying] = holm(ttest_1samp(leads[varying], 0, axis=1).pvalue)
    return p_values
