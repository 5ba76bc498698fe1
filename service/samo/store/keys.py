"""Queries on API keys. Only a key's hash is stored."""

import hashlib
import re
import secrets
from datetime import UTC, datetime

import sqlalchemy as sa
from pydantic import BaseModel
from sqlalchemy import Connection

from samo.errors import InputError, NotFoundError
from samo.store.database import take_turns, upsert
from samo.store.identity import new_id
from samo.store.schema import UtcTime, keys

_NAME = re.compile(r"\w[\w.@+ -]{0,63}")

_IN_FORCE = keys.c.revoked_at.is_(None)
_ID = sa.select(keys.c.id).where(keys.c.digest == sa.bindparam("digest"), _IN_FORCE)
_ANY = sa.select(keys.c.id).limit(1)


class Key(BaseModel, frozen=True):
    id: str
    name: str
    created_at: datetime
    revoked_at: datetime | None = None


class NewKey(Key, frozen=True):
    key: str


def create(connection: Connection, name: str) -> NewKey:
    """A revoked key's name can be used again. Its entries do not pass to the new key."""
    if not _NAME.fullmatch(name):
        raise InputError("A key's name is up to 64 letters, digits, spaces and any of _.@+-")
    take_turns(connection, "keys")
    if connection.scalar(sa.select(keys.c.id).where(keys.c.name == name, _IN_FORCE)):
        raise InputError(f"There is a key {name!r} already. Revoke it, or choose another name.")
    secret = f"samo_{secrets.token_urlsafe(32)}"
    key = Key(id=new_id(), name=name, created_at=datetime.now(UTC))
    upsert(connection, keys, [dict(key) | {"digest": _digest(secret.encode())}])
    return NewKey(**dict(key), key=secret)


def revoke(connection: Connection, name: str) -> None:
    """The row stays, so that revoking the last key does not open the service to everyone."""
    revoked_at = sa.func.coalesce(keys.c.revoked_at, sa.literal(datetime.now(UTC), UtcTime))
    update = keys.update().filter_by(name=name).values(revoked_at=revoked_at)
    if not connection.execute(update).rowcount:
        raise NotFoundError(f"There is no key {name!r}. `samo keys list` shows the names.")


def every(connection: Connection) -> list[Key]:
    rows = connection.execute(keys.select().order_by(keys.c.name))
    return [Key.model_validate(row._asdict()) for row in rows]


def id_of(connection: Connection, secret: bytes) -> str | None:
    key_id: str | None = connection.scalar(_ID, {"digest": _digest(secret)})
    return key_id


def any_exists(connection: Connection) -> bool:
    return connection.scalar(_ANY) is not None


def _digest(secret: bytes) -> str:
    """256 random bits cannot be guessed, so a slow or salted hash would add nothing."""
    return hashlib.sha256(secret).hexdigest()
