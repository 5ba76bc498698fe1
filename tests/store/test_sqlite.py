import io
import sqlite3
from contextlib import closing

import pytest
from pydantic import BaseModel

from samo.errors import DatabaseError
from samo.jobs import queue
from samo.store import sqlite
from samo.store.database import Database

ROWS = b"hush,cell\n" * 500_000


class Request(BaseModel):
    pass


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path}/samo.db"


def upload(connection):
    return queue.enqueue(connection, "verify", Request(), io.BytesIO(ROWS)).id


def upload_and_erase(database, meanwhile=lambda: None):
    with database.writing() as connection:
        job_id = upload(connection)
    meanwhile()
    with database.writing() as connection:
        queue.cancel(connection, job_id)


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.glob("samo.db*") if "shm" not in path.name)


def test_a_long_reader_delays_the_erasing_but_no_writer(database, tmp_path, monkeypatch):
    patience, pragma = [], sqlite._pragma

    def spy(connection, text):
        if "TRUNCATE" in text:
            patience.append(pragma(connection, "busy_timeout"))
        return pragma(connection, text)

    monkeypatch.setattr(sqlite, "_pragma", spy)
    with database.reading() as reader:
        upload_and_erase(database, lambda: queue.count(reader))
        with database.writing() as connection:
            assert pragma(connection.connection, "busy_timeout") > 0
    assert set(patience) == {0}
    with database.writing():
        pass
    assert b"hush" not in stored(tmp_path)


def test_an_upload_that_does_not_fit_leaves_no_row(database, tmp_path):
    def overfill():
        with database.writing() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 1100")
            upload(connection)

    with pytest.raises(DatabaseError, match="full"):
        overfill()
    assert b"hush" not in stored(tmp_path)


def test_erasing_gives_the_disk_back_also_in_a_file_that_never_shrank(database_url, tmp_path):
    Database(database_url).close()
    with closing(sqlite3.connect(tmp_path / "samo.db")) as older:
        older.executescript("PRAGMA auto_vacuum = NONE; VACUUM")
    with closing(Database(database_url)) as database:
        upload_and_erase(database)
        assert len(stored(tmp_path)) < len(ROWS) / 10
