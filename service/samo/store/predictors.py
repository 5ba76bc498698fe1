"""Queries on users' trained models. A row is made with its job, and gets its file at the end."""

from typing import Any, BinaryIO

import sqlalchemy as sa
from sqlalchemy import Connection

from samo.errors import NotFoundError, NotTrainedError
from samo.store import files
from samo.store.database import erase, made_by, take_turns
from samo.store.paging import BY_AGE, Page, PageQuery
from samo.store.schema import jobs, predictor_files, predictors
from samo.store.statuses import UNFINISHED
from samo.store.summaries import PredictorOutline, StoredPredictor, Trained

_WITH_JOB = predictors.join(jobs, predictors.c.job_id == jobs.c.id)
_WHOLE = sa.select(predictors, *jobs.c["status", "progress", "error"]).select_from(_WITH_JOB)
# Built once, since every prediction asks it.
_OWNER = sa.select(*predictors.c["key_id", "bytes"]).where(predictors.c.id == sa.bindparam("id"))


def add(connection: Connection, outline: PredictorOutline, key_id: str | None) -> None:
    columns = outline.model_dump(include={"id", "created_at", "job_id"})
    connection.execute(
        predictors.insert().values(**columns, key_id=key_id, summary=outline.model_dump_json())
    )


def complete(connection: Connection, predictor_id: str, outcome: Trained, file: BinaryIO) -> None:
    files.put(connection, predictor_files, predictor_id, file)
    done = {"bytes": file.tell(), "outcome": outcome.model_dump_json()}
    connection.execute(predictors.update().filter_by(id=predictor_id).values(done))


def usage(connection: Connection, key_id: str | None) -> tuple[int, int]:
    """How many a key has, trained or in training, and their bytes. Only for a writer."""
    take_turns(connection, "predictors")
    size = sa.func.coalesce(sa.func.sum(predictors.c.bytes), 0)
    alive = predictors.c.bytes.is_not(None) | jobs.c.status.in_(UNFINISHED)
    totals = sa.select(sa.func.count(), size).select_from(_WITH_JOB)
    count, used = connection.execute(totals.where(predictors.c.key_id == key_id, alive)).one()
    return count, int(used)


def find(connection: Connection, predictor_id: str, key_id: str | None) -> StoredPredictor:
    return _stored(_one(connection, _WHOLE, predictor_id, key_id))


def require_trained(connection: Connection, predictor_id: str, key_id: str | None) -> None:
    row = connection.execute(_OWNER, {"id": predictor_id}).first()
    if row and row.bytes and key_id in (None, row.key_id):
        return
    found = find(connection, predictor_id, key_id)
    if found.status in UNFINISHED:
        raise NotTrainedError("This predictor is still in training. Wait until its job has ended.")
    cause = found.error or "Its training was cancelled."
    raise NotTrainedError(f"This predictor was never trained. {cause}")


def existing(connection: Connection, ids: list[str]) -> set[str]:
    return set(connection.scalars(sa.select(predictors.c.id).where(predictors.c.id.in_(ids))))


def page(connection: Connection, query: PageQuery, key_id: str | None) -> Page[StoredPredictor]:
    age = predictors.c["created_at", "id"]
    select = _WHOLE.where(made_by(predictors, key_id))
    if last := query.last_key(BY_AGE):
        select = select.where(sa.tuple_(*age) < last)
    select = select.order_by(*map(sa.desc, age)).limit(query.limit + 1)
    found = [_stored(row) for row in connection.execute(select)]
    return query.page(found, BY_AGE, lambda each: (each.created_at, each.id))


def delete(connection: Connection, predictor_id: str, key_id: str | None) -> None:
    """The job goes first, which stops it, and waits out a runner that is storing the file."""
    job_id = _one(connection, sa.select(predictors.c.job_id), predictor_id, key_id).job_id
    erase(connection, jobs.delete().filter_by(id=job_id))
    erase(connection, predictors.delete().filter_by(id=predictor_id))


def _one(
    connection: Connection, select: sa.Select[Any], predictor_id: str, key_id: str | None
) -> sa.Row[Any]:
    own = select.where(predictors.c.id == predictor_id, made_by(predictors, key_id))
    if row := connection.execute(own).first():
        return row
    raise NotFoundError(f"There is no predictor {predictor_id!r}. /v1/predictors lists them.")


def _stored(row: sa.Row[Any]) -> StoredPredictor:
    state = {"status": row.status, "progress": row.progress, "error": row.error}
    if row.outcome and row.status not in UNFINISHED:  # even if the job was cancelled just after
        state = {"status": "succeeded", "progress": 1, "error": None}
    return StoredPredictor(
        **dict(PredictorOutline.model_validate_json(row.summary)),
        **state,
        **dict(Trained.model_validate_json(row.outcome or "{}")),
        bytes=row.bytes,
    )
