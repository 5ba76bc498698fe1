"""Prints the figures of "On the meta-base" in docs/fusion.md.

python -m benchmarks.metabase_fusion CORPUS FOLDER

CORPUS holds the meta-base's tables as Parquet. Results are kept in FOLDER, so a run resumes.
"""

import argparse
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestRegressor

from benchmarks.metabase_fusion import costs, folds
from benchmarks.metabase_fusion.costs import OPTIONS, Seconds, Subject
from benchmarks.metabase_fusion.folds import NETWORKS, SHARES, Outcome, Trial, datasets
from benchmarks.quality import print_table
from samo.app.measuring import warm_up
from samo.arrays import Floats
from samo.ensemble.judging import mean_interval
from samo.execution.pool import LocalPool
from samo.profiling.metafeatures.names import FAMILIES
from samo.ranking.inputs import family_codes
from samo.ranking.readings import matrix_of
from samo.ranking.training import OUTER_FOLDS, in_dataset_order, outer_folds
from samo.study.runs import Runs

PROBES = (True, False)
TIMED_EVERY = 5


@cache
def outcomes(runs: Runs, study: str, probe: bool) -> list[Outcome]:
    trials = [Trial(study=study, probe=probe, fold=fold) for fold in range(OUTER_FOLDS)]
    return [*runs.results(folds.run, trials, Outcome).values()]


def column(runs: Runs, study: str, probe: bool, name: str = "regret") -> Floats:
    parts = [np.array(outcome.columns[name]) for outcome in outcomes(runs, study, probe)]
    return in_dataset_order(parts, outer_folds(datasets()))


def points(regret: Floats) -> str:
    return f"{100 * regret.mean():.2f}"


def behind(regret: Floats, other: Floats) -> str:
    """The paired difference, with a 95% bootstrap of families."""
    if np.array_equal(regret, other):
        return ""
    low, high = mean_interval(regret - other, family_codes(datasets()))
    return f"{100 * np.mean(regret - other):+.2f} ({100 * low:+.2f} to {100 * high:+.2f})"


def compare(runs: Runs, title: str, entries: dict[str, tuple[str, str]]) -> None:
    """Each entry is a study and one of its columns. The first is the one to beat."""
    rows = [[name] for name in entries]
    for probe in PROBES:
        regrets = [column(runs, study, probe, name) for study, name in entries.values()]
        for row, regret in zip(rows, regrets, strict=True):
            row += [points(regret), behind(regret, regrets[0])]
    print_table(title, ["", "With the probe", "Behind (95%)", "Without", "Behind (95%)"], rows)


def members(runs: Runs) -> None:
    entries = {
        "default": ("default", "regret"),
        "fusion": ("fusion", "regret"),
        "default, whole pool": ("default", "whole pool"),
        "fusion, whole pool": ("fusion", "whole pool"),
        **{f"{kind} alone": ("fusion", kind) for kind in (*NETWORKS, "kernel_ridge")},
        "The linear baseline": ("default", "baseline"),
    }
    compare(runs, "Networks as members", entries)

    def seats(kind: str, probe: bool) -> str:
        seated = [seat for own in outcomes(runs, "fusion", probe) for seat in own.seated[kind]]
        return f"{sum(seated)} of {len(seated)}"

    rows = [[kind, *(seats(kind, probe) for probe in PROBES)] for kind in NETWORKS]
    print_table("Chosen ensembles that seat a network", ["", "With the probe", "Without"], rows)


def missing_families(runs: Runs) -> None:
    header = ["Withheld", "default, imputed", "Embrace, imputed", "Embrace, absent"]
    for probe in PROBES:
        default, fusion = (partial(column, runs, study, probe) for study in ("default", "fusion"))
        cases = {"Nothing": (default(), fusion("embrace"), fusion("embrace"))} | {
            family: (
                default(f"{family} imputed"),
                *(fusion(f"embrace, {family} {how}") for how in ("imputed", "absent")),
            )
            for family in FAMILIES
        }
        print_table(
            f"A family withheld, {'with' if probe else 'without'} the probe",
            [*header, "Behind default (95%)"],
            [[name, *map(points, own), behind(own[2], own[0])] for name, own in cases.items()],
        )


def measuring_seconds(runs: Runs, corpus: Path) -> dict[str, Floats]:
    """For every dataset. Some are timed, and a forest on their sizes predicts the others."""
    timed = [Subject(name=dataset.name) for dataset in datasets()[::TIMED_EVERY]]
    results = runs.results(partial(costs.measuring, corpus), timed, Seconds).values()
    names = ("nr_inst", "nr_attr", "nr_class", "t2")
    sizes = matrix_of([dataset.features for dataset in datasets()], names)
    sizes[:, -1] *= sizes[:, 0]  # the number of encoded columns
    seconds, rows = {}, []
    for part in ("features", "complexity", "probe"):
        measured = np.array([result.of[part] for result in results])
        forest = RandomForestRegressor(oob_score=True, random_state=0)
        seconds[part] = forest.fit(sizes[::TIMED_EVERY], measured).predict(sizes)
        seconds[part][::TIMED_EVERY] = measured
        error = np.median(np.abs(forest.oob_prediction_ / measured - 1))
        rows.append([part, f"{measured.mean():.3f}", f"{seconds[part].mean():.3f}", f"{error:.0%}"])
    header = ["", f"Mean of {len(timed)} timed", "Mean of all", "Median out-of-bag error"]
    print_table("CPU seconds to measure a table", header, rows)
    return seconds


def gate(runs: Runs, costly: str, seconds: Floats) -> None:
    """In each fold the rivals acquire as many as the estimator; random is the exact expectation."""
    probe = costly == "probe"
    cheap = "default" if probe else "without complexity"
    always, never = column(runs, "default", probe), column(runs, cheap, False)
    confidence = column(runs, cheap, False, "confidence")

    def regret(acquired: Floats) -> Floats:
        return acquired * always + (1 - acquired) * never

    def row(name: str, acquired: Floats, by_chance: Floats) -> list[str]:
        own, saved = regret(acquired), np.mean((1 - acquired) * seconds)
        gaps = behind(own, always), behind(own, regret(by_chance))
        return [name, f"{acquired.mean():.0%}", points(own), *gaps, f"{saved:.3f}"]

    everyone = np.ones(len(always))
    rows = [row("Always", everyone, everyone), row("Never", 1 - everyone, 1 - everyone)]
    for share in SHARES:
        chosen = column(runs, "gate", probe, str(share))
        by_chance, unsure = np.empty((2, len(chosen)))
        for _, test in outer_folds(datasets()):
            by_chance[test] = chosen[test].mean()
            unsure[test] = rankdata(confidence[test], "ordinal") <= chosen[test].sum()
        orders = {f"Benefit, {share}": chosen, "Least confident": unsure, "Random": by_chance}
        rows += [row(name, acquired, by_chance) for name, acquired in orders.items()]
    header = ["", "Measurements for", "Regret", "Behind always (95%)", "Behind random (95%)"]
    print_table(f"Deciding on {costly}", [*header, "CPU s saved a table"], rows)


def serving(runs: Runs) -> None:
    results = runs.results(costs.serving, [Subject(name=name) for name in OPTIONS], Seconds)
    rows = [
        [option.name, f"{own.of['loading']:.1f}", f"{1000 * own.of['answering']:.0f}"]
        for option, own in results.items()
    ]
    print_table("CPU time to serve", ["Option", "Loading, s", "An answer, ms"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    runs_in = partial(Runs, arguments.folder, folds.snapshot().id)
    with LocalPool(arguments.workers, warm_up) as pool:
        runs = runs_in(pool)
        finders = ("Plain distance", "MFMDL", "Single fusion")
        compare(runs, "Five similar datasets", {name: ("similar", name) for name in finders})
        seconds = measuring_seconds(runs, arguments.corpus)
        members(runs)
        missing_families(runs)
        for costly in ("probe", "complexity"):
            gate(runs, costly, seconds[costly])
    with LocalPool(1, tasks_per_worker=1) as pool:
        serving(runs_in(pool))


if __name__ == "__main__":
    main()
