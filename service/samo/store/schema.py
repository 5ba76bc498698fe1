"""The tables. Migrations in alembic/ create them; a test holds the two equal."""

from datetime import UTC, datetime
from itertools import combinations

import sqlalchemy as sa

REVISION = "0003"
"""The newest migration. Comparing with it spares an up-to-date start the import of Alembic."""

metadata = sa.MetaData()


class UtcTime(sa.TypeDecorator[datetime]):
    """SQLite has no time zones, so every database stores UTC without one."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Text(sa.TypeDecorator[str]):
    """PostgreSQL fails on a NUL, even in an id that is only looked for."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\0", "\N{REPLACEMENT CHARACTER}")


def _text(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, Text, nullable=False) for name in names]


def _integers(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.Integer, nullable=False) for name in names]


def _identity() -> list[sa.Column[str] | sa.Column[datetime]]:
    return [
        sa.Column("id", Text, primary_key=True),
        sa.Column("created_at", UtcTime, nullable=False),
    ]


def _dataset_key() -> sa.Column[str]:
    reference = sa.ForeignKey("datasets.name", ondelete="CASCADE")
    return sa.Column("dataset", Text, reference, primary_key=True)


def _files(name: str, owner: str) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("owner", Text, sa.ForeignKey(owner, ondelete="CASCADE"), primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )


datasets = sa.Table(
    "datasets",
    metadata,
    sa.Column("name", Text, primary_key=True),
    *_text("family", "origin", "file_digest", "sample_digest", "table_digest"),
    *_integers("rows", "columns", "classes"),
    sa.Column("task", Text, nullable=False, server_default="classification"),
)

measurements = sa.Table(
    "measurements",
    metadata,
    _dataset_key(),
    sa.Column("kind", Text, primary_key=True),
    *_text("version", "content"),
)

scores = sa.Table(
    "scores",
    metadata,
    _dataset_key(),
    sa.Column("algorithm", Text, primary_key=True),
    *_text("version", "content"),
)

snapshots = sa.Table(
    "snapshots",
    metadata,
    sa.Column("id", Text, primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

models = sa.Table(
    "models",
    metadata,
    *_identity(),
    sa.Column("snapshot_id", Text, sa.ForeignKey("snapshots.id"), nullable=False),
    *_text("plan", "held_out", "content"),
)

active_models = sa.Table(
    "active_models",
    metadata,
    sa.Column("metric", Text, primary_key=True),
    sa.Column("probe", sa.Boolean, primary_key=True),
    sa.Column("model_id", Text, sa.ForeignKey("models.id"), nullable=False),
    sa.Column("shipped", sa.Boolean, nullable=False),  # rather than chosen by the user
)

# Of each folder that was taken in, and of each model in it.
shipments = sa.Table("shipments", metadata, sa.Column("digest", Text, primary_key=True))

# A row outlives its dataset, so that a later shipment does not bring back what was removed.
shipped_datasets = sa.Table(
    "shipped_datasets",
    metadata,
    sa.Column("name", Text, primary_key=True),
    sa.Column("untouched", sa.Boolean, nullable=False),
)

keys = sa.Table(
    "keys",
    metadata,
    sa.Column("name", Text, primary_key=True),
    *_text("id"),
    sa.Column("digest", Text, nullable=False, unique=True),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("revoked_at", UtcTime),
)

jobs = sa.Table(
    "jobs",
    metadata,
    *_identity(),
    sa.Column("key_id", Text),
    *_text("kind", "status"),
    *_integers("attempt", "attempts_left"),
    sa.Column("request", sa.JSON, nullable=False),
    sa.Column("progress", sa.Float, nullable=False),
    sa.Column("lease_ends", sa.Double),
    sa.Column("result", sa.JSON(none_as_null=True)),
    sa.Column("error", Text),
    sa.Index("jobs_by_status", "status", "created_at"),
    sa.Index("jobs_by_key", "key_id", "lease_ends"),
)

predictors = sa.Table(
    "predictors",
    metadata,
    *_identity(),
    sa.Column("key_id", Text),
    *_text("job_id"),
    sa.Column("bytes", sa.BigInteger),
    *_text("summary"),
    sa.Column("outcome", Text),  # with `bytes`, null until it is trained
    sa.Index("predictors_by_age", "created_at", "id"),
    sa.Index("predictors_by_key", "key_id", "created_at", "id"),
)

# The only tables that hold rows of users' data or, in a trained model, traces of them.
uploads = _files("uploads", "jobs.id")
samples = _files("samples", "datasets.name")
predictor_files = _files("predictor_files", "predictors.id")

HISTORY_FILTERS = ("metric", "top_algorithm", "dataset")

recommendations = sa.Table(
    "recommendations",
    metadata,
    *_identity(),
    sa.Column("key_id", Text),
    sa.Column("job_id", Text),
    # The long answer comes last, so that reading a page of summaries never touches it.
    *_text(*HISTORY_FILTERS, "summary", "options", "answer"),
    sa.Index("history_by_key", "key_id", "created_at", "id"),
    # One index for each set of filters: a page never walks past entries that it does not show.
    *(
        sa.Index("_".join(("history", *filters)), *filters, "created_at", "id")
        for count in range(len(HISTORY_FILTERS) + 1)
        for filters in combinations(HISTORY_FILTERS, count)
    ),
)
