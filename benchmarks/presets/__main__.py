"""Searches for the modern candidates' presets. docs/catalogue.md has the method.

    python -m benchmarks.presets DRAWN STORE [--text TEXT]

DRAWN is a folder of design tables that `benchmarks.automl` drew and ran LightGBM on, STORE keeps
the predictions, and TEXT is the folder of text tables, if any were drawn.
"""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.automl.results import is_regression
from benchmarks.presets.measuring import Split, measure
from benchmarks.presets.pool import pool
from benchmarks.presets.selection import AmountOutcomes, Outcomes, select
from samo.ranking.evaluation import is_set_aside

STEPS = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("drawn", "store"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--text", type=Path)
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    listed = pd.read_csv(arguments.drawn / "tables.csv")
    if listed.family.map(is_set_aside).any():
        raise SystemExit("These tables include set-aside families. Draw design ones.")
    regression, texts = is_regression(listed), {}
    if arguments.text:
        texts = pd.read_csv(arguments.text / "manifest.csv", index_col="name").text_columns
    baseline = pd.read_csv(arguments.drawn / "results" / "lightgbm.csv", index_col="table").loss
    arguments.store.mkdir(parents=True, exist_ok=True)

    tables = []
    for name in listed.table:
        split = Split(arguments.drawn / "splits", name, [texts[name]] if name in texts else [])
        measured = {
            preset.name: measure(split, preset, arguments.store) for preset in pool(regression)
        }
        tables.append((AmountOutcomes if regression else Outcomes)(split, measured))
        print(name, flush=True)
    found = select(tables, baseline[listed.table].to_numpy(), STEPS)
    stored = Path(__file__).with_name("regression.csv" if regression else "results.csv")
    found.to_csv(arguments.out or stored, float_format="%.3f")
    print(found.to_string(float_format="%.3f"))


if __name__ == "__main__":
    main()
