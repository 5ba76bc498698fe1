"""Files of users' rows, kept in parts so that no size passes a database's limit or fills memory."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

import sqlalchemy as sa
from sqlalchemy import Connection

from samo.store import sqlite
from samo.store.database import erase

_PART_BYTES = 4 * 2**20


def put(connection: Connection, table: sa.Table, owner: str, file: BinaryIO) -> None:
    if connection.dialect.name == "sqlite":
        # Should this file fill the disk, the log can then be emptied without needing any room.
        sqlite.checkpoint(connection.engine)
    erase(connection, table.delete().filter_by(owner=owner))
    file.seek(0)
    for part, content in enumerate(iter(partial(file.read, _PART_BYTES), b"")):
        connection.execute(table.insert(), {"owner": owner, "part": part, "content": content})


def fetch(connection: Connection, table: sa.Table, owner: str, path: Path) -> None:
    parts = sa.select(table.c.content).filter_by(owner=owner).order_by(table.c.part)
    with path.open("wb") as file:
        file.writelines(connection.scalars(parts.execution_options(yield_per=1)))


def owners(connection: Connection, table: sa.Table) -> list[str]:
    return list(connection.scalars(sa.select(table.c.owner).filter_by(part=0).order_by("owner")))
