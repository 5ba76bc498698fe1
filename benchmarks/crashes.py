"""Kills a busy server at random moments, then looks for everything that it had acknowledged.

.ci/with-postgres ./run python -m benchmarks.crashes
"""

import argparse
import random
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from samo.execution.pool import use_one_thread
from samo.metabase.folder import write_folder
from samo.store.statuses import UNFINISHED
from tests.api.calls import post_table, start_fit
from tests.databases import KINDS, fresh_database
from tests.live import LiveServer
from tests.synthetic import make_metabase
from tests.waiting import eventually

CLIENTS = 4
OUT_OF_ATTEMPTS = "killed in every attempt"
SMALL_RETRAIN = {"metrics": ["accuracy"], "probe": True, "ants": 2, "iterations": 1}
NEW_ROWS = {"rows": [{"width": width, "height": 0, "colour": "red"} for width in (-1, 0.5, 2)]}


class Ledger:
    """What the server has acknowledged."""

    def __init__(self, client: httpx.Client) -> None:
        self.client = client
        self.answers: list[dict] = []
        self.jobs: list[str] = []
        self.predictors: list[str] = []
        self.predictions: list[tuple[str, bytes]] = []

    def recommend(self, **fields: object) -> None:
        response = post_table(self.client, **fields)
        answer = response.raise_for_status().json()
        self.answers.append(answer)
        if answer["verification"]:
            self.jobs.append(answer["verification"]["job_id"])

    def fit(self) -> None:
        response = start_fit(self.client).raise_for_status()
        self.predictors.append(response.headers["location"])
        self.jobs.append(response.json()["job_id"])

    def predict(self, predictor: str) -> httpx.Response:
        return self.client.post(f"{predictor}/predictions", json=NEW_ROWS)

    def note_a_prediction(self) -> None:
        predictor = random.choice(self.predictors)
        response = self.predict(predictor)
        if response.status_code != 409:  # which says that it is not trained yet
            self.predictions.append((predictor, response.raise_for_status().content))

    def start_job(self, number: int) -> None:
        if number == 1:
            response = self.client.post("/v1/admin/retrain", json=SMALL_RETRAIN)
        elif number == 5:
            response = post_table(self.client, path="/v1/admin/datasets")
        else:
            return self.recommend(verify_seconds=300, candidates="nb,lr")
        return self.jobs.append(response.raise_for_status().json()["id"])

    def keep_asking(self, answered: threading.Event) -> None:
        """Until the server dies. Its cache answers, so that most of the time goes on writing."""
        with suppress(httpx.TransportError):
            while True:
                self.recommend()
                self.note_a_prediction()
                answered.set()

    def statuses(self) -> Counter[str]:
        jobs = (self.client.get(f"/v1/jobs/{job}") for job in self.jobs)
        return Counter(map(_fate, jobs))

    def lost_answers(self) -> int:
        unverified = {"verification": None}
        return sum(
            self.client.get(f"/v1/recommendations/{answer['id']}").json() | unverified
            != answer | unverified
            for answer in self.answers
        )

    def changed_predictions(self) -> int:
        now = {predictor: self.predict(predictor).content for predictor in self.predictors}
        return sum(now[predictor] != then for predictor, then in self.predictions)

    def lost_predictors(self) -> int:
        """Each must predict, unless it says that it ran out of attempts."""
        return sum(
            not self.predict(predictor).is_success
            and _fate(self.client.get(predictor)) != OUT_OF_ATTEMPTS
            for predictor in self.predictors
        )


def _fate(response: httpx.Response) -> str:
    if not response.is_success:
        return "lost"
    job = response.json()
    return OUT_OF_ATTEMPTS if "The server died" in (job["error"] or "") else job["status"]


def crash_repeatedly(server: LiveServer, kills: int, chance: random.Random) -> Ledger:
    ledger = Ledger(server.client)
    server.wait_until_ready()
    ledger.fit()
    eventually(lambda: not ledger.statuses().keys() & UNFINISHED)
    for number in range(kills):
        server.wait_until_ready()
        answered = threading.Event()
        with ThreadPoolExecutor(CLIENTS) as threads:
            clients = [threads.submit(ledger.keep_asking, answered) for _ in range(CLIENTS)]
            try:
                answered.wait(60)
                if number % 2 == 0:
                    ledger.start_job(number // 2)
                elif number % 4 == 1:
                    ledger.fit()
                time.sleep(chance.uniform(0, 1))
            finally:
                server.kill()
        for client in clients:
            client.result()
        server.start()
    server.wait_until_ready()
    return ledger


def kill_the_workers_in_a_job(server: LiveServer, ledger: Ledger) -> None:
    ledger.start_job(0)
    ledger.fit()
    eventually(lambda: len(server.workers()) > 2)
    for worker in server.workers():
        with suppress(psutil.NoSuchProcess):
            worker.kill()


def survives(kind: str, metabase: Path, kills: int, seed: int) -> bool:
    started = time.monotonic()
    with (
        TemporaryDirectory() as folder,
        fresh_database(kind) as url,
        LiveServer(
            Path(folder), database_url=url, metabase=metabase, workers=1, niceness=0
        ) as server,
    ):
        ledger = crash_repeatedly(server, kills, random.Random(seed))
        kill_the_workers_in_a_job(server, ledger)
        lost = ledger.lost_answers()
        eventually(lambda: not ledger.statuses().keys() & UNFINISHED, 300)
        statuses = ledger.statuses()
        broken, changed = ledger.lost_predictors(), ledger.changed_predictions()
        uploads = len(list(server.scratch.glob("*/upload")) + list(server.scratch.glob("*/table")))
    print(
        f"{kind}: {kills} kills in {time.monotonic() - started:.0f} s. {lost} of "
        f"{len(ledger.answers)} answers lost or changed. Jobs: {dict(statuses)}. "
        f"{broken} of {len(ledger.predictors)} predictors lost, and "
        f"{changed} of {len(ledger.predictions)} predictions changed. "
        f"Uploads left on disk: {uploads}.",
        flush=True,
    )
    return not (lost or broken or changed or uploads) and set(statuses) <= {
        "succeeded",
        OUT_OF_ATTEMPTS,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    use_one_thread()
    # Side by side, since much of the time goes on waiting for leases to run out.
    with TemporaryDirectory() as folder, ThreadPoolExecutor() as threads:
        metabase = Path(folder)  # a small one, so that restarts and the retrain are quick
        write_folder(metabase, make_metabase(("accuracy", True)))
        runs = [
            threads.submit(survives, kind, metabase, options.kills, options.seed) for kind in KINDS
        ]
        sys.exit(not all(run.result() for run in runs))


if __name__ == "__main__":
    main()
