"""Many requests: clients at once, a long history, and the whole corpus."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from statistics import median

import pandas as pd
import sqlalchemy as sa

from benchmarks.speed.doors import generate
from benchmarks.speed.harness import Server, header, row, seconds, serving
from samo.store.schema import recommendations

REQUESTS = 24


def compare_clients(_corpus: Path) -> None:
    header("Clients", "Answers a second", "Slowest /healthz, ms", "Slowest history, ms")
    with serving() as server:
        for clients in (1, 8):
            paths = [server.home / f"{number}.csv" for number in range(REQUESTS)]
            for number, path in enumerate(paths):
                generate("small", seed=100 * clients + number).to_csv(path, index=False)
            health, history = [], []
            with ThreadPoolExecutor(clients) as threads:
                start = time.perf_counter()
                tasks = [threads.submit(server.seconds_for, path) for path in paths]
                while not all(task.done() for task in tasks):
                    health.append(_milliseconds(server, "/healthz"))
                    history.append(_milliseconds(server, "/v1/recommendations"))
                    time.sleep(0.1)
                rate = len([task.result() for task in tasks]) / (time.perf_counter() - start)
            row(clients, rate, round(max(health)), round(max(history)))


def compare_history(_corpus: Path) -> None:
    header("Entries", "A page, ms", "A filtered page, ms")
    with serving() as server:
        generate("small", seed=0).to_csv(path := server.home / "table.csv", index=False)
        server.seconds_for(path)
        for entries in (100, 100_000):
            _copy_entry_until(server, entries)
            urls = ("/v1/recommendations", "/v1/recommendations?metric=accuracy&dataset=table.csv")
            row(entries, *(median(_milliseconds(server, url) for _ in range(200)) for url in urls))


def post_corpus(corpus: Path) -> None:
    manifest, times = pd.read_csv(corpus / "manifest.csv"), {}
    with serving() as server:
        for entry in manifest.itertuples():
            response = server.post(corpus / f"{entry.name}.parquet")
            times[entry.name] = response.elapsed.total_seconds()
            dataset = response.json().get("dataset", {})
            found = (response.status_code, dataset.get("rows"), dataset.get("classes"))
            if found != (201, entry.rows, entry.classes):
                raise SystemExit(f"{entry.name} does not match its manifest: {response.text}")
    usual, slowest = median(times.values()), max(times, key=times.get)
    print(f"All {len(times)} tables answered 201 with the rows and classes of the manifest.")
    print(f"The median took {usual:.2f} s, and the slowest, {slowest},", end=" ")
    print(f"{times[slowest]:.2f} s: {times[slowest] / usual:.1f} times as long.")


def _milliseconds(server: Server, url: str) -> float:
    return 1000 * seconds(lambda: server.client.get(url).raise_for_status())


def _copy_entry_until(server: Server, entries: int) -> None:
    """Straight into the database, since posting this many would take hours."""
    engine = sa.create_engine(f"sqlite:///{server.home / 'samo.db'}")
    with engine.begin() as connection:
        first = connection.execute(recommendations.select()).mappings().first()
        present = connection.scalar(sa.select(sa.func.count()).select_from(recommendations))
        copies = [
            {**first, "id": f"copy{n}", "created_at": first["created_at"] - timedelta(seconds=n)}
            for n in range(present, entries)
        ]
        connection.execute(recommendations.insert(), copies)
    engine.dispose()
