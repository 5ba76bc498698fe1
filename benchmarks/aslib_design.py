"""What each part of `samo study aslib` adds, on the meta-base read as a scenario without names.

python -m benchmarks.aslib_design [--draws N]

Each draw trains on random families and is scored on all the others. Tiny tables and the set-aside
families are left out.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.stats import sem

from samo import bundled
from samo.arrays import Floats
from samo.ensemble.cases import Cases, regret_of
from samo.ensemble.judging import regret_of_picks
from samo.ensemble.search import search
from samo.ensemble.selection import SearchSettings
from samo.ensemble.selector import Selector, whole_pool
from samo.execution.pool import use_one_thread
from samo.metabase.folder import read_folder
from samo.metabase.scores import score_table
from samo.profiling.metafeatures.names import NAMES
from samo.ranking.evaluation import is_set_aside
from samo.ranking.inputs import family_codes
from samo.ranking.readings import matrix_of
from samo.study.aslib.inputs import Describer
from samo.study.aslib.selectors import forest
from samo.tasks.metrics import MetricName

METRICS: tuple[MetricName, ...] = ("accuracy", "f1", "accuracy", "roc_auc")
TRAINING_DATASETS = 95
TINY_ROWS = 200


def designs(
    features: Floats, scores: Floats, unseen: Floats, seed: int
) -> Iterator[tuple[str, Floats]]:
    describer = Describer(features, scores)
    scored, cases = describer.scored, describer.cases(unseen)

    def trained(known: Cases) -> Selector:
        width = known.features.shape[1]
        own = replace(
            scored,
            cases=known,
            feature_names=scored.feature_names[:width],
            key_features=scored.key_features[:width],
        )
        return Selector(own, search(own, SearchSettings(seed=seed)))

    selector = trained(scored.cases)
    yield "As shipped", selector.merits(cases)
    yield "The whole pool, without a search", whole_pool(selector.member_pool).merits(cases)
    even = replace(scored.cases, noise=np.full(len(scores), np.median(scored.cases.noise)))
    yield "One noise level for all instances", trained(even).merits(cases)
    bare = trained(replace(even, features=features))
    yield "That, and the features as they come", bare.merits(replace(cases, features=unseen))
    yield "Random forest", forest(features, scores, unseen, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=32)
    draws = parser.parse_args().draws
    use_one_thread()

    datasets = [
        known
        for entry in read_folder(bundled.METABASE).entries
        if (known := entry.known())
        and not is_set_aside(known.family)
        and (known.features["nr_inst"] or 0) > TINY_ROWS
    ]
    features, families = matrix_of([d.features for d in datasets], NAMES), family_codes(datasets)
    closed: dict[str, list[float]] = {}
    for seed in range(draws):
        measured = score_table(datasets, METRICS[seed % len(METRICS)]).scores
        regret = regret_of(measured)
        scores = np.nanmax(measured, axis=1, keepdims=True) - regret
        order = np.random.default_rng([1, seed]).permutation(families.max() + 1)[families]
        train = order < np.sort(order)[TRAINING_DATASETS]
        gap = regret[~train, regret.mean(axis=0).argmin()].mean()
        for name, merits in designs(features[train], scores[train], features[~train], seed):
            left = regret_of_picks(merits, regret[~train]).mean()
            closed.setdefault(name, []).append(1 - left / gap)

    print(f"{draws} draws from {len(datasets)} datasets\n")
    print("| Design | Gap closed | Points behind (standard error) |\n|---|---|---|")
    for name, shares in closed.items():
        behind = 100 * np.subtract(closed["As shipped"], shares)
        print(f"| {name} | {np.mean(shares):.1%} | {behind.mean():.1f} ({sem(behind):.1f}) |")


if __name__ == "__main__":
    main()
