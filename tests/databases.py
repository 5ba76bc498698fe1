"""Empty databases. `.ci/with-postgres` provides the server that TEST_POSTGRES_URL names."""

import os
import secrets
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import sqlalchemy as sa

_POSTGRES = os.environ.get("TEST_POSTGRES_URL")

KINDS = ("sqlite", "postgresql") if _POSTGRES else ("sqlite",)


@contextmanager
def fresh_database(kind):
    """Yields its URL."""
    if kind == "sqlite":
        with TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/samo.db"
        return
    name = f"samo_{secrets.token_hex(8)}"
    on_postgres(f"CREATE DATABASE {name}")
    try:
        yield sa.make_url(_POSTGRES).set(database=name).render_as_string(hide_password=False)
    finally:
        on_postgres(f"DROP DATABASE {name} WITH (FORCE)")


def on_postgres(statement):
    import psycopg

    with psycopg.connect(_POSTGRES, autocommit=True) as connection:
        connection.execute(statement)
