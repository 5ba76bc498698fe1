"""The meta-base, model versions, jobs, history and keys."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create_metabase()
    _create_models()
    _create_jobs()
    _create_history()
    _create_files()
    _create_shipments()
    _create_keys()


def _required(kind: type[sa.types.TypeEngine], *names: str) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _create_metabase() -> None:
    op.create_table(
        "datasets",
        *_required(sa.Text, "name", "family", "origin"),
        *_required(sa.Text, "file_digest", "sample_digest", "table_digest"),
        *_required(sa.Integer, "rows", "columns", "classes"),
        sa.PrimaryKeyConstraint("name"),
    )
    for table, key in (("measurements", "kind"), ("scores", "algorithm")):
        op.create_table(
            table,
            *_required(sa.Text, "dataset", key, "version", "content"),
            sa.PrimaryKeyConstraint("dataset", key),
            sa.ForeignKeyConstraint(["dataset"], ["datasets.name"], ondelete="CASCADE"),
        )


def _create_models() -> None:
    op.create_table(
        "snapshots",
        sa.Column("id", sa.Text, primary_key=True),
        *_required(sa.LargeBinary, "content"),
    )
    op.create_table(
        "models",
        sa.Column("id", sa.Text, primary_key=True),
        *_required(sa.DateTime, "created_at"),
        *_required(sa.Text, "snapshot_id", "plan", "held_out", "content"),
        sa.ForeignKeyConstraint(["snapshot_id"], ["snapshots.id"]),
    )
    op.create_table(
        "active_models",
        sa.Column("metric", sa.Text, primary_key=True),
        sa.Column("probe", sa.Boolean, primary_key=True),
        sa.Column("model_id", sa.Text, sa.ForeignKey("models.id"), nullable=False),
        *_required(sa.Boolean, "shipped"),
    )


def _create_jobs() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, primary_key=True),
        *_required(sa.DateTime, "created_at"),
        sa.Column("key_id", sa.Text),
        *_required(sa.Text, "kind", "status"),
        *_required(sa.Integer, "attempt", "attempts_left"),
        *_required(sa.JSON, "request"),
        *_required(sa.Float, "progress"),
        sa.Column("lease_ends", sa.Double),
        sa.Column("result", sa.JSON),
        sa.Column("error", sa.Text),
    )
    op.create_index("jobs_by_status", "jobs", ["status", "created_at"])
    op.create_index("jobs_by_key", "jobs", ["key_id", "lease_ends"])


def _create_history() -> None:
    op.create_table(
        "recommendations",
        sa.Column("id", sa.Text, primary_key=True),
        *_required(sa.DateTime, "created_at"),
        sa.Column("key_id", sa.Text),
        sa.Column("job_id", sa.Text),
        *_required(sa.Text, "metric", "top_algorithm", "dataset", "summary", "options", "answer"),
    )
    op.create_index("history_by_key", "recommendations", ["key_id", "created_at", "id"])
    for filters in (
        [],
        ["metric"],
        ["top_algorithm"],
        ["dataset"],
        ["metric", "top_algorithm"],
        ["metric", "dataset"],
        ["top_algorithm", "dataset"],
        ["metric", "top_algorithm", "dataset"],
    ):
        name = "_".join(["history", *filters])
        op.create_index(name, "recommendations", [*filters, "created_at", "id"])


def _create_files() -> None:
    for table, owner in (("uploads", "jobs.id"), ("samples", "datasets.name")):
        op.create_table(
            table,
            *_required(sa.Text, "owner"),
            *_required(sa.Integer, "part"),
            *_required(sa.LargeBinary, "content"),
            sa.PrimaryKeyConstraint("owner", "part"),
            sa.ForeignKeyConstraint(["owner"], [owner], ondelete="CASCADE"),
        )


def _create_shipments() -> None:
    op.create_table("shipments", sa.Column("digest", sa.Text, primary_key=True))
    op.create_table(
        "shipped_datasets",
        sa.Column("name", sa.Text, primary_key=True),
        *_required(sa.Boolean, "untouched"),
    )


def _create_keys() -> None:
    op.create_table(
        "keys",
        sa.Column("name", sa.Text, primary_key=True),
        *_required(sa.Text, "id", "digest"),
        *_required(sa.DateTime, "created_at"),
        sa.Column("revoked_at", sa.DateTime),
        sa.UniqueConstraint("digest"),
    )
