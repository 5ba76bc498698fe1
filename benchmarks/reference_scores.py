"""Compares the meta-base's accuracies with scores that were measured independently.

python -m benchmarks.reference_scores SCORES.csv

The file has the columns dataset, rows, candidate and accuracy. Only tables that both sides
scored whole are compared; the folds differ, so small tables differ by chance.
"""

import argparse
from pathlib import Path

import pandas as pd

from samo import bundled
from samo.metabase.folder import read_folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scores", type=Path)
    theirs = pd.read_csv(parser.parse_args().scores)
    ours = pd.DataFrame(
        (entry.info.name, entry.info.rows, algorithm, score.result.mean("accuracy"))
        for entry in read_folder(bundled.METABASE).entries
        for algorithm, score in entry.scores.items()
    ).set_axis(["dataset", "rows", "candidate", "ours"], axis=1)
    print(f"{ours.ours.count():,} of {len(ours):,} scores are measured.\n")

    both = ours.merge(theirs).dropna(subset=["ours", "accuracy"])
    points = (100 * (both.ours - both.accuracy)).groupby(both.candidate)
    summary = points.agg(tables="size", mean_lead="mean", median_gap=lambda d: d.abs().median())
    print(summary.round(2))


if __name__ == "__main__":
    main()
