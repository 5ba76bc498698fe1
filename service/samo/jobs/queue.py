"""The jobs table. Every write by a runner names its attempt, so a runner that lost it is mute."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, BinaryIO, Generic, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from samo.errors import NotFoundError, QueueFullError
from samo.store import files
from samo.store.database import erase, made_by, take_turns
from samo.store.identity import new_id
from samo.store.paging import BY_AGE, Page, PageQuery
from samo.store.schema import jobs, uploads
from samo.store.statuses import UNFINISHED, JobStatus

Result = TypeVar("Result")

LEASE_SECONDS = 20.0
ATTEMPTS = 5
PAUSES = (4.0, 12.0, 36.0, 108.0)
"""Seconds between failed attempts, so that together they outlast an outage of minutes."""

# Leases go by the database's clock, since the clocks of two servers may differ.
_EPOCH_SECONDS = {
    "sqlite": "((julianday('now') - 2440587.5) * 86400)",
    "postgresql": "extract(epoch from clock_timestamp())",
}


class Job(BaseModel, Generic[Result], frozen=True):
    id: str
    kind: str
    status: JobStatus
    created_at: datetime
    progress: float = Field(description="From 0 to 1")
    result: Result | None = Field(description="Grows while the job runs")
    error: str | None


class JobQuery(PageQuery, frozen=True):
    kind: str | None = Field(default=None, description="Only the jobs of this kind")


@dataclass(frozen=True)
class Claim:
    """One attempt at a job. `result` is what earlier attempts saved."""

    id: str
    attempt: int
    kind: str
    request: Any
    result: Any
    attempts_left: int


def enqueue(
    connection: Connection,
    kind: str,
    request: BaseModel,
    upload: BinaryIO | None = None,
    key_id: str | None = None,
) -> Job[Any]:
    """The upload is kept until the job ends, however it ends."""
    job_id = new_id()
    connection.execute(
        jobs.insert().values(
            id=job_id,
            created_at=datetime.now(UTC),
            key_id=key_id,
            kind=kind,
            status="queued",
            attempt=0,
            attempts_left=ATTEMPTS,
            request=request.model_dump(mode="json"),
            progress=0.0,
        )
    )
    if upload:
        files.put(connection, uploads, job_id, upload)
    return find(connection, job_id)


def refuse_more_than(connection: Connection, most: int, kind: str, key_id: str | None) -> None:
    """Call it after `enqueue`, in the same transaction. Each key has a share of its own."""
    take_turns(connection, "jobs")
    unfinished = sa.select(sa.func.count()).where(jobs.c.status.in_(UNFINISHED))
    same = unfinished.where(jobs.c.kind == kind, jobs.c.key_id == key_id)
    if connection.execute(same).scalar_one() > most:
        raise QueueFullError(
            f"You already have {most} unfinished {kind} jobs. Wait for one, cancel one, or raise "
            "SAMO_MAX_JOBS."
        )


def count(connection: Connection) -> dict[tuple[str, JobStatus], int]:
    """By kind and status."""
    groups = jobs.c["kind", "status"]
    rows = connection.execute(sa.select(*groups, sa.func.count().label("jobs")).group_by(*groups))
    return {(row.kind, row.status): row.jobs for row in rows}


def record(connection: Connection, kind: str, request: BaseModel, result: BaseModel) -> Job[Any]:
    """A job that its caller has already done."""
    job_id = enqueue(connection, kind, request).id
    done = {"status": "succeeded", "progress": 1.0, "result": result.model_dump(mode="json")}
    connection.execute(jobs.update().filter_by(id=job_id).values(done))
    return find(connection, job_id)


def find(connection: Connection, job_id: str, key_id: str | None = None) -> Job[Any]:
    row = connection.execute(
        jobs.select().where(jobs.c.id == job_id, made_by(jobs, key_id))
    ).first()
    if row is None:
        raise NotFoundError(f"There is no job {job_id!r}. Use the id that its request answered.")
    return Job.model_validate(row._asdict())


def page(connection: Connection, query: JobQuery, key_id: str | None = None) -> Page[Job[Any]]:
    select = jobs.select().where(made_by(jobs, key_id))
    if query.kind:
        select = select.filter_by(kind=query.kind)
    if last := query.last_key(BY_AGE):
        select = select.where(sa.tuple_(jobs.c.created_at, jobs.c.id) < last)
    select = select.order_by(jobs.c.created_at.desc(), jobs.c.id.desc()).limit(query.limit + 1)
    found = [Job[Any].model_validate(row._asdict()) for row in connection.execute(select)]
    return query.page(found, BY_AGE, lambda job: (job.created_at, job.id))


def results(connection: Connection, kind: str) -> list[Any]:
    """What the jobs of a kind have saved, whoever started them."""
    saved = sa.select(jobs.c.result).filter_by(kind=kind).where(jobs.c.result.is_not(None))
    return list(connection.scalars(saved))


def cancel(connection: Connection, job_id: str) -> Job[Any]:
    """A job that has already ended stays as it is."""
    unfinished = jobs.c.status.in_(UNFINISHED)
    connection.execute(
        jobs.update().where(jobs.c.id == job_id, unfinished).values(status="cancelled")
    )
    _erase_spent_uploads(connection)
    return find(connection, job_id)


def claim(
    connection: Connection,
    lease_seconds: float = LEASE_SECONDS,
    kinds: Collection[str] | None = None,
) -> Claim | None:
    """Takes a job that is waiting, or whose runner has stopped renewing its lease.

    Keys take turns, so that one's backlog does not hold up the rest, and each gets its oldest.
    """
    unleased = sa.func.coalesce(jobs.c.lease_ends, 0) <= _now(connection)
    abandoned = (jobs.c.status == "running") & unleased
    connection.execute(
        jobs.update()
        .where(abandoned, jobs.c.attempts_left == 0)
        .values(
            status="failed",
            error=f"The server died in the last of {ATTEMPTS} attempts. Check its memory.",
        )
    )
    _erase_spent_uploads(connection)
    same_key = jobs.alias()
    last_served = sa.select(sa.func.max(same_key.c.lease_ends)).where(
        same_key.c.key_id == jobs.c.key_id
    )
    next_in_turn = (
        sa.select(jobs.c.id)
        .where(jobs.c.status.in_(UNFINISHED), unleased, jobs.c.attempts_left > 0)
        .where(sa.true() if kinds is None else jobs.c.kind.in_(kinds))
        .order_by(
            abandoned.desc(), sa.func.coalesce(last_served.scalar_subquery(), 0), jobs.c.created_at
        )
        .limit(1)
        .with_for_update(skip_locked=True)
    )
    row = connection.execute(
        jobs.update()
        .where(jobs.c.id == next_in_turn.scalar_subquery())
        .values(
            status="running",
            attempt=jobs.c.attempt + 1,
            attempts_left=jobs.c.attempts_left - 1,
            lease_ends=_now(connection) + lease_seconds,
        )
        .returning(*jobs.c["id", "attempt", "kind", "request", "result", "attempts_left"])
    ).first()
    return Claim(*row) if row else None


def renew(connection: Connection, held: Claim, progress: float) -> bool:
    return write(connection, held, progress=progress, lease_ends=_now(connection) + LEASE_SECONDS)


def release(connection: Connection, held: Claim) -> bool:
    """Hands the job back at shutdown, which does not count against its attempts."""
    return _requeue(connection, held, 0, attempts_left=jobs.c.attempts_left + 1)


def put_off(connection: Connection, held: Claim) -> bool:
    """Other jobs run during the pause."""
    return _requeue(connection, held, PAUSES[-held.attempts_left])


def _requeue(connection: Connection, held: Claim, pause: float, **columns: object) -> bool:
    return write(connection, held, status="queued", lease_ends=_now(connection) + pause, **columns)


def write(connection: Connection, held: Claim, **columns: object) -> bool:
    """False, with nothing written, if the job was cancelled or has passed to another runner."""
    still_held = jobs.update().filter_by(id=held.id, attempt=held.attempt, status="running")
    written = connection.execute(still_held.values(columns)).rowcount == 1
    if "status" in columns:
        _erase_spent_uploads(connection)
    return written


def _erase_spent_uploads(connection: Connection) -> None:
    unfinished = sa.select(jobs.c.id).where(jobs.c.status.in_(UNFINISHED))
    erase(connection, uploads.delete().where(uploads.c.owner.not_in(unfinished)))


def _now(connection: Connection) -> sa.ColumnElement[float]:
    return sa.literal_column(_EPOCH_SECONDS[connection.dialect.name], sa.Double)
