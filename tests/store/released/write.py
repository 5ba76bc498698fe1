"""Writes a small populated database of today's schema as SQL. A released one is never rewritten.

./run python -m tests.store.released.write
"""

import hashlib
import io
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from samo.app.answers import Question
from samo.app.measuring import Source, profile_here
from samo.app.server import Server
from samo.app.service import Service
from samo.app.trainer import FitRequest
from samo.app.verifying import VerifyRequest
from samo.jobs import queue
from samo.metabase.entries import Entry, Measurement, pack_snapshot, snapshot_of
from samo.metabase.ranker import Plan
from samo.ranking.training import train_ranker
from samo.settings import Settings
from samo.store import datasets, files, keys, rankers, schema
from samo.tables.options import Limits, ReadOptions
from samo.tasks.options import SplitOptions
from tests.synthetic import TINY_SEARCH, make_csv, make_entry
from tests.waiting import eventually


def populate(service, folder):
    snapshot = snapshot_of(map(make_entry, range(30)))
    own = make_entry(0, name="own")
    features = {"features": Measurement.entering("features", {"nr_inst": 80})}
    with service.database.writing() as connection:
        rankers.save(connection, "own", train_ranker(snapshot, Plan(**TINY_SEARCH)), snapshot)
        rankers.activate(connection, "own")
        datasets.save(connection, [Entry(own.info, features, {"nb": own.scores["nb"]})])
        files.put(connection, schema.samples, "own", io.BytesIO(b"a,b"))
        connection.execute(schema.shipped_datasets.insert().values(name="gone", untouched=False))
        keys.create(connection, "alice")
        digest = hashlib.sha256(b"samo_example").hexdigest()
        connection.execute(schema.keys.update().values(id="key-1", digest=digest))

    def start(connection, answer):
        request = VerifyRequest.of(answer, SplitOptions(), 10, exhaustive=False)
        return queue.enqueue(connection, "verify", request, io.BytesIO(b"a,b"), "key-1")

    (folder / "table.csv").write_bytes(make_csv())
    table = Source(folder / "table.csv", "table.csv", ReadOptions(), Limits()).read()
    question = Question(candidates=["nb", "lr"])
    store_a_predictor(service, folder / "table.csv")  # first, or its server would run the race
    service.recommend(question, lambda k: profile_here(table, k), start=start, key_id="key-1")
    with service.database.writing() as connection:  # a whole snapshot would dwarf the rest
        connection.execute(schema.snapshots.update().values(content=pack_snapshot(snapshot_of([]))))


def store_a_predictor(service, table):
    request = FitRequest(name="t", question={"candidates": "nb"}, options={}, wish={})
    with Server(service) as server, table.open("rb") as file:
        started = server.start_fit(request, file, None, "key-1")
        eventually(lambda: server.host.find(started.id, None).status == "succeeded")


def inserts(sqlite):
    for table in schema.metadata.sorted_tables:
        names = [f'"{column.name}"' for column in table.c]
        # PostgreSQL takes '1' for a boolean, but not 1.
        quoted = [
            f"quote(CAST({name} AS TEXT))" if str(column.type) == "BOOLEAN" else f"quote({name})"
            for name, column in zip(names, table.c, strict=True)
        ]
        for row in sqlite.execute(f"SELECT {', '.join(quoted)} FROM {table.name}"):
            yield f"INSERT INTO {table.name} ({', '.join(names)}) VALUES ({', '.join(row)});\n"


if __name__ == "__main__":
    with TemporaryDirectory() as home, Service(Settings(home=home, metabase=home)) as service:
        populate(service, Path(home))
        with closing(sqlite3.connect(Path(home, "samo.db"))) as sqlite:
            Path(__file__).with_name(f"{schema.REVISION}.sql").write_text("".join(inserts(sqlite)))
