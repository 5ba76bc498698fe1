"""Writes tables whose labels have nothing to do with their columns, for the meta-base.

python -m benchmarks.noise FOLDER

They teach the rankers what a lucky probe looks like. Each is a family of its own, so the outer
folds of `samo evaluate` report on noise that the ranker never saw.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

# Rows, and the classes' shares.
SHAPES = [
    *((rows, (1, 1)) for rows in (50, 120, 300, 800, 2_000, 8_000)),
    *((rows, (7, 3)) for rows in (80, 500, 3_000)),
    *((rows, (9, 1)) for rows in (200, 1_000, 4_000)),
    *((rows, (49, 1)) for rows in (600, 2_500, 9_000)),
    *((rows, (599, 1)) for rows in (30_000, 200_000)),
    *((rows, (1, 1, 1)) for rows in (90, 1_500)),
    *((rows, (8, 4, 2, 1, 1)) for rows in (250, 700, 2_500)),
    (1_200, (1,) * 10),
]


def noise_table(rows: int, shares: tuple[int, ...], seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    draws = (
        lambda: rng.normal(size=rows).round(4),
        lambda: rng.lognormal(size=rows).round(3),
        lambda: rng.uniform(size=rows).round(4),
        lambda: rng.choice(list("abcdefgh")[: rng.integers(2, 9)], rows),
    )
    columns = {f"x{at}": draws[rng.integers(len(draws))]() for at in range(rng.integers(4, 20))}
    labels = rng.choice(len(shares), rows, p=np.divide(shares, sum(shares)))
    return pd.DataFrame(columns | {"target": labels.astype(str)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    names = [f"generated-noise-{seed:02}" for seed in range(len(SHAPES))]
    for seed, (name, shape) in enumerate(zip(names, SHAPES, strict=True)):
        noise_table(*shape, seed).to_parquet(folder / f"{name}.parquet")
    manifest = pd.DataFrame({"name": names, "family": names, "origin": "generated"})
    manifest.to_csv(folder / "manifest.csv", index=False)


if __name__ == "__main__":
    main()
