"""Queries on model versions. A version never changes; only the choice of active ones does."""

from datetime import UTC, datetime
from typing import Any, NoReturn

import sqlalchemy as sa
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from samo.ensemble.selection import RecipeName
from samo.errors import NotFoundError
from samo.metabase.entries import pack_snapshot, unpack_snapshot
from samo.metabase.ranker import HeldOutRecord, Plan, Ranker, read_ranker
from samo.metabase.snapshot import Snapshot
from samo.store.database import upsert
from samo.store.paging import BY_AGE, Page, PageQuery
from samo.store.schema import active_models, models, snapshots
from samo.tasks.metrics import MetricName


class ModelVersion(BaseModel, frozen=True):
    id: str
    created_at: datetime
    metric: MetricName
    probe: bool
    recipe: RecipeName
    active: bool = Field(description="Whether it answers for its metric and its use of the probe")
    plan: Plan
    snapshot_id: str
    held_out: HeldOutRecord


_VERSIONS = sa.select(
    *models.c["id", "created_at", "snapshot_id", "plan", "held_out"],
    active_models.c.model_id.is_not(None).label("active"),
).outerjoin_from(models, active_models)

_ACTIVE_ID = sa.select(active_models.c.model_id).filter_by(
    metric=sa.bindparam("metric"), probe=sa.bindparam("probe")
)


def save(connection: Connection, version_id: str, model: Ranker, snapshot: Snapshot) -> None:
    """Does nothing if the version is already there."""
    if not _exists(connection, snapshots, model.snapshot_id):
        packed = {"id": model.snapshot_id, "content": pack_snapshot(snapshot)}
        upsert(connection, snapshots, [packed])
    if not _exists(connection, models, version_id):
        connection.execute(
            models.insert().values(
                id=version_id,
                created_at=datetime.now(UTC),
                snapshot_id=model.snapshot_id,
                plan=model.plan.model_dump_json(),
                held_out=model.held_out.model_dump_json(),
                content=model.model_dump_json(),
            )
        )


def _exists(connection: Connection, table: sa.Table, row_id: str) -> bool:
    return connection.scalar(sa.select(table.c.id).filter_by(id=row_id)) is not None


def activate(connection: Connection, version_id: str, *, shipped: bool = False) -> ModelVersion:
    """A later shipment replaces a model that was activated as `shipped`."""
    version = find(connection, version_id)
    slot = {"metric": version.metric, "probe": version.probe, "model_id": version_id}
    upsert(connection, active_models, [slot | {"shipped": shipped}])
    return version.model_copy(update={"active": True})


def active_id(
    connection: Connection, metric: MetricName, probe: bool, *, lock: bool = False
) -> str | None:
    """With `lock`, the answer holds until the transaction ends."""
    query = _ACTIVE_ID.with_for_update() if lock else _ACTIVE_ID
    version_id: str | None = connection.scalar(query, {"metric": metric, "probe": probe})
    return version_id


def chosen_ids(connection: Connection) -> list[str]:
    """The active models that were trained, imported or activated here."""
    return list(connection.scalars(sa.select(active_models.c.model_id).filter_by(shipped=False)))


def active(connection: Connection) -> dict[str, Ranker]:
    ids = connection.scalars(sa.select(active_models.c.model_id)).all()
    return {version_id: load(connection, version_id) for version_id in ids}


def load(connection: Connection, version_id: str) -> Ranker:
    content = connection.scalar(sa.select(models.c.content).filter_by(id=version_id))
    return read_ranker(content or _raise_unknown(version_id))


def load_snapshot(connection: Connection, snapshot_id: str) -> Snapshot:
    query = sa.select(snapshots.c.content).filter_by(id=snapshot_id)
    return unpack_snapshot(connection.execute(query).scalar_one())


def find(connection: Connection, version_id: str) -> ModelVersion:
    row = connection.execute(_VERSIONS.where(models.c.id == version_id)).first()
    return _version(row or _raise_unknown(version_id))


def page(connection: Connection, query: PageQuery) -> Page[ModelVersion]:
    select = _VERSIONS.order_by(models.c.created_at.desc(), models.c.id.desc())
    if last := query.last_key(BY_AGE):
        select = select.where(sa.tuple_(models.c.created_at, models.c.id) < last)
    versions = [_version(row) for row in connection.execute(select.limit(query.limit + 1))]
    return query.page(versions, BY_AGE, lambda version: (version.created_at, version.id))


def _raise_unknown(version_id: str) -> NoReturn:
    raise NotFoundError(f"There is no model {version_id!r}. The list of models has the ids.")


def _version(row: sa.Row[*tuple[Any, ...]]) -> ModelVersion:
    plan = Plan.model_validate_json(row.plan)
    held_out = HeldOutRecord.model_validate_json(row.held_out)
    return ModelVersion.model_validate(
        row._asdict() | dict(plan) | {"plan": plan, "held_out": held_out}
    )
