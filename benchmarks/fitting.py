"""A fit's figures beside default LightGBM's, on one core. docs/training.md has the results.

    python -m benchmarks.fitting large [--rows N]      loss, time and memory on a large table
    python -m benchmarks.fitting one-row               the time to predict a row of a DataFrame
    python -m benchmarks.fitting deadlines [SECONDS]   how far each deadline is overrun

Python's clocks run on CPU time, as in benchmarks.automl, so imports wait until they are set.
"""

import argparse
import multiprocessing
import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

from benchmarks.automl.__main__ import ONE_CORE
from benchmarks.automl.clock import run_clocks_on_cpu_time
from benchmarks.speed.memory import peak_megabytes

TEST_ROWS = 20_000
SHAPES = [(1000, 20, 2), (10_000, 20, 2), (10_000, 100, 10), (200_000, 20, 2)]


def made_up(rows: int, columns: int = 20, classes: int = 2, categories: int = 0, seed: int = 0):
    """Each class's odds are a sum of waves and products of the first ten columns."""
    import numpy as np
    import pandas as pd

    rng, law = np.random.default_rng(seed), np.random.default_rng(99)
    cells = rng.normal(size=(columns, rows))
    logits = rng.gumbel(size=(classes, rows))
    for own in logits[1:]:
        for a, b, c in law.integers(10, size=(8, 3)):
            own += law.normal() * np.sin(2 * cells[a]) + law.normal() * cells[b] * (cells[c] > 0)
    X = pd.DataFrame(cells.T, columns=[f"x{at}" for at in range(columns)], copy=False)
    for name in X.columns[:categories]:
        X[name] = pd.cut(X[name], [-9, -1, 0, 1, 9], labels=list("abcd"))
    return X, logits.argmax(axis=0)


def model_of(name: str, **arguments):
    if name == "lightgbm":
        from lightgbm import LGBMClassifier

        return LGBMClassifier(n_jobs=1, verbose=-1)
    from samo import SamoClassifier

    return SamoClassifier("log_loss", **arguments)


def loss_of(model, columns: int = 20, classes: int = 2) -> float:
    from sklearn.metrics import log_loss

    X, y = made_up(TEST_ROWS, columns, classes, seed=1)
    return log_loss(y, model.predict_proba(X))


def on_a_large_table(name: str, rows: int) -> tuple[float, float, int]:
    model_of(name).fit(*made_up(200))
    X, y = made_up(rows)
    started = time.process_time()
    model = model_of(name).fit(X, y)
    seconds = time.process_time() - started
    return loss_of(model), seconds, peak_megabytes(os.getpid())


def large(arguments: argparse.Namespace) -> tuple[list[str], list[list[str]]]:
    rows = []
    for name in ("lightgbm", "samo"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            loss, seconds, memory = fresh.submit(on_a_large_table, name, arguments.rows).result()
        rows.append([name, f"{loss:.4f}", f"{seconds:.1f}", str(memory)])
    return ["", "Log loss", "CPU seconds", "Peak MB, table included"], rows


def one_row(arguments: argparse.Namespace) -> tuple[list[str], list[list[str]]]:
    def milliseconds(name: str, X, y) -> float:
        model, times = model_of(name).fit(X, y), []
        for row in [X[at : at + 1] for at in range(200)]:
            started = time.process_time()
            model.predict_proba(row)
            times.append(time.process_time() - started)
        return 1000 * statistics.median(times)

    rows = []
    for size in arguments.rows:
        for categories in (0, 5):
            table = made_up(size, categories=categories)
            theirs, ours = (milliseconds(name, *table) for name in ("lightgbm", "samo"))
            figures = [f"{theirs:.2f}", f"{ours:.2f}", f"{ours / theirs:.1f}"]
            rows.append([f"{size:,}", str(categories), *figures])
    return ["Training rows", "Categories of 20", "LightGBM, ms", "samo, ms", "Ratio"], rows


def deadlines(arguments: argparse.Namespace) -> tuple[list[str], list[list[str]]]:
    model_of("samo").fit(*made_up(200))
    rows = []
    for size, columns, classes in SHAPES:
        X, y = made_up(size, columns, classes)
        for seconds in arguments.seconds:
            started = time.monotonic()
            model = model_of("samo", seconds=seconds).fit(X, y)
            taken, loss = time.monotonic() - started, loss_of(model, columns, classes)
            shape = f"{size:,} by {columns}, {classes} classes"
            rows.append([shape, f"{seconds:g}", f"{taken:.2f}", f"{loss:.4f}"])
    return ["Table", "Deadline", "Seconds taken", "Log loss"], rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("large")
    command.set_defaults(command=large)
    command.add_argument("--rows", type=int, default=1_000_000)
    command = commands.add_parser("one-row")
    command.set_defaults(command=one_row)
    command.add_argument("--rows", type=int, nargs="+", default=[1000, 10_000])
    command = commands.add_parser("deadlines")
    command.set_defaults(command=deadlines)
    command.add_argument("seconds", type=float, nargs="*", default=[2, 10, 60])
    arguments = parser.parse_args()

    os.environ.update(dict.fromkeys(ONE_CORE, "1"))
    run_clocks_on_cpu_time()
    header, rows = arguments.command(arguments)
    from benchmarks.quality import print_table

    print_table("On one core", header, rows)


if __name__ == "__main__":
    main()
