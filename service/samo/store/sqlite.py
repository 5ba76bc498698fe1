"""What SQLite needs to serve several writers, and to really forget what was erased."""

import sqlite3
import time
from contextlib import closing, suppress
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

_PATIENCE = "busy_timeout = 30000"
_PRAGMAS = (
    _PATIENCE,
    "journal_mode = WAL",  # readers never wait for the writer
    "synchronous = FULL",  # what was acknowledged outlasts a power cut
    "foreign_keys = ON",
    "secure_delete = ON",
    f"journal_size_limit = {2**24}",  # or the log stays as large as the largest upload
)
_PAUSES = (0, 0.01, 0.03, 0.1, 0.3)


def create_engine(url: sa.URL) -> sa.Engine:
    """Transactions that write must have the execution option `writes`."""
    # No cap on connections: a writer borrows a second, while the others queue behind it.
    engine = sa.create_engine(url, hide_parameters=True, poolclass=sa.QueuePool, max_overflow=-1)
    sa.event.listen(engine, "connect", _configure)
    sa.event.listen(engine, "begin", _begin)
    return engine


def shrink_on_delete(engine: sa.Engine) -> None:
    """Rewrites the file once. If there is no room for that now, the next start does it."""
    with suppress(sqlite3.OperationalError), closing(engine.raw_connection()) as connection:
        if not _pragma(connection, "auto_vacuum"):
            _pragma(connection, "auto_vacuum = FULL")
            connection.cursor().execute("VACUUM")


def checkpoint(engine: sa.Engine) -> None:
    """Copies what is committed from the log to the database, and holds nobody up."""
    with suppress(sqlite3.OperationalError), closing(engine.raw_connection()) as connection:
        _pragma(connection, "wal_checkpoint(PASSIVE)")


class WriteAheadLog:
    """`secure_delete` zeroes the freed pages, but the log has their old copies."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._holds_erased_rows = True  # as it may after a crash

    def empty(self, *, erased: bool) -> None:
        """Call it after each write. It outwaits short readers, and leaves long ones for later."""
        if not (erased or self._holds_erased_rows):
            return
        self._holds_erased_rows = False
        for pause in _PAUSES if erased else (0,):
            time.sleep(pause)
            if self._truncate():
                return
        self._holds_erased_rows = True

    def _truncate(self) -> bool:
        """SQLite locks writers out while it copies and waits, so it is left neither to do."""
        checkpoint(self._engine)
        with (
            suppress(sqlite3.OperationalError),
            closing(self._engine.raw_connection()) as connection,
        ):
            try:
                _pragma(connection, "busy_timeout = 0")
                return not _pragma(connection, "wal_checkpoint(TRUNCATE)")
            finally:
                _pragma(connection, _PATIENCE)
        return False


def _pragma(connection: Any, text: str) -> object:
    rows = connection.execute(f"PRAGMA {text}").fetchall()
    return rows and rows[0][0]


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # the driver would commit schema changes by itself
    for pragma in _PRAGMAS:
        _pragma(connection, pragma)


def _begin(connection: Connection) -> None:
    # A writer takes its lock first: SQLite fails one that asks for it after reading.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
