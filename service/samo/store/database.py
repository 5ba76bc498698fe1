"""Connections, transactions and migrations."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from importlib import import_module
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from samo import bundled
from samo.errors import UnavailableError
from samo.store.schema import REVISION

_ERASED = "erased"
_SQLITE_PRAGMAS = (
    "busy_timeout = 30000",
    "journal_mode = WAL",  # readers never wait for the writer
    "synchronous = NORMAL",
    "foreign_keys = ON",
    "secure_delete = ON",
)


class Database:
    """Opening one migrates it. `fill` runs in the transaction that creates the tables."""

    def __init__(self, url: str | sa.URL, fill: Callable[[Connection], object]) -> None:
        self._log_holds_erased_rows = False
        try:
            self._engine = sa.create_engine(url, hide_parameters=True)
            if self._engine.dialect.name == "sqlite":
                sa.event.listen(self._engine, "connect", _configure_sqlite)
                sa.event.listen(self._engine, "begin", _begin_sqlite)
            self._writer = self._engine.execution_options(writes=True)
            with self.reading() as connection:
                revision = _revision(connection)
        except (sa.exc.SQLAlchemyError, ImportError) as error:
            cause = str(error).splitlines()[0]
            raise UnavailableError(
                f"The database cannot be opened: {cause}. Check SAMO_HOME and SAMO_DATABASE_URL."
            ) from error
        if revision != REVISION:
            with self.writing() as connection:
                is_new = _revision(connection) is None  # another process may have come first
                _migrate(connection)
                if is_new:
                    fill(connection)

    def reading(self) -> AbstractContextManager[Connection]:
        return self._engine.connect()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, committed unless the block raises."""
        with self._writer.begin() as connection:
            yield connection
            erased = connection.info.pop(_ERASED, False)
        if (erased or self._log_holds_erased_rows) and self._engine.dialect.name == "sqlite":
            self._empty_log()

    def _empty_log(self) -> None:
        """`secure_delete` zeroes the freed pages, but the write-ahead log has their old copies."""
        with closing(self._engine.raw_connection()) as connection:
            cursor = connection.cursor()
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._log_holds_erased_rows = bool(cursor.fetchall()[0][0])  # busy: try again later

    def close(self) -> None:
        self._engine.dispose()


def erase(connection: Connection, deletion: sa.Delete) -> int:
    """Deletes rows so that, once committed, SQLite's files no longer hold them. Counts them."""
    if count := connection.execute(deletion).rowcount:
        connection.info[_ERASED] = True
    return count


def upsert(connection: Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Inserts whole rows, or updates those whose primary key is taken."""
    if not rows:
        return
    dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
    insert = dialect.insert(table)
    rest = {
        column.name: insert.excluded[column.name] for column in table.c if not column.primary_key
    }
    connection.execute(
        insert.on_conflict_do_update(index_elements=table.primary_key, set_=rest), rows
    )


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # the driver would commit schema changes by itself
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes its lock first: SQLite fails one that asks for it after reading.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def _revision(connection: Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision


def _migrate(connection: Connection) -> None:
    from alembic import command, util
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(bundled.MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except util.CommandError as error:
        raise UnavailableError(
            f"The database has a schema that this samo does not know ({error}). Upgrade samo."
        ) from error
