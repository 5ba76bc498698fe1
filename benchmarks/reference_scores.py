"""Compares the meta-base's accuracies with scores that were measured independently.

python -m benchmarks.reference_scores SCORES.csv [--evaluation JSON]

The file has the columns dataset, rows, candidate and accuracy. Only tables that both sides
scored whole are compared; the folds differ, so small tables differ by chance.
"""

import argparse
from pathlib import Path

import pandas as pd

from samo import bundled
from samo.catalogue.paper import PAPER
from samo.metabase.folder import read_folder
from samo.ranking.scorecard import Evaluation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scores", type=Path)
    parser.add_argument("--evaluation", type=Path, help="what `samo evaluate --json` printed")
    arguments = parser.parse_args()
    theirs = pd.read_csv(arguments.scores)
    ours = pd.DataFrame(
        (entry.info.name, entry.info.rows, algorithm, score.result.mean("accuracy"))
        for entry in read_folder(bundled.METABASE, ["classification"]).entries
        for algorithm, score in entry.scores.items()
    ).set_axis(["dataset", "rows", "candidate", "ours"], axis=1)
    print(f"{ours.ours.count():,} of {len(ours):,} scores are measured.\n")

    both = ours.merge(theirs).dropna(subset=["ours", "accuracy"])
    points = (100 * (both.ours - both.accuracy)).groupby(both.candidate)
    summary = points.agg(tables="size", mean_lead="mean", median_gap=lambda d: d.abs().median())
    print(summary.round(2))
    if arguments.evaluation:
        _compare_picks(both, Evaluation.model_validate_json(arguments.evaluation.read_bytes()))


def _compare_picks(both: pd.DataFrame, evaluation: Evaluation) -> None:
    """Their winner is the pick of a full cross-validation on other folds. Ours judge every pick."""
    theirs, ours = (
        both.pivot(index="dataset", columns="candidate", values=v) for v in ("accuracy", "ours")
    )
    regrets = []
    for outcome in evaluation.datasets:
        if outcome.name in theirs.index and theirs.loc[outcome.name].count() == theirs.shape[1]:
            other, best = theirs.loc[outcome.name], max(outcome.scores[name] for name in PAPER)
            regrets.append(
                {
                    name: best - outcome.scores[outcome.picks[name]]
                    for name in ("samo", "single_best")
                }
                | {"other_folds": best - ours.loc[outcome.name, other == other.max()].mean()}
            )
    points = 100 * pd.DataFrame(regrets)
    lead = points.other_folds - points.samo
    print(f"\nRegret in points on {len(points)} tables:\n{points.mean().round(2).to_string()}")
    print(f"samo leads the other folds by {lead.mean():.2f}, give or take {1.96 * lead.sem():.2f}.")


if __name__ == "__main__":
    main()
