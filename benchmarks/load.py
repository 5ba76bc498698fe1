"""Sends mixed requests from 16 clients during a retrain, and watches statuses and memory.

./run python -m benchmarks.load
"""

import argparse
import random
import sys
import time
from collections import Counter, defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import httpx

from samo.store.statuses import UNFINISHED
from tests.api.calls import bearer, post_table, start_fit
from tests.databases import KINDS, fresh_database
from tests.live import LiveServer
from tests.synthetic import make_csv
from tests.waiting import eventually

CLIENTS = 16
ROUNDS = 10
MOST_GROWTH = 0.1
ENDLESS_RETRAIN = {"ants": 100, "iterations": 2000}
MIX = {
    "new table": 5,
    "known table": 20,
    "meta-features": 5,
    "bad table": 5,
    "history": 20,
    "entry": 20,
    "delete": 5,
    "datasets": 5,
    "models": 5,
    "metrics": 5,
    "wrong key": 5,
    "fit": 1,
    "predict a row": 20,
    "predict a file": 3,
}
ROW = {"width": 1, "height": 0, "colour": "red"}


class Traffic:
    def __init__(self, client: httpx.Client, key: str) -> None:
        self._client = client
        self._key = bearer(key)
        self._entries: deque[str] = deque()
        self.statuses: Counter[int] = Counter()
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.faults = 0
        self._fits = [start_fit(client, self._key).raise_for_status().headers["location"]]
        self._predictions = f"{self._fits[0]}/predictions"
        self._replies: defaultdict[str, set[bytes]] = defaultdict(set)

    def wait_for_fits(self) -> Counter[str]:
        def ended() -> Counter[str] | None:
            statuses = Counter(self._client.get(fit).json()["status"] for fit in self._fits)
            return None if statuses.keys() & UNFINISHED else statuses

        return eventually(ended, 600)

    def predicts_alike(self) -> bool:
        return all(len(replies) == 1 for replies in self._replies.values())

    def send(self, numbers: range) -> None:
        with ThreadPoolExecutor(CLIENTS) as threads:
            for kind, response in threads.map(self._one, numbers):
                self.statuses[response.status_code] += 1
                self.seconds[kind].append(response.elapsed.total_seconds())
                self.faults += response.is_server_error

    def _one(self, number: int) -> tuple[str, httpx.Response]:
        chance = random.Random(number)
        [kind] = chance.choices(list(MIX), list(MIX.values()))
        response = self._call(kind, number, chance.choice(list(self._entries) or ["/v1/jobs/none"]))
        if response.status_code == 201:
            self._entries.append(response.headers["location"])
        elif response.status_code == 202:
            self._fits.append(response.headers["location"])
        elif kind.startswith("predict"):
            self._replies[kind].add(response.content)
        return kind, response

    def _call(self, kind: str, number: int, entry: str) -> httpx.Response:
        client, key = self._client, self._key
        match kind:
            case "new table" | "known table":
                seed = number if kind == "new table" else number % 4
                return post_table(client, make_csv(seed), headers=key)
            case "meta-features":
                return post_table(client, make_csv(number), path="/v1/meta-features", headers=key)
            case "bad table":
                return post_table(client, b"one column\n1\n", headers=key)
            case "entry" | "delete":
                return client.request("GET" if kind == "entry" else "DELETE", entry, headers=key)
            case "wrong key":
                return client.get(entry, headers=bearer("wrong"))
            case "fit":
                return start_fit(client, key, make_csv(number))
            case "predict a row":
                return client.post(self._predictions, json={"rows": [ROW]}, headers=key)
            case "predict a file":
                return post_table(client, path=self._predictions, headers=key)
            case "metrics":
                return client.get("/metrics", headers=key)
        path = "recommendations" if kind == "history" else kind
        return client.get(f"/v1/{path}", params={"limit": 10}, headers=key)


def megabytes(processes: list) -> int:
    return round(sum(process.memory_info().rss for process in processes) / 1e6)


def holds_up(server: LiveServer, requests: int) -> bool:
    server.wait_until_ready()
    client, serving = server.client, [server.process, *server.workers()]
    traffic = Traffic(client, server.create_key("load"))
    job = client.post("/v1/admin/retrain", json=ENDLESS_RETRAIN).headers["location"]
    eventually(lambda: client.get(job).json()["status"] != "queued")
    traffic.wait_for_fits()
    started, memory = time.monotonic(), []
    for part in range(ROUNDS):
        traffic.send(range(part, requests, ROUNDS))
        memory.append(megabytes(serving))
    took, fits = time.monotonic() - started, traffic.wait_for_fits()
    retrain = client.get(job).json()["status"]
    growth = memory[-1] / memory[ROUNDS // 2 - 1] - 1

    print(f"{requests} requests in {took:.0f} s. The retrain is {retrain}.")
    print(f"Statuses: {dict(sorted(traffic.statuses.items()))}")
    print(f"Fits: {dict(fits)}. The same rows got the same predictions: {traffic.predicts_alike()}")
    print(f"MB in the server and its request workers, after each tenth: {memory}")
    print(f"Growth in the second half: {growth:.1%}")
    for kind, seconds in sorted(traffic.seconds.items()):
        slow = quantiles(seconds, n=20, method="inclusive")[-1]
        print(f"{kind:14} median {median(seconds):.3f} s, 95% within {slow:.3f} s")
    sound = not traffic.faults and set(fits) == {"succeeded"} and traffic.predicts_alike()
    return sound and retrain == "running" and growth < MOST_GROWTH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--database", choices=KINDS, default="sqlite")
    options = parser.parse_args()
    with (
        TemporaryDirectory() as folder,
        fresh_database(options.database) as url,
        LiveServer(Path(folder), database_url=url) as server,
    ):
        sys.exit(not holds_up(server, options.requests))


if __name__ == "__main__":
    main()
