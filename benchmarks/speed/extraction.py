"""Times the 150 meta-features beside stock pymfe, and checks that their values agree.

Both sides get every row in the file's order, with the caps off, each in a fresh process that has
warmed up on a small table. Each may use both cores: samo by its threads, and pymfe by BLAS.
"""

import csv
import math
import multiprocessing
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import TYPE_CHECKING

from benchmarks.speed.memory import peak_megabytes

if TYPE_CHECKING:
    from samo.profiling.canonical import CanonicalTable

# Beyond these, stock pymfe takes minutes a table.
MOST_CELLS, MOST_CLASSES = 500_000, 50


@dataclass
class Run:
    values: dict[str, float]
    seconds: float
    megabytes: float
    disagreements: list[str] = field(default_factory=list)


def choose(corpus: Path, count: int, fewest_rows: int, most_rows: int) -> list[dict[str, str]]:
    """For each of `count` sizes in geometric steps, the nearest table of a family not yet used."""
    with (corpus / "manifest.csv").open(encoding="utf-8") as manifest:
        entries = [
            entry
            for entry in csv.DictReader(manifest)
            if fewest_rows <= int(entry["rows"]) <= most_rows
            and int(entry["rows"]) * int(entry["attributes"]) <= MOST_CELLS
            and int(entry["classes"]) <= MOST_CLASSES
        ]
    chosen = []
    for step in range(count):
        rows = fewest_rows * (most_rows / fewest_rows) ** (step / (count - 1))
        chosen.append(min(entries, key=lambda entry: abs(math.log(int(entry["rows"]) / rows))))
        entries = [entry for entry in entries if entry["family"] != chosen[-1]["family"]]
    return chosen


# The libraries are imported in the children only, so that each side's memory is its own.


def read(path: Path) -> "CanonicalTable":
    from samo.profiling.canonical import CanonicalTable
    from samo.tables.options import ReadOptions
    from samo.tables.reading import read_table

    dataset = read_table(path, ReadOptions(target="target")).dataset
    return CanonicalTable(dataset.matrix(), dataset.categorical, dataset.labels)


def timed(extract: Callable[["CanonicalTable"], dict[str, float]], table: "CanonicalTable") -> Run:
    import numpy as np

    cells = np.random.default_rng(0).random((200, 3))
    extract(type(table)(cells, np.zeros(3, bool), np.arange(200) % 2))
    start = time.perf_counter()
    values = extract(table)
    seconds = time.perf_counter() - start
    return Run(values, seconds, peak_megabytes(os.getpid()))


def run_samo(path: Path) -> Run:
    from samo.execution.pool import use_one_thread
    from samo.profiling.metafeatures.extraction import extract
    from samo.profiling.metafeatures.sample import NO_CAPS

    use_one_thread()  # of BLAS, as behind every door
    return timed(lambda table: extract(table, NO_CAPS, threads=None), read(path))


def run_stock(path: Path, ours: dict[str, float]) -> Run:
    from benchmarks import stock_pymfe

    table = read(path)
    run = timed(stock_pymfe.extract, table)
    run.disagreements = stock_pymfe.disagreements(table, ours, run.values)
    return run


def compare(corpus: Path) -> None:
    print("| Table | Rows | Columns | Classes | pymfe, s | samo, s | Faster ", end="")
    print("| pymfe, MB | samo, MB | Values that differ |")
    print("|---|" + "--:|" * 8 + "---|")
    gains, differing = [], 0
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for entry in choose(corpus, 12, 500, 5000):
            path = corpus / f"{entry['name']}.parquet"
            ours = pool.submit(run_samo, path).result()
            stock = pool.submit(run_stock, path, ours.values).result()
            gains.append(stock.seconds / ours.seconds)
            differing += len(stock.disagreements)
            print(
                f"| {entry['name']} | {entry['rows']} | {entry['attributes']} | {entry['classes']}",
                f"| {stock.seconds:.2f} | {ours.seconds:.2f} | {gains[-1]:.1f}x",
                f"| {stock.megabytes:.0f} | {ours.megabytes:.0f}",
                f"| {', '.join(stock.disagreements) or 'none'} |",
                flush=True,
            )
    print(f"\nGeometric mean: {geometric_mean(gains):.1f}x faster.", end=" ")
    print(f"On the last table, {ours.megabytes / stock.megabytes:.0%} of pymfe's peak memory.")
    if differing:
        raise SystemExit("Some values differ from stock pymfe's.")
