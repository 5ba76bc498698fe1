"""Queries on past recommendations. Each is kept as the very text that was answered."""

from datetime import UTC, datetime
from typing import Annotated

import sqlalchemy as sa
from pydantic import AfterValidator, BaseModel, Field
from sqlalchemy import Connection

from samo.advisor.advice import RankedAlgorithm
from samo.errors import NotFoundError
from samo.names import Algorithm, Metric
from samo.spelling import AnyMetric
from samo.store.paging import BY_AGE, Page, PageQuery
from samo.store.schema import HISTORY_FILTERS, recommendations


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("Give a time within the years 1 to 9999") from None


Moment = Annotated[datetime, AfterValidator(_in_utc)]


class HistoryQuery(PageQuery, frozen=True):
    metric: AnyMetric | None = None
    top_algorithm: Algorithm | None = None
    dataset: str | None = Field(default=None, description="The table's name, exactly")
    since: Moment | None = Field(default=None, description="From this time on; UTC unless given")
    before: Moment | None = Field(default=None, description="Up to, but without, this time")


class ModelId(BaseModel, frozen=True):
    id: str


class TableOutline(BaseModel, frozen=True):
    name: str
    target: str
    rows: int
    classes: int


class HistoryEntry(BaseModel, frozen=True):
    """The short fields of a recommendation."""

    id: str
    created_at: datetime
    metric: Metric
    top_algorithm: Algorithm
    model: ModelId
    dataset: TableOutline
    ranking: list[RankedAlgorithm]


def add(connection: Connection, entry: HistoryEntry, answer: str) -> None:
    connection.execute(
        recommendations.insert(),
        {
            **entry.model_dump(include={"id", "created_at", "metric", "top_algorithm"}),
            "dataset": entry.dataset.name,
            "summary": entry.model_dump_json(),
            "answer": answer,
        },
    )


def answer(connection: Connection, entry_id: str) -> str:
    text: str | None = connection.scalar(sa.select(recommendations.c.answer).filter_by(id=entry_id))
    if text is None:
        raise _unknown(entry_id)
    return text


def delete(connection: Connection, entry_id: str) -> None:
    if not connection.execute(recommendations.delete().filter_by(id=entry_id)).rowcount:
        raise _unknown(entry_id)


def page(connection: Connection, query: HistoryQuery) -> Page[HistoryEntry]:
    created_at, entry_id = recommendations.c["created_at", "id"]
    select = (
        sa.select(recommendations.c.summary)
        .filter_by(**query.model_dump(include=set(HISTORY_FILTERS), exclude_none=True))
        .order_by(created_at.desc(), entry_id.desc())
        .limit(query.limit + 1)
    )
    if query.since:
        select = select.where(created_at >= query.since)
    # An index seek can use only one upper bound, so it must be given the tighter.
    bounds = [query.last_key(BY_AGE), (query.before, "") if query.before else None]
    if bound := min(filter(None, bounds), default=None):
        select = select.where(sa.tuple_(created_at, entry_id) < bound)
    entries = [HistoryEntry.model_validate_json(text) for text in connection.scalars(select)]
    return query.page(entries, BY_AGE, lambda entry: (entry.created_at, entry.id))


def _unknown(entry_id: str) -> NotFoundError:
    return NotFoundError(f"There is no recommendation {entry_id!r}. The history lists the ids.")
