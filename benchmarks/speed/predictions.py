"""A stored predictor over HTTP: one row beside /healthz and Python, and a large file."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import httpx
import pandas as pd
import psutil

import samo
from benchmarks.speed.harness import Server, header, row, seconds, serving
from samo.bundled import EXAMPLE

CALLS = 500
LARGE_ROWS = 200_000


def compare(_corpus: Path) -> None:
    table = pd.read_csv(EXAMPLE).drop(columns="churned")
    with serving() as server, samo.Client(str(server.client.base_url)) as client:
        remote = client.fit(EXAMPLE, "churned")
        remote.save(server.home / "model.samo")
        route = f"predictors/{remote.id}/predictions"
        _time_one_row(server, route, table[:1])
        table.sample(LARGE_ROWS, replace=True, random_state=0).to_csv(
            path := server.home / "large.csv", index=False
        )
        _watch_a_large_file(server, route, path)


def _time_one_row(server: Server, route: str, one: pd.DataFrame) -> None:
    body = {"rows": json.loads(one.to_json(orient="records"))}
    calls: dict[str, Callable[[], object]] = {
        "/healthz": partial(server.client.get, "/healthz"),
        "One row in Python": partial(samo.load(server.home / "model.samo").predict_proba, one),
        "One row over HTTP": lambda: server.client.post(f"/v1/{route}", json=body).json()[
            "predictions"
        ],
    }
    header("Call", "Median, ms", "CPU of both sides, ms")
    for name, call in calls.items():
        call()
        before = _cpu_seconds(server)
        times = [seconds(call) for _ in range(CALLS)]
        row(name, 1000 * median(times), 1000 * (_cpu_seconds(server) - before) / CALLS)


def _cpu_seconds(server: Server) -> float:
    return time.process_time() + sum(psutil.Process(server.pid).cpu_times()[:2])


def _watch_a_large_file(server: Server, route: str, path: Path) -> None:
    process, waits = psutil.Process(server.pid), []
    before = most = process.memory_info().rss
    with ThreadPoolExecutor(1) as thread, httpx.Client(base_url=server.client.base_url) as other:
        answered = thread.submit(server.seconds_for, path, route)
        while not answered.done():
            waits.append(seconds(partial(other.get, "/healthz")))
            most = max(most, process.memory_info().rss)
            time.sleep(0.05)
    print()
    header("Rows", "Seconds", "Slowest /healthz meanwhile, ms", "Growth of the server, MB")
    row(f"{LARGE_ROWS:,}", answered.result(), 1000 * max(waits), (most - before) / 1e6)
