"""Queries on past recommendations. Each is kept as the very text that was answered."""

from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from samo.catalogue.candidate import Algorithm
from samo.errors import NotFoundError
from samo.store.database import erase, made_by
from samo.store.paging import BY_AGE, Moment, Page, PageQuery
from samo.store.schema import HISTORY_FILTERS, jobs, recommendations
from samo.store.summaries import HistoryEntry
from samo.store.verifications import Comparison, Verification
from samo.tasks.fields import AnyMetric
from samo.tasks.options import SplitOptions


class HistoryFilters(BaseModel, frozen=True, extra="forbid"):
    metric: AnyMetric | None = None
    top_algorithm: Algorithm | None = None
    dataset: str | None = Field(default=None, description="The table's name, exactly")
    search: str | None = Field(default=None, description="A part of that name, in either case")
    since: Moment | None = Field(default=None, description="From this time on; UTC unless given")
    before: Moment | None = Field(default=None, description="Up to, but without, this time")


class HistoryQuery(HistoryFilters, PageQuery, frozen=True):
    pass


def add(
    connection: Connection,
    entry: HistoryEntry,
    answer: str,
    options: SplitOptions,
    key_id: str | None = None,
) -> None:
    connection.execute(
        recommendations.insert(),
        {
            **entry.model_dump(include={"id", "created_at", "metric", "top_algorithm"}),
            "key_id": key_id,
            "dataset": entry.dataset.name,
            "summary": entry.model_dump_json(),
            "options": options.model_dump_json(exclude_defaults=True),
            "answer": answer,
        },
    )


def link_job(connection: Connection, entry_id: str, job_id: str) -> None:
    """Makes the job the entry's verification. An earlier one goes, which stops it."""
    earlier = sa.select(recommendations.c.job_id).filter_by(id=entry_id).with_for_update()
    if earlier_id := connection.scalar(earlier):
        erase(connection, jobs.delete().filter_by(id=earlier_id))
    link = recommendations.update().filter_by(id=entry_id).values(job_id=job_id)
    if not connection.execute(link).rowcount:
        raise _unknown(entry_id)


def answer(
    connection: Connection, entry_id: str, key_id: str | None = None
) -> tuple[str, Verification | None]:
    row = _one(connection, entry_id, key_id, "answer")
    return row.answer, _verification(row)


def entry_and_options(
    connection: Connection, entry_id: str, key_id: str | None = None
) -> tuple[HistoryEntry, SplitOptions]:
    row = _one(connection, entry_id, key_id, "summary", "options")
    return _entry(row), SplitOptions.model_validate_json(row.options)


def delete(connection: Connection, entry_id: str, key_id: str | None = None) -> None:
    """Its verification goes too, which stops it and deletes its upload."""
    job_id = _one(connection, entry_id, key_id).job_id
    erase(connection, recommendations.delete().filter_by(id=entry_id))
    erase(connection, jobs.delete().filter_by(id=job_id))


def page(
    connection: Connection, query: HistoryQuery, key_id: str | None = None
) -> Page[HistoryEntry]:
    created_at, entry_id = recommendations.c["created_at", "id"]
    filters = query.model_dump(include=set(HISTORY_FILTERS), exclude_none=True)
    select = (
        _with_job(key_id, "summary")
        .where(*(recommendations.c[name] == value for name, value in filters.items()))
        .order_by(created_at.desc(), entry_id.desc())
        .limit(query.limit + 1)
    )
    if query.search:
        select = select.where(recommendations.c.dataset.icontains(query.search, autoescape=True))
    if query.since:
        select = select.where(created_at >= query.since)
    # An index seek can use only one upper bound, so it must be given the tighter.
    bounds = [query.last_key(BY_AGE), (query.before, "") if query.before else None]
    if bound := min(filter(None, bounds), default=None):
        select = select.where(sa.tuple_(created_at, entry_id) < bound)
    entries = [_entry(row) for row in connection.execute(select)]
    return query.page(entries, BY_AGE, lambda entry: (entry.created_at, entry.id))


def _with_job(key_id: str | None, *columns: str) -> sa.Select[Any]:
    return (
        sa.select(*recommendations.c[("job_id", *columns)], *jobs.c["status", "result", "error"])
        .outerjoin_from(recommendations, jobs, recommendations.c.job_id == jobs.c.id)
        .where(made_by(recommendations, key_id))
    )


def _one(connection: Connection, entry_id: str, key_id: str | None, *columns: str) -> sa.Row[Any]:
    select = _with_job(key_id, *columns).where(recommendations.c.id == entry_id)
    row = connection.execute(select).first()
    if row is None:
        raise _unknown(entry_id)
    return row


def _verification(row: sa.Row[Any]) -> Verification | None:
    return Verification.of(row.job_id, row.status, row.result, row.error) if row.job_id else None


def _entry(row: sa.Row[Any]) -> HistoryEntry:
    entry = HistoryEntry.model_validate_json(row.summary)
    if verification := _verification(row):
        comparison = Comparison.of(verification, entry.top_algorithm)
        return entry.model_copy(update={"verification": comparison})
    return entry


def _unknown(entry_id: str) -> NotFoundError:
    return NotFoundError(f"There is no recommendation {entry_id!r}. The history lists the ids.")
