"""The ranker's order of training against the best fixed order, at equal time.

    python -m benchmarks.order UNSEEN WHOLE PREDICTIONS

UNSEEN is an exported meta-base without the set-aside families, whose rankers are judged. WHOLE is
one with them, and PREDICTIONS the folder that `samo metabase add --keep-predictions` filled for it.
Nothing is trained: blends are made of the stored out-of-fold predictions, on one half of the rows
to be scored on the other. The fixed order is chosen on design tables, and both are judged on the
set-aside ones, with the loss of benchmarks.automl.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.automl.draw import check_unseen
from benchmarks.automl.report import LOSS_OFFSET
from benchmarks.automl.tasks import task_of
from benchmarks.quality import print_table
from samo.catalogue.registry import CATALOGUE
from samo.catalogue.rows import softmax
from samo.ensemble.judging import mean_interval
from samo.metabase.folder import read_folder
from samo.metabase.snapshot import KnownDataset
from samo.predictors import planning
from samo.predictors.classification import TrueClasses, logits_of_probabilities
from samo.predictors.mixing import mix
from samo.predictors.prospects import prospects_of
from samo.ranking.advisor import Advisor
from samo.ranking.evaluation import is_set_aside
from samo.tables.report import TableReport

BUDGETS = (0.125, 0.25, 0.5, 1)
"""As shares of the default one."""
DESIGN_TABLES = 60
FIXED_STEPS = 6
FOLDS = planning.Layout(5, 5)


class Replay:
    """One table's stored predictions, and what its candidates really cost."""

    def __init__(self, dataset: KnownDataset, folder: Path) -> None:
        stored = {path.stem: dict(np.load(path)) for path in sorted(folder.glob("*.npz"))}
        stored = {name: own for name, own in stored.items() if name in dataset.seconds}
        self.dataset, self.labels = dataset, next(iter(stored.values()))["labels"]
        self.logits = {
            n: logits_of_probabilities(own["probabilities"]) for n, own in stored.items()
        }
        self.task = task_of(pd.Series(self.labels))
        rows, classes = len(self.labels), int(self.labels.max()) + 1
        self.shape = planning.Shape(rows, round((dataset.features["t2"] or 0) * rows), classes)
        self.blend_loss = cache(self._blend_loss)

    def samos_order(self, advisors: dict[str, Advisor] | None, share: float) -> list[str]:
        names, ranking, metric = [n for n in CATALOGUE if n in self.logits], [], self.task.metric
        if advisors:
            counts = {str(at): int(count) for at, count in enumerate(np.bincount(self.labels))}
            table = {"rows": self.shape.rows, "classes": len(counts), "class_counts": counts}
            report = TableReport(name=self.dataset.name, target="class", columns=(), **table)
            features, probe = self.dataset.features, self.dataset.probe
            ranking = advisors[metric].advise(features, probe, report, names).ranking
        prospects = prospects_of([CATALOGUE[name] for name in names], ranking, metric, self.shape)
        return [each.name for each in planning.order(prospects, self.budget(share) / FOLDS.folds)]

    def budget(self, share: float) -> float:
        return share * planning.default_budget(self.shape)

    def follow(self, order: Sequence[str], share: float) -> tuple[float, float]:
        """The logarithms of the loss and of the seconds, for those that the budget pays for."""
        seconds, blank = self.dataset.seconds, planning.Prospect("", "", 0, 0)
        known = [replace(blank, name=n, seconds=seconds[n]) for n in order if n in self.logits]
        if not (paid := planning.within(known, FOLDS, self.budget(share))):
            return 0, 0
        loss = self.blend_loss(frozenset(each.name for each in paid))
        return np.log(loss + LOSS_OFFSET), np.log(sum(map(FOLDS.seconds, paid)))

    def _blend_loss(self, names: frozenset[str]) -> float:
        truth = TrueClasses(self.labels, np.ones(len(self.labels)))
        halves = np.argsort(np.argsort(self.labels, kind="stable")) % 2 == 0
        probabilities = np.empty((len(halves), self.shape.classes))
        for half in (halves, ~halves):
            mixture = mix({name: self.logits[name][~half] for name in sorted(names)}, truth[~half])
            probabilities[half] = softmax(
                mixture({name: self.logits[name][half] for name in names})
            )
        return self.task.loss(self.labels, probabilities)


def best_fixed_order(tables: Sequence[Replay], share: float) -> list[str]:
    """Greedy: each place goes to the candidate that then gives the least loss for the budget."""
    order, rest = [], [name for name, candidate in CATALOGUE.items() if candidate.tuned]
    for _ in range(FIXED_STEPS):
        losses = {n: sum(table.follow([*order, n], share)[0] for table in tables) for n in rest}
        rest.sort(key=losses.get)
        order.append(rest.pop(0))
    return order + rest


def compare(
    tables: Sequence[Replay], ours: Callable[[Replay], list[str]], fixed: list[str], share: float
) -> list[str]:
    gaps = np.array([np.subtract(t.follow(ours(t), share), t.follow(fixed, share)) for t in tables])
    families = pd.factorize(pd.Series([table.dataset.family for table in tables]))[0]
    (loss, seconds), (low, high) = np.exp(gaps.mean(0)), np.exp(mean_interval(gaps[:, 0], families))
    return [f"{loss:.3f} ({low:.3f} to {high:.3f})", f"{seconds:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("unseen", "whole", "predictions"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    check_unseen(arguments.unseen, set())
    unseen = read_folder(arguments.unseen)
    advisors = {
        model.plan.metric: Advisor(model, unseen.snapshots[model.snapshot_id])
        for model in unseen.models
        if model.plan.probe and model.plan.metric in ("roc_auc", "log_loss")
    }
    stored = [
        (dataset, folder)
        for entry in read_folder(arguments.whole).entries
        if (dataset := entry.known()) and not dataset.is_noise
        if (folder := arguments.predictions / entry.info.sample_digest).is_dir()
    ]
    judged = [Replay(*each) for each in stored if is_set_aside(each[0].family)]
    others = [each for each in stored if not is_set_aside(each[0].family)]
    drawn = np.random.default_rng(0).permutation(len(others))[:DESIGN_TABLES]
    design, rows = [Replay(*others[at]) for at in drawn], []
    for share in BUDGETS:
        fixed = best_fixed_order(design, share)
        for title, asked in {"With the ranker": advisors, "Without it": None}.items():
            ours = partial(Replay.samos_order, advisors=asked, share=share)
            rows.append(
                [f"{share:g}", title, *compare(judged, ours, fixed, share), " ".join(fixed[:4])]
            )
    title = f"samo's order as a ratio to the best fixed one, on {len(judged)} tables; 95% intervals"
    print_table(title, ["Budget", "Order", "Loss", "Time", "The fixed order begins"], rows)


if __name__ == "__main__":
    main()
