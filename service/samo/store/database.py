"""Connections, transactions and migrations."""

import logging
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from samo import bundled
from samo.errors import DatabaseError, UnavailableError
from samo.store import sqlite
from samo.store.schema import REVISION, shipments

_log = logging.getLogger(__name__)

_ERASED = "erased"
_WRITE_REFUSALS = ("25006", "42501")  # PostgreSQL's read-only transaction, and lack of privilege


class Database:
    """Opening one migrates it."""

    def __init__(self, url: str | sa.URL) -> None:
        try:
            self._engine, self._reader, self._writer = _engines(sa.make_url(url))
            with self._reader.connect() as connection:
                revision = _revision(connection)
            if revision != REVISION:
                with self._writer.begin() as connection:
                    take_turns(connection, "schema")
                    _migrate(connection)
        except (sa.exc.SQLAlchemyError, ValueError) as error:
            # Of a URL that cannot be parsed, the message may quote the password.
            cause = "its URL is malformed" if type(error) is ValueError else _first_line(error)
            raise DatabaseError(
                f"The database cannot be opened: {cause}. Check SAMO_HOME and SAMO_DATABASE_URL."
            ) from error
        self._wal = None
        if self._engine.dialect.name == "sqlite":
            sqlite.shrink_on_delete(self._engine)
            self._wal = sqlite.WriteAheadLog(self._engine)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Every query in the block sees the same state."""
        with self._outages_in_words(), self._reader.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, committed unless the block raises."""
        erased = True  # what a failed transaction wrote is in SQLite's log as well
        try:
            with self._outages_in_words(), self._writer.begin() as connection:
                yield connection
                erasing = connection.info.pop(_ERASED, False)
            erased = erasing
        finally:
            if self._wal:
                self._wal.empty(erased=erased)

    def check_writable(self) -> None:
        """A standby answers every query. SQLite is not asked, as that would wait for its writer."""
        if self._engine.dialect.name == "postgresql":
            with self.writing() as connection:
                connection.execute(shipments.delete().where(sa.false()))

    @contextmanager
    def _outages_in_words(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.OperationalError, sa.exc.TimeoutError) as error:
            _log.warning("The database failed: %s", _first_line(error))
            raise DatabaseError("The database is down, busy or full. Try again shortly.") from error
        except sa.exc.DBAPIError as error:
            if getattr(error.orig, "sqlstate", None) not in _WRITE_REFUSALS:
                raise
            self._engine.dispose()  # after a failover, only new connections reach the new primary
            raise DatabaseError(
                "The database is read-only. Try again shortly, or point SAMO_DATABASE_URL at one "
                "that samo may write to."
            ) from error

    def close(self) -> None:
        self._engine.dispose()


def take_turns(connection: Connection, subject: str) -> None:
    """Waits out other transactions that named this subject. SQLite's writers always take turns."""
    if connection.dialect.name == "postgresql":
        number = zlib.crc32(f"samo {subject}".encode())
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.cast(number, sa.BigInteger))))


def made_by(table: sa.Table, key_id: str | None) -> sa.ColumnElement[bool]:
    """The rows that a caller may see. The admin and the machine's own user have no key."""
    return sa.true() if key_id is None else table.c.key_id == key_id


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


def _engines(url: sa.URL) -> tuple[sa.Engine, sa.Engine, sa.Engine]:
    """The engine, and its views for reading and for writing."""
    if url.get_backend_name() == "sqlite":
        engine = sqlite.create_engine(url)
        return engine, engine, engine.execution_options(writes=True)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise DatabaseError("SAMO_DATABASE_URL must start with sqlite:// or postgresql://.")
    url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
    try:
        engine = sa.create_engine(url, hide_parameters=True, pool_pre_ping=True, pool_size=10)
    except ImportError as error:
        raise DatabaseError(
            "PostgreSQL needs psycopg. Install samo with its `postgres` extra."
        ) from error
    return engine, engine.execution_options(isolation_level="REPEATABLE READ"), engine


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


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
            f"The database was written by a newer samo: its schema is {_revision(connection)}, "
            f"and this one knows up to {REVISION}. Upgrade samo."
        ) from error
