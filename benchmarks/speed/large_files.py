"""Time and memory of a POST of a long CSV, against `pandas.read_csv` of the same file."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
from pyarrow import csv

from benchmarks.speed.harness import Server, header, row, seconds, serving
from benchmarks.speed.memory import peak_megabytes, reset_peak

REPEATS = 5


def compare(_corpus: Path) -> None:
    print("Allowed is three times pandas, plus a 2,000-row request and the upload alone.")
    print(f"Times are medians of {REPEATS} different files, and memory is the largest growth.\n")
    titles = ("pandas, s", "Upload, s", "Allowed, s", "POST, s", "pandas, MB", "POST, MB")
    header("Rows x 20", *titles)
    for rows in (100_000, 1_000_000):
        with serving() as server, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as p:
            runs = np.array([measure(server, p, rows, seed) for seed in range(REPEATS)])
        usual, pandas_seconds, upload, ours = np.median(runs[:, :4], axis=0)
        allowed = 3 * pandas_seconds + usual + upload
        row(f"{rows:,}", pandas_seconds, upload, allowed, ours, *map(int, runs[:, 4:].max(axis=0)))


def measure(server: Server, peer: ProcessPoolExecutor, rows: int, seed: int) -> list[float]:
    usual = server.seconds_for(write_table(2_000, seed, server.home))
    path = write_table(rows, seed, server.home)
    pandas_seconds, pandas_megabytes = peer.submit(read_with_pandas, path).result()
    # An unknown metric is refused once the file has arrived.
    upload = seconds(lambda: server.post(path, metric="none"))

    family = [server.pid, *(child.pid for child in psutil.Process(server.pid).children())]
    before = sum(map(reset_peak, family))
    ours = server.seconds_for(path)
    megabytes = sum(map(peak_megabytes, family)) - before
    return [usual, pandas_seconds, upload, ours, pandas_megabytes, megabytes]


def write_table(rows: int, seed: int, folder: Path) -> Path:
    rng = np.random.default_rng(seed)
    cells = rng.normal(size=(19, rows)).round(4)
    labels = np.where(cells[0] * cells[1] + cells[2] > rng.normal(size=rows), "yes", "no")
    path = folder / f"{rows}.csv"
    columns = {f"x{number}": column for number, column in enumerate(cells)}
    csv.write_csv(pa.table(columns | {"target": labels}), path)
    return path


def read_with_pandas(path: Path) -> tuple[float, int]:
    pid = psutil.Process().pid
    before = reset_peak(pid)
    return seconds(lambda: pd.read_csv(path)), peak_megabytes(pid) - before
